import type { Field } from '../../files/field';
import { ANYWHERE, FAMILIES } from '../../model/cidr';
import { groupBy } from '../../model/collections';
import { type Direction, ALL_TRAFFIC } from '../../model/traffic';
import { type SecurityGroup, Name, type Inventory, type Rule } from '../inventory';
import type { Uncertainty } from '../uncertainty';
import { addTags, isUnresolved, labelGroup, nameIfAny, readEntries, readName, readPeers, readRules } from './fields';
import { Either, type TemplateValues } from './template-values';

const PREFIX = 'AWS::EC2::';

interface Resource {
  readonly type: string;
  readonly name: Name;
  readonly at: Field;
  /** With their functions worked out. */
  readonly props: Field;
  readonly condition?: string;
}

export function isTemplate(root: Field): boolean {
  return root.hasAny('Resources', 'AWSTemplateFormatVersion');
}

export function readTemplate(values: TemplateValues, inventory: Inventory): void {
  new TemplateReader(values, inventory).read();
}

class TemplateReader {
  private readonly byType: Map<string, Field[]>;
  private readonly groupsByName = new Map<unknown, Name>();
  /** By the key of a group or an ACL. */
  private readonly conditions = new Map<string, string | undefined>();

  public constructor(
    private readonly values: TemplateValues,
    private readonly inventory: Inventory,
  ) {
    const typeOf = (resource: Field): string =>
      String(resource.key).startsWith('Fn::') ? 'macro' : resource.get('Type').text();
    this.byType = groupBy(values.root.get('Resources').members(), typeOf);
  }

  public read(): void {
    const [groups, acls] = [this.all('SecurityGroup'), this.all('NetworkAcl')];
    for (const { name, props } of groups) this.groupsByName.set(props.get('GroupName').textIfAny(), name);
    for (const { name, condition } of [...groups, ...acls]) this.conditions.set(name.key, condition);

    const outbound = groupBy(this.all('SecurityGroupEgress'), (rule) => this.targetOf(rule).key);
    for (const group of groups) this.readGroup(group, outbound.get(group.name.key) ?? []);
    for (const rule of this.all('SecurityGroupIngress')) this.readSeparateRule(rule, 'in');
    for (const rule of [...outbound.values()].flat()) this.readSeparateRule(rule, 'out');
    this.readNetworks();
    this.readAcls(acls);
    this.noteHiddenResources();
  }

  private all(type: string): Resource[] {
    return (this.byType.get(PREFIX + type) ?? []).map((at) => {
      const props = at.get('Properties').with(this.values.evaluate(at.get('Properties').value));
      if (isUnresolved(props)) props.fail('a function gives all its properties. Check what is deployed instead.');
      return { type, name: this.values.nameOf(at), at, props, condition: at.get('Condition').textIfAny() };
    });
  }

  private readGroup({ name, at, props, condition }: Resource, separateOutbound: readonly Resource[]): void {
    const group = this.inventory.groups.mention(name, at).describe(name, at, nameIfAny(props.get('VpcId')));
    labelGroup(group, props.get('Tags'), props.get('GroupName'), props.get('GroupDescription'));
    if (condition !== undefined) group.gaps.push(onlyIf(condition));

    const egress = props.get('SecurityGroupEgress');
    const [inbound, outbound] = [props.get('SecurityGroupIngress'), egress].map((list) => inlineRules(list, group));
    group.addRules(() => inbound.flatMap(({ rule, uncertainty }) => this.rulesOf(rule, rule, 'in', uncertainty)));
    group.addRules(() => {
      const listed = outbound.flatMap(({ rule, uncertainty }) => this.rulesOf(rule, rule, 'out', uncertainty));
      const isAtRisk = ({ traffic, peer }: Rule): boolean =>
        separateOutbound.length > 0 && traffic.protocol === ALL_TRAFFIC.protocol && peer.cidr?.prefix === 0;
      return listed.map((rule) =>
        isAtRisk(rule) ? { ...rule, uncertainty: rule.uncertainty ?? { kind: 'allowAllMayBeDropped' } } : rule,
      );
    });

    // A group that is given no outbound rule allows all.
    const uncertainties = [
      ...outbound.map(({ uncertainty }) => uncertainty),
      ...separateOutbound.map((rule) => this.uncertaintyOf(rule, name)),
    ];
    if (uncertainties.includes(undefined)) return;
    group.addRules(() =>
      readPeers(
        'range',
        FAMILIES.map((family) => at.with(ANYWHERE[family].text)),
      ).map((peer) => ({
        direction: 'out',
        traffic: ALL_TRAFFIC,
        peer,
        uncertainty: uncertainties[0],
        at,
      })),
    );
  }

  private readSeparateRule(rule: Resource, direction: Direction): void {
    const target = this.targetOf(rule);
    const uncertainty = this.uncertaintyOf(rule, target);
    this.inventory.groups
      .mention(target, rule.at)
      .addRules(() => this.rulesOf(rule.props, rule.at, direction, uncertainty));
  }

  private rulesOf(props: Field, at: Field, direction: Direction, uncertainty?: Uncertainty): Rule[] {
    const end = direction === 'in' ? 'Source' : 'Destination';
    const peers = {
      range: [props.get('CidrIp'), props.get('CidrIpv6')],
      group: [props.get(`${end}SecurityGroupId`), this.byName(props.get(`${end}SecurityGroupName`))],
      prefixList: [props.get(`${end}PrefixListId`)],
    };
    if (
      !Object.values(peers)
        .flat()
        .some(({ isSet }) => isSet)
    ) {
      props.fail(`the rule has no peer. Give it CidrIp, CidrIpv6, ${end}SecurityGroupId or ${end}PrefixListId.`);
    }
    const ports = [props.get('FromPort'), props.get('ToPort')];
    return readRules({
      at,
      direction,
      protocol: props.get('IpProtocol'),
      ports,
      peers,
      description: props.get('Description'),
      uncertainty,
    });
  }

  private targetOf({ props }: Resource): Name {
    return nameIfAny(this.byName(props.get('GroupName'))) ?? readName(props.get('GroupId'));
  }

  private byName(field: Field): Field {
    return field.isSet ? field.with(this.groupsByName.get(field.value) ?? field.value) : field;
  }

  /** A condition that the whole group or ACL has does not make one of its rules uncertain. */
  private uncertaintyOf({ condition }: Resource, owner: Name): Uncertainty | undefined {
    return condition === undefined || condition === this.conditions.get(owner.key) ? undefined : onlyIf(condition);
  }

  private readNetworks(): void {
    const { subnets, vpcs } = this.inventory;
    const rangesOf = (props: Field): Field[] => [props.get('CidrBlock'), props.get('Ipv6CidrBlock')];
    for (const { type, name, at, props } of [...this.all('VPC'), ...this.all('Subnet')]) {
      const network = (type === 'VPC' ? vpcs : subnets).mention(name, at);
      network.describe(name, at, nameIfAny(props.get('VpcId')));
      addTags(network, props.get('Tags'));
      network.ranges.push(...readPeers('range', rangesOf(props)));
    }
    for (const { type, at, props } of [...this.all('VPCCidrBlock'), ...this.all('SubnetCidrBlock')]) {
      const [networks, key] = type === 'VPCCidrBlock' ? [vpcs, 'VpcId'] : [subnets, 'SubnetId'];
      networks.mention(readName(props.get(key)), at).ranges.push(...readPeers('range', rangesOf(props)));
    }
    for (const { name } of this.all('PrefixList')) this.inventory.other(name);
  }

  private readAcls(described: readonly Resource[]): void {
    const { acls } = this.inventory;
    for (const { name, at, props } of described) {
      acls.mention(name, at).describe(name, at, nameIfAny(props.get('VpcId')));
    }
    for (const { at, props, condition } of this.all('SubnetNetworkAclAssociation')) {
      const [subnet, acl] = ['SubnetId', 'NetworkAclId'].map((key) => readName(props.get(key)));
      this.inventory.associate(subnet, acl, at, condition === undefined ? undefined : onlyIf(condition));
    }
    for (const entry of this.all('NetworkAclEntry')) {
      const { at, props } = entry;
      const acl = readName(props.get('NetworkAclId'));
      const ends = (pair: Field, keys: string[]): Field[] =>
        keys.map((key) => (isUnresolved(pair) ? pair : pair.get(key)));
      acls.mention(acl, at).addRules(() =>
        readEntries({
          at,
          egress: props.get('Egress'),
          ruleNumber: props.get('RuleNumber'),
          action: props.get('RuleAction'),
          protocol: props.get('Protocol'),
          ports: ends(props.get('PortRange'), ['From', 'To']),
          icmp: ends(props.get('Icmp'), ['Type', 'Code']),
          ranges: [props.get('CidrBlock'), props.get('Ipv6CidrBlock')],
          uncertainty: this.uncertaintyOf(entry, acl),
        }),
      );
    }
  }

  private noteHiddenResources(): void {
    for (const at of this.byType.get('macro') ?? []) {
      if (at.key !== 'Fn::Transform' && !/AWS::EC2::(SecurityGroup|\w*NetworkAcl)/.test(JSON.stringify(at.value)))
        continue;
      this.inventory.gaps.push({ kind: 'macro', at });
    }
    for (const stack of this.byType.get('AWS::CloudFormation::Stack') ?? []) {
      const given = stack
        .get('Properties')
        .get('Parameters')
        .members()
        .map(({ value }) => this.values.evaluate(value));
      for (const value of given.filter((each) => each instanceof Name)) {
        this.inventory.groups.find(value)?.gaps.push({ kind: 'nestedStack', name: String(stack.key) });
      }
    }
  }
}

function onlyIf(condition: string): Uncertainty {
  return { kind: 'condition', name: condition };
}

/** Both outcomes of each `Fn::If` count, as uncertain rules. */
function inlineRules(
  field: Field,
  group: SecurityGroup,
  uncertainty?: Uncertainty,
): { rule: Field; uncertainty?: Uncertainty }[] {
  const { value } = field;
  if (value instanceof Either) {
    return value.outcomes.flatMap((outcome) => inlineRules(field.with(outcome), group, onlyIf(value.condition)));
  }
  if (Array.isArray(value)) return field.items().flatMap((item) => inlineRules(item, group, uncertainty));
  if (value instanceof Name) group.gaps.push({ kind: 'unresolvedRules', name: value.text });
  return field.isSet && !(value instanceof Name) ? [{ rule: field, uncertainty }] : [];
}
