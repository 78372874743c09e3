import { byText } from '../../model/collections';
import { type Direction, type Traffic, trafficKey } from '../../model/traffic';
import type { UnnumberedEntry } from './merge';
import { fingerprint } from '../identity';
import type { AclEntry } from '../types';

export const HIGHEST_RULE_NUMBER = 32766;

/**
 * Gives each entry a rule number from a hash of its content, so that adding or removing one renumbers no other. Every
 * entry is an allow, so their order does not matter.
 */
export function numberEntries(direction: Direction, entries: readonly UnnumberedEntry[]): AclEntry[] {
  const hashed = entries
    .map((entry) => ({ entry, content: contentOf(entry.traffic, entry.range.key) }))
    .sort(byText(({ content }) => content))
    .map(({ entry, content }) => ({ entry, preferred: numberOf(content) }));

  // If two entries hash to one number, the second takes the next number that no entry prefers.
  const reserved = new Set(hashed.map(({ preferred }) => preferred));
  const taken = new Set<number>();
  return hashed
    .map(({ entry, preferred }) => {
      let ruleNumber = preferred;
      while (taken.has(ruleNumber) || (ruleNumber !== preferred && reserved.has(ruleNumber))) {
        ruleNumber = (ruleNumber % HIGHEST_RULE_NUMBER) + 1;
      }
      taken.add(ruleNumber);
      return { ...entry, direction, ruleNumber };
    })
    .sort((a, b) => a.ruleNumber - b.ruleNumber);
}

export function contentOf(traffic: Traffic, rangeKey: string): string {
  return `${trafficKey(traffic)} ${rangeKey}`;
}

/** The rule number of an entry, unless another entry hashes to the same one. */
export function numberOf(content: string): number {
  return (parseInt(fingerprint(content), 16) % HIGHEST_RULE_NUMBER) + 1;
}
