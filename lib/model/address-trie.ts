import { type Cidr, cidrAt, commonPrefix, sizeOf } from './cidr';

/** At index `n`: the fewest addresses that `n + 1` ranges, or fewer, can hold a branch in. */
type Sizes = readonly bigint[];

/** Smaller branches are worked out again when a cover needs them. Keeping them all costs more than that. */
const FEWEST_LEAVES_KEPT = 32;

/**
 * Finds the smallest cover of sorted, disjoint ranges of one family. A branch is the leaves from `start` to before `end`.
 *
 * Joining the cheapest pair again and again is not optimal, since a dear join can make later ones free. So each fork
 * tries every way to share its ranges between its halves, which takes leaves times `maxRanges` steps in all.
 */
export class AddressTrie {
  public static smallestCover(leaves: readonly Cidr[], maxRanges: number): Cidr[] {
    return new AddressTrie(leaves).coverOf(0, leaves.length, maxRanges, maxRanges);
  }

  /** For each leaf but the first: the prefix length that it shares with the one before. */
  private readonly joins: readonly number[];
  private readonly sizesByFork = new Map<number, Sizes>();

  private constructor(private readonly leaves: readonly Cidr[]) {
    this.joins = leaves.map((leaf, at) => (at === 0 ? 0 : commonPrefix(leaves[at - 1], leaf)));
  }

  private coverOf(start: number, end: number, budget: number, maxRanges: number): Cidr[] {
    if (end - start === 1) return [this.leaves[start]];
    const fork = this.forkOf(start, end);
    const sizes = this.sizesOf(start, end, budget);
    const size = sizes[Math.min(maxRanges, sizes.length) - 1];
    const count = sizes.indexOf(size) + 1;
    if (count === 1) return [cidrAt(this.leaves[start], this.joins[fork])];

    const [lower, upper] = [this.sizesOf(start, fork, budget - 1), this.sizesOf(fork, end, budget - 1)];
    const inLower = lower.findIndex((part, at) => upper[count - at - 2] === size - part) + 1;
    return [...this.coverOf(start, fork, budget - 1, inLower), ...this.coverOf(fork, end, budget - 1, count - inLower)];
  }

  /** The other half of each fork above takes one range at least, so the budget shrinks on the way down. */
  private sizesOf(start: number, end: number, budget: number): Sizes {
    const { family, prefix } = this.leaves[start];
    if (end - start === 1) return [sizeOf(family, prefix)];
    const fork = this.forkOf(start, end);
    const whole = sizeOf(family, this.joins[fork]);
    if (budget === 1) return [whole];

    const sizes =
      this.sizesByFork.get(fork) ??
      shared(whole, this.sizesOf(start, fork, budget - 1), this.sizesOf(fork, end, budget - 1), budget);
    if (end - start >= FEWEST_LEAVES_KEPT) this.sizesByFork.set(fork, sizes);
    return sizes;
  }

  /** The first leaf of the upper half. */
  private forkOf(start: number, end: number): number {
    let fork = start + 1;
    for (let at = fork + 1; at < end; at++) if (this.joins[at] < this.joins[fork]) fork = at;
    return fork;
  }
}

function shared(whole: bigint, lower: Sizes, upper: Sizes, budget: number): Sizes {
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
