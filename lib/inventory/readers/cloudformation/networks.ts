// VPCs, subnets, prefix lists and network ACLs.
import type { Field } from '../../../files/field';
import { FAMILIES } from '../../../model/cidr';
import { DIRECTIONS } from '../../../model/traffic';
import { type Name, type Peer } from '../../inventory';
import { isUnresolved, nameIfAny, readEntries, readName, readPeers } from '../fields';
import { type Declarations, describe, noteUnknownKeys } from './declarations';
import type { GroupRules } from './groups';
import { Created, Either, leavesOf } from './names';
import { dig, itemsOf, namesIn } from './properties';
import { HARMLESS, RESTRICT_DEFAULT_GROUP } from './resource-types';
import { allowAll, anywhere, single } from './rules';
import type { Declared } from './stack';

const ENTRY_KEYS = 'NetworkAclId RuleNumber RuleAction Egress Protocol PortRange Icmp CidrBlock Ipv6CidrBlock'.split(
  ' ',
);
/** The number of a default ACL's entry for IPv4. That for IPv6 is the next. */
const DEFAULT_ALLOW = 100;

export function readNetworks(declarations: Declarations): void {
  const { subnets, vpcs } = declarations.inventory;
  const rangesOf = ({ props }: Declared): Peer[] =>
    readPeers('range', [props.get('CidrBlock'), props.get('Ipv6CidrBlock')]);
  for (const vpc of declarations.ofEc2('VPC')) describe(vpcs, vpc).ranges.push(...rangesOf(vpc));
  for (const subnet of declarations.ofEc2('Subnet')) describe(subnets, subnet).ranges.push(...rangesOf(subnet));
  for (const block of declarations.ofEc2('VPCCidrBlock')) {
    vpcs.mention(readName(block.props.get('VpcId')), block.at).ranges.push(...rangesOf(block));
  }
  for (const block of declarations.ofEc2('SubnetCidrBlock')) {
    subnets.mention(readName(block.props.get('SubnetId')), block.at).ranges.push(...rangesOf(block));
  }
  for (const list of declarations.ofEc2('PrefixList')) readPrefixList(list, declarations);
}

function readPrefixList(declared: Declared, { inventory }: Declarations): void {
  const { name, props } = declared;
  const list = describe(inventory.prefixLists, declared, [props.get('PrefixListName').textIfAny()]);
  const entries = props.get('Entries');
  const choice = leavesOf(entries.value).find((leaf) => leaf instanceof Either);
  if (choice) list.gaps.push(choice.uncertainty);
  list.ranges.push(
    ...readPeers(
      'range',
      itemsOf(entries).map((entry) => dig(entry, 'Cidr')),
    ),
  );
  inventory.other(name);
}

export function readAcls(declarations: Declarations): void {
  const { inventory } = declarations;
  for (const acl of declarations.ofEc2('NetworkAcl')) {
    noteUnknownKeys(describe(inventory.acls, acl), acl, acl.props, ['VpcId', 'Tags']);
  }
  for (const association of declarations.ofEc2('SubnetNetworkAclAssociation')) {
    const { at, props, uncertainty } = association;
    const [subnet, acl] = ['SubnetId', 'NetworkAclId'].map((key) => readName(props.get(key)));
    inventory.associate(subnet, acl, at, uncertainty);
    noteUnknownKeys(inventory.acls.mention(acl, at), association, props, ['SubnetId', 'NetworkAclId']);
  }
  for (const entry of declarations.ofEc2('NetworkAclEntry')) readEntry(entry, declarations);
}

function readEntry(entry: Declared, declarations: Declarations): void {
  const { name, at, props } = entry;
  const acl = declarations.inventory.acls.mention(readName(props.get('NetworkAclId')), at);
  const ends = (key: string, keys: string[]): Field[] => {
    const pair = props.get(key);
    if (!isUnresolved(pair)) noteUnknownKeys(acl, entry, pair, keys);
    return keys.map((end) => dig(pair, end));
  };
  const [ports, icmp] = [ends('PortRange', ['From', 'To']), ends('Icmp', ['Type', 'Code'])];
  noteUnknownKeys(acl, entry, props, ENTRY_KEYS);
  acl.addRules(() =>
    readEntries({
      at,
      id: name.text,
      egress: props.get('Egress'),
      ruleNumber: props.get('RuleNumber'),
      action: props.get('RuleAction'),
      protocol: props.get('Protocol'),
      ports,
      icmp,
      ranges: [props.get('CidrBlock'), props.get('Ipv6CidrBlock')].map(single),
      uncertainty: declarations.uncertaintyOf(entry, acl.name),
    }),
  );
}

/** Of a VPC that a template creates. */
export function defaultGroupOf(vpc: Name | undefined): Name | undefined {
  return vpc instanceof Created ? new Created(vpc.stack, `${vpc.id}.DefaultSecurityGroup`) : undefined;
}

/** Describes each VPC's default group and default ACL, if anything uses them. */
export function readDefaults(declarations: Declarations, rules: GroupRules): void {
  const { groups, acls, vpcs, carriers } = declarations.inventory;
  const users = declarations.all.filter(({ type }) => !HARMLESS.test(type) && type !== RESTRICT_DEFAULT_GROUP);
  const carried = carriers.all.flatMap(({ interfaces }) => interfaces.flatMap((each) => each.groups));
  const used = new Set(
    leavesOf([carried, users.map(({ props }) => props.value)]).flatMap((leaf) =>
      leaf instanceof Created ? leaf.key : [],
    ),
  );
  const restrictions = new Map(
    declarations
      .ofType(RESTRICT_DEFAULT_GROUP)
      .flatMap((each) => namesIn(dig(each.props, 'DefaultSecurityGroupId')).map(({ key }) => [key, each] as const)),
  );
  const withIpv6 = new Set(
    [
      ...declarations.ofEc2('VPCCidrBlock').filter(({ props }) => !props.get('CidrBlock').isSet),
      ...declarations.ofEc2('Subnet').filter(({ props }) => props.get('Ipv6CidrBlock').isSet),
    ].map(({ props }) => nameIfAny(props.get('VpcId'))?.key),
  );

  for (const { name: vpc, at } of declarations.ofEc2('VPC')) {
    const [groupName, aclName] = ['DefaultSecurityGroup', 'DefaultNetworkAcl'].map(
      (attribute) => new Created(vpc.stack, `${vpc.id}.${attribute}`),
    );
    if (used.has(groupName.key)) {
      const group = groups.mention(groupName, at).describe(groupName, at, vpc);
      [group.groupName, group.description] = ['default', 'default VPC security group'];
      const restriction = restrictions.get(groupName.key);
      // CDK's restriction leaves the outbound rule for IPv6.
      const families = FAMILIES.filter((family) => (family === 'ipv6' ? withIpv6.has(vpc.key) : !restriction));
      rules.addInitialRules(group, families, !restriction);
      const doubt = restriction && declarations.uncertaintyOf(restriction, vpc);
      if (doubt) group.gaps.push(doubt);
    }
    if (used.has(aclName.key)) {
      const acl = acls.mention(aclName, at).describe(aclName, at, vpc);
      vpcs.mention(vpc, at).defaultAcl = acl;
      const families = FAMILIES.filter((family) => family === 'ipv4' || withIpv6.has(vpc.key));
      acl.addRules(() =>
        DIRECTIONS.flatMap((direction) =>
          families.map((family, index) => ({
            ...allowAll(direction, anywhere(family), at),
            ruleNumber: DEFAULT_ALLOW + index,
            allows: true,
          })),
        ),
      );
    }
  }
}
