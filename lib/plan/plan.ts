import type { Declaration } from '../model/declaration';
import { aclWarnings } from './acl-warnings';
import { planAcl } from './acls';
import { refuseDisagreement } from './agreement';
import { refuseNameClashes } from './group-names';
import { planGroup } from './groups';
import { layOut } from './layout';
import { refuseOverflow } from './proposal';
import { StackDraft } from './stack-draft';
import type { StackPlan, Survey } from './types';
import { chooseVpc, createsGroups } from './vpc';
import {
  defaultVpcWarning,
  extraAddressesWarnings,
  nothingWrittenWarnings,
  openToWorldWarnings,
  outboundWarnings,
} from './warnings';

/** Works out all rules and ACLs of one stack. It changes nothing, and the order of `declarations` does not show. */
export function planStack(declarations: readonly Declaration[], survey: Survey): StackPlan {
  const layouts = layOut(declarations, survey);
  refuseDisagreement(layouts, survey);
  const vpcIds = new Map(layouts.map((layout) => [layout, chooseVpc(layout, survey)]));
  refuseNameClashes(vpcIds, survey);

  const draft = new StackDraft(layouts, survey);
  const [overflow] = draft.overflows();
  if (overflow)
    refuseOverflow(overflow, declarations, (tried) => new StackDraft(layOut(tried, survey), survey).overflows());

  const groups = draft.groups.map((group) => planGroup(group, group.creator && vpcIds.get(group.creator)));
  const acls = draft.acls.map((acl) => planAcl(acl, vpcIds.get(acl.claimants[0]) as string));

  const groupsByKey = new Map(draft.groups.map((group) => [group.id.key, group]));
  const warnings = layouts.flatMap((layout) => {
    const { declaration } = layout;
    return [
      ...declaration.warnings,
      ...(createsGroups(layout) && vpcIds.get(layout) === undefined ? [defaultVpcWarning(survey)] : []),
      ...openToWorldWarnings(layout),
      ...extraAddressesWarnings(layout),
      ...outboundWarnings(layout, groupsByKey),
      ...nothingWrittenWarnings(layout, draft.addresses),
      ...(draft.layoutsWithAcls.includes(layout) ? aclWarnings(layout, draft.acls, draft.addresses) : []),
    ]
      .filter(({ id }) => !declaration.acknowledged.includes(id))
      .map((warning) => ({ ...warning, declaration }));
  });
  return { groups, acls, warnings };
}
