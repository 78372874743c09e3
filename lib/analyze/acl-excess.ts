// The entries of network ACLs that no flow explains.
import { ANYWHERE, type Cidr, FAMILIES } from '../model/cidr';
import { unique } from '../model/collections';
import { PATH_MTU, replyTo } from '../model/icmp';
import { common } from '../model/spans';
import {
  type Direction,
  ALL_TRAFFIC,
  ANY,
  covers,
  DEFAULT_EPHEMERAL_PORTS,
  hasPorts,
  type Traffic,
  trafficOf,
} from '../model/traffic';
import { isForEverything, isForReplies } from './acl-entries';
import { type Cluster, type FlowEnd, trafficsFor } from './cluster';
import { type Finding, opposite } from './finding';
import { opensOutbound } from './group-excess';
import { type Addresses, addressesOf, type Box, boxOf, EVERYWHERE, isWorldwide, packetsOf, stopped } from './packets';
import type { Acl, Entry } from '../inventory/inventory';
import { isNobody } from './placement';
import type { Residents } from './residents';
import { excessFinding } from './wording';

/** What an entry may be there for. */
interface Reason extends Box {
  readonly direction: Direction;
  readonly isPortReply?: boolean;
  /** The far party's own addresses are not known, so these are all that they may be. */
  readonly isVague?: boolean;
}

/** `homes` are the subnets that have this ACL. */
export function aclExcess(cluster: Cluster, acl: Acl, homes: readonly Residents[]): Finding[] {
  const nears = unique(homes.flatMap(({ sure, possible }) => [...sure, ...possible].map(({ name }) => name)));
  const ends = cluster.ends.filter(({ near, flow }) => nears.includes(near) && !flow.nodeLocal);
  const entries = acl.rules.filter(({ allows }) => allows);
  const isReply = (entry: Entry): boolean => isForReplies(entry, cluster.table.ephemeralPorts);
  const reasons = (): Reason[] => [
    ...ends.flatMap((end) => reasonsOf(cluster, end)),
    ...standingReasons(cluster, entries, homes),
  ];
  const restOf = (entry: Entry, all: readonly Reason[]): Box[] => {
    const { direction, peer } = entry;
    const fitting = all.filter(
      (reason) =>
        reason.direction === direction &&
        (!reason.isPortReply || isReply(entry)) &&
        !(reason.isVague && isWorldwide(peer.cidr)),
    );
    return stopped(boxOf(entry), fitting);
  };

  const before = reasons();
  for (const entry of entries.filter((each) => !isReply(each) && restOf(each, before).length > 0)) {
    const fitting = ends.filter(
      ({ direction, flow }) =>
        direction === entry.direction && (covers(flow, entry.traffic) || covers(entry.traffic, flow)),
    );
    const party = cluster.candidatesAmong(fitting).find((name) => cluster.mayAssume(name, entry));
    if (party !== undefined) cluster.assume(party, entry.peer);
  }

  const after = reasons();
  const filtersNothing = (direction: Direction): boolean =>
    entries.filter((each) => each.direction === direction).every(isForEverything);
  return entries.flatMap((entry) => {
    const rest = filtersNothing(entry.direction) ? [] : restOf(entry, after);
    return rest.length > 0
      ? excessFinding(cluster, acl, `Entry ${entry.ruleNumber} of ${acl.name.text}`, entry, rest, nears)
      : [];
  });
}

function reasonsOf(cluster: Cluster, { flow, direction, far }: FlowEnd): Reason[] {
  const party = cluster.parties.get(far);
  if (party && isNobody(party)) return [];
  const isVague = party !== undefined && cluster.addressesOf(far).length === 0;
  const all = party ? cluster.possibleAddressesOf(party) : addressesOf(cluster.assumedRangesOf(far));
  return FAMILIES.flatMap((family) => {
    const addresses = common(all, addressesOf([ANYWHERE[family]]));
    return trafficsFor(flow, family).flatMap((request) => [
      { direction, packets: packetsOf(request), addresses, isVague },
      ...(flow.oneWay
        ? []
        : replyReasons(cluster, request, opposite(direction), addresses).map((reason) => ({ ...reason, isVague }))),
    ]);
  });
}

function replyReasons({ table }: Cluster, request: Traffic, direction: Direction, addresses: Addresses): Reason[] {
  return [DEFAULT_EPHEMERAL_PORTS, table.ephemeralPorts]
    .flatMap((ports) => replyTo(request, ports) ?? [])
    .map((reply) => ({ direction, packets: packetsOf(reply), addresses, isPortReply: hasPorts(reply) }));
}

/** Path MTU, open outbound with its replies, and the subnet's own range, in which an entry does nothing. */
function standingReasons(cluster: Cluster, entries: readonly Entry[], homes: readonly Residents[]): Reason[] {
  const bothWays = (traffic: Traffic, addresses: Addresses): Reason[] =>
    (['in', 'out'] as const).map((direction) => ({ direction, packets: packetsOf(traffic), addresses }));
  const ofOpenOutbound = entries.filter(opensOutbound).flatMap(({ traffic, peer }): Reason[] => {
    const addresses = addressesOf([peer.cidr as Cidr]);
    const requests = hasPorts(traffic) ? [traffic] : ['tcp', 'udp'].map((protocol) => trafficOf(protocol));
    return [
      { direction: 'out', packets: packetsOf(traffic), addresses },
      ...requests.flatMap((request) => replyReasons(cluster, request, 'in', addresses)),
    ];
  });
  return [
    ...FAMILIES.flatMap((family) =>
      bothWays({ ...PATH_MTU[family], ...(family === 'ipv6' && { toPort: ANY }) }, EVERYWHERE),
    ),
    ...ofOpenOutbound,
    ...(homes.length === 1 ? bothWays(ALL_TRAFFIC, homes[0].addresses ?? []) : []),
  ];
}
