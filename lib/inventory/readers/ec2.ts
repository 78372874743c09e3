// What `aws ec2 describe-...` prints.
import type { Field } from '../../files/field';
import type { Direction } from '../../model/traffic';
import type { Network, Inventory, Rule } from '../inventory';
import { addTags, labelGroup, nameIfAny, readEntries, readName, readPeers, readRules } from './fields';

type Reader = (item: Field, inventory: Inventory, isPartial: boolean) => void;

const READERS: Record<string, Reader> = {
  SecurityGroups: readGroup,
  SecurityGroupRules: readGroupRule,
  NetworkAcls: readAcl,
  Subnets: (item, inventory) => readNetwork(item, 'SubnetId', inventory.subnets),
  Vpcs: (item, inventory) => readNetwork(item, 'VpcId', inventory.vpcs),
};

/** One answer, or the list of pages that `--output yaml-stream` prints. */
export function isDump(root: Field): boolean {
  return root.items().length > 0 && root.items().every((page) => page.hasAny(...Object.keys(READERS)));
}

export function readDump(root: Field, inventory: Inventory): void {
  for (const [list, read] of Object.entries(READERS)) {
    const pages = root.items().filter((page) => page.get(list).isSet);
    const token = pages.at(-1)?.get('NextToken');
    const isPartial = token?.textIfAny() !== undefined;
    if (token && isPartial) inventory.gaps.push({ kind: 'missingPages', list, at: token });
    for (const page of pages) for (const item of page.get(list).items()) read(item, inventory, isPartial);
  }
}

function readGroup(item: Field, inventory: Inventory): void {
  const name = readName(item.get('GroupId'));
  const group = inventory.groups.mention(name, item).describe(name, item, nameIfAny(item.get('VpcId')));
  labelGroup(group, item.get('Tags'), item.get('GroupName'), item.get('Description'));
  for (const [direction, key] of [
    ['in', 'IpPermissions'],
    ['out', 'IpPermissionsEgress'],
  ] as const) {
    const permissions = item.get(key);
    if (permissions.value === undefined) group.gaps.push({ kind: 'missingList', name: key, file: item.source.name });
    group.addRules(() => permissions.items().flatMap((permission) => readPermission(permission, direction)));
  }
}

const PEER_LISTS = [
  ['IpRanges', 'CidrIp', 'range'],
  ['Ipv6Ranges', 'CidrIpv6', 'range'],
  ['UserIdGroupPairs', 'GroupId', 'group'],
  ['PrefixListIds', 'PrefixListId', 'prefixList'],
] as const;
const NO_PEERS = { range: [], group: [], prefixList: [] };

function readPermission(permission: Field, direction: Direction): Rule[] {
  const protocol = permission.get('IpProtocol');
  const ports = [permission.get('FromPort'), permission.get('ToPort')];
  return PEER_LISTS.flatMap(([list, key, kind]) =>
    permission
      .get(list)
      .items()
      .flatMap((at) => {
        const peer = at.get(key);
        if (!peer.isSet) peer.refuse(key, 'the output as the command printed it');
        const peers = { ...NO_PEERS, [kind]: [peer] };
        return readRules({ at, direction, protocol, ports, peers, description: at.get('Description') });
      }),
  );
}

function readGroupRule(at: Field, inventory: Inventory, isPartial: boolean): void {
  const name = readName(at.get('GroupId'));
  const group = inventory.groups.mention(name, at);
  if (!isPartial && !group.isDescribed) group.describe(name, at, undefined);
  group.addRules(() =>
    readRules({
      at,
      direction: at.get('IsEgress').flag() ? 'out' : 'in',
      protocol: at.get('IpProtocol'),
      ports: [at.get('FromPort'), at.get('ToPort')],
      peers: {
        range: [at.get('CidrIpv4'), at.get('CidrIpv6')],
        group: [at.get('ReferencedGroupInfo').get('GroupId')],
        prefixList: [at.get('PrefixListId')],
      },
      description: at.get('Description'),
    }),
  );
}

function readAcl(item: Field, inventory: Inventory): void {
  const name = readName(item.get('NetworkAclId'));
  const acl = inventory.acls.mention(name, item).describe(name, item, nameIfAny(item.get('VpcId')));
  for (const association of item.get('Associations').items()) {
    inventory.associate(readName(association.get('SubnetId')), name, association);
  }
  acl.addRules(() =>
    item
      .get('Entries')
      .items()
      .flatMap((at) =>
        readEntries({
          at,
          egress: at.get('Egress'),
          ruleNumber: at.get('RuleNumber'),
          action: at.get('RuleAction'),
          protocol: at.get('Protocol'),
          ports: ['From', 'To'].map((end) => at.get('PortRange').get(end)),
          icmp: ['Type', 'Code'].map((end) => at.get('IcmpTypeCode').get(end)).map((end) => end.with(end.value ?? 0)),
          ranges: [at.get('CidrBlock'), at.get('Ipv6CidrBlock')],
        }),
      ),
  );
}

function readNetwork(item: Field, idKey: string, networks: Inventory['subnets'] | Inventory['vpcs']): void {
  const name = readName(item.get(idKey));
  const network: Network = networks.mention(name, item);
  network.describe(name, item, nameIfAny(item.get('VpcId')));
  addTags(network, item.get('Tags'));
  const associated = (key: string): Field[] =>
    item
      .get(`${key}AssociationSet`)
      .items()
      .filter((each) => !/^(disassoc|fail)/.test(each.get(`${key}State`).get('State').textIfAny() ?? ''))
      .map((each) => each.get(key));
  network.ranges.push(
    ...readPeers('range', [item.get('CidrBlock'), ...associated('CidrBlock'), ...associated('Ipv6CidrBlock')]),
  );
}
