import { parseCidr } from '../../model/cidr';
import { byText, groupBy, unique } from '../../model/collections';
import { fail } from '../../model/errors';
import { describeTraffic, ruleKey } from '../../model/traffic';
import type { GroupDraft } from './draft';
import { rulesOf } from './rules';
import { identify } from '../identity';
import { nameOfGroup } from '../resolve';
import type { ExistingRule, GroupPlan, AppQueries } from '../types';

/** A group's draft beside the rules that the app already has on it, by `ruleKey` and with keys for peers. */
export interface SurveyedGroup extends GroupDraft {
  readonly existing: ReadonlyMap<string, readonly ExistingRule[]>;
}

export function surveyGroups(drafts: readonly GroupDraft[], app: AppQueries): SurveyedGroup[] {
  const homes = unique(drafts.flatMap(({ id }) => id.stackPath ?? [])).filter((path) => path !== app.stackPath);
  const keyOf = (id: string): string => identify(id, app).key;
  const existing = groupBy(app.existingRules(homes), (rule) => keyOf(rule.groupId));
  const exclusive = groupBy(app.exclusiveGroups(homes), (group) => keyOf(group.id));

  return drafts.map((draft) => {
    const owner = exclusive.get(draft.id.key)?.[0];
    if (owner) {
      fail(
        'unwritable-group',
        draft.users[0].cluster.path,
        `security group ${owner.path} has inline ingress or egress rules, so each apply would remove the rules ` +
          'written on it here. Move its rules out, into VpcSecurityGroupIngressRule and VpcSecurityGroupEgressRule.',
      );
    }
    // EC2 clears host bits before it looks for a duplicate.
    const peerKeyOf = ({ peer }: ExistingRule): string => parseCidr(keyOf(peer))?.cidr.text ?? keyOf(peer);
    const rules = (existing.get(draft.id.key) ?? []).map((rule) => ({ ...rule, peer: peerKeyOf(rule) }));
    return { ...draft, existing: groupBy(rules, (rule) => ruleKey(rule.direction, rule.traffic, rule.peer)) };
  });
}

/**
 * Of two equal rules, the one that belongs with the group stays: it is the one that may be deployed already, and
 * moving a rule from one resource to another can lose it.
 */
export function planGroup(group: SurveyedGroup, vpcId: string | undefined): GroupPlan {
  const isOurs = group.creator !== undefined;
  const displaced = new Set<ExistingRule>();
  const kept = rulesOf(group).filter(({ key }) => {
    const twins = group.existing.get(key) ?? [];
    if (twins.length === 0) return true;
    if (isOurs && twins.every((twin) => twin.remove)) {
      twins.forEach((twin) => displaced.add(twin));
      return true;
    }
    refuseConditionalTwin(group, twins);
    return false;
  });

  kept.sort(byText(({ key }) => key));
  return {
    id: group.id,
    group: group.group,
    isOurs,
    vpcId,
    rules: kept.filter(({ isAllowAll }) => !isAllowAll).map(({ rule }) => rule),
    allowAll: kept.filter(({ isAllowAll }) => isAllowAll).map(({ rule }) => rule),
    displaced: [...displaced],
  };
}

function refuseConditionalTwin(group: GroupDraft, twins: readonly ExistingRule[]): void {
  if (!twins.every((twin) => twin.isConditional)) return;
  fail(
    'duplicate-rule',
    group.users[0].cluster.path,
    `${twins[0].path} is the same rule (${describeTraffic(twins[0].traffic)}) as one that security group ` +
      `${nameOfGroup(group)} needs, but may not be deployed. Remove it, or its condition or count.`,
  );
}
