// The exact rules that would let a blocked flow pass, and the flows that a rule which is too wide carries.
import type { Peer, Resource, Rule } from '../../inventory/inventory';
import { Name } from '../../inventory/inventory';
import { groupBy, unique, uniqueBy } from '../../model/collections';
import { overlap } from '../../model/spans';
import { ruleKey } from '../../model/traffic';
import type { NewRule, UnexplainedRule } from '../finding';
import { cidrsOf, intersect, type PacketSet, packetsOf, partOf } from '../packets';
import { groupNamesOf } from '../placing/machine-kinds';
import { type PlacedFirewall, touches } from '../placing/placed-firewall';
import type { Blockage } from './blocked';
import { type RuleContent, RuleExplainer } from './explain';
import { Population } from './population';
import { reachOf } from './reach';

export class Remedies {
  private readonly population: Population;
  private readonly explainer: RuleExplainer;
  private readonly choices = new Map<unknown, readonly Name[]>();

  public constructor(private readonly firewall: PlacedFirewall) {
    this.population = Population.of(firewall);
    this.explainer = new RuleExplainer(firewall);
  }

  /** Gives none if every rule that would do also lets in a party that may not come in. */
  public rulesFor(blockage: Blockage, sets: readonly PacketSet[]): NewRule[] {
    const { groups, end, member } = blockage;
    const { direction, flow } = end;
    const holders = this.widestFirst(groups, () =>
      groups.filter(({ isDescribed }) => isDescribed).map(({ name }) => name),
    );
    const rules = sets.flatMap((set) => {
      const traffic = partOf(blockage.traffic, set.packets);
      const alternatives = member.ranges
        ? cidrsOf(set.addresses).map((cidr): Peer[] => [{ kind: 'range', name: Name.of(cidr.text), cidr }])
        : [this.peersOf(blockage)];
      return alternatives.map((peers) => {
        const [exact] = holders
          .flatMap((holder) => peers.map((peer) => ({ holder, peer })))
          .filter(
            ({ holder, peer }) =>
              this.explainer.unexplained({ direction, traffic, peer }, this.population.kindsWith(holder)).rest
                .length === 0,
          );
        const on = exact && groups.find(({ name }) => name === exact.holder);
        return on && { on, direction, traffic, peer: exact.peer, purpose: flow.purpose };
      });
    });
    return rules.every((rule): rule is NonNullable<typeof rule> => rule !== undefined)
      ? uniqueBy(rules, keyOfNewRule)
      : [];
  }

  /** `blockages` are those that there would be at the rule's group, without any rule that is too wide. */
  public dependentsOf(rule: Rule, group: Resource, blockages: readonly Blockage[]): UnexplainedRule['dependents'] {
    const packets = packetsOf(rule.traffic);
    const carried = blockages.flatMap((blockage) => {
      const { end, member } = blockage;
      if (end.direction !== rule.direction || !touches(end, packets)) return [];
      const sets = [...blockage.blocked, ...blockage.uncertain].filter((set) => overlap(set.packets, packets));
      const reach = sets.length > 0 && reachOf(this.firewall, rule, end.far, member);
      const passing = reach ? sets.filter((set) => intersect(set, { packets, addresses: reach.addresses })) : [];
      return passing.length > 0 ? { flow: end.flow, rules: this.rulesFor(blockage, passing) } : [];
    });
    if (carried.length === 0) return undefined;
    // Some of the rules must not pass for all that are needed.
    const rules = carried.every((each) => each.rules.length > 0) ? carried.flatMap((each) => each.rules) : [];
    // A listener that leads elsewhere than its flow does is at fault, and the same rule again would mend nothing.
    const keyOf = ({ direction, traffic, peer }: RuleContent): string => ruleKey(direction, traffic, peer.name.key);
    if (rules.some((each) => keyOf(each) === keyOf(rule) && each.on === group)) return undefined;
    return { flows: unique(carried.map(({ flow }) => flow)), rulesToAdd: uniqueBy(rules, keyOfNewRule) };
  }

  private peersOf({ member, end: { far } }: Blockage): Peer[] {
    const groups = this.widestFirst(member, () => groupNamesOf(member, this.firewall.inventory));
    if (groups.length > 0) return groups.map((name) => ({ kind: 'group', name }));
    const isRange = (name: Name): boolean =>
      !name.isResolved &&
      (far.given?.prefixLists.length === 0 || far.unresolvedRanges.some((each) => each.name === name));
    return member.names.map((name) => ({ kind: isRange(name) ? 'range' : 'prefixList', name }));
  }

  /** One group for each set of holders. A rule on a group that more of them share does the work of several. */
  private widestFirst(owner: unknown, namesOf: () => readonly Name[]): readonly Name[] {
    let choices = this.choices.get(owner);
    if (!choices) {
      const { population } = this;
      const named = namesOf().filter((name) => population.isNamed(name));
      const holdersOf = (name: Name): number[] =>
        population.kindsWith(name).map((kind) => population.kinds.indexOf(kind));
      choices = [...groupBy(named, (name) => holdersOf(name).join()).values()]
        .map(([name]) => name)
        .sort((a, b) => holdersOf(b).length - holdersOf(a).length);
      this.choices.set(owner, choices);
    }
    return choices;
  }
}

export function keyOfNewRule({ on, direction, traffic, peer }: NewRule): string {
  return `${on.name.key} ${ruleKey(direction, traffic, peer.name.key)}`;
}
