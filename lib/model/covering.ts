import { type Cidr, cidrAt, commonPrefix, type Family, FAMILIES, FAMILY_WORDS, mergeCidrs, sizeOf } from './cidr';

/** No group can hold more rules than this, and the work grows with it. */
export const MOST_COVERING_RANGES = 1000;

/** Ranges that hold all of some others. */
export interface Cover {
  readonly ranges: readonly Cidr[];
  /** How many addresses of each family they hold besides. */
  readonly others: Readonly<Record<Family, bigint>>;
}

/** A fork or a leaf of the address trie. */
interface Branch {
  /** The lowest of the given ranges under it. */
  readonly lowest: Cidr;
  /** The length of the one range that holds all of them. */
  readonly prefix: number;
  /** At index `n`: the fewest addresses that `n + 1` ranges or fewer can hold them in. */
  readonly sizes: readonly bigint[];
  readonly halves?: readonly [Branch, Branch];
}

/**
 * The best covers of one list, for every number of ranges up to `mostRanges`.
 *
 * Joining the cheapest pair again and again is not optimal, since a dear join can make later ones free. So each fork
 * of the trie tries every way to share its ranges between its halves, which takes ranges times `mostRanges` steps.
 */
export class Coverings {
  private readonly tries: { family: Family; root: Branch; given: bigint }[];

  public constructor(cidrs: readonly Cidr[], mostRanges: number) {
    const merged = mergeCidrs(cidrs);
    this.tries = FAMILIES.flatMap((family) => {
      const leaves = merged.filter((cidr) => cidr.family === family);
      if (leaves.length === 0) return [];
      return { family, root: branchOf(leaves, 0, leaves.length, mostRanges), given: totalSize(leaves) };
    });
  }

  /** At most `maxRanges` ranges a family. Of the covers that hold the fewest other addresses, the shortest. */
  public best(maxRanges: number): Cover {
    const others = { ipv4: 0n, ipv6: 0n };
    const ranges = this.tries.flatMap(({ family, root, given }) => {
      const ofFamily = rangesOf(root, maxRanges);
      others[family] = totalSize(ofFamily) - given;
      return ofFamily;
    });
    return { ranges, others };
  }
}

/** For messages: `1,024 other IPv4 addresses`. Gives nothing if there are none. */
export function describeOthers({ others }: Cover): string | undefined {
  const counts = FAMILIES.filter((family) => others[family] > 0n).map((family) => {
    const digits = String(others[family]).replace(/\B(?=(\d{3})+$)/g, ',');
    return `${digits} other ${FAMILY_WORDS[family]} ${others[family] === 1n ? 'address' : 'addresses'}`;
  });
  return counts.length > 0 ? counts.join(' and ') : undefined;
}

/** `leaves` are sorted and disjoint. Each fork above took one range at least, so the budget shrinks on the way down. */
function branchOf(leaves: readonly Cidr[], start: number, end: number, budget: number): Branch {
  const lowest = leaves[start];
  const prefix = commonPrefix(lowest, leaves[end - 1]);
  const sizes = [sizeOf(lowest.family, prefix)];
  if (end - start === 1 || budget === 1) return { lowest, prefix, sizes };

  const middle = firstOfUpperHalf(leaves, start, end, sizeOf(lowest.family, prefix + 1));
  const lower = branchOf(leaves, start, middle, budget - 1);
  const upper = branchOf(leaves, middle, end, budget - 1);
  for (let inLower = 0; inLower < lower.sizes.length; inLower++) {
    for (let inUpper = 0; inUpper < upper.sizes.length && inLower + inUpper + 1 < budget; inUpper++) {
      const index = inLower + inUpper + 1;
      const size = lower.sizes[inLower] + upper.sizes[inUpper];
      if (index === sizes.length || size < sizes[index]) sizes[index] = size;
    }
  }
  return { lowest, prefix, sizes, halves: [lower, upper] };
}

function firstOfUpperHalf(leaves: readonly Cidr[], start: number, end: number, halfSize: bigint): number {
  const boundary = leaves[end - 1].first & -halfSize;
  let [below, above] = [start, end - 1];
  while (above - below > 1) {
    const probe = (below + above) >>> 1;
    if (leaves[probe].first < boundary) below = probe;
    else above = probe;
  }
  return above;
}

function rangesOf({ lowest, prefix, sizes, halves }: Branch, budget: number): Cidr[] {
  const size = sizes[Math.min(budget, sizes.length) - 1];
  const count = sizes.indexOf(size) + 1;
  if (!halves || count === 1) return [cidrAt(lowest, prefix)];
  const [lower, upper] = halves;
  const inLower = lower.sizes.findIndex((part, at) => upper.sizes[count - at - 2] === size - part) + 1;
  return [...rangesOf(lower, inLower), ...rangesOf(upper, count - inLower)];
}

function totalSize(cidrs: readonly Cidr[]): bigint {
  return cidrs.reduce((sum, { family, prefix }) => sum + sizeOf(family, prefix), 0n);
}
