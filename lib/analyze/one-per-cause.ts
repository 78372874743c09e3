// One fault in a security group can block many flows. This folds their findings into one.
import { SecurityGroup } from '../inventory/inventory';
import { formatOf } from '../inventory/read-inventory';
import { groupBy, unique } from '../model/collections';
import { type Finding, jointCause } from './finding';
import { keyOfNewRule } from './groups/remedies';

/** For findings that are not accepted: an entry of `accept` must cover each part, and not only the first. */
export function onePerCause(findings: readonly Finding[]): Finding[] {
  return [...groupBy(findings, causeOf).values()].map(([first, ...others]) => {
    if (others.length === 0) return first;
    if (first.cause.type === 'unexplainedRule') {
      const otherRules = others.flatMap(({ cause }) => (cause.type === 'unexplainedRule' ? cause.rule : []));
      return { ...first, cause: { ...first.cause, otherRules } };
    }
    const [holder] = first.rulesToAdd ?? [];
    const cause = jointCause([first, ...others]);
    return {
      ...first,
      ...(holder && { resources: [holder.on], peer: holder.peer.name.text, at: holder.on.at }),
      parties: unique([first, ...others].flatMap(({ parties }) => parties)),
      cause: holder ? { ...cause, peers: [holder.peer.name.text] } : cause,
    };
  });
}

/** The same rule would mend them, or the same fact would settle them. */
function causeOf(finding: Finding): unknown {
  const { cause, resources, rulesToAdd = [], at } = finding;
  // All that a plan does not know yet is settled by applying it.
  const isInPlan = (): boolean => formatOf(at.document) === 'show';
  if (
    cause.type === 'unexplainedRule' &&
    finding.kind === 'unknown' &&
    !cause.doubt &&
    !cause.rule.peer.name.isResolved
  )
    return resources[0] instanceof SecurityGroup && isInPlan()
      ? `${resources[0].name.key} ${finding.direction}`
      : finding;
  if (cause.type !== 'blockedFlow' || !(resources[0] instanceof SecurityGroup)) return finding;
  const { doubt, far } = cause;
  if (!doubt) return rulesToAdd.length === 1 ? keyOfNewRule(rulesToAdd[0]) : finding;
  const owner = doubt.type === 'rulesIncomplete' ? resources.map(({ name }) => name.key) : at.source.name;
  if (doubt.type !== 'peerMayHoldThem') return JSON.stringify([doubt, owner]);
  return JSON.stringify([!doubt.isRange && isInPlan() ? doubt.type : doubt, owner, far.name]);
}
