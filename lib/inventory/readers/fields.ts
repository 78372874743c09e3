// The fields that every format has, under one name or another.
import { type Field, isMapping } from '../../files/field';
import { parseCidr } from '../../model/cidr';
import {
  type Direction,
  ALL_TRAFFIC,
  ANY,
  hasPorts,
  HIGHEST_BYTE,
  HIGHEST_PORT,
  isIcmp,
  type Traffic,
  trafficOf,
} from '../../model/traffic';
import { type Entry, type SecurityGroup, Name, type Peer, type Resource, type Rule } from '../inventory';
import type { Uncertainty } from '../uncertainty';

/** AWS's own last entries, which deny what no other matched, have this number and the next. */
const DEFAULT_DENY = 32767;

/** Terraform's ACLs take names for more protocols than EC2 does. */
const PROTOCOLS = new Map(
  Object.entries({ igmp: 2, ipv4: 4, ipv6: 41, gre: 47, esp: 50, ah: 51, 'ipv6-icmp': 58, vrrp: 112, sctp: 132 }),
);

/** What CDK and CloudFormation's manual write to take the default outbound rule away. Nothing can be sent there. */
const NOWHERE = ['255.255.255.255/32', '127.0.0.1/32'];

export interface TrafficFields {
  readonly protocol: Field;
  readonly ports: readonly Field[];
  /** Where ICMP's type and code are, if not in the ports' fields. */
  readonly icmp?: readonly Field[];
}

export interface RuleFields extends TrafficFields {
  readonly at: Field;
  readonly direction: Direction;
  /** Each may be a list. */
  readonly peers: Readonly<Record<Peer['kind'], readonly Field[]>>;
  readonly description?: Field;
  readonly id?: string;
  readonly uncertainty?: Uncertainty;
}

export interface EntryFields extends TrafficFields {
  readonly at: Field;
  /** Whether it is outbound. */
  readonly egress: Field;
  readonly ruleNumber: Field;
  readonly action: Field;
  readonly ranges: readonly Field[];
  readonly id?: string;
  readonly uncertainty?: Uncertainty;
}

export function readName(field: Field): Name {
  if (field.value instanceof Name) return field.value;
  return field.textIfAny() ? Name.of(field.text()) : field.refuse('ID', "the resource's ID, or a reference to it");
}

export function nameIfAny(field: Field): Name | undefined {
  return isGiven(field) ? readName(field) : undefined;
}

export function readPeers(kind: Peer['kind'], fields: readonly Field[]): Peer[] {
  return fields.flatMap((field) => field.items().filter(isGiven)).map((field) => readPeer(kind, field));
}

/** One rule for each peer. */
export function readRules(fields: RuleFields): Rule[] {
  const { at, id, direction, peers } = fields;
  const { traffic, uncertainty = fields.uncertainty } = readTraffic(fields);
  const description = fields.description?.textIfAny();
  return (['range', 'group', 'prefixList'] as const)
    .flatMap((kind) => readPeers(kind, peers[kind]))
    .filter(({ name }) => direction === 'in' || !NOWHERE.includes(name.key))
    .map((peer) => ({ direction, traffic, peer, description, id, uncertainty, at }));
}

export function readEntries(fields: EntryFields): Entry[] {
  const { at, id, egress, action, ruleNumber: number } = fields;
  const unresolved = [egress, action, number].find(isUnresolved);
  const ruleNumber = isUnresolved(number) ? 1 : number.integer('rule number', 1, DEFAULT_DENY + 1);
  if (ruleNumber >= DEFAULT_DENY) return [];

  const { traffic, uncertainty = unresolved ? uncertaintyOf(unresolved) : fields.uncertainty } = readTraffic(fields);
  const directions: Direction[] = isUnresolved(egress) ? ['in', 'out'] : [egress.flag() ? 'out' : 'in'];
  const actions = isUnresolved(action) ? ['deny', 'allow'] : [action.text().toLowerCase()];
  if (!['allow', 'deny'].includes(actions[0])) action.refuse('action', 'allow or deny');
  const peers = readPeers('range', fields.ranges);
  if (peers.length === 0) at.fail('the entry has no address range. Give it one.');
  return directions.flatMap((direction) =>
    actions.flatMap((each) =>
      peers.map((peer) => ({ direction, traffic, peer, id, uncertainty, at, ruleNumber, allows: each === 'allow' })),
    ),
  );
}

/** Takes tags as a mapping or as a list of `Key` and `Value`. The `Name` tag becomes an alias. */
export function addTags(resource: Resource, tags: Field): void {
  const pairs = isMapping(tags.value)
    ? Object.entries(tags.value)
    : tags.items().flatMap(({ value }) => (isMapping(value) ? [[value.Key, value.Value]] : []));
  for (const [key, value] of pairs) {
    if (typeof key !== 'string' || typeof value !== 'string' || resource.tags.has(key)) continue;
    resource.tags.set(key, value);
    if (key === 'Name') resource.aliases.add(value);
  }
}

export function labelGroup(group: SecurityGroup, tags: Field, name: Field, description: Field): void {
  addTags(group, tags);
  group.groupName ??= name.textIfAny();
  group.description ??= description.textIfAny();
  if (group.groupName !== undefined) group.aliases.add(group.groupName);
}

export function isUnresolved(field: Field): field is Field & { value: Name } {
  return field.value instanceof Name;
}

/** Terraform writes an empty string for what is not set. */
function isGiven(field: Field): boolean {
  return field.isSet && field.value !== '';
}

function uncertaintyOf({ value }: Field): Uncertainty {
  return { kind: 'unresolvedValue', name: (value as Name).text };
}

function readPeer(kind: Peer['kind'], field: Field): Peer {
  if (isUnresolved(field)) return { kind, name: field.value };
  // Another account's group may come as `account/group`.
  if (kind !== 'range') return { kind, name: Name.of(readName(field).text.replace(/^\d+\//, '')) };
  const { cidr } = parseCidr(field.text()) ?? field.refuse('address range', 'one such as 192.0.2.0/24');
  return { kind, name: Name.of(cidr.text), cidr };
}

/** What is not resolved may be anything. */
function readTraffic({ protocol: field, ports, icmp = ports }: TrafficFields): {
  traffic: Traffic;
  uncertainty?: Uncertainty;
} {
  if (isUnresolved(field)) return { traffic: ALL_TRAFFIC, uncertainty: uncertaintyOf(field) };
  const whole = readProtocol(field);
  const ends = hasPorts(whole) ? ports : isIcmp(whole) ? icmp : [];
  const unresolved = ends.find(isUnresolved);
  if (unresolved) return { traffic: whole, uncertainty: uncertaintyOf(unresolved) };

  if (hasPorts(whole)) return { traffic: readPortRange(whole, ends) };
  const [type, code] = ends.map((end) => (isGiven(end) ? end.integer('ICMP type or code', ANY, HIGHEST_BYTE) : ANY));
  return { traffic: trafficOf(whole.protocol, type, type === ANY ? ANY : code) };
}

function readPortRange(whole: Traffic, ends: readonly Field[]): Traffic {
  if (ends.every(({ value }) => Number(value) === ANY)) return whole;
  const [from, to] = ends.map((end) => end.integer('port', 0, HIGHEST_PORT));
  if (from > to) ends[0].fail(`the port range ${from}-${to} ends before it starts. Put the lower port first.`);
  return trafficOf(whole.protocol, from, to);
}

function readProtocol(field: Field): Traffic {
  const text = field.isSet ? field.text().toLowerCase() : '';
  const traffic = trafficOf(PROTOCOLS.get(text) ?? (/^\d+$/.test(text) ? Number(text) : text));
  const isNumber = /^(-1|\d+)$/.test(traffic.protocol) && Number(traffic.protocol) <= HIGHEST_BYTE;
  if (isNumber || hasPorts(traffic) || isIcmp(traffic)) return traffic;
  return field.refuse('protocol', `tcp, udp, icmp, icmpv6, a number up to ${HIGHEST_BYTE}, or -1 for all`);
}
