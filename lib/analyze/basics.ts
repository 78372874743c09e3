// What a construct allows beside the flows: open outbound, its replies, and path MTU discovery.
import type { Resource } from '../inventory/inventory';
import type { Cidr, Family } from '../model/cidr';
import type { Cluster } from '../model/cluster';
import type { Direction, Traffic } from '../model/traffic';
import { evaluateBestAndWorstCase, type Matcher } from './evaluate';
import type { Cause, Finding } from './finding';
import { addressesOf, packetsOf, partOf } from './packets';
import type { PlacedParty } from './placing/placed-firewall';

/** One direction of a security group or an ACL. */
export interface Filter {
  readonly resource: Resource;
  readonly parties: readonly PlacedParty[];
  readonly matchers: readonly (Matcher & { readonly uncertainty?: unknown })[];
}

export function blockedBasics(
  { resource, parties, matchers }: Filter,
  { direction, traffic }: { readonly direction: Direction; readonly traffic: Traffic },
  cidr: Cidr,
  need: Extract<Cause, { type: 'blockedBasics' }>['need'],
): Finding[] {
  const { blocked } = evaluateBestAndWorstCase(
    { packets: packetsOf(traffic), addresses: addressesOf([cidr]) },
    matchers,
  );
  return blocked.map((set) => ({
    kind: 'missing',
    resources: [resource],
    parties,
    direction,
    peer: cidr.text,
    traffic: partOf(traffic, set.packets),
    extent: { sets: blocked, peerKeys: [], hasAddresses: true },
    cause: { type: 'blockedBasics', need },
    at: resource.at,
  }));
}

/** Open outbound is open for IPv4, and for IPv6 too once any party has an IPv6 range. */
export function openFamiliesOf({ parties }: Cluster): Family[] {
  const ranges = parties.flatMap((party) => [...party.ranges, ...party.subnets.flatMap((subnet) => subnet.ranges)]);
  return ranges.some(({ family }) => family === 'ipv6') ? ['ipv4', 'ipv6'] : ['ipv4'];
}
