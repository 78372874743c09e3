// In CloudFormation, a group's first outbound rule takes its allow-all away, and a group with none allows everything.
import type { Cluster } from '../../model/cluster';
import { groupBy, uniqueBy } from '../../model/collections';
import type { WritableGroup } from '../../model/host-set';
import { trafficOf } from '../../model/traffic';
import type { ExistingRule, PlannedWarning } from '../../plan/types';
import { inFile } from '../stack/comments';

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

/**
 * Decides for each group of the user's whether it gets outbound rules, unless the file says. A role's group is as its
 * cluster. Any other is taken to be open, as AWS CDK takes an imported group, since closing it could cut off whatever
 * else has it.
 */
export function settleOutbound(clusters: readonly Cluster[]): { clusters: Cluster[]; warnings: PlannedWarning[] } {
  const uses = clusters.flatMap((cluster) =>
    cluster.parties.flatMap((party) => party.groups.map((group) => ({ cluster, party, group }))),
  );
  const unstated = [...groupBy(uses, ({ group }) => group.id())].filter(([, ofGroup]) =>
    ofGroup.every(({ group }) => group.outbound === 'unknown'),
  );
  const settled = new Map<string, WritableGroup['outbound']>();
  const warnings = unstated.flatMap(([id, ofGroup]) => {
    const roles = ofGroup.filter(({ party }) => party.isRole);
    const isClosed = roles.length > 0 && roles.every(({ cluster }) => !cluster.allowAllOutbound);
    settled.set(id, isClosed ? 'closed' : 'open');
    const senders = ofGroup.filter(({ cluster, party }) => cluster.flows.some(({ source }) => source === party.name));
    return roles.length > 0
      ? []
      : uniqueBy(senders, ({ cluster }) => cluster.path).map((use) => takenAsOpen(id, use.cluster));
  });

  const stated = new Map(
    uses.filter(({ group }) => group.outbound !== 'unknown').map(({ group }) => [group.id(), group]),
  );
  const settle = (group: WritableGroup): WritableGroup => {
    if (group.outbound !== 'unknown') return group;
    const outbound = settled.get(group.id()) ?? stated.get(group.id())?.outbound ?? 'open';
    // CloudFormation's own allow-all is for both families.
    return { ...group, outbound, allowsAllIpv6: outbound === 'open' };
  };
  return {
    clusters: clusters.map((cluster) => ({
      ...cluster,
      parties: cluster.parties.map((party) => ({ ...party, groups: party.groups.map(settle) })),
    })),
    warnings: warnings.filter(({ id, cluster }) => !cluster.acknowledged.includes(id)),
  };
}

function takenAsOpen(id: string, cluster: Cluster): PlannedWarning {
  const text =
    `Security group ${inFile(id)} gets no outbound rules, because CloudFormation would remove its rule that allows ` +
    `all outbound traffic. If it has no such rule, write { group: ${inFile(id)}, allowAllOutbound: false }. ` +
    'If it has that rule, write allowAllOutbound: true in the same place, and this warning goes away.';
  return { id: 'cluster-firewall:outbound-not-written', text, cluster };
}
