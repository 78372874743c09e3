import { byText } from '../model/collections';
import type { Declaration } from '../model/declaration';
import { claimSubnets } from './acl-claims';
import { planAcl } from './acls';
import { AddressBook } from './addresses';
import { refuseDisagreement } from './agreement';
import { draftGroups } from './group-draft';
import { planGroup, surveyGroups } from './groups';
import { layOut } from './layout';
import type { StackPlan, Survey } from './types';
import { chooseVpc, createsGroups } from './vpc';
import {
  aclWarnings,
  defaultVpcWarning,
  nothingWrittenWarnings,
  openToWorldWarnings,
  outboundWarnings,
} from './warnings';

/** Works out all rules and ACLs of one stack. It changes nothing, and the order of `declarations` does not show. */
export function planStack(declarations: readonly Declaration[], survey: Survey): StackPlan {
  const layouts = layOut(declarations, survey);
  refuseDisagreement(layouts, survey);
  const vpcIds = new Map(layouts.map((layout) => [layout, chooseVpc(layout, survey)]));

  const drafts = [...draftGroups(layouts).values()].sort(byText(({ id }) => id.key));
  const surveyed = new Map(surveyGroups(drafts, survey).map((group) => [group.id.key, group]));
  const groups = [...surveyed.values()].map((group) => planGroup(group, group.creator && vpcIds.get(group.creator)));

  // A template made from a lookup's placeholders is never deployed, and its ACLs would be nonsense.
  const withAcls = layouts.some((layout) => layout.awaitsLookup)
    ? []
    : layouts.filter((layout) => layout.declaration.networkAcls);
  const addresses = new AddressBook(layouts);
  const acls = claimSubnets(withAcls, addresses, survey)
    .sort(byText(({ subnet }) => subnet.id.key))
    .map((claim) => planAcl(claim, vpcIds.get(claim.claimants[0]) as string, withAcls, addresses));

  const warnings = layouts.flatMap((layout) => {
    const { declaration } = layout;
    return [
      ...declaration.warnings,
      ...(createsGroups(layout) && vpcIds.get(layout) === undefined ? [defaultVpcWarning(survey)] : []),
      ...openToWorldWarnings(layout),
      ...outboundWarnings(layout, surveyed),
      ...nothingWrittenWarnings(layout, addresses),
      ...(withAcls.includes(layout) ? aclWarnings(layout, addresses) : []),
    ]
      .filter(({ id }) => !declaration.acknowledged.includes(id))
      .map((warning) => ({ ...warning, declaration }));
  });
  return { groups, acls, warnings };
}
