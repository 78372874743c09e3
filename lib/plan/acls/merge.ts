import { byAddress, type Cidr, contains, mergeCidrs } from '../../model/cidr';
import { groupBy, uniqueBy } from '../../model/collections';
import { byPort, covers, hasPorts, type Traffic, trafficKey } from '../../model/traffic';
import { isWorld, knownRange } from '../identity';
import type { Range } from '../types';

/** An ACL entry before it has a rule number: the traffic that is allowed to or from one range. */
export interface UnnumberedEntry {
  readonly traffic: Traffic;
  readonly range: Range;
}

/** Merges entries into fewer that allow exactly the same packets. Their order does not affect the result. */
export function mergeEntries(entries: readonly UnnumberedEntry[]): UnnumberedEntry[] {
  // Joining ports can let more ranges merge, and the reverse.
  const merged = dropRedundant(joinPorts(joinRanges(entries)));
  return merged.length < entries.length ? mergeEntries(merged) : merged;
}

function joinRanges(entries: readonly UnnumberedEntry[]): UnnumberedEntry[] {
  return [...groupBy(entries, ({ traffic }) => trafficKey(traffic)).values()].flatMap((sameTraffic) => {
    const ranges = sameTraffic.map(({ range }) => range);
    const tokens = uniqueBy(
      ranges.filter((range) => !range.cidr),
      (range) => range.key,
    );
    const known = mergeCidrs(ranges.flatMap((range) => range.cidr ?? [])).map(knownRange);
    return [...known, ...tokens].map((range) => ({ traffic: sameTraffic[0].traffic, range }));
  });
}

function joinPorts(entries: readonly UnnumberedEntry[]): UnnumberedEntry[] {
  return [...groupBy(entries, ({ range }) => range.key).values()].flatMap((sameRange) => {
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

function dropRedundant(entries: readonly UnnumberedEntry[]): UnnumberedEntry[] {
  const byRange = [...groupBy(entries, ({ range }) => range.key).values()];
  const kept: UnnumberedEntry[] = [];
  const keepNeeded = (sameRange: readonly UnnumberedEntry[], wider: readonly UnnumberedEntry[]): void => {
    const candidates = [...wider, ...sameRange];
    kept.push(
      ...sameRange.filter((one) => !candidates.some((other) => other !== one && covers(other.traffic, one.traffic))),
    );
  };

  // With the ranges in address order, `around` is a stack of those that contain the current one. Only they can make its
  // entries redundant.
  const known = byRange.flatMap((sameRange) => {
    const { cidr } = sameRange[0].range;
    return cidr ? [{ cidr, sameRange }] : [];
  });
  let around: { cidr: Cidr; sameRange: UnnumberedEntry[] }[] = [];
  for (const current of known.sort((a, b) => byAddress(a.cidr, b.cidr))) {
    around = around.filter((outer) => contains(outer.cidr, current.cidr));
    keepNeeded(
      current.sameRange,
      around.flatMap((outer) => outer.sameRange),
    );
    around.push(current);
  }

  const toWorld = entries.filter(({ range }) => isWorld(range));
  for (const sameRange of byRange.filter(([{ range }]) => !range.cidr)) {
    keepNeeded(
      sameRange,
      toWorld.filter(({ range }) => range.kind === sameRange[0].range.kind),
    );
  }
  return kept;
}
