import type { Origin } from './origin';

const LONGEST_QUOTE = 120;

/** Users search and match for these, so none is ever renamed. */
export const ERROR_IDS = [
  'acl-needs-subnet',
  'acl-taken',
  'bad-argument',
  'bad-content',
  'bad-hosts',
  'bad-matrix',
  'bad-option',
  'bad-placement',
  'bad-ports',
  'bad-range',
  'bad-syntax',
  'bad-text',
  'bad-value',
  'bad-version',
  'constructs-disagree',
  'does-not-apply',
  'duplicate-name',
  'duplicate-rule',
  'late-construct',
  'nat-subnet',
  'no-framework',
  'no-group',
  'no-icmpv6',
  'no-rich-rule',
  'no-vendor-figure',
  'no-vpc',
  'node-driver-group',
  'over-limit',
  'over-quota',
  'range-unknown',
  'several-vpcs',
  'too-many-resources',
  'undecided',
  'unknown-party',
  'unreadable-file',
  'unwritable-file',
  'unwritable-group',
  'wrong-vpc',
] as const;

export type ErrorId = (typeof ERROR_IDS)[number];

export function withId(id: ErrorId, message: string): string {
  return `${message} [cluster-firewall:${id}]`;
}

/** Refuses input. `where` is a construct's path, often with a prop; `problem` gives the value and the way out. */
export function fail(id: ErrorId, where: string | Origin, problem: string): never {
  throw new Error(withId(id, `${where}: ${problem}`));
}

/** A user's value as a message shows it: on one line, and short whatever its size. */
export function quote(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object' && value !== null) return kindOfObject(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}...` : value);
}

/** `"6443" is a string, not a number.` */
export function wrongType(value: unknown, wanted: string): string {
  if (value === undefined) return 'it is missing.';
  const isScalar = ['string', 'number', 'boolean', 'bigint'].includes(typeof value);
  return `${isScalar ? `${quote(value)} is a ${typeof value}` : `it is ${quote(value)}`}, not ${wanted}.`;
}

/** By its tag, since `instanceof` fails between JavaScript contexts. */
function kindOfObject(value: object): string {
  const tag = (value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
  return tag === 'Map' || tag === 'Set' || tag === 'Promise' ? `a ${tag}` : 'an object';
}
