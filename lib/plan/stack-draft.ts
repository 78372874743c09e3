import { byText } from '../model/collections';
import { findAclSubnets } from './acls/subnets';
import { type AclDraft, draftAcl } from './acls/draft';
import { aclOverflows } from './acls/quota';
import { PartyAddresses } from './addresses';
import { draftGroups } from './groups/draft';
import { groupOverflows } from './groups/quota';
import { type GroupWithExistingRules, addExistingRules } from './groups/plan-group';
import type { ResolvedCluster } from './resolve';
import type { Overflow } from './overflow';
import type { AppQueries } from './types';

/** The rules and entries that a stack's groups and ACLs need, before the quotas are checked. */
export class StackDraft {
  public readonly groups: readonly GroupWithExistingRules[];
  public readonly addresses: PartyAddresses;
  public readonly clustersWithAcls: readonly ResolvedCluster[];
  private draftedAcls?: readonly AclDraft[];

  public constructor(
    clusters: readonly ResolvedCluster[],
    private readonly app: AppQueries,
  ) {
    this.addresses = new PartyAddresses(clusters);
    const drafts = [...draftGroups(clusters, this.addresses).values()].sort(byText(({ id }) => id.key));
    this.groups = addExistingRules(drafts, app);
    // While a CDK lookup is pending, its values are placeholders. That template is never deployed, so it gets no ACLs.
    const awaitsLookup = clusters.some((resolved) => resolved.awaitsLookup);
    this.clustersWithAcls = awaitsLookup ? [] : clusters.filter((resolved) => resolved.cluster.networkAcls);
  }

  /**
   * Drafted on first use. Merging thousands of ranges for each subnet is slow, and pointless if a group is already over
   * its quota.
   */
  public get acls(): readonly AclDraft[] {
    this.draftedAcls ??= findAclSubnets(this.clustersWithAcls, this.addresses, this.app)
      .sort(byText(({ subnet }) => subnet.id.key))
      .map((aclSubnet) => draftAcl(aclSubnet, this.clustersWithAcls, this.addresses));
    return this.draftedAcls;
  }

  public *overflows(): Generator<Overflow> {
    for (const group of this.groups) yield* groupOverflows(group);
    for (const acl of this.acls) yield* aclOverflows(acl);
  }
}
