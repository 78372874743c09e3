import type { Resource, Rule } from '../../inventory/inventory';
import { ANYWHERE } from '../../model/cidr';
import { groupBy } from '../../model/collections';
import { ALL_TRAFFIC } from '../../model/traffic';
import { blockedBasics, openFamiliesOf } from '../basics';
import { type Finding, incompleteFindings } from '../finding';
import { EVERYWHERE, type PacketSet, packetSetOf, packetsOf } from '../packets';
import type { PlacedFirewall } from '../placing/placed-firewall';
import { balancersThrough, openBalancerFindings } from './balancers';
import { type Blockage, blockagesAt, findingsOfBlockage } from './blocked';
import { excessIn } from './excess';
import { Remedies } from './remedies';
import { strangerFindings } from './strangers';
import { type ClusterGroup, creatorOf, isShownBalancer, rulesToExplain } from './unexplained';
import { unresolvedGroupFindings, unresolvedGroupsOf, worldRulesOn } from './unresolved';

/** The flows that the security groups block, and the rules that no flow needs. */
export function judgeGroups(firewall: PlacedFirewall): Finding[] {
  const judged = rulesToExplain(firewall);
  const unresolved = unresolvedGroupsOf(firewall, judged);
  const blockagesWithout = (ignored?: ReadonlySet<Rule>): Blockage[] =>
    firewall.parties.flatMap((party) => blockagesAt(firewall, party, unresolved, ignored));
  const blockages = blockagesWithout();
  const possibleUses = possibleUsesIn(blockages);
  const excess = judged.flatMap((each) => excessIn(firewall, each, possibleUses));
  const reported = new Set(excess.flatMap(({ cause }) => (cause.type === 'unexplainedRule' ? cause.rule : [])));
  const remedies = new Remedies(firewall);
  const blockagesIfNarrowed = byGroup(reported.size > 0 ? blockagesWithout(reported) : []);
  // A load balancer's group that the files only add rules to lives elsewhere.
  const mustBeWhole = judged.filter(
    ({ group, parties, holders, isNamed }) =>
      group.isDescribed ||
      !isNamed ||
      parties.some(({ isRole }) => isRole) ||
      holders.some((kind) => isShownBalancer(firewall, kind)),
  );

  return [
    ...blockages.flatMap((blockage) => missingIn(firewall, blockage, remedies)),
    ...judged.flatMap(blockedOpenOutbound),
    // Of two findings about the same ports of a rule the first is kept, and these are the worse.
    ...openBalancerFindings(firewall, judged, reported),
    ...excess.map((finding) => withDependents(firewall, finding, remedies, blockagesIfNarrowed)),
    ...unresolved.flatMap((group) => worldRulesOn(firewall, group, judged)),
    ...strangerFindings(firewall, judged),
    ...mustBeWhole.flatMap(({ group, parties }) => incompleteFindings(group, parties)),
    ...unresolvedGroupFindings(unresolved, blockages),
  ];
}

function possibleUsesIn(blockages: readonly Blockage[]): (rule: Rule) => PacketSet[] {
  const uses = blockages.flatMap(({ causes, traffic }) => causes.map(({ rule }) => ({ rule, traffic })));
  const byRule = groupBy(uses, ({ rule }) => rule);
  return (rule) =>
    (byRule.get(rule) ?? []).map(({ traffic }) => ({ packets: packetsOf(traffic), addresses: EVERYWHERE }));
}

/** The flows that depend on a rule on an unresolved group are listed in that group's finding. */
function missingIn(firewall: PlacedFirewall, blockage: Blockage, remedies: Remedies): Finding[] {
  return findingsOfBlockage(firewall, blockage)
    .filter(({ cause }) => cause.type !== 'blockedFlow' || cause.doubt?.type !== 'ruleOnUnresolvedGroup')
    .map((finding) =>
      finding.kind === 'missing'
        ? { ...finding, rulesToAdd: remedies.rulesFor(blockage, finding.extent?.sets ?? []) }
        : finding,
    );
}

function byGroup(blockages: readonly Blockage[]): Map<Resource, Blockage[]> {
  const pairs = blockages.flatMap((blockage) => blockage.groups.map((group) => ({ group, blockage })));
  return new Map(
    [...groupBy(pairs, ({ group }) => group)].map(([group, own]) => [group, own.map(({ blockage }) => blockage)]),
  );
}

function withDependents(
  firewall: PlacedFirewall,
  finding: Finding,
  remedies: Remedies,
  blockages: ReadonlyMap<Resource, readonly Blockage[]>,
): Finding {
  const { cause, resources } = finding;
  if (cause.type !== 'unexplainedRule') return finding;
  const dependents = remedies.dependentsOf(cause.rule, resources[0], blockages.get(resources[0]) ?? []);
  const balancers = cause.isOnBalancer ? [] : balancersThrough(firewall, cause.rule);
  return dependents || balancers.length > 0 ? { ...finding, cause: { ...cause, dependents, balancers } } : finding;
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
