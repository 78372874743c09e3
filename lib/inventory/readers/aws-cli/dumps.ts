import { isDeepStrictEqual } from 'node:util';
import type { Field } from '../../../files/field';
import { groupBy } from '../../../model/collections';
import type { Inventory } from '../../inventory';
import { readName } from '../fields';
import { type Kind, type Listing, listingsOf } from './listings';

/** What an item says that bears on the check. The order does not count. */
type Facts = (item: Field) => readonly string[];

/** All the AWS CLI output that was given. One command's output refers to another's, so it is read together. */
export class Dumps {
  private readonly listings: ReadonlyMap<Kind, readonly Listing[]>;

  public constructor(
    roots: readonly Field[],
    public readonly inventory: Inventory,
  ) {
    const all = roots.flatMap(listingsOf);
    for (const { kind, token } of all) if (token) inventory.gaps.push({ kind: 'missingPages', list: kind, at: token });
    this.listings = groupBy(all, ({ kind }) => kind);
  }

  public listingsOf(kind: Kind): readonly Listing[] {
    return this.listings.get(kind) ?? [];
  }

  public itemsOf(kind: Kind): Field[] {
    return this.listingsOf(kind).flatMap(({ items }) => items);
  }
}

export function idAt(key: string): (item: Field) => string {
  return (item) => readName(item.get(key)).text;
}

/** The first item with each ID. Facts are worked out only for an item that comes twice, and differs. */
export function distinct(items: readonly Field[], idOf: (item: Field) => string, factsOf: Facts): Map<string, Field> {
  const byId = new Map<string, Field>();
  for (const item of items) {
    const id = idOf(item);
    const first = byId.get(id);
    if (!first) byId.set(id, item);
    else if (!isDeepStrictEqual(first.value, item.value)) {
      requireAgreement(id, { at: first, facts: factsOf(first) }, { at: item, facts: factsOf(item) });
    }
  }
  return byId;
}

/** What one place in the files says of something. */
export interface Statement {
  readonly at: Field;
  readonly facts: readonly string[];
}

export function requireAgreement(id: string, one: Statement, other: Statement): void {
  requireWithin(id, one, other);
  requireWithin(id, other, one);
}

export function requireWithin(id: string, part: Statement, whole: Statement): void {
  const known = new Set(whole.facts);
  const extra = part.facts.find((fact) => !known.has(fact));
  if (extra === undefined) return;
  part.at.fail(
    `it disagrees with ${whole.at.where} about ${id}: only the first has ${extra}. ` +
      'Give only the newer file, or run both commands again.',
  );
}

/** The values at these keys, as facts. */
export function factsAt(...keys: string[]): Facts {
  return (item) =>
    keys.flatMap((key) =>
      item
        .get(key)
        .items()
        .map(({ value }) => `${key} ${typeof value === 'object' ? JSON.stringify(value) : String(value)}`),
    );
}
