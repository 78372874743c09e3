// Unions of sets of addresses. A party in hundreds of subnets is in the same few unions for every rule, so they are kept.
import { unique } from '../model/collections';
import { common, joined, without } from '../model/spans';
import { type Addresses, EVERYWHERE } from './packets';

/** A set with fewer spans is quicker to join again than to look up. */
const LONG = 8;

/** The union of some long sets, and the unions that have one set more. */
class Union {
  private readonly wider = new WeakMap<Addresses, Union>();
  private complement?: Addresses;

  public constructor(public readonly addresses: Addresses) {}

  public get outside(): Addresses {
    return (this.complement ??= without(EVERYWHERE, this.addresses));
  }

  public with(set: Addresses): Union {
    const union = this.wider.get(set) ?? new Union(joined([...this.addresses, ...set]));
    this.wider.set(set, union);
    return union;
  }
}

const EMPTY = new Union([]);

export function unionOf(sets: readonly Addresses[]): Addresses {
  const filled = unique(sets.filter(({ length }) => length > 0));
  if (filled.length <= 1) return filled.at(0) ?? [];
  const { long, short } = bySize(filled);
  return short.length === 0 ? long.addresses : joined([...long.addresses, ...short]);
}

/** The addresses that are in none of `cuts`. */
export function withoutAll(addresses: Addresses, cuts: readonly Addresses[]): Addresses {
  const { long, short } = bySize(cuts);
  const rest = without(addresses, short);
  return long === EMPTY ? rest : common(rest, long.outside);
}

function bySize(sets: readonly Addresses[]): { long: Union; short: Addresses } {
  return {
    long: unique(sets.filter(({ length }) => length >= LONG)).reduce((union, set) => union.with(set), EMPTY),
    short: joined(sets.flatMap((set) => (set.length < LONG ? set : []))),
  };
}
