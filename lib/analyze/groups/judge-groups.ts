import type { SecurityGroup } from '../../inventory/inventory';
import { ANYWHERE } from '../../model/cidr';
import { groupBy } from '../../model/collections';
import { ALL_TRAFFIC } from '../../model/traffic';
import { blockedBasics, openFamiliesOf } from '../basics';
import { blockedPart } from '../evaluate';
import { type Finding, incompleteFindings } from '../finding';
import { packetSetOf } from '../packets';
import type { PlacedFirewall } from '../placing/placed-firewall';
import { UnexplainedRules } from '../unexplained-rule';
import { type BlockedFlows, blockedFlowsAt } from './blocked';
import {
  type ClusterGroup,
  creatorOf,
  neededIfPeerIsAbsentGroup,
  opensOutbound,
  relatedEnds,
  rulesToExplain,
  unexplainedPart,
} from './unexplained';

/** The flows that the security groups block, and the rules that no flow needs. */
export function judgeGroups(firewall: PlacedFirewall): Finding[] {
  const placed = new Set(firewall.parties.flatMap(({ groups }) => groups));
  const unresolved = firewall.inventory.groups.all.filter(
    (group) => !group.name.isResolved && group.hasRules && !placed.has(group),
  );
  const blocked = firewall.parties.flatMap((party) => blockedFlowsAt(firewall, party, unresolved));
  const possibleUses = groupBy(
    blocked.flatMap((each) => each.possibleUses),
    ({ rule }) => rule,
  );
  const clusterGroups = rulesToExplain(firewall);
  // A load balancer's group that the files only add rules to lives elsewhere.
  const mustBeWhole = clusterGroups.filter(
    ({ group, parties }) => group.isDescribed || parties.some(({ isRole }) => isRole),
  );

  return [
    ...blocked.flatMap(({ findings }) => findings),
    ...clusterGroups.flatMap(blockedOpenOutbound),
    ...clusterGroups.flatMap((each) => excessIn(firewall, each, possibleUses)),
    ...mustBeWhole.flatMap(({ group, parties }) => incompleteFindings(group, parties)),
    ...(clusterGroups.length > 0 ? unresolved.map(unresolvedGroupFinding) : []),
  ];
}

function excessIn(
  firewall: PlacedFirewall,
  { group, parties, ends, rules }: ClusterGroup,
  possibleUses: ReadonlyMap<unknown, BlockedFlows['possibleUses']>,
): Finding[] {
  const unexplained = new UnexplainedRules(firewall, group, parties);
  return rules.flatMap((rule) => {
    if (firewall.guesses.rules.has(rule)) return [];
    const uses = possibleUses.get(rule)?.map(({ set }) => set) ?? [];
    const related = relatedEnds(ends, rule);
    const maybeNeeded = [...uses, ...neededIfPeerIsAbsentGroup(firewall, rule, related)];
    const rest = unexplainedPart(rule, related).flatMap((set) => blockedPart(set, maybeNeeded));
    return rest.length > 0 ? unexplained.findingFor(rule, rest, opensOutbound(rule)) : [];
  });
}

/** A group that a construct creates allows all outbound traffic, unless it is told not to. */
function blockedOpenOutbound({ group, parties }: ClusterGroup): Finding[] {
  const creator = creatorOf(group, parties);
  if (!creator?.cluster.allowAllOutbound || !group.isDescribed) return [];
  const matchers = group.rules
    .filter(({ direction, peer }) => direction === 'out' && peer.cidr)
    .map((rule) => ({ ...packetSetOf(rule), uncertainty: rule.uncertainty }));
  return openFamiliesOf(creator.cluster).flatMap((family) =>
    blockedBasics(
      { resource: group, parties: [creator], matchers },
      { direction: 'out', traffic: ALL_TRAFFIC },
      ANYWHERE[family],
      'openOutbound',
    ),
  );
}

function unresolvedGroupFinding(group: SecurityGroup): Finding {
  return {
    kind: 'unknown',
    resources: [group],
    parties: [],
    cause: { type: 'rulesOnUnresolvedGroup', rules: group.rules, flows: [] },
    at: group.at,
  };
}
