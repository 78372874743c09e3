// What a finding refers to, whatever its cause.
import type { Finding, NewRule } from '../analyze/finding';
import type { Rule } from '../inventory/inventory';

/** The rule or the ACL entry that is at fault. Of several, the first. */
export function ruleOf({ cause }: Finding): Rule | undefined {
  if (cause.type === 'blockedFlow') return cause.deniedBy;
  if ('rules' in cause) return cause.rules.at(0);
  return 'rule' in cause ? cause.rule : undefined;
}

/** Those that end a `missing` finding, or that have to be there before a wide rule is removed. */
export function newRulesOf({ rulesToAdd, cause }: Finding): readonly NewRule[] {
  return rulesToAdd ?? (cause.type === 'unexplainedRule' ? cause.dependents?.rulesToAdd : undefined) ?? [];
}
