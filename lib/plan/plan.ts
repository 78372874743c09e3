import type { Cluster } from '../model/cluster';
import { aclWarnings } from './acls/warnings';
import { planAcl } from './acls/plan-acl';
import { refuseDisagreement } from './agreement';
import { refuseNameClashes } from './groups/names';
import { planGroup } from './groups/plan-group';
import { resolveClusters } from './resolve';
import { refuseOverflow } from './proposal';
import { StackDraft } from './stack-draft';
import type { StackPlan, AppQueries } from './types';
import { chooseVpc, createsGroups } from './vpc';
import {
  defaultVpcWarning,
  extraAddressesWarnings,
  nothingWrittenWarnings,
  openToWorldWarnings,
  outboundWarnings,
} from './warnings';

/** Works out all rules and ACLs of one stack. It changes nothing, and the order of `clusters` does not show. */
export function planStack(clusters: readonly Cluster[], app: AppQueries): StackPlan {
  const layouts = resolveClusters(clusters, app);
  refuseDisagreement(layouts, app);
  const vpcIds = new Map(layouts.map((layout) => [layout, chooseVpc(layout, app)]));
  refuseNameClashes(vpcIds, app);

  const draft = new StackDraft(layouts, app);
  const [overflow] = draft.overflows();
  if (overflow)
    refuseOverflow(overflow, clusters, (tried) => new StackDraft(resolveClusters(tried, app), app).overflows());

  const groups = draft.groups.map((group) => planGroup(group, group.creator && vpcIds.get(group.creator)));
  const acls = draft.acls.map((acl) => planAcl(acl, vpcIds.get(acl.claimants[0]) as string));

  const groupsByKey = new Map(draft.groups.map((group) => [group.id.key, group]));
  const warnings = layouts.flatMap((layout) => {
    const { cluster } = layout;
    return [
      ...cluster.warnings,
      ...(createsGroups(layout) && vpcIds.get(layout) === undefined ? [defaultVpcWarning(app)] : []),
      ...openToWorldWarnings(layout),
      ...extraAddressesWarnings(layout),
      ...outboundWarnings(layout, groupsByKey),
      ...nothingWrittenWarnings(layout, draft.addresses),
      ...(draft.layoutsWithAcls.includes(layout) ? aclWarnings(layout, draft.acls, draft.addresses) : []),
    ]
      .filter(({ id }) => !cluster.acknowledged.includes(id))
      .map((warning) => ({ ...warning, cluster }));
  });
  return { groups, acls, warnings };
}
