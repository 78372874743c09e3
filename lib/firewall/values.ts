import { fail, quote } from '../model/errors';

// Types do not bind JavaScript callers, nor values read from context or a file, where `false` arrives as 'false'.

export function readBoolean(where: string, value: unknown, fallback: boolean): boolean {
  if (value === undefined) return fallback;
  return typeof value === 'boolean'
    ? value
    : fail('bad-value', where, `${quote(value)} is no boolean. Give true or false.`);
}

export function readInteger(where: string, value: unknown, lowest: number, highest: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= lowest && value <= highest) return value;
  return fail('bad-value', where, `${quote(value)} is out of range. Give a whole number from ${lowest} to ${highest}.`);
}

export function readText(where: string, value: unknown): string {
  if (typeof value === 'string') return value;
  return fail(
    'bad-value',
    where,
    `${value === undefined ? 'it is missing' : `${quote(value)} is no text`}. Give a string.`,
  );
}

export function readList<T>(where: string, value: readonly T[] | undefined): readonly T[] {
  if (value === undefined || Array.isArray(value)) return value ?? [];
  return fail('bad-value', where, `${quote(value)} is no list. Put it in square brackets.`);
}

export function readEntries(where: string, value: unknown): [string, unknown][] {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return Object.entries(value);
  return fail('bad-value', where, `${quote(value)} is no object. Give names and values in curly brackets.`);
}

/** The entries that are set: an undefined value counts as omitted. */
export function readGiven(where: string, value: unknown): [string, unknown][] {
  return readEntries(where, value).filter(([, given]) => given !== undefined);
}

/** A mistyped name would otherwise leave its default in force without a word. */
export function refuseUnknownKeys(where: string, value: unknown, known: readonly string[], owner: string): void {
  const unknown = readGiven(where, value).find(([key]) => !known.includes(key));
  if (unknown) {
    const others = known.length > 0 ? `, or use one of: ${[...known].sort().join(', ')}` : '';
    fail(
      'does-not-apply',
      where,
      `${unknown[0]}: ${quote(unknown[1])} does not apply to ${owner}. Remove it${others}.`,
    );
  }
}
