// The rules of security groups and the entries of network ACLs, inline or as resources of their own.
import type { Field } from '../../../files/field';
import type { Direction } from '../../../model/traffic';
import { type Entry, type Inventory, keyOfRule, type Name, type Rule, type RuleHolder } from '../../inventory';
import type { Uncertainty } from '../../uncertainty';
import { isUnresolved, readEntries, readName, readRules } from '../fields';
import type { GroupNames } from './groups';
import { ACL, GROUP, managed, type TerraformResource } from './resource';

export const RULE_TYPES = /^aws_(security_group_rule|vpc_security_group_(in|e)gress_rule|network_acl_rule)$/;

const BLOCKS = [
  ['in', 'ingress'],
  ['out', 'egress'],
] as const;

type Origin = Pick<Rule, 'at' | 'id' | 'uncertainty'>;

/** `removed` are resources as they were before a plan. A refreshed group or ACL still lists their rules as its own. */
export function addRules(
  resources: readonly TerraformResource[],
  removed: readonly TerraformResource[],
  names: GroupNames,
  { groups, acls }: Inventory,
): void {
  // These come first, because of two equal rules the first is kept.
  for (const resource of managed(resources, RULE_TYPES)) {
    const { owner, read } = separateRule(resource, names);
    if (resource.type === 'aws_network_acl_rule') acls.mention(owner, resource.at).addRules(read as () => Entry[]);
    else groups.mention(owner, resource.at).addRules(read);
  }

  const gone = new Set(
    managed(removed, RULE_TYPES).flatMap((resource) => {
      const { owner, read } = separateRule(resource, names);
      return read().map((rule) => `${owner.key} ${keyOfRule(rule)}`);
    }),
  );
  for (const resource of managed(resources, GROUP.types)) {
    addInline(groups.mention(resource.name, resource.at), resource, gone, (at, direction) =>
      oldStyleRules(at, { at }, direction, resource.name, names),
    );
  }
  for (const resource of managed(resources, ACL.types)) {
    addInline(acls.mention(resource.name, resource.at), resource, gone, (at, direction) =>
      entriesOf(at, { at }, [at.with(direction === 'out'), at.get('rule_no'), at.get('action')]),
    );
  }
}

function addInline<T extends Rule>(
  holder: RuleHolder<T>,
  { name, attributes, uncertainty }: TerraformResource,
  gone: ReadonlySet<string>,
  read: (block: Field, direction: Direction) => T[],
): void {
  if (uncertainty !== undefined) holder.gaps.push(uncertainty);
  if (attributes.get('dynamic').isSet) holder.gaps.push({ kind: 'dynamicBlock' });
  const isKept = (rule: Rule): boolean => gone.size === 0 || !gone.has(`${name.key} ${keyOfRule(rule)}`);
  for (const [direction, key] of BLOCKS) {
    const blocks = attributes.get(key).items();
    for (const { value } of blocks.filter(isUnresolved))
      holder.gaps.push({ kind: 'unresolvedRules', name: value.text });
    holder.addRules(() =>
      blocks.flatMap((block) => (isUnresolved(block) ? [] : read(block, direction).filter(isKept))),
    );
  }
}

function separateRule(
  { type, name, at, attributes, uncertainty }: TerraformResource,
  names: GroupNames,
): { owner: Name; read: () => Rule[] } {
  const origin = { at, id: name.text, uncertainty };
  if (type === 'aws_network_acl_rule') {
    const head = ['egress', 'rule_number', 'rule_action'].map((key) => attributes.get(key));
    return { owner: readName(attributes.get('network_acl_id')), read: () => entriesOf(attributes, origin, head) };
  }
  const owner = readName(attributes.get('security_group_id'));
  if (type === 'aws_security_group_rule') {
    const way = attributes.get('type');
    const read = (): Rule[] =>
      isUnresolved(way)
        ? BLOCKS.flatMap(([direction]) =>
            oldStyleRules(attributes, { ...origin, uncertainty: doubtOf(way.value) }, direction, owner, names),
          )
        : oldStyleRules(attributes, origin, directionOf(way), owner, names);
    return { owner, read };
  }
  const read = (): Rule[] =>
    readRules({
      ...origin,
      direction: type.includes('ingress') ? 'in' : 'out',
      protocol: attributes.get('ip_protocol'),
      ports: [attributes.get('from_port'), attributes.get('to_port')],
      peers: {
        range: [attributes.get('cidr_ipv4'), attributes.get('cidr_ipv6')],
        group: [attributes.get('referenced_security_group_id')],
        prefixList: [attributes.get('prefix_list_id')],
      },
      description: attributes.get('description'),
    });
  return { owner, read };
}

function directionOf(type: Field): Direction {
  const [direction] = BLOCKS.find(([, key]) => key === type.value) ?? type.refuse('type of rule', 'ingress or egress');
  return direction;
}

/** An inline block, or an `aws_security_group_rule`. */
function oldStyleRules(fields: Field, origin: Origin, direction: Direction, owner: Name, names: GroupNames): Rule[] {
  const self = fields.get('self');
  const groups = ['security_groups', 'source_security_group_id'].flatMap((key) => fields.get(key).items());
  const common = {
    ...origin,
    direction,
    protocol: fields.get('protocol'),
    ports: [fields.get('from_port'), fields.get('to_port')],
    description: fields.get('description'),
  };
  const rules = readRules({
    ...common,
    peers: {
      range: [fields.get('cidr_blocks'), fields.get('ipv6_cidr_blocks')],
      group: groups.map((group) => group.with(names.peerOf(group, owner))),
      prefixList: [fields.get('prefix_list_ids')],
    },
  });
  if (!isUnresolved(self) && !self.flag()) return rules;
  const uncertainty = isUnresolved(self) ? doubtOf(self.value) : origin.uncertainty;
  return [
    ...rules,
    ...readRules({ ...common, uncertainty, peers: { range: [], group: [self.with(owner)], prefixList: [] } }),
  ];
}

export function doubtOf({ text }: Name): Uncertainty {
  return { kind: 'unresolvedValue', name: text };
}

function entriesOf(fields: Field, origin: Origin, [egress, ruleNumber, action]: readonly Field[]): Entry[] {
  return readEntries({
    ...origin,
    egress,
    ruleNumber,
    action,
    protocol: fields.get('protocol'),
    ports: [fields.get('from_port'), fields.get('to_port')],
    // The provider sends 0 for what is left out.
    icmp: [fields.get('icmp_type'), fields.get('icmp_code')].map((end) => end.with(end.value ?? 0)),
    ranges: [fields.get('cidr_block'), fields.get('ipv6_cidr_block')],
  });
}
