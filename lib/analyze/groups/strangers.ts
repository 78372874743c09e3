// Instances, balancers and services that are no party, and that have or may have a party's security group.
import type { Rule } from '../../inventory/inventory';
import { canBeRole, type Machine } from '../../inventory/machines';
import { groupBy } from '../../model/collections';
import type { Finding } from '../finding';
import type { PlacedFirewall } from '../placing/placed-firewall';
import { RuleExplainer } from './explain';
import { Population } from './population';
import type { ClusterGroup } from './unexplained';

export function strangerFindings(firewall: PlacedFirewall, judged: readonly ClusterGroup[]): Finding[] {
  return [...inNamedGroups(firewall, judged), ...withUnknownGroups(firewall, judged)];
}

/** Every rule that names the group lets them in, so there is one finding for the group. */
function inNamedGroups(firewall: PlacedFirewall, judged: readonly ClusterGroup[]): Finding[] {
  const population = Population.of(firewall);
  const explainer = new RuleExplainer(firewall);
  const named = firewall.parties.flatMap((party) => party.groups.map((group) => ({ group, party })));
  return [...groupBy(named, ({ group }) => group)].flatMap(([group, ofGroup]): Finding[] => {
    const strangers = population.strangersWith(group.name);
    if (strangers.length === 0) return [];
    const rules = judged.flatMap(({ rules: own, holders }) =>
      own.filter(
        (rule: Rule) =>
          rule.peer.name.key === group.name.key &&
          strangers.some((far) => holders.some((near) => !explainer.isMeantFor(rule, near, far))),
      ),
    );
    const parties = ofGroup.map(({ party }) => party);
    const machines = strangers.flatMap((stranger) => stranger.machines);
    // An instance with only some of a role's groups may be one of that role's, and is not judged.
    if (rules.length === 0 && !(parties.some(({ isRole }) => isRole) && machines.some(canBeRole))) return [];
    const carriers = machines.map(({ carrier }) => carrier);
    const isCertain =
      rules.some(({ uncertainty }) => !uncertainty) &&
      strangers.some((far) => !population.mayBeAParty(far) && !far.machines[0].carrier.uncertainty);
    const cause = { type: 'strangersInGroup', carriers, rules } as const;
    return [
      {
        kind: isCertain ? 'excess' : 'unknown',
        resources: [group],
        parties,
        peer: carriers[0].name.text,
        cause,
        at: carriers[0].at,
      },
    ];
  });
}

function withUnknownGroups(firewall: PlacedFirewall, judged: readonly ClusterGroup[]): Finding[] {
  if (judged.length === 0) return [];
  const { kinds, neighbours } = Population.of(firewall);
  const mayBeOurs = ({ groups, carrier }: Machine): boolean =>
    !carrier.isDescribed ||
    groups.some((name) => !name.isResolved && judged.some(({ group }) => name.mayBe(group.name)));
  const machines = [
    ...neighbours.filter(({ parties }) => parties.length === 0).flatMap((far) => far.machines.filter(mayBeOurs)),
    ...[...kinds, ...neighbours].flatMap((each) => each.machines.filter(hasGaps)),
  ];
  const carriers = [...new Set(machines.map(({ carrier }) => carrier))];
  return [...groupBy(carriers, ({ at }) => at.source).values()].map((ofFile) => ({
    kind: 'unknown',
    resources: [],
    parties: [],
    cause: { type: 'unknownGroupsOfCarriers', carriers: ofFile },
    at: ofFile[0].at,
  }));
}

function hasGaps({ carrier, parts }: Machine): boolean {
  return [carrier, ...parts].some(({ gaps }) => gaps.length > 0);
}
