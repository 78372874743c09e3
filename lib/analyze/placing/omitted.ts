// The parties that the user left out.
import type { Cidr } from '../../model/cidr';
import { unique } from '../../model/collections';
import { knownCidrs } from '../../model/range-text';
import type { FlowEnd, PlacedParty } from './placed-firewall';

/** Whether it belongs to a feature that many clusters lack. */
export function isOptional({ cluster, name }: PlacedParty): boolean {
  return cluster.table.outsideParties.get(name)?.optional === true;
}

/** Where the vendor's table puts a party that is left out. */
export function defaultRangesOf({ cluster, name, isPlaced }: PlacedParty): Cidr[] {
  return isPlaced ? [] : knownCidrs(cluster.table.outsideParties.get(name)?.defaultRanges ?? []);
}

/** The far ends that are left out, the likeliest first: parties that every cluster has, optional ones, and roles. */
export function omittedAmong(ends: readonly FlowEnd[]): PlacedParty[] {
  const rank = (party: PlacedParty): number => (party.isRole ? 2 : Number(isOptional(party)));
  return unique(ends.map(({ far }) => far))
    .filter(({ isPlaced }) => !isPlaced)
    .sort((a, b) => rank(a) - rank(b));
}
