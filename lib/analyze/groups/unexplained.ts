// Which rules of the security groups the flows have to explain, and how much of one they do.
import type { Rule, SecurityGroup } from '../../inventory/inventory';
import { groupBy, unique } from '../../model/collections';
import { ALL_TRAFFIC, covers, hasPorts, trafficOf } from '../../model/traffic';
import { blockedPart } from '../evaluate';
import { type Addresses, addressesOf, EVERYWHERE, type PacketSet, packetSetOf, packetsOf } from '../packets';
import { defaultRangesOf } from '../placing/omitted';
import {
  type FlowEnd,
  flowEndsAt,
  judgedGroupsOf,
  type PlacedFirewall,
  type PlacedParty,
  touches,
  trafficsFor,
} from '../placing/placed-firewall';

/** A group of a role or a load balancer. It should allow nothing but the firewall's flows. */
export interface ClusterGroup {
  readonly group: SecurityGroup;
  /** Every party whose machines have it, in any cluster. */
  readonly parties: readonly PlacedParty[];
  readonly ends: readonly FlowEnd[];
  /** Without open outbound, where that is allowed, and the outbound rules that it makes pointless. */
  readonly rules: readonly Rule[];
}

/** All outbound traffic, or all ports of a protocol, to anywhere. */
export function opensOutbound({ direction, traffic, peer }: Rule): boolean {
  if (direction !== 'out' || peer.cidr?.prefix !== 0) return false;
  return (
    traffic.protocol === ALL_TRAFFIC.protocol || (hasPorts(traffic) && covers(traffic, trafficOf(traffic.protocol, 1)))
  );
}

export function rulesToExplain(firewall: PlacedFirewall): ClusterGroup[] {
  const memberships = firewall.parties.flatMap((party) => party.groups.map((group) => ({ group, party })));
  const byGroup = groupBy(memberships, ({ group }) => group);
  const owners = [
    ...firewall.parties.filter(({ isRole }) => isRole),
    ...firewall.parties.filter((party) => isLoadBalancer(firewall, party)),
  ];
  return unique(owners.flatMap(judgedGroupsOf)).map((group) => {
    const parties = (byGroup.get(group) ?? []).map(({ party }) => party);
    const open = hasClosedOutbound(group, parties) ? [] : group.rules.filter(opensOutbound);
    const isOpenAnyway = (rule: Rule): boolean =>
      rule.direction === 'out' && open.some((each) => each === rule || (!each.uncertainty && includes(each, rule)));
    const ends = parties.flatMap((party) => flowEndsAt(firewall, party));
    return { group, parties, ends, rules: group.rules.filter((rule) => !isOpenAnyway(rule)) };
  });
}

/** The role for which a construct created the group. Its stand-in is the first of the role's groups. */
export function creatorOf(group: SecurityGroup, parties: readonly PlacedParty[]): PlacedParty | undefined {
  return parties.find(
    ({ given, groupSets, absentGroups }) =>
      given?.createdGroup && absentGroups.length === 0 && groupSets[0].includes(group),
  );
}

export function relatedEnds(ends: readonly FlowEnd[], { direction, traffic }: Rule): FlowEnd[] {
  const packets = packetsOf(traffic);
  return ends.filter((end) => end.direction === direction && touches(end, packets));
}

/** The part of a rule that none of these flows needs. */
export function unexplainedPart(rule: Rule, ends: readonly FlowEnd[]): PacketSet[] {
  const { peer } = rule;
  const needed = ends.flatMap((end) => {
    const { far } = end;
    if (far.keys.has(peer.name.key)) return allowedBy(end, rule, EVERYWHERE);
    return peer.cidr ? allowedBy(end, rule, far.isPlaced ? far.addresses : addressesOf(defaultRangesOf(far))) : [];
  });
  return blockedPart(packetSetOf(rule), needed);
}

/**
 * A rule may name a group that the files lack. If a party's group is lacking too, they may be the same group. That
 * party has an `unknown` finding, so the rule is not reported as well.
 */
export function neededIfPeerIsAbsentGroup(
  { inventory, partyKeys }: PlacedFirewall,
  rule: Rule,
  ends: readonly FlowEnd[],
): PacketSet[] {
  const { kind, name } = rule.peer;
  if (kind !== 'group' || partyKeys.has(name.key) || inventory.groups.find(name)?.isDescribed) return [];
  return ends.filter(({ far }) => far.absentGroups.length > 0).flatMap((end) => allowedBy(end, rule, EVERYWHERE));
}

/** A flow's packets with these addresses, in the address family of the rule. */
export function allowedBy({ flow }: FlowEnd, { peer }: Rule, addresses: Addresses): PacketSet[] {
  return trafficsFor(flow, peer.cidr?.family).map((traffic) => ({ packets: packetsOf(traffic), addresses }));
}

/** In a vendor's table, only a load balancer is reached by other outside parties. */
function isLoadBalancer(firewall: PlacedFirewall, party: PlacedParty): boolean {
  const isFromOutside = ({ direction, far, flow }: FlowEnd): boolean =>
    direction === 'in' && !far.isRole && !flow.extraFlow;
  return !party.isRole && flowEndsAt(firewall, party).some(isFromOutside);
}

/** The cluster that created a group decides. For a user's group, any cluster that has it as a role can ask. */
function hasClosedOutbound(group: SecurityGroup, parties: readonly PlacedParty[]): boolean {
  const creator = creatorOf(group, parties);
  return (creator ? [creator] : parties).some(({ isRole, cluster }) => isRole && !cluster.allowAllOutbound);
}

function includes(open: Rule, { traffic, peer }: Rule): boolean {
  return covers(open.traffic, traffic) && open.peer.cidr?.family === (peer.cidr?.family ?? 'ipv4');
}
