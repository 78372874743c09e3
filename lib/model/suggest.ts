import type * as Levenshtein from 'fastest-levenshtein';
import { quote } from './errors';

const MOST_EDITS = 3;
const MOST_LISTED = 6;

/** The way out of a mistyped name: `Did you mean "apiClients"?`, or else the valid names after `listLead`. */
export function suggest(typed: unknown, valid: readonly string[], listLead = 'Give one of'): string {
  const closest = closestTo(typed, valid);
  return closest === undefined ? `${listLead}: ${valid.join(', ')}.` : `Did you mean ${quote(closest)}?`;
}

/** The valid name that is at most a few keystrokes away, or else the only one that the typed text is a good part of. */
export function closestTo(typed: unknown, valid: readonly string[]): string | undefined {
  if (typeof typed !== 'string') return undefined;
  // On first use: only an error needs it.
  const { distance } = require('fastest-levenshtein') as typeof Levenshtein;
  const word = typed.toLowerCase();
  const mostEdits = Math.min(MOST_EDITS, Math.ceil(word.length / 3));
  const [nearest] = valid
    .filter((name) => Math.abs(name.length - word.length) <= mostEdits)
    .map((name) => ({ name, edits: distance(name.toLowerCase(), word) }))
    .filter(({ edits }) => edits <= mostEdits)
    .sort((a, b) => a.edits - b.edits);
  const containing = valid.filter((name) => name.length <= 3 * word.length && name.toLowerCase().includes(word));
  return nearest?.name ?? (containing.length === 1 ? containing[0] : undefined);
}

/** `a, b, c, d, e, f and 2 more`. */
export function listSome(names: readonly string[]): string {
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return names.slice(0, MOST_LISTED).join(', ') + more;
}
