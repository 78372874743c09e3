// In CloudFormation, a group's first outbound rule takes its allow-all away, and a group with none allows everything.
import type { Cluster } from '../../model/cluster';
import { groupBy, unique } from '../../model/collections';
import type { WritableGroup } from '../../model/host-set';
import { trafficOf } from '../../model/traffic';
import type { ExistingRule, PlannedWarning } from '../../plan/types';
import { inFile } from '../stack/comments';
import { type GroupUse, groupUsesOf } from '../stack/outline';

/** The rule with which AWS CDK closes a group's outbound. No packet matches it. */
export const NO_TRAFFIC = { traffic: trafficOf('icmp', 252, 86), cidr: '255.255.255.255/32' };

/** They count toward the groups' quotas. */
export function closingRulesOf(clusters: readonly Cluster[]): ExistingRule[] {
  const { traffic, cidr: peer } = NO_TRAFFIC;
  return clusters
    .flatMap(({ parties }) => parties.flatMap(({ createdGroup }) => createdGroup ?? []))
    .filter(({ outbound }) => outbound === 'closed')
    .map(({ id }) => ({ path: id(), groupId: id(), direction: 'out', traffic, peerKind: 'ipv4', peer }));
}

/** Decides for each group of the user's whether it gets outbound rules, unless the file says. */
export function settleOutbound(clusters: readonly Cluster[]): { clusters: Cluster[]; warnings: PlannedWarning[] } {
  const usesById = [...groupBy(groupUsesOf(clusters), ({ group }) => group.id())];
  const open = new Set(usesById.filter(([, uses]) => isOpen(uses)).map(([id]) => id));
  const settle = (group: WritableGroup): WritableGroup => {
    if (group.outbound !== 'unknown') return group;
    const allowsAll = open.has(group.id());
    // CloudFormation's own allow-all is for both families.
    return { ...group, outbound: allowsAll ? 'open' : 'closed', allowsAllIpv6: allowsAll };
  };
  const warnings = usesById
    .filter(([, uses]) => uses.every(({ party, group }) => !party.isRole && group.outbound === 'unknown'))
    .flatMap(([id, uses]) => clustersSendingFrom(uses).map((cluster) => takenAsOpen(id, cluster)));
  return {
    clusters: clusters.map((cluster) => ({
      ...cluster,
      parties: cluster.parties.map((party) => ({ ...party, groups: party.groups.map(settle) })),
    })),
    warnings: warnings.filter(({ id, cluster }) => !cluster.acknowledged.includes(id)),
  };
}

/**
 * Where the file does not say, a role's group is as its cluster. Any other is taken to be open, as AWS CDK takes an
 * imported group, since closing it could cut off whatever else has it.
 */
function isOpen(uses: readonly GroupUse[]): boolean {
  const stated = uses.filter(({ group }) => group.outbound !== 'unknown').at(-1);
  if (stated) return stated.group.outbound === 'open';
  const roles = uses.filter(({ party }) => party.isRole);
  return roles.length === 0 || roles.some(({ cluster }) => cluster.allowAllOutbound);
}

function clustersSendingFrom(uses: readonly GroupUse[]): Cluster[] {
  const senders = uses.filter(({ cluster, party }) => cluster.flows.some(({ source }) => source === party.name));
  return unique(senders.map(({ cluster }) => cluster));
}

function takenAsOpen(id: string, cluster: Cluster): PlannedWarning {
  const text =
    `Security group ${inFile(id)} gets no outbound rules, because CloudFormation would remove its rule that allows ` +
    `all outbound traffic. If it has no such rule, write { group: ${inFile(id)}, allowAllOutbound: false }. ` +
    'If it has that rule, write allowAllOutbound: true in the same place, and this warning goes away.';
  return { id: 'cluster-firewall:outbound-not-written', text, cluster };
}
