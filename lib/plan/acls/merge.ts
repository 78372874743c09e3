import { byAddress, type Cidr, contains, mergeCidrs } from '../../model/cidr';
import { groupBy, uniqueBy } from '../../model/collections';
import { byPort, covers, hasPorts, type Traffic, trafficKey } from '../../model/traffic';
import { isWorld, knownRange } from '../identity';
import type { Range } from '../types';

/** What one direction of an ACL lets through, to or from one range. */
export interface Allowance {
  readonly traffic: Traffic;
  readonly range: Range;
}

/** Fewer allowances that pass exactly the same packets. The result does not depend on their order. */
export function mergeAllowances(allowances: readonly Allowance[]): Allowance[] {
  // Joining ports can let more ranges merge, and the reverse.
  const merged = dropCovered(joinPorts(joinRanges(allowances)));
  return merged.length < allowances.length ? mergeAllowances(merged) : merged;
}

function joinRanges(allowances: readonly Allowance[]): Allowance[] {
  return [...groupBy(allowances, ({ traffic }) => trafficKey(traffic)).values()].flatMap((sameTraffic) => {
    const ranges = sameTraffic.map(({ range }) => range);
    const tokens = uniqueBy(
      ranges.filter((range) => !range.cidr),
      (range) => range.key,
    );
    const known = mergeCidrs(ranges.flatMap((range) => range.cidr ?? [])).map(knownRange);
    return [...known, ...tokens].map((range) => ({ traffic: sameTraffic[0].traffic, range }));
  });
}

function joinPorts(allowances: readonly Allowance[]): Allowance[] {
  return [...groupBy(allowances, ({ range }) => range.key).values()].flatMap((sameRange) => {
    const joined: Traffic[] = [];
    for (const next of sameRange.map(({ traffic }) => traffic).sort(byPort)) {
      const last = joined.at(-1);
      if (last?.protocol === next.protocol && hasPorts(last) && hasPorts(next) && next.fromPort <= last.toPort + 1) {
        joined[joined.length - 1] = { ...last, toPort: Math.max(last.toPort, next.toPort) };
      } else joined.push(next);
    }
    return joined.map((traffic) => ({ traffic, range: sameRange[0].range }));
  });
}

function dropCovered(allowances: readonly Allowance[]): Allowance[] {
  const byRange = [...groupBy(allowances, ({ range }) => range.key).values()];
  const kept: Allowance[] = [];
  const keepUncovered = (sameRange: readonly Allowance[], wider: readonly Allowance[]): void => {
    const rivals = [...wider, ...sameRange];
    kept.push(
      ...sameRange.filter((one) => !rivals.some((other) => other !== one && covers(other.traffic, one.traffic))),
    );
  };

  // In address order, the ranges around the current one form a stack, so no range is compared with all others.
  const known = byRange.flatMap((sameRange) => {
    const { cidr } = sameRange[0].range;
    return cidr ? [{ cidr, sameRange }] : [];
  });
  let around: { cidr: Cidr; sameRange: Allowance[] }[] = [];
  for (const current of known.sort((a, b) => byAddress(a.cidr, b.cidr))) {
    around = around.filter((outer) => contains(outer.cidr, current.cidr));
    keepUncovered(
      current.sameRange,
      around.flatMap((outer) => outer.sameRange),
    );
    around.push(current);
  }

  const toWorld = allowances.filter(({ range }) => isWorld(range));
  for (const sameRange of byRange.filter(([{ range }]) => !range.cidr)) {
    keepUncovered(
      sameRange,
      toWorld.filter(({ range }) => range.kind === sameRange[0].range.kind),
    );
  }
  return kept;
}
