// VPCs, subnets, network ACLs and prefix lists.
import type { Field } from '../../../files/field';
import { groupBy } from '../../../model/collections';
import { type Entry, Name, type Network, type Peer, type Subnet } from '../../inventory';
import { addTags, nameIfAny, readEntries, readName, readPeers } from '../fields';
import { distinct, type Dumps, idAt, requireAgreement, type Statement } from './dumps';
import { factOf } from './groups';
import { refuseAbsent, refuseOtherKeys, requireKeys } from './listings';

const ENTRY_KEYS = [
  ...['RuleNumber', 'RuleAction', 'Egress', 'Protocol'],
  ...['PortRange', 'IcmpTypeCode', 'CidrBlock', 'Ipv6CidrBlock'],
];

/** Gives the subnets. */
export function readNetworks(dumps: Dumps): Subnet[] {
  const { vpcs, subnets } = dumps.inventory;
  const read = <T extends Network>(items: Field[], key: string, mention: (name: Name, at: Field) => T): T[] =>
    [...distinct(items, idAt(key), (item) => rangesOf(item).map(({ name }) => name.text))].map(([id, item]) => {
      const name = Name.of(id);
      const network = mention(name, item).describe(name, item, nameIfAny(item.get('VpcId')));
      addTags(network, item.get('Tags'));
      network.ranges.push(...rangesOf(item));
      return network;
    });
  read(dumps.itemsOf('Vpcs'), 'VpcId', (name, at) => vpcs.mention(name, at));
  return read(dumps.itemsOf('Subnets'), 'SubnetId', (name, at) => subnets.mention(name, at));
}

function rangesOf(network: Field): Peer[] {
  const associated = (key: string): Field[] =>
    network
      .get(`${key}AssociationSet`)
      .items()
      .filter((each) => !/^(disassoc|fail)/.test(each.get(`${key}State`).get('State').textIfAny() ?? ''))
      .map((each) => each.get(key));
  const fields = [network.get('CidrBlock'), ...associated('CidrBlock'), ...associated('Ipv6CidrBlock')];
  const ranges = readPeers('range', fields);
  return ranges.length > 0 ? ranges : refuseAbsent(network, 'CidrBlock');
}

export function readAcls(dumps: Dumps, subnets: readonly Subnet[]): void {
  const { inventory } = dumps;
  const associations = new Map<string, Statement>();
  for (const [id, item] of distinct(dumps.itemsOf('NetworkAcls'), idAt('NetworkAclId'), factsOfAcl)) {
    const [name, vpc] = [Name.of(id), nameIfAny(item.get('VpcId'))];
    const acl = inventory.acls.mention(name, item).describe(name, item, vpc);
    addTags(acl, item.get('Tags'));
    acl.addRules(() => entriesOf(item));
    if (!item.get('Entries').isSet) acl.gaps.push({ kind: 'missingList', name: 'Entries', file: item.source.name });
    if (vpc && item.get('IsDefault').flag()) inventory.vpcs.mention(vpc, item).defaultAcl = acl;

    requireKeys(item, 'Associations');
    for (const at of item.get('Associations').items()) {
      const [subnet, statement] = [readName(at.get('SubnetId')), { at, facts: [`the network ACL ${id}`] }];
      requireAgreement(subnet.text, associations.get(subnet.key) ?? statement, statement);
      associations.set(subnet.key, statement);
      inventory.associate(subnet, name, at);
    }
  }
  // AWS lists the default ACL's subnets too. So a subnet that no ACL lists has one that a filter left out.
  for (const subnet of subnets) {
    if (subnet.acl || !inventory.vpcs.find(subnet.vpc)?.defaultAcl) continue;
    subnet.aclUncertainty = { kind: 'unresolvedValue', name: `the network ACL of ${subnet.name.text}` };
  }
}

function factsOfAcl(acl: Field): string[] {
  const subnets = acl.get('Associations').items().map(idAt('SubnetId'));
  return [
    ...entriesOf(acl).map((entry) => `entry ${entry.ruleNumber}, ${entry.allows ? 'allow' : 'deny'} ${factOf(entry)}`),
    ...subnets.map((id) => `the subnet ${id}`),
  ];
}

function entriesOf(acl: Field): Entry[] {
  return acl
    .get('Entries')
    .items()
    .flatMap((at) => {
      refuseOtherKeys(at, ENTRY_KEYS);
      requireKeys(at, 'Egress');
      return readEntries({
        at,
        egress: at.get('Egress'),
        ruleNumber: at.get('RuleNumber'),
        action: at.get('RuleAction'),
        protocol: at.get('Protocol'),
        ports: ['From', 'To'].map((end) => at.get('PortRange').get(end)),
        icmp: ['Type', 'Code'].map((end) => at.get('IcmpTypeCode').get(end)).map((end) => end.with(end.value ?? 0)),
        ranges: [at.get('CidrBlock'), at.get('Ipv6CidrBlock')],
      });
    });
}

export function readPrefixLists(dumps: Dumps): void {
  const contents = new Map<string, Statement>();
  const fill = (id: string, at: Field, cidrs: readonly Field[]): void => {
    const ranges = readPeers('range', cidrs);
    const [name, statement] = [Name.of(id), { at, facts: ranges.map((range) => range.name.text) }];
    const earlier = contents.get(id);
    if (earlier) return requireAgreement(id, earlier, statement);
    contents.set(id, statement);
    const list = dumps.inventory.prefixLists.mention(name, at).describe(name, at, undefined);
    for (const range of ranges) list.ranges.push(range);
  };

  for (const item of dumps.itemsOf('PrefixLists')) {
    const name = readName(item.get('PrefixListId'));
    const list = dumps.inventory.prefixLists.mention(name, item);
    addTags(list, item.get('Tags'));
    list.aliases.add(item.get('PrefixListName').textIfAny() ?? name.text);
    // `describe-managed-prefix-lists` prints its lists under the same key, and without their contents.
    const cidrs = item.get('Cidrs').items();
    if (cidrs.length > 0) fill(name.text, item, cidrs);
  }
  for (const { items, token } of dumps.listingsOf('Entries')) {
    for (const [id, pages] of groupBy(items, idOfEntries)) if (!token) fill(id, pages[0], pages.flatMap(cidrsIn));
  }
}

function idOfEntries(page: Field): string {
  return (
    page.get('PrefixListId').textIfAny() ??
    page.fail(
      'get-managed-prefix-list-entries does not print which list these entries are of. Run it again with ' +
        `--query "{PrefixListId: 'pl-...', Entries: Entries, NextToken: NextToken}", and the list's ID for pl-...`,
    )
  );
}

function cidrsIn(page: Field): Field[] {
  requireKeys(page, 'Entries');
  return page
    .get('Entries')
    .items()
    .map((entry) => (entry.get('Cidr').textIfAny() ? entry.get('Cidr') : refuseAbsent(entry, 'Cidr')));
}
