import { byText } from '../../model/collections';
import { type Direction, type Traffic, trafficKey } from '../../model/traffic';
import type { Allowance } from './merge';
import { fingerprint } from '../identity';
import type { AclEntry } from '../types';

const HIGHEST_RULE_NUMBER = 32766;

/**
 * Numbers one direction's entries by their content, so that adding or removing one leaves the others alone. All of
 * them allow, so their order means nothing.
 */
export function numberEntries(direction: Direction, allowances: readonly Allowance[]): AclEntry[] {
  const wishes = allowances
    .map((allowance) => ({ allowance, content: contentOf(allowance.traffic, allowance.range.key) }))
    .sort(byText(({ content }) => content))
    .map(({ allowance, content }) => ({ allowance, wish: numberOf(content) }));

  // The loser of a clash moves on, but never to a number that is another entry's by right.
  const reserved = new Set(wishes.map(({ wish }) => wish));
  const taken = new Set<number>();
  return wishes
    .map(({ allowance, wish }) => {
      let ruleNumber = wish;
      while (taken.has(ruleNumber) || (ruleNumber !== wish && reserved.has(ruleNumber))) {
        ruleNumber = (ruleNumber % HIGHEST_RULE_NUMBER) + 1;
      }
      taken.add(ruleNumber);
      return { ...allowance, direction, ruleNumber };
    })
    .sort((a, b) => a.ruleNumber - b.ruleNumber);
}

export function contentOf(traffic: Traffic, rangeKey: string): string {
  return `${trafficKey(traffic)} ${rangeKey}`;
}

/** The number that an entry has unless it clashes. */
export function numberOf(content: string): number {
  return (parseInt(fingerprint(content), 16) % HIGHEST_RULE_NUMBER) + 1;
}
