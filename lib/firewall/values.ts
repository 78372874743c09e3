// Types do not bind JavaScript callers, nor values read from context, where `false` arrives as 'false'.
import { fail, quote, wrongType } from '../model/errors';
import type { Origin } from '../model/origin';
import { suggest } from '../model/suggest';

type Where = string | Origin;

export function readBoolean(where: Where, value: unknown, fallback: boolean): boolean {
  if (value === undefined) return fallback;
  if (typeof value === 'boolean') return value;
  return fail('bad-value', where, `${wrongType(value, 'a boolean')} Give true or false.`);
}

export function readInteger(where: Where, value: unknown, lowest: number, highest: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= lowest && value <= highest) return value;
  const problem =
    typeof value !== 'number'
      ? wrongType(value, 'a number')
      : `${value} is ${Number.isInteger(value) ? 'out of range' : 'not a whole number'}.`;
  return fail('bad-value', where, `${problem} Give a whole number from ${lowest} to ${highest}.`);
}

export function readText(where: Where, value: unknown): string {
  return typeof value === 'string' ? value : fail('bad-value', where, `${wrongType(value, 'a string')} Give text.`);
}

export function readList<T>(where: Where, value: readonly T[] | undefined): readonly T[] {
  if (value === undefined || Array.isArray(value)) return value ?? [];
  return fail('bad-value', where, `${wrongType(value, 'a list')} Put the items in square brackets.`);
}

export function readEntries(where: Where, value: unknown): [string, unknown][] {
  // A Map or a Promise has no entries of its own, and would pass for an empty object.
  if (quote(value) === 'an object') return Object.entries(value as object);
  const wayOut = quote(value) === 'a Map' ? 'Convert it with Object.fromEntries.' : 'Give { name: value, ... }.';
  return fail('bad-value', where, `${wrongType(value, 'an object with names and values')} ${wayOut}`);
}

/** The entries that are set: an undefined value counts as omitted. */
export function readGiven(where: Where, value: unknown): [string, unknown][] {
  return readEntries(where, value).filter(([, given]) => given !== undefined);
}

/** A mistyped name would otherwise leave its default in force without a word. `what` is such as `prop` or `party`. */
export function refuseUnknownKeys(where: Origin, value: unknown, known: readonly string[], what = 'key'): void {
  const [key, given] = readGiven(where, value).find(([name]) => !known.includes(name)) ?? [];
  if (key === undefined) return;
  // YAML reads `{ reason: Old, see ticket }` as two keys, of which the second has no value.
  const afterComma =
    given === null && what === 'key'
      ? ' Inside { }, a comma starts a new key: put a list in [ ], and text that has a comma in quotes.'
      : '';
  const wayOut = known.length > 0 ? suggest(key, [...known].sort(), 'Remove it, or use one of') : 'Remove it.';
  fail('does-not-apply', where.at(key), `unknown ${what} ${quote(key)}. ${wayOut}${afterComma}`);
}
