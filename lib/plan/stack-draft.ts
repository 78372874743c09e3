import { byText } from '../model/collections';
import { claimSubnets } from './acls/subnets';
import { type AclDraft, draftAcl } from './acls/draft';
import { aclOverflows } from './acls/quota';
import { AddressBook } from './addresses';
import { draftGroups } from './groups/draft';
import { groupOverflows } from './groups/quota';
import { type SurveyedGroup, surveyGroups } from './groups/plan-group';
import type { ResolvedCluster } from './resolve';
import type { Overflow } from './overflow';
import type { AppQueries } from './types';

/** What a stack's groups and ACLs have to hold, before it is known to fit. */
export class StackDraft {
  public readonly groups: readonly SurveyedGroup[];
  public readonly addresses: AddressBook;
  public readonly layoutsWithAcls: readonly ResolvedCluster[];
  private draftedAcls?: readonly AclDraft[];

  public constructor(
    layouts: readonly ResolvedCluster[],
    private readonly app: AppQueries,
  ) {
    this.addresses = new AddressBook(layouts);
    const drafts = [...draftGroups(layouts, this.addresses).values()].sort(byText(({ id }) => id.key));
    this.groups = surveyGroups(drafts, app);
    // A template made from a lookup's placeholders is never deployed, and its ACLs would be nonsense.
    const awaitsLookup = layouts.some((layout) => layout.awaitsLookup);
    this.layoutsWithAcls = awaitsLookup ? [] : layouts.filter((layout) => layout.cluster.networkAcls);
  }

  /** Drafted on first use, so that a fleet that no group can hold is refused without merging it for each subnet. */
  public get acls(): readonly AclDraft[] {
    this.draftedAcls ??= claimSubnets(this.layoutsWithAcls, this.addresses, this.app)
      .sort(byText(({ subnet }) => subnet.id.key))
      .map((claim) => draftAcl(claim, this.layoutsWithAcls, this.addresses));
    return this.draftedAcls;
  }

  public *overflows(): Generator<Overflow> {
    for (const group of this.groups) yield* groupOverflows(group);
    for (const acl of this.acls) yield* aclOverflows(acl);
  }
}
