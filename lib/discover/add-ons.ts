// Finds a cluster's add-ons, from the rules that its table does not explain.
import type { Rule } from '../inventory/inventory';
import { ADD_ONS_OPTION } from '../model/add-on';
import { groupBy, unique } from '../model/collections';
import type { OptionValue } from '../model/matrix';
import type { ChosenTable, DisabledFlow } from '../model/table';
import { wordsOf } from './clues';
import type { Guess } from './discovery';
import { Fitter, type GroupSets } from './fit';
import { isDescribedAs, isOpenToWorld, likeness } from './ports';
import { ROLES_OF_KIND } from './signs';

interface Use {
  readonly addOn: OptionValue;
  readonly rules: readonly Rule[];
}

/** An add-on shares its ports with much else. It counts if a rule names it, or if no other fits the rules as well. */
export function findAddOns(table: ChosenTable, sets: GroupSets): Guess<OptionValue[]> | undefined {
  const groups = unique([...sets.values()].flat(2));
  const own = new Set(groups.map(({ name }) => name.key));
  const open = groups
    .flatMap(({ rules }) => rules)
    .filter((rule) => !isOpenToWorld(rule) && !table.flows.some((flow) => likeness(rule, flow) >= 1));
  const isInternal = ({ direction, peer }: Rule): boolean => direction === 'in' && own.has(peer.name.key);
  if (!open.some((rule) => rule.description !== undefined || isInternal(rule))) return undefined;

  const flows = table.disabledFlows().filter(({ isTunnelled, needs }) => !isTunnelled && ADD_ONS_OPTION in needs);
  const byAddOn = [...groupBy(flows, ({ needs }) => needs[ADD_ONS_OPTION])];
  const named = byAddOn
    .map(([addOn, some]) => ({ addOn, rules: open.filter((rule) => isNamedFor(rule, addOn, some)) }))
    .filter(({ rules }) => rules.length > 0);

  const fitter = new Fitter(sets, false);
  const fitting = byAddOn.flatMap(([addOn, some]): Use[] => {
    const internal = some.filter(({ source, destination }) => sets.has(source) && sets.has(destination));
    // Webhooks, which the control plane calls, are all on the same few ports.
    const telling = internal.filter(({ source }) => ROLES_OF_KIND.worker?.includes(source));
    const rules = open.filter((rule) => isInternal(rule) && telling.some((flow) => likeness(rule, flow) >= 1));
    return rules.length > 0 && internal.every((flow) => fitter.passes(flow)) ? [{ addOn, rules }] : [];
  });
  const isOnlyOne = (use: Use): boolean =>
    [...named, ...fitting].every(
      (other) => other.addOn === use.addOn || !use.rules.every((rule) => other.rules.includes(rule)),
    );

  const uses = [...named, ...fitting.filter(isOnlyOne)];
  const traffics = uses.flatMap(({ rules }) => rules.map(({ traffic }) => traffic));
  return uses.length > 0
    ? { value: unique(uses.map(({ addOn }) => addOn)), evidence: [{ type: 'ports', traffics }] }
    : undefined;
}

function isNamedFor(rule: Rule, addOn: OptionValue, flows: readonly DisabledFlow[]): boolean {
  const alike = flows.filter((flow) => likeness(rule, flow) >= 1);
  const isMentioned = (): boolean => ` ${wordsOf(rule.description ?? '')} `.includes(` ${wordsOf(String(addOn))} `);
  return alike.some((flow) => isDescribedAs(rule, flow)) || (alike.length > 0 && isMentioned());
}
