// Rules of which the files do not say which security group they are on.
import type { SecurityGroup } from '../../inventory/inventory';
import { formatOf } from '../../inventory/read-inventory';
import { groupBy, unique } from '../../model/collections';
import { allowsTheWorld } from '../addresses';
import type { Finding } from '../finding';
import { isIngressRule } from '../placing/ingress';
import type { PlacedFirewall } from '../placing/placed-firewall';
import { UnexplainedRules } from '../unexplained-rule';
import type { Blockage } from './blocked';
import { RuleExplainer } from './explain';
import { mayName } from './reach';
import type { ClusterGroup } from './unexplained';

/** Those that have rules, and may be one of the cluster's. */
export function unresolvedGroupsOf(firewall: PlacedFirewall, judged: readonly ClusterGroup[]): SecurityGroup[] {
  const known = new Set([...firewall.parties.flatMap(({ groups }) => groups), ...judged.map(({ group }) => group)]);
  return firewall.inventory.groups.all.filter(
    (group) =>
      !group.name.isResolved &&
      group.hasRules &&
      !known.has(group) &&
      [...known].some(({ name }) => mayName(group.name, group.at, name)),
  );
}

/** A plan's unresolved groups all have one cause: their IDs are not known until it is applied. */
export function unresolvedGroupFindings(groups: readonly SecurityGroup[], blockages: readonly Blockage[]): Finding[] {
  const causeOf = (group: SecurityGroup): unknown => (formatOf(group.at.document) === 'show' ? group.at.source : group);
  return [...groupBy(groups, causeOf).values()].map((resources) => {
    const rules = resources.flatMap((group) => group.rules);
    const own = new Set(rules);
    const depending = blockages.filter(({ causes }) => causes.some(({ rule }) => own.has(rule)));
    const flows = unique(depending.map(({ end }) => end.flow));
    return {
      kind: 'unknown',
      resources,
      parties: [],
      cause: { type: 'rulesOnUnresolvedGroup', rules, flows },
      at: resources[0].at,
    };
  });
}

/** A rule that is open to the world, and that none of the cluster's groups that it may be on should have. */
export function worldRulesOn(
  firewall: PlacedFirewall,
  group: SecurityGroup,
  judged: readonly ClusterGroup[],
): Finding[] {
  const { inventory } = firewall;
  const possible = judged.filter((each) => group.name.mayBe(each.group.name));
  const candidates = inventory.groups.all.filter((other) => other.isDescribed && group.name.mayBe(other.name));
  const explainer = new RuleExplainer(firewall);
  const findings = new UnexplainedRules(firewall, group, unique(possible.flatMap(({ parties }) => parties)));
  return group.rules
    .filter((rule) => allowsTheWorld(inventory, rule))
    .flatMap((rule) => {
      const rests = possible.map(({ holders }) =>
        holders.every(({ ends }) => isIngressRule(rule, ends)) ? [] : explainer.unexplained(rule, holders).rest,
      );
      if (rule.uncertainty || rests.length === 0 || rests.some(({ length }) => length === 0)) return [];
      const finding = findings.findingFor(rule, rests[0], false, {
        isOpenToWorld: true,
        doubt: { type: 'groupUnknown', candidates },
      });
      // Only a plan says for certain that the group is one that it creates.
      const isOnCluster =
        formatOf(group.at.document) === 'show' &&
        candidates.every((candidate) => possible.some((each) => each.group === candidate));
      return { ...finding, kind: isOnCluster ? 'excess' : 'unknown' };
    });
}
