// The rules of security groups that no flow explains.
import { groupBy } from '../model/collections';
import { ruleDescription } from '../model/description';
import { ALL_TRAFFIC, covers, hasPorts, type Traffic, trafficOf } from '../model/traffic';
import { type Cluster, type FlowEnd, touches, trafficsFor } from './cluster';
import { type Addresses, addressesOf, type Box, boxOf, EVERYWHERE, packetsOf, stopped } from './packets';
import type { Group, Rule } from '../inventory/inventory';
import { isMadeByConstruct } from './placement';

export interface Leftover {
  readonly group: Group;
  readonly rule: Rule;
  /** The parties that carry the group. */
  readonly nears: readonly string[];
  readonly rest: readonly Box[];
  /** The parties that nobody placed, and that would explain the rest if the rule's peer were they. */
  readonly candidates: readonly string[];
}

/** All outbound traffic, or all ports of a protocol, to anywhere. */
export function opensOutbound({ direction, traffic, peer }: Rule): boolean {
  return direction === 'out' && peer.cidr?.prefix === 0 && isAll(traffic);
}

/** Notes in `cluster` where it takes the parties to be that nobody placed. */
export function leftoversOf(cluster: Cluster): Leftover[] {
  const carried = [...cluster.parties.values()].flatMap(({ name, groups }) => groups.map((group) => ({ group, name })));
  const carriers = groupBy(carried, ({ group }) => group);
  const leftovers = cluster.ownGroups.flatMap((group) =>
    leftoversOfGroup(cluster, group, carriers.get(group)?.map(({ name }) => name) ?? []),
  );
  const claimed = leftovers.filter(({ candidates }) => candidates.length > 0);
  for (const ofPeer of groupBy(claimed, ({ rule }) => rule.peer.name.key).values()) assumeFewest(cluster, ofPeer);
  return leftovers.filter(({ candidates }) => candidates.length === 0);
}

function leftoversOfGroup(cluster: Cluster, group: Group, nears: readonly string[]): Leftover[] {
  const ends = cluster.ends.filter(({ near }) => nears.includes(near));
  const open = group.rules.filter(opensOutbound);
  return group.rules.flatMap((rule) => {
    if (rule.direction === 'out' && open.some((each) => each === rule || (!each.doubt && makesIdle(each, rule))))
      return [];
    const packets = packetsOf(rule.traffic);
    const related = ends.filter((end) => end.direction === rule.direction && touches(end, packets));
    const rest = unexplained(cluster, rule, related);
    return rest.length > 0
      ? { group, rule, nears, rest, candidates: candidatesFor(cluster, group, rule, related, rest) }
      : [];
  });
}

/** Takes one peer for the party that explains most of its rules, and so on for those that are left. */
function assumeFewest(cluster: Cluster, ofPeer: readonly Leftover[]): void {
  if (ofPeer.length === 0) return;
  const countOf = (party: string): number => ofPeer.filter(({ candidates }) => candidates.includes(party)).length;
  const [best] = [...ofPeer[0].candidates].sort((a, b) => countOf(b) - countOf(a));
  cluster.assume(best, ofPeer[0].rule.peer);
  assumeFewest(
    cluster,
    ofPeer.filter(({ candidates }) => !candidates.includes(best)),
  );
}

function isAll(traffic: Traffic): boolean {
  return (
    traffic.protocol === ALL_TRAFFIC.protocol || (hasPorts(traffic) && covers(traffic, trafficOf(traffic.protocol, 1)))
  );
}

function makesIdle(open: Rule, { traffic, peer }: Rule): boolean {
  return covers(open.traffic, traffic) && open.peer.cidr?.family === (peer.cidr?.family ?? 'ipv4');
}

function boxesOf({ flow }: FlowEnd, { peer }: Rule, addresses: Addresses): Box[] {
  return trafficsFor(flow, peer.cidr?.family).map((traffic) => ({ packets: packetsOf(traffic), addresses }));
}

function unexplained(cluster: Cluster, rule: Rule, ends: readonly FlowEnd[]): Box[] {
  const { peer } = rule;
  const documented = ends.flatMap((end) => {
    if (cluster.names(peer, end.far)) return boxesOf(end, rule, EVERYWHERE);
    if (!peer.cidr) return [];
    const isPlaced = cluster.parties.has(end.far);
    return boxesOf(end, rule, isPlaced ? cluster.addressesOf(end.far) : addressesOf(cluster.defaultRangesOf(end.far)));
  });
  return stopped(boxOf(rule), documented);
}

function candidatesFor(
  cluster: Cluster,
  group: Group,
  rule: Rule,
  ends: readonly FlowEnd[],
  rest: readonly Box[],
): string[] {
  // A construct describes each rule by its flow's purpose, and writes none for a party that it was not given.
  const isConstructs = ({ flow }: FlowEnd): boolean =>
    isMadeByConstruct(group) &&
    !rule.doubt &&
    rule.peer.name.isResolved &&
    (rule.description ?? '') === ruleDescription(flow.purpose);
  return cluster.candidatesAmong(ends).filter((name) => {
    const fitting = ends.filter((end) => end.far === name && (isConstructs(end) || cluster.mayAssume(name, rule)));
    const boxes = fitting.flatMap((end) => boxesOf(end, rule, EVERYWHERE));
    return rest.every((box) => stopped(box, boxes).length === 0);
  });
}
