// VPCs, subnets and prefix lists, and which network ACL each subnet has.
import { ANYWHERE } from '../../../model/cidr';
import { ALL_TRAFFIC, DIRECTIONS } from '../../../model/traffic';
import { type Acl, type Inventory, Name, type Peer } from '../../inventory';
import { addTags, nameIfAny, readName, readPeers } from '../fields';
import { EVERYWHERE } from './groups';
import {
  ACL,
  DEFAULT_ACL,
  implicitOf,
  isDeployed,
  managed,
  namesAt,
  PREFIX_LIST,
  SUBNET,
  type TerraformResource,
  valuesAt,
  VPC,
} from './resource';
import { doubtOf } from './rules';

const ALL_IPV6: Peer = { kind: 'range', name: Name.of(ANYWHERE.ipv6.text), cidr: ANYWHERE.ipv6 };
/** The number of a default ACL's entry for IPv4. That for IPv6 is the next. */
const DEFAULT_ENTRY = 100;
const ASSOCIATION = /^aws_network_acl_association$/;
const LIST_ENTRY = /^aws_ec2_managed_prefix_list_entry$/;

export function describeNetworks(resources: readonly TerraformResource[], inventory: Inventory): void {
  for (const { type, name, label, at, attributes, isData } of resources) {
    if (SUBNET.types.test(type) || VPC.types.test(type)) {
      const network = (SUBNET.types.test(type) ? inventory.subnets : inventory.vpcs).mention(name, at);
      const isRepeat = isData && network.isDescribed && network.ranges.length > 0;
      network.describe(name, at, nameIfAny(attributes.get('vpc_id')), [label]);
      addTags(network, attributes.get('tags'));
      if (isRepeat) continue;
      network.ranges.push(...readPeers('range', [attributes.get('cidr_block'), attributes.get('ipv6_cidr_block')]));
    } else if (ACL.types.test(type) && !isData) {
      const acl = inventory.acls.mention(name, at).describe(name, at, nameIfAny(attributes.get('vpc_id')), [label]);
      addTags(acl, attributes.get('tags'));
    } else if (type === 'aws_vpc_ipv4_cidr_block_association') {
      inventory.vpcs
        .mention(readName(attributes.get('vpc_id')), at)
        .ranges.push(...readPeers('range', [attributes.get('cidr_block')]));
    }
  }
}

/** `removed` are resources as they were before a plan. A refreshed ACL still lists their subnets. */
export function associateAcls(
  resources: readonly TerraformResource[],
  removed: readonly TerraformResource[],
  inventory: Inventory,
): void {
  const gone = new Set(
    managed(removed, ASSOCIATION).map(({ attributes }) =>
      namesAt(attributes, 'network_acl_id', 'subnet_id')
        .map(({ key }) => key)
        .join(' '),
    ),
  );
  for (const { name, at, attributes, uncertainty } of managed(resources, /^aws_network_acl$/)) {
    for (const subnet of namesAt(attributes, 'subnet_ids').filter(({ key }) => !gone.has(`${name.key} ${key}`)))
      inventory.associate(subnet, name, at, uncertainty);
  }
  // An ACL's own list of subnets is as old as the last refresh.
  const associations = managed(resources, ASSOCIATION).map((resource) => {
    const [subnet, acl] = ['subnet_id', 'network_acl_id'].map((key) => readName(resource.attributes.get(key)));
    return { ...resource, subnet, acl };
  });
  for (const { subnet, at } of associations) inventory.subnets.mention(subnet, at).acl = undefined;
  for (const { subnet, acl, at, uncertainty } of associations) inventory.associate(subnet, acl, at, uncertainty);
}

/** To be called once all files are read, since a default ACL has only the subnets that no other has. */
export function findDefaultAcls(resources: readonly TerraformResource[], inventory: Inventory): void {
  const { vpcs, acls, subnets } = inventory;
  for (const vpc of resources.filter(({ type }) => VPC.types.test(type))) {
    const acl = acls.find(implicitOf(vpc, DEFAULT_ACL));
    if (!acl) continue;
    acl.vpc ??= vpc.name;
    vpcs.mention(vpc.name, vpc.at).defaultAcl = acl;
    if (!acl.isDescribed && vpc.type === 'aws_vpc' && !vpc.isData && !isDeployed(vpc)) describeAsNew(acl, vpc);
  }
  const declared = managed(resources, /^aws_default_network_acl$/).map(({ name, at, attributes }) => {
    const acl = acls.mention(name, at);
    if (acl.vpc?.isResolved) vpcs.mention(acl.vpc, at).defaultAcl = acl;
    for (const subnet of namesAt(attributes, 'subnet_ids').filter(({ isResolved }) => isResolved))
      subnets.mention(subnet, at).acl ??= acl;
    return acl;
  });

  const defaults = [...declared, ...vpcs.all.flatMap(({ defaultAcl }) => defaultAcl ?? [])];
  for (const subnet of subnets.all.filter(({ acl, vpc }) => !acl && !vpcs.find(vpc)?.defaultAcl)) {
    const { vpc } = subnet;
    const acl = defaults.find((each) => !each.vpc?.isResolved || (vpc?.mayBe(each.vpc) ?? true));
    if (acl) [subnet.acl, subnet.aclUncertainty] = [acl, doubtOf(vpc?.isResolved === false ? vpc : acl.name)];
  }
}

function describeAsNew(acl: Acl, { name, at, attributes }: TerraformResource): void {
  const hasIpv6 = ['assign_generated_ipv6_cidr_block', 'ipv6_ipam_pool_id'].some((key) => attributes.get(key).value);
  acl.describe(acl.name, at, name).addRules(() =>
    DIRECTIONS.flatMap((direction) =>
      [EVERYWHERE, ...(hasIpv6 ? [ALL_IPV6] : [])].map((peer, index) => {
        return { direction, traffic: ALL_TRAFFIC, peer, ruleNumber: DEFAULT_ENTRY + index, allows: true, at };
      }),
    ),
  );
}

/** `removed` are resources as they were before a plan. A refreshed list still has their entries. */
export function readPrefixLists(
  resources: readonly TerraformResource[],
  removed: readonly TerraformResource[],
  inventory: Inventory,
): void {
  const entriesOf = (all: readonly TerraformResource[]): (TerraformResource & { list: Name; ranges: Peer[] })[] =>
    managed(all, LIST_ENTRY).map((entry) => ({
      ...entry,
      list: readName(entry.attributes.get('prefix_list_id')),
      ranges: readPeers('range', [entry.attributes.get('cidr')]),
    }));
  const gone = new Set(entriesOf(removed).flatMap(({ list, ranges }) => ranges.map(({ name }) => list.key + name.key)));

  for (const resource of resources.filter(({ type }) => PREFIX_LIST.types.test(type))) {
    const { name, label, at, attributes, isData, uncertainty } = resource;
    const list = inventory.prefixLists.mention(inventory.other(name), at);
    const entries = ['entry.cidr', 'entries.cidr', 'cidr_blocks'].flatMap((path) => valuesAt(attributes, path));
    addTags(list, attributes.get('tags'));
    // A configuration does not have what a data source will find, and a plan has what it found before the change.
    if (isData && (entries.length === 0 || list.isDescribed)) continue;
    list.describe(name, at, undefined, [label, attributes.get('name').textIfAny()]);
    list.ranges.push(...readPeers('range', entries).filter((range) => !gone.has(name.key + range.name.key)));
    if (uncertainty) list.gaps.push(uncertainty);
    if (attributes.get('dynamic').isSet) list.gaps.push({ kind: 'dynamicBlock' });
  }
  for (const { list, ranges, at, uncertainty } of entriesOf(resources)) {
    const { prefixLists } = inventory;
    const lists = list.isResolved
      ? [prefixLists.mention(list, at)]
      : prefixLists.all.filter(({ name }) => list.mayBe(name));
    const gap = list.isResolved ? uncertainty : doubtOf(list);
    for (const each of lists) {
      if (gap) each.gaps.push(gap);
      else each.ranges.push(...ranges);
    }
  }
}
