// Which rules of the security groups the flows have to explain.
import type { Rule, SecurityGroup } from '../../inventory/inventory';
import { machinesOf } from '../../inventory/machines';
import { groupBy, unique } from '../../model/collections';
import { ALL_TRAFFIC, covers, hasPorts, trafficOf } from '../../model/traffic';
import { flowEndsAt, judgedGroupsOf, type PlacedFirewall, type PlacedParty } from '../placing/placed-firewall';
import { type Occupant, Population } from './population';

/** A group that a role or a load balancer has. It should allow nothing but the firewall's flows. */
export interface ClusterGroup {
  readonly group: SecurityGroup;
  /** Every party whose machines have it, in any cluster. */
  readonly parties: readonly PlacedParty[];
  readonly holders: readonly Occupant[];
  /** False if only the inventory says that they have it. */
  readonly isNamed: boolean;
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
  const population = Population.of(firewall);
  const memberships = firewall.parties.flatMap((party) => party.groups.map((group) => ({ group, party })));
  const byGroup = groupBy(memberships, ({ group }) => group);
  const owners = [
    ...firewall.parties.filter(({ isRole }) => isRole),
    ...firewall.parties.filter((party) => isLoadBalancer(firewall, party)),
  ].filter((party) => judgedGroupsOf(party).length > 0);
  const groupsOf = ({ names, machines, parties }: Occupant): SecurityGroup[] => {
    const at = machines.at(0)?.carrier.at ?? parties.flatMap(({ groups }) => groups).at(0)?.at;
    return names.flatMap((name) =>
      at ? population.groupCalled(name, at) : (firewall.inventory.groups.find(name) ?? []),
    );
  };
  // A balancer's group that the files lack lives elsewhere, unless they show the balancer.
  // One of a role's groups may hold anything.
  const isJudgedWhole = (kind: Occupant): boolean =>
    kind.isGuessed === true ||
    kind.parties.some(
      (party) => owners.includes(party) && (kind.machines.length > 0 || (party.isRole && hasGroupOf(kind, party))),
    ) ||
    isShownBalancer(firewall, kind);
  const observed = population.kinds.filter(isJudgedWhole).flatMap(groupsOf);

  const groups = unique([...owners.flatMap(judgedGroupsOf), ...observed]);
  const openRules = new Map(
    population.kinds.map((kind) => [
      kind,
      once(() => uniqueOpenings(groupsOf(kind).flatMap(({ rules }) => rules.filter(opensOutbound)))),
    ]),
  );
  return groups.map((group) => {
    const holders = population.kindsWith(group.name);
    const named = (byGroup.get(group) ?? []).map(({ party }) => party);
    const parties = unique([...named, ...holders.flatMap((kind) => kind.parties)]);
    const isClosed = hasClosedOutbound(group, parties);
    const isOpenAnyway = (rule: Rule): boolean =>
      !isClosed &&
      (opensOutbound(rule) ||
        holders.every((kind) =>
          openRules
            .get(kind)?.()
            .some((open) => includes(open, rule)),
        ));
    // Nothing says what else a guessed balancer is for.
    const isInboundOnly = holders.every(({ isGuessed }) => isGuessed);
    const rules = isEksOwn(firewall, group, holders)
      ? group.rules.filter(({ direction, peer }) => direction === 'in' && peer.name.key !== group.name.key)
      : group.rules.filter((rule) => rule.direction === 'in' || !(isInboundOnly || isOpenAnyway(rule)));
    return { group, parties, holders, isNamed: named.length > 0, rules };
  });
}

/** A role's instances that are given by a peer group alone belong to somebody else. */
function hasGroupOf({ names }: Occupant, party: PlacedParty): boolean {
  const keys = new Set(names.map(({ key }) => key));
  return judgedGroupsOf(party).some(({ name }) => keys.has(name.key));
}

/** The role for which a construct created the group. Its stand-in is the first of the role's groups. */
export function creatorOf(group: SecurityGroup, parties: readonly PlacedParty[]): PlacedParty | undefined {
  return parties.find(
    ({ given, groupSets, absentGroups }) =>
      given?.createdGroup && absentGroups.length === 0 && groupSets[0].includes(group),
  );
}

/** In a vendor's table, only a load balancer is reached by other outside parties. */
export function isLoadBalancer(firewall: PlacedFirewall, party: PlacedParty): boolean {
  return (
    !party.isRole &&
    flowEndsAt(firewall, party).some(({ direction, far, flow }) => direction === 'in' && !far.isRole && !flow.extraFlow)
  );
}

/** One of the cluster's that the files show. Its groups decide who reaches the roles through it. */
export function isShownBalancer(firewall: PlacedFirewall, { machines, parties }: Occupant): boolean {
  return (
    machines.some(({ carrier }) => carrier.kind === 'loadBalancer') &&
    parties.some((party) => isLoadBalancer(firewall, party))
  );
}

/** While only the control plane has the group that EKS makes, the rules that EKS puts on it open nothing of the user's. */
function isEksOwn(firewall: PlacedFirewall, group: SecurityGroup, holders: readonly Occupant[]): boolean {
  const machines = holders.flatMap((kind) => kind.machines);
  const controlPlanes = holders.flatMap((kind) => (kind.machines.length > 0 ? kind.parties : []));
  return (
    machines.every(({ carrier }) => carrier.kind === 'eksCluster') &&
    holders.every(({ parties }) => parties.every((party) => controlPlanes.includes(party))) &&
    Population.of(firewall).strangersWith(group.name).length === 0 &&
    machinesOf(firewall.inventory).some(({ carrier }) => carrier.clusterGroup?.key === group.name.key)
  );
}

/** The cluster that created a group decides. For a user's group, any cluster that has it as a role can ask. */
function hasClosedOutbound(group: SecurityGroup, parties: readonly PlacedParty[]): boolean {
  const creator = creatorOf(group, parties);
  return (creator ? [creator] : parties).some(({ isRole, cluster }) => isRole && !cluster.allowAllOutbound);
}

/** Those that are certain, and of those that allow the same, one. */
function uniqueOpenings(rules: readonly Rule[]): Rule[] {
  const certain = rules.filter(({ uncertainty }) => !uncertainty);
  return [...new Map(certain.map((rule) => [`${rule.traffic.protocol} ${rule.peer.name.key}`, rule])).values()];
}

function includes(open: Rule, { traffic, peer }: Rule): boolean {
  return covers(open.traffic, traffic) && open.peer.cidr?.family === (peer.cidr?.family ?? 'ipv4');
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}
