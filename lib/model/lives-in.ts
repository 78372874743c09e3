import { type Cidr, contains } from './cidr';

/** An address range. One whose value is not known has no `cidr`, and equals only a range with the same key. */
export interface KeyedRange {
  readonly key: string;
  readonly cidr?: Cidr;
}

export interface KeyedSubnet {
  readonly key: string;
  readonly ranges: readonly KeyedRange[];
}

export function isInsideSubnet(range: KeyedRange, { ranges }: Pick<KeyedSubnet, 'ranges'>): boolean {
  return ranges.some((own) => own.key === range.key || (own.cidr && range.cidr && contains(own.cidr, range.cidr)));
}

/**
 * Whether a party is known to have machines in a subnet: it names the subnet, or has a range inside it. A range
 * around the subnet does not count, since the party may have no machine in that part of it.
 */
export function livesIn(
  party: { readonly subnetKeys: readonly string[]; readonly ranges: readonly KeyedRange[] },
  subnet: KeyedSubnet,
): boolean {
  return party.subnetKeys.includes(subnet.key) || party.ranges.some((range) => isInsideSubnet(range, subnet));
}
