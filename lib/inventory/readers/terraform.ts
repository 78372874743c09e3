// The AWS provider's resources, from whichever of Terraform's files.
import type { Field } from '../../files/field';
import type { Direction } from '../../model/traffic';
import { type Entry, type RuleHolder, keyOfRule, type Name, type Inventory, type Rule } from '../inventory';
import type { Uncertainty } from '../uncertainty';
import { addTags, isUnresolved, labelGroup, nameIfAny, readEntries, readName, readPeers, readRules } from './fields';

export interface TerraformResource {
  readonly type: string;
  readonly isData: boolean;
  readonly name: Name;
  /** The last part of its address, which CDKTF calls its logical ID. */
  readonly label: string;
  readonly at: Field;
  /** With a `Name` for each value that is not known yet. */
  readonly attributes: Field;
  readonly uncertainty?: Uncertainty;
}

export const GROUP_TYPES = /^aws_(default_)?security_group$/;
export const ACL_TYPES = /^aws_(default_)?network_acl$/;
export const SUBNET_TYPES = /^aws_(default_)?subnet$/;
export const VPC_TYPES = /^aws_(default_)?vpc$/;
export const LIST_TYPES = /^aws_ec2_managed_prefix_list$/;
const RULE_TYPES = /^aws_(security_group_rule|vpc_security_group_(in|e)gress_rule)$/;
const OTHER_TYPES = /^aws_(network_acl_(rule|association)|vpc_ipv4_cidr_block_association)$/;

const BLOCKS = [
  ['in', 'ingress'],
  ['out', 'egress'],
] as const;

export function isRead(type: string): boolean {
  return [RULE_TYPES, GROUP_TYPES, ACL_TYPES, SUBNET_TYPES, VPC_TYPES, LIST_TYPES, OTHER_TYPES].some((types) =>
    types.test(type),
  );
}

/** `removed` are resources as they were before a plan. A refreshed group or ACL still lists their rules as its own. */
export function readResources(
  resources: readonly TerraformResource[],
  inventory: Inventory,
  removed: readonly TerraformResource[] = [],
): void {
  const gone = new Set(
    removed.flatMap((resource) => {
      const { owner, read } = separateRule(resource) ?? {};
      return read?.().map((rule) => `${owner?.key} ${keyOfRule(rule)}`) ?? [];
    }),
  );
  for (const resource of resources) {
    const isKept = (rule: Rule): boolean => gone.size === 0 || !gone.has(`${resource.name.key} ${keyOfRule(rule)}`);
    readResource(resource, inventory, isKept);
  }
  // The ACL's own list of subnets is as old as the last refresh.
  const associations = resources.filter(({ type }) => type === 'aws_network_acl_association');
  for (const { at, attributes, uncertainty } of associations) {
    const [subnet, acl] = ['subnet_id', 'network_acl_id'].map((key) => readName(attributes.get(key)));
    inventory.subnets.mention(subnet, at).acl = undefined;
    inventory.associate(subnet, acl, at, uncertainty);
  }
}

function readResource(resource: TerraformResource, inventory: Inventory, isKept: (rule: Rule) => boolean): void {
  const { type, name, at, attributes, isData, uncertainty } = resource;
  const rule = isData ? undefined : separateRule(resource);
  if (rule && type === 'aws_network_acl_rule')
    inventory.acls.mention(rule.owner, at).addRules(rule.read as () => Entry[]);
  else if (rule) inventory.groups.mention(rule.owner, at).addRules(rule.read);
  else if (GROUP_TYPES.test(type)) {
    const group = inventory.groups.mention(name, at);
    labelGroup(group, attributes.get('tags'), attributes.get('name'), attributes.get('description'));
    if (isData) group.aliases.add(name.text).add(resource.label);
    else readInline(group, resource, (block, direction) => oldStyleRules(block, block, direction, name).filter(isKept));
  } else if (ACL_TYPES.test(type) && !isData) {
    readInline(inventory.acls.mention(name, at), resource, (block, direction) =>
      entriesOf(block, block, [block.with(direction === 'out'), block.get('rule_no'), block.get('action')]).filter(
        isKept,
      ),
    );
    for (const subnet of attributes.get('subnet_ids').items())
      inventory.associate(readName(subnet), name, at, uncertainty);
  } else if (SUBNET_TYPES.test(type) || VPC_TYPES.test(type)) {
    const network = (SUBNET_TYPES.test(type) ? inventory.subnets : inventory.vpcs).mention(name, at);
    network.describe(name, at, nameIfAny(attributes.get('vpc_id')), [resource.label]);
    addTags(network, attributes.get('tags'));
    network.ranges.push(...readPeers('range', [attributes.get('cidr_block'), attributes.get('ipv6_cidr_block')]));
  } else if (LIST_TYPES.test(type)) inventory.other(name);
  else if (type === 'aws_vpc_ipv4_cidr_block_association') {
    inventory.vpcs
      .mention(readName(attributes.get('vpc_id')), at)
      .ranges.push(...readPeers('range', [attributes.get('cidr_block')]));
  }
}

function readInline<T extends Rule>(
  holder: RuleHolder<T>,
  resource: TerraformResource,
  read: (block: Field, direction: Direction) => T[],
): void {
  const { name, at, attributes, uncertainty } = resource;
  holder.describe(name, at, nameIfAny(attributes.get('vpc_id')), [resource.label]);
  if (uncertainty !== undefined) holder.gaps.push(uncertainty);
  if (attributes.get('dynamic').isSet) holder.gaps.push({ kind: 'dynamicBlock' });
  for (const [direction, key] of BLOCKS) {
    const blocks = attributes.get(key).items();
    for (const { value } of blocks.filter(isUnresolved))
      holder.gaps.push({ kind: 'unresolvedRules', name: value.text });
    holder.addRules(() => blocks.filter((block) => !isUnresolved(block)).flatMap((block) => read(block, direction)));
  }
}

function separateRule({
  type,
  at,
  attributes,
  uncertainty,
}: TerraformResource): { owner: Name; read: () => Rule[] } | undefined {
  if (type === 'aws_network_acl_rule') {
    const head = ['egress', 'rule_number', 'rule_action'].map((key) => attributes.get(key));
    return {
      owner: readName(attributes.get('network_acl_id')),
      read: () => entriesOf(attributes, at, head, uncertainty),
    };
  }
  if (!RULE_TYPES.test(type)) return undefined;
  const owner = readName(attributes.get('security_group_id'));
  if (type === 'aws_security_group_rule') {
    return {
      owner,
      read: () => oldStyleRules(attributes, at, directionOf(attributes.get('type')), owner, uncertainty),
    };
  }
  const read = (): Rule[] =>
    readRules({
      at,
      direction: type.includes('ingress') ? 'in' : 'out',
      protocol: attributes.get('ip_protocol'),
      ports: [attributes.get('from_port'), attributes.get('to_port')],
      peers: {
        range: [attributes.get('cidr_ipv4'), attributes.get('cidr_ipv6')],
        group: [attributes.get('referenced_security_group_id')],
        prefixList: [attributes.get('prefix_list_id')],
      },
      description: attributes.get('description'),
      uncertainty,
    });
  return { owner, read };
}

function directionOf(type: Field): Direction {
  const [direction] = BLOCKS.find(([, key]) => key === type.value) ?? type.refuse('type of rule', 'ingress or egress');
  return direction;
}

/** An inline block, or an `aws_security_group_rule`. */
function oldStyleRules(fields: Field, at: Field, direction: Direction, owner: Name, uncertainty?: Uncertainty): Rule[] {
  const self = fields.get('self');
  const groups = [fields.get('security_groups'), fields.get('source_security_group_id')];
  return readRules({
    at,
    direction,
    protocol: fields.get('protocol'),
    ports: [fields.get('from_port'), fields.get('to_port')],
    peers: {
      range: [fields.get('cidr_blocks'), fields.get('ipv6_cidr_blocks')],
      group: [...groups, isUnresolved(self) ? self : self.with(self.flag() ? owner : undefined)],
      prefixList: [fields.get('prefix_list_ids')],
    },
    description: fields.get('description'),
    uncertainty,
  });
}

function entriesOf(
  fields: Field,
  at: Field,
  [egress, ruleNumber, action]: readonly Field[],
  uncertainty?: Uncertainty,
): Entry[] {
  return readEntries({
    at,
    egress,
    ruleNumber,
    action,
    protocol: fields.get('protocol'),
    ports: [fields.get('from_port'), fields.get('to_port')],
    // The provider sends 0 for what is left out.
    icmp: [fields.get('icmp_type'), fields.get('icmp_code')].map((end) => end.with(end.value ?? 0)),
    ranges: [fields.get('cidr_block'), fields.get('ipv6_cidr_block')],
    uncertainty,
  });
}
