// The rules to add, as resources of a template, in YAML or JSON as the template is.
import type { NewRule } from '../../analyze/finding';
import { opensOutbound } from '../../analyze/groups/unexplained';
import { type Field, isMapping } from '../../files/field';
import { positionsOf } from '../../files/lines';
import { type Inventory, SecurityGroup } from '../../inventory/inventory';
import { formatOf } from '../../inventory/read-inventory';
import { hasPorts, isIcmp, protocolNumber } from '../../model/traffic';
import {
  claim,
  descriptionOf,
  indented,
  isIpv6,
  jsonLine,
  placeholderNote,
  placeholderOf,
  type Snippet,
  wordsOf,
} from './snippet';
import { TemplateReferences } from './template-references';

export class TemplateWriter {
  private readonly templates: readonly TemplateReferences[];
  private readonly indents = new Map<TemplateReferences, number>();

  public constructor({ scopes }: Inventory) {
    const ofTemplates = scopes.filter(({ root }) => formatOf(root) === 'template');
    this.templates = ofTemplates.map((scope) => new TemplateReferences(scope));
  }

  public write(rule: NewRule): Snippet {
    const { on, peer, direction, ruleNumber } = rule;
    const template = this.templateFor(rule);
    const { source } = template.scope.root;
    const references = [on.name, peer.name].map((name) =>
      peer.cidr && name === peer.name ? { expression: name.text } : template.to(name),
    );
    const [owner, far] = [on.name, peer.name].map((name, at) => references[at]?.expression ?? placeholderOf(name));
    const notes = [on.name, peer.name].filter((_, at) => !references[at]).map(placeholderNote);
    const isJson = /^\s*\{/.test(source.text);

    const allowsAll =
      direction === 'out' && on instanceof SecurityGroup && on.rules.some((each) => opensOutbound(each) && !each.id);
    // A resource of its own would cost the group its allow-all. Only a group as the peer needs one, against cycles.
    const [first] = allowsAll && peer.kind !== 'group' && on.at.source === source ? inlineOutboundOf(on.at) : [];
    if (first) {
      const fields = ruleFields(rule, far);
      const line = isJson ? `${jsonLine(fields)},` : `- ${yamlLine(fields)}`;
      const width = Math.max(0, indentOf(first) - (isJson ? 0 : '- '.length));
      return {
        place: `Add this at the top of SecurityGroupEgress of ${on.name.text} in ${source.name}:`,
        lines: indented([line], width),
        notes,
      };
    }
    if (allowsAll)
      notes.push(
        `Once ${on.name.text} has such an outbound rule, CloudFormation removes the one that allows all outbound traffic.`,
      );

    const id = claim(
      wordsOf(rule)
        .map((word) => word[0].toUpperCase() + word.slice(1))
        .join(''),
      template.taken,
    );
    const way = direction === 'in' ? 'Ingress' : 'Egress';
    const resource = {
      Type: `AWS::EC2::${ruleNumber === undefined ? `SecurityGroup${way}` : 'NetworkAclEntry'}`,
      Condition: references[0]?.condition ?? references[1]?.condition,
      Properties:
        ruleNumber === undefined
          ? { GroupId: owner, ...ruleFields(rule, far) }
          : { NetworkAclId: owner, ...entryFields(rule, far) },
    };
    const members = Object.entries(resource).filter(([, value]) => value !== undefined);
    const lines = isJson
      ? [
          `"${id}": {`,
          ...members.map(([key, value], at) => `  "${key}": ${jsonLine(value)}${at + 1 < members.length ? ',' : ''}`),
          '},',
        ]
      : [
          `${id}:`,
          `  Type: ${resource.Type}`,
          ...indented(yamlBlock({ Condition: resource.Condition }), 2),
          '  Properties:',
          ...indented(yamlBlock(resource.Properties), 4),
        ];
    const width = this.indents.get(template) ?? indentOf(template.resources[0]);
    this.indents.set(template, width);
    return { place: `Add this at the top of Resources in ${source.name}:`, lines: indented(lines, width), notes };
  }

  /** One that can name both ends already. A new import might make two stacks wait for each other. */
  private templateFor({ on, peer }: NewRule): TemplateReferences {
    const isOwn = ({ scope }: TemplateReferences): boolean => scope.root.document === on.at.document;
    const all = [...this.templates.filter(isOwn), ...this.templates];
    return all.find((each) => each.to(on.name) && each.to(peer.name)) ?? all[0];
  }
}

function ruleFields(rule: NewRule, far: unknown): object {
  const { direction, traffic, peer } = rule;
  const end = direction === 'in' ? 'Source' : 'Destination';
  const keys = {
    range: isIpv6(rule) ? 'CidrIpv6' : 'CidrIp',
    group: `${end}SecurityGroupId`,
    prefixList: `${end}PrefixListId`,
  };
  // ICMPv6 without a type is all of it, and cfn-lint warns of the other spelling.
  const isAllIcmpv6 = traffic.protocol === 'icmpv6' && traffic.fromPort === -1;
  const ports = isAllIcmpv6 ? {} : { FromPort: traffic.fromPort, ToPort: traffic.toPort };
  return { IpProtocol: traffic.protocol, ...ports, [keys[peer.kind]]: far, Description: descriptionOf(rule) };
}

function entryFields(rule: NewRule, far: unknown): object {
  const { direction, traffic, ruleNumber } = rule;
  const { fromPort, toPort } = traffic;
  return {
    RuleNumber: ruleNumber,
    RuleAction: 'allow',
    Egress: direction === 'out',
    Protocol: protocolNumber(traffic),
    PortRange: hasPorts(traffic) ? { From: fromPort, To: toPort } : undefined,
    Icmp: isIcmp(traffic) ? { Type: fromPort, Code: toPort } : undefined,
    [isIpv6(rule) ? 'Ipv6CidrBlock' : 'CidrBlock']: far,
  };
}

function inlineOutboundOf(group: Field): Field[] {
  const props = group.hasAny('Properties') ? group.get('Properties') : group;
  const list = props.hasAny('SecurityGroupEgress') ? props.get('SecurityGroupEgress') : undefined;
  return list && Array.isArray(list.value) ? list.items() : [];
}

/** Past this, the file has several things on a line. */
const DEEPEST_INDENT = 24;

function indentOf(field: Field | undefined): number {
  const width = field ? positionsOf([field])[0].column - 1 : Infinity;
  return width > DEEPEST_INDENT ? 2 : width;
}

function yamlBlock(fields: object): string[] {
  return Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${yamlLine(value)}`));
}

/** Flow style, with CloudFormation's short tags. JSON's strings are YAML's too. */
function yamlLine(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(yamlLine).join(', ')}]`;
  if (!isMapping(value)) return isPlain(value) ? String(value) : JSON.stringify(value);
  const entries = Object.entries(value).filter(([, each]) => each !== undefined);
  const [[name, argument] = []] = entries;
  const path = [argument].flat();
  if (entries.length === 1 && (name === 'Ref' || name === 'Fn::GetAtt') && path.every(isPlain))
    return `!${name.replace('Fn::', '')} ${path.join('.')}`;
  return `{ ${entries.map(([key, each]) => `${yamlLine(key)}: ${yamlLine(each)}`).join(', ')} }`;
}

/** Whether every version of YAML reads it as text without quotes. */
function isPlain(value: unknown): boolean {
  return (
    typeof value === 'string' &&
    /^[A-Za-z][\w.-]*$/.test(value) &&
    !/^(y|n|yes|no|on|off|true|false|null)$/i.test(value)
  );
}
