import { byText } from '../model/collections';
import { claimSubnets } from './acl-claims';
import { type AclDraft, draftAcl } from './acl-draft';
import { aclOverflows } from './acl-quota';
import { AddressBook } from './addresses';
import { draftGroups } from './group-draft';
import { groupOverflows } from './group-quota';
import { type SurveyedGroup, surveyGroups } from './groups';
import type { Layout } from './layout';
import type { Overflow } from './overflow';
import type { Survey } from './types';

/** What a stack's groups and ACLs have to hold, before it is known to fit. */
export class StackDraft {
  public readonly groups: readonly SurveyedGroup[];
  public readonly addresses: AddressBook;
  public readonly layoutsWithAcls: readonly Layout[];
  private draftedAcls?: readonly AclDraft[];

  public constructor(
    layouts: readonly Layout[],
    private readonly survey: Survey,
  ) {
    this.addresses = new AddressBook(layouts);
    const drafts = [...draftGroups(layouts, this.addresses).values()].sort(byText(({ id }) => id.key));
    this.groups = surveyGroups(drafts, survey);
    // A template made from a lookup's placeholders is never deployed, and its ACLs would be nonsense.
    const awaitsLookup = layouts.some((layout) => layout.awaitsLookup);
    this.layoutsWithAcls = awaitsLookup ? [] : layouts.filter((layout) => layout.declaration.networkAcls);
  }

  /** Drafted on first use, so that a fleet that no group can hold is refused without merging it for each subnet. */
  public get acls(): readonly AclDraft[] {
    this.draftedAcls ??= claimSubnets(this.layoutsWithAcls, this.addresses, this.survey)
      .sort(byText(({ subnet }) => subnet.id.key))
      .map((claim) => draftAcl(claim, this.layoutsWithAcls, this.addresses));
    return this.draftedAcls;
  }

  public *overflows(): Generator<Overflow> {
    for (const group of this.groups) yield* groupOverflows(group);
    for (const acl of this.acls) yield* aclOverflows(acl);
  }
}
