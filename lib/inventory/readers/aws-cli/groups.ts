// `describe-security-groups` and `describe-security-group-rules`.
import type { Field } from '../../../files/field';
import { groupBy } from '../../../model/collections';
import { describeTraffic, type Direction } from '../../../model/traffic';
import { Name, type Rule } from '../../inventory';
import { labelGroup, nameIfAny, readRules } from '../fields';
import { distinct, type Dumps, idAt, requireAgreement, requireWithin, type Statement } from './dumps';
import { refuseAbsent, refuseOtherKeys, requireKeys } from './listings';

const PERMISSION_LISTS = [
  ['in', 'IpPermissions'],
  ['out', 'IpPermissionsEgress'],
] as const;
const PEER_LISTS = [
  ['IpRanges', 'range', ['CidrIp', 'Description']],
  ['Ipv6Ranges', 'range', ['CidrIpv6', 'Description']],
  [
    'UserIdGroupPairs',
    'group',
    ['GroupId', 'Description', 'GroupName', 'UserId', 'VpcId', 'VpcPeeringConnectionId', 'PeeringStatus'],
  ],
  ['PrefixListIds', 'prefixList', ['PrefixListId', 'Description']],
] as const;
const NO_PEERS = { range: [], group: [], prefixList: [] };
const TRAFFIC_KEYS = ['IpProtocol', 'FromPort', 'ToPort'];
const PERMISSION_KEYS = [...TRAFFIC_KEYS, ...PEER_LISTS.map(([list]) => list)];
const RULE_PEER_KEYS = ['CidrIpv4', 'CidrIpv6', 'PrefixListId', 'ReferencedGroupInfo'];
const RULE_LABEL_KEYS = ['SecurityGroupRuleId', 'SecurityGroupRuleArn', 'GroupOwnerId', 'Description', 'Tags'];
const RULE_KEYS = ['GroupId', 'IsEgress', ...TRAFFIC_KEYS, ...RULE_PEER_KEYS, ...RULE_LABEL_KEYS];

/** The rules of one group that one run of `describe-security-group-rules` printed. */
interface RuleList {
  readonly items: readonly Field[];
  readonly isWhole: boolean;
}

export function readGroups(dumps: Dumps): void {
  const { groups } = dumps.inventory;
  const items = distinct(dumps.itemsOf('SecurityGroups'), idAt('GroupId'), (item) => rulesIn(item).map(factOf));
  for (const [id, item] of items) {
    const name = Name.of(id);
    const group = groups.mention(name, item).describe(name, item, nameIfAny(item.get('VpcId')));
    labelGroup(group, item.get('Tags'), item.get('GroupName'), item.get('Description'));
    for (const name of absentListsOf(item)) group.gaps.push({ kind: 'missingList', name, file: item.source.name });
  }

  const lists = ruleListsOf(dumps);
  for (const [id, ofGroup] of lists) {
    const [name, [at]] = [Name.of(id), ofGroup[0].items];
    const group = groups.mention(name, at);
    if (!group.isDescribed && ofGroup.some(({ isWhole }) => isWhole)) group.describe(name, at, undefined);
  }
  for (const id of new Set([...items.keys(), ...lists.keys()])) {
    groups.find(Name.of(id))?.addRules(() => rulesOf(id, items.get(id), lists.get(id) ?? []));
  }
}

export function factOf({ direction, traffic, peer }: Rule): string {
  const [way, end] = direction === 'in' ? ['inbound', 'from'] : ['outbound', 'to'];
  return `${way} ${describeTraffic(traffic)} ${end} ${peer.name.text}`;
}

function absentListsOf(group: Field): string[] {
  return PERMISSION_LISTS.map(([, key]) => key).filter((key) => !group.get(key).isSet);
}

function ruleListsOf(dumps: Dumps): Map<string, (RuleList & { readonly id: string })[]> {
  const lists = dumps
    .listingsOf('SecurityGroupRules')
    .flatMap(({ items: all, token }) =>
      [...groupBy(all, idAt('GroupId'))].map(([id, items]) => ({ id, items, isWhole: !token })),
    );
  return groupBy(lists, ({ id }) => id);
}

/** The listed rules come first, because of two equal rules the first is kept, and only they have IDs. */
function rulesOf(id: string, group: Field | undefined, lists: readonly RuleList[]): Rule[] {
  const own = group ? rulesIn(group) : [];
  if (lists.length === 0) return own;

  const listed = lists.map(({ items }) => items.flatMap(readListedRule));
  const statements = lists.map(({ items: [at] }, index): Statement => ({ at, facts: listed[index].map(factOf) }));
  if (group && absentListsOf(group).length === 0) {
    // A filter may have left rules out of a list, but none out of a group.
    const whole = { at: group, facts: own.map(factOf) };
    for (const statement of statements) requireWithin(id, statement, whole);
  } else {
    const [first, ...others] = statements.filter((_, index) => lists[index].isWhole);
    for (const other of others) requireAgreement(id, first, other);
  }
  return [...listed.flat(), ...own];
}

function rulesIn(group: Field): Rule[] {
  return PERMISSION_LISTS.flatMap(([direction, key]) =>
    group
      .get(key)
      .items()
      .flatMap((permission) => readPermission(permission, direction)),
  );
}

function readPermission(permission: Field, direction: Direction): Rule[] {
  refuseOtherKeys(permission, PERMISSION_KEYS);
  const protocol = permission.get('IpProtocol');
  const ports = [permission.get('FromPort'), permission.get('ToPort')];
  const lists = PEER_LISTS.map(([list]) => permission.get(list).items());
  if (lists.every(({ length }) => length === 0)) requireKeys(permission, ...PEER_LISTS.map(([list]) => list));
  return PEER_LISTS.flatMap(([, kind, keys], index) =>
    lists[index].flatMap((at) => {
      const peer = at.get(keys[0]);
      if (!peer.isSet || peer.value === '') peer.refuse(keys[0], 'the output as the command printed it');
      refuseOtherKeys(at, keys);
      const peers = { ...NO_PEERS, [kind]: [peer] };
      return readRules({ at, direction, protocol, ports, peers, description: at.get('Description') });
    }),
  );
}

function readListedRule(at: Field): Rule[] {
  refuseOtherKeys(at, RULE_KEYS);
  requireKeys(at, 'IsEgress');
  const peers = {
    range: [at.get('CidrIpv4'), at.get('CidrIpv6')],
    group: [at.get('ReferencedGroupInfo').get('GroupId')],
    prefixList: [at.get('PrefixListId')],
  };
  const hasPeer = Object.values(peers).some((fields) => fields.some((field) => field.textIfAny()));
  if (!hasPeer) refuseAbsent(at, 'CidrIpv4, CidrIpv6, PrefixListId or ReferencedGroupInfo.GroupId');
  return readRules({
    at,
    id: at.get('SecurityGroupRuleId').textIfAny(),
    direction: at.get('IsEgress').flag() ? 'out' : 'in',
    protocol: at.get('IpProtocol'),
    ports: [at.get('FromPort'), at.get('ToPort')],
    peers,
    description: at.get('Description'),
  });
}
