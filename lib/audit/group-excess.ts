// The rules of security groups that no flow explains.
import { groupBy } from '../model/collections';
import { ruleDescription } from '../model/description';
import { overlap } from '../model/spans';
import { ALL_TRAFFIC, covers, hasPorts, type Traffic, trafficOf } from '../model/traffic';
import { type Cluster, type FlowEnd, trafficsFor } from './cluster';
import { addressesOf, type Box, EVERYWHERE, packetsOf, stopped } from './packets';
import type { Group, Rule } from './picture';
import { isMadeByConstruct } from './placement';

export interface Leftover {
  readonly group: Group;
  readonly rule: Rule;
  /** The parties that carry the group. */
  readonly nears: readonly string[];
  readonly rest: readonly Box[];
}

/** All outbound traffic, or all ports of a protocol, to anywhere. */
export function opensOutbound({ direction, traffic, peer }: Rule): boolean {
  return direction === 'out' && peer.cidr?.prefix === 0 && isAll(traffic);
}

/** Notes in `cluster` where it takes the parties to be that nobody placed. */
export function leftoversOf(cluster: Cluster): Leftover[] {
  const carried = cluster.owners.flatMap((party) => cluster.judgedGroupsOf(party).map((group) => ({ group, party })));
  return [...groupBy(carried, ({ group }) => group)].flatMap(([group, carriers]) => {
    const nears = carriers.map(({ party }) => party.name);
    const ends = cluster.ends
      .filter(({ near }) => nears.includes(near))
      .map((end) => ({ ...end, spans: trafficsFor(end.flow).map(packetsOf) }));
    const open = group.rules.filter(opensOutbound);
    return group.rules.flatMap((rule) => {
      if (rule.direction === 'out' && open.some((each) => each === rule || (!each.doubt && makesIdle(each, rule))))
        return [];
      const packets = packetsOf(rule.traffic);
      const related = ends.filter(
        ({ direction, spans }) => direction === rule.direction && spans.some((span) => overlap(span, packets)),
      );
      const rest = unexplained(cluster, group, rule, related);
      return rest.length > 0 ? [{ group, rule, nears, rest }] : [];
    });
  });
}

function isAll(traffic: Traffic): boolean {
  return (
    traffic.protocol === ALL_TRAFFIC.protocol || (hasPorts(traffic) && covers(traffic, trafficOf(traffic.protocol, 1)))
  );
}

function makesIdle(open: Rule, { traffic, peer }: Rule): boolean {
  return covers(open.traffic, traffic) && open.peer.cidr?.family === (peer.cidr?.family ?? 'ipv4');
}

function unexplained(cluster: Cluster, group: Group, rule: Rule, ends: readonly FlowEnd[]): Box[] {
  const { peer } = rule;
  const boxesOf = ({ flow }: FlowEnd, addresses: Box['addresses']): Box[] =>
    trafficsFor(flow, peer.cidr?.family).map((traffic) => ({ packets: packetsOf(traffic), addresses }));
  const documented = ends.flatMap((end) => {
    if (cluster.names(peer, end.far)) return boxesOf(end, EVERYWHERE);
    if (!peer.cidr) return [];
    return boxesOf(
      end,
      cluster.parties.has(end.far) ? cluster.addressesOf(end.far) : addressesOf(cluster.defaultRangesOf(end.far)),
    );
  });
  const whole = { packets: packetsOf(rule.traffic), addresses: peer.cidr ? addressesOf([peer.cidr]) : EVERYWHERE };
  const rest = stopped(whole, documented);
  if (rest.length === 0) return rest;

  // A construct describes each rule by its flow's purpose, and writes none for a party that it was not given.
  const isConstructs = ({ flow }: FlowEnd): boolean =>
    isMadeByConstruct(group) &&
    !rule.doubt &&
    peer.name.isResolved &&
    (rule.description ?? '') === ruleDescription(flow.purpose);
  const party = cluster.candidatesAmong(ends).find((name) => {
    const fitting = ends.filter((end) => end.far === name && (isConstructs(end) || cluster.mayAssume(name, rule)));
    const boxes = fitting.flatMap((end) => boxesOf(end, EVERYWHERE));
    return rest.every((box) => stopped(box, boxes).length === 0);
  });
  if (party === undefined) return rest;
  cluster.assume(party, peer);
  return [];
}
