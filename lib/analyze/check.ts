// The whole check: place the parties, judge, and set aside what is accepted.
import type { Cluster } from '../model/cluster';
import type { Acceptance } from '../model/firewall';
import { isExpired, matcherOf } from './accept';
import { type Finding, worstFirst } from './finding';
import { judge, type Judgement } from './judge';
import { onePerCause } from './one-per-cause';
import type { NameFinder } from './placing/names';
import { placeParties } from './placing/place';

/** Some clusters, and the inventory to hold them against. */
export interface Comparison {
  readonly clusters: readonly Cluster[];
  readonly finder: NameFinder;
  /** Set for an app's templates where what is deployed is checked too, and settles what they leave open. */
  readonly ignoresUnknowns?: boolean;
}

export interface AcceptedFinding {
  readonly finding: Finding;
  readonly acceptance: Acceptance;
}

export interface Verdict {
  /** One for each comparison. */
  readonly judgements: readonly Judgement[];
  /** Those that are not accepted, the worst first. */
  readonly findings: readonly Finding[];
  readonly accepted: readonly AcceptedFinding[];
  readonly expired: readonly Acceptance[];
  /** Entries that have not expired, and that match no finding. */
  readonly unused: readonly Acceptance[];
}

/** `today` is YYYY-MM-DD. */
export function checkFirewall(
  comparisons: readonly Comparison[],
  acceptances: readonly Acceptance[],
  today: string,
): Verdict {
  const current = acceptances.filter((acceptance) => !isExpired(acceptance, today));
  const judgements = comparisons.map(({ clusters, finder }) => judge(placeParties(clusters, finder)));
  const sorted = judgements.flatMap(({ firewall, findings }, at) => {
    const { finder, ignoresUnknowns } = comparisons[at];
    const matchers = current.map((acceptance) => matcherOf(acceptance, firewall, finder));
    return findings
      .filter(({ kind }) => !ignoresUnknowns || kind !== 'unknown')
      .map((finding) => ({ finding, matching: current.filter((_, index) => matchers[index](finding)) }));
  });
  const used = new Set(sorted.flatMap(({ matching }) => matching));
  return {
    judgements,
    findings: worstFirst(
      onePerCause(sorted.filter(({ matching }) => matching.length === 0).map(({ finding }) => finding)),
    ),
    accepted: sorted.flatMap(({ finding, matching }) =>
      matching.slice(0, 1).map((acceptance) => ({ finding, acceptance })),
    ),
    expired: acceptances.filter((acceptance) => isExpired(acceptance, today)),
    unused: current.filter((acceptance) => !used.has(acceptance)),
  };
}
