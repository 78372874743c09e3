import type { Name } from '../../inventory/inventory';
import type { Cidr, Family } from '../../model/cidr';
import { groupBy } from '../../model/collections';
import { addressesOf } from '../packets';
import type { Member } from './placed-firewall';

/** Machines that all these names stand for, and that live in these ranges, if any are known. */
export function namedMembers(names: readonly Name[], homes: readonly Cidr[] = [], family: Family = 'ipv4'): Member[] {
  if (names.length === 0) return [];
  const named = { label: names[0].text, names, keys: new Set(names.map(({ key }) => key)) };
  if (homes.length === 0) return [{ ...named, family }];
  return byFamily(homes).map(([each, cidrs]) => ({ ...named, family: each, addresses: addressesOf(cidrs) }));
}

/** Machines that rules can know by address alone. */
export function addressedMembers(label: string, ranges: readonly Cidr[]): Member[] {
  return byFamily(ranges).map(([family, cidrs]) => ({
    label,
    family,
    names: [],
    keys: new Set<string>(),
    addresses: addressesOf(cidrs),
    ranges: cidrs,
  }));
}

export function knownCidrsOf(subnets: readonly { readonly ranges: readonly { readonly cidr?: Cidr }[] }[]): Cidr[] {
  return subnets.flatMap(({ ranges }) => ranges.flatMap(({ cidr }) => cidr ?? []));
}

function byFamily(cidrs: readonly Cidr[]): [Family, Cidr[]][] {
  return [...groupBy(cidrs, ({ family }) => family)];
}
