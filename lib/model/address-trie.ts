import { type Cidr, cidrAt, commonPrefix, sizeOf } from './cidr';

/** At index `n`: the fewest addresses that a cover of the branch contains, if it may use up to `n + 1` CIDRs. */
type Sizes = readonly bigint[];

/** The sizes of smaller branches are not cached: computing them again is cheaper than storing them all. */
const MIN_LEAVES_TO_CACHE = 32;

/**
 * Finds the CIDRs that contain all the given ones and as few other addresses as possible. The given CIDRs are the
 * leaves of a binary trie, and must be sorted, disjoint and of one address family. A branch is the leaves from index
 * `start` up to, but not including, `end`.
 *
 * Repeatedly merging the cheapest pair is not optimal, because an expensive merge can make later ones free. So each
 * fork tries every way to divide its CIDRs between its two halves. That takes (leaves * `maxRanges`) steps in all.
 */
export class AddressTrie {
  public static smallestCover(leaves: readonly Cidr[], maxRanges: number): Cidr[] {
    return new AddressTrie(leaves).coverOf(0, leaves.length, maxRanges, maxRanges);
  }

  /** For each leaf except the first: the length of the prefix that it shares with the previous leaf. */
  private readonly sharedPrefixes: readonly number[];
  private readonly sizesByFork = new Map<number, Sizes>();

  private constructor(private readonly leaves: readonly Cidr[]) {
    this.sharedPrefixes = leaves.map((leaf, at) => (at === 0 ? 0 : commonPrefix(leaves[at - 1], leaf)));
  }

  private coverOf(start: number, end: number, budget: number, maxRanges: number): Cidr[] {
    if (end - start === 1) return [this.leaves[start]];
    const fork = this.forkOf(start, end);
    const sizes = this.sizesOf(start, end, budget);
    const size = sizes[Math.min(maxRanges, sizes.length) - 1];
    const count = sizes.indexOf(size) + 1;
    if (count === 1) return [cidrAt(this.leaves[start], this.sharedPrefixes[fork])];

    const [lower, upper] = [this.sizesOf(start, fork, budget - 1), this.sizesOf(fork, end, budget - 1)];
    const inLower = lower.findIndex((part, at) => upper[count - at - 2] === size - part) + 1;
    return [...this.coverOf(start, fork, budget - 1, inLower), ...this.coverOf(fork, end, budget - 1, count - inLower)];
  }

  /** `budget` is the most CIDRs that the branch may use. It drops by one at each fork, as the other half needs one. */
  private sizesOf(start: number, end: number, budget: number): Sizes {
    const { family, prefix } = this.leaves[start];
    if (end - start === 1) return [sizeOf(family, prefix)];
    const fork = this.forkOf(start, end);
    const whole = sizeOf(family, this.sharedPrefixes[fork]);
    if (budget === 1) return [whole];

    const sizes =
      this.sizesByFork.get(fork) ??
      combinedSizes(whole, this.sizesOf(start, fork, budget - 1), this.sizesOf(fork, end, budget - 1), budget);
    if (end - start >= MIN_LEAVES_TO_CACHE) this.sizesByFork.set(fork, sizes);
    return sizes;
  }

  /** The first leaf of the upper half. */
  private forkOf(start: number, end: number): number {
    let fork = start + 1;
    for (let at = fork + 1; at < end; at++) if (this.sharedPrefixes[at] < this.sharedPrefixes[fork]) fork = at;
    return fork;
  }
}

function combinedSizes(whole: bigint, lower: Sizes, upper: Sizes, budget: number): Sizes {
  const sizes = [whole];
  for (let inLower = 0; inLower < lower.length; inLower++) {
    for (let inUpper = 0; inUpper < upper.length && inLower + inUpper + 1 < budget; inUpper++) {
      const index = inLower + inUpper + 1;
      const size = lower[inLower] + upper[inUpper];
      if (index === sizes.length || size < sizes[index]) sizes[index] = size;
    }
  }
  return sizes;
}
