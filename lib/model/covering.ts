import { AddressTrie } from './address-trie';
import { type Cidr, FAMILIES, type Family, FAMILY_WORDS, mergeCidrs, sizeOf } from './cidr';

/** A shorter list of CIDRs that contains every address of a longer list. */
export interface Cover {
  readonly ranges: readonly Cidr[];
  /** For each address family, how many addresses `ranges` contains that the longer list does not. */
  readonly others: Readonly<Record<Family, bigint>>;
}

/**
 * Covers `cidrs` with at most `maxRanges` CIDRs per address family, adding as few other addresses as possible. Of
 * equally good covers, it returns the one with the fewest CIDRs.
 */
export function coverOf(cidrs: readonly Cidr[], maxRanges: number): Cover {
  const merged = mergeCidrs(cidrs);
  const others = { ipv4: 0n, ipv6: 0n };
  const ranges = FAMILIES.flatMap((family) => {
    const leaves = merged.filter((cidr) => cidr.family === family);
    if (leaves.length <= maxRanges) return leaves;
    const ofFamily = AddressTrie.smallestCover(leaves, maxRanges);
    others[family] = totalSize(ofFamily) - totalSize(leaves);
    return ofFamily;
  });
  return { ranges, others };
}

/** For messages: `1,024 other IPv4 addresses`. Returns undefined if there are none. */
export function describeOthers({ others }: Cover): string | undefined {
  const counts = FAMILIES.filter((family) => others[family] > 0n).map((family) => {
    const digits = String(others[family]).replace(/\B(?=(\d{3})+$)/g, ',');
    return `${digits} other ${FAMILY_WORDS[family]} ${others[family] === 1n ? 'address' : 'addresses'}`;
  });
  return counts.length > 0 ? counts.join(' and ') : undefined;
}

function totalSize(cidrs: readonly Cidr[]): bigint {
  return cidrs.reduce((sum, { family, prefix }) => sum + sizeOf(family, prefix), 0n);
}
