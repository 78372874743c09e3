// One rule of a security group, inline or as a resource.
import { type Field, isMapping } from '../../../files/field';
import { ANYWHERE, type Family } from '../../../model/cidr';
import { ALL_TRAFFIC, type Direction } from '../../../model/traffic';
import { Name, type Peer, type Rule, unresolvedName } from '../../inventory';
import type { Uncertainty } from '../../uncertainty';
import { isUnresolved, readRules } from '../fields';

const PEER_KEYS = {
  in: {
    range: ['CidrIp', 'CidrIpv6'],
    group: ['SourceSecurityGroupId', 'SourceSecurityGroupName'],
    prefixList: ['SourcePrefixListId'],
  },
  out: {
    range: ['CidrIp', 'CidrIpv6'],
    group: ['DestinationSecurityGroupId'],
    prefixList: ['DestinationPrefixListId'],
  },
};

export interface WrittenRule {
  readonly direction: Direction;
  readonly props: Field;
  readonly at: Field;
  readonly id?: string;
  readonly uncertainty?: Uncertainty;
}

export function ruleKeysOf(direction: Direction): string[] {
  const owner = direction === 'in' ? ['SourceSecurityGroupOwnerId'] : [];
  return ['IpProtocol', 'FromPort', 'ToPort', 'Description', ...owner, ...Object.values(PEER_KEYS[direction]).flat()];
}

/** `groupMeant` finds a group that goes by its name. */
export function rulesOf(written: WrittenRule, groupMeant: (name: Name) => Name): Rule[] {
  const { direction, props } = written;
  const keys = PEER_KEYS[direction];
  const given = (names: readonly string[]): Field[] =>
    names.map((key) => single(props.get(key))).filter(({ isSet, value }) => isSet && value !== '');
  const peers = {
    range: given(keys.range),
    group: given(keys.group)
      .slice(0, 1)
      .map((field) =>
        isUnresolved(field) ? field : field.with(groupMeant(Name.of(field.text().replace(/^\d+\//, '')))),
      ),
    prefixList: given(keys.prefixList),
  };
  const all = Object.values(peers).flat();
  if (all.length === 0) peers.range.push(standInForPeer(written));
  const hasSeveral = all.filter(({ value }) => !(value instanceof Name) || value.isResolved).length > 1;
  return readRules({
    ...written,
    protocol: props.get('IpProtocol'),
    ports: [props.get('FromPort'), props.get('ToPort')],
    peers,
    description: props.get('Description'),
    uncertainty: written.uncertainty ?? (hasSeveral ? { kind: 'severalPeers' } : undefined),
  });
}

/** A list would pass for several peers, and an empty one for none. */
export function single(field: Field): Field {
  const isOne = !Array.isArray(field.value) && !isMapping(field.value);
  return isOne ? field : field.fail('a list or a mapping is not valid here. Give one value.');
}

/** A rule without a peer cannot be deployed. It is an error, unless a condition may leave the rule out. */
function standInForPeer({ direction, props, uncertainty }: WrittenRule): Field {
  const keys = Object.values(PEER_KEYS[direction]).flat();
  const empty = keys.map((key) => props.get(key)).find(({ value }) => value === '');
  if (!empty) return props.fail(`the rule has no peer. Give it one of ${keys.join(', ')}.`);
  if (uncertainty) return empty.with(unresolvedName(`an empty ${empty.key}`));
  return empty.fail('it is empty, so the rule has no peer. If it comes from a parameter, give --parameter NAME=VALUE.');
}

export function anywhere(family: Family): Peer {
  return { kind: 'range', name: Name.of(ANYWHERE[family].text), cidr: ANYWHERE[family] };
}

/** A rule that AWS itself gives a new group. */
export function allowAll(direction: Direction, peer: Peer, at: Field, uncertainty?: Uncertainty): Rule {
  return { direction, traffic: ALL_TRAFFIC, peer, uncertainty, at };
}
