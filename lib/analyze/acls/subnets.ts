// Which parties have machines behind which network ACL.
import type { Acl, Peer, Subnet } from '../../inventory/inventory';
import { FAMILIES, type Family } from '../../model/cidr';
import type { Cluster } from '../../model/cluster';
import { groupBy, unique } from '../../model/collections';
import { type Addresses, addressesOf } from '../packets';
import { knownCidrsOf } from '../placing/members';
import { isPartial, type PlacedCluster, type PlacedFirewall, type PlacedParty } from '../placing/placed-firewall';
import { allowsEverything } from './entries';
import { type Presence, presencesOf } from './presence';

/** A subnet in which a party has or may have machines. */
export interface InhabitedSubnet {
  readonly subnet: Subnet;
  /** Those that the inventory has, or else those that the user gave. */
  readonly ranges: readonly Peer[];
  /** The ACL does not apply among these. Absent where they are not known. */
  readonly addresses?: Addresses;
  /** Those in which its machines may send and receive. */
  readonly families: readonly Family[];
  readonly presences: readonly Presence[];
  readonly inside: readonly PlacedParty[];
  /** Roles and load balancers of which it cannot be told. */
  readonly maybeInside: readonly PlacedParty[];
  /** The clusters whose `networkAcls` gives this subnet its ACL. */
  readonly owners: readonly Cluster[];
}

export interface JudgedAcl {
  readonly acl: Acl;
  readonly subnets: readonly InhabitedSubnet[];
  /** The parties that are, or may be, behind it. */
  readonly parties: readonly PlacedParty[];
  /** Whether a role is known to be behind it. */
  readonly hasRole: boolean;
  readonly owners: readonly Cluster[];
}

/** Placing, guessing and judging all ask. */
const HOMES = new WeakMap<readonly PlacedCluster[], readonly InhabitedSubnet[]>();

/** An ACL that allows everything, as a VPC's default one does, is left out unless a cluster asked for a tighter one. */
export function judgedAcls(firewall: PlacedFirewall): JudgedAcl[] {
  const hasIpv6 = (ranges: readonly { readonly family: Family }[]): boolean =>
    ranges.some(({ family }) => family === 'ipv6');
  const usesIpv6 = firewall.parties.some((party) => hasIpv6(party.cidrs) || hasIpv6(party.unresolvedRanges));
  const familiesOf = (subnets: readonly InhabitedSubnet[]): readonly Family[] =>
    usesIpv6 && subnets.some(({ families }) => families.includes('ipv6')) ? FAMILIES : ['ipv4'];
  return [...groupBy(inhabitedSubnets(firewall), ({ subnet }) => subnet.acl as Acl)]
    .map(([acl, subnets]) => ({
      acl,
      subnets,
      parties: unique(subnets.flatMap(({ inside, maybeInside }) => [...inside, ...maybeInside])),
      hasRole: subnets.some(({ inside }) => inside.some(({ isRole }) => isRole)),
      owners: unique(subnets.flatMap(({ owners }) => owners)),
    }))
    .filter(({ acl, subnets, owners }) => owners.length > 0 || !allowsEverything(acl, familiesOf(subnets)));
}

/** Those that have an ACL. */
export function inhabitedSubnets(firewall: PlacedFirewall): InhabitedSubnet[] {
  return homesOf(firewall).filter(({ subnet }) => subnet.acl);
}

export function homesOf(firewall: PlacedFirewall): readonly InhabitedSubnet[] {
  const homes = HOMES.get(firewall.clusters) ?? findHomes(firewall);
  HOMES.set(firewall.clusters, homes);
  return homes;
}

export function getsAcls({ isRole, cluster }: PlacedParty): boolean {
  return isRole && cluster.networkAcls;
}

function findHomes(firewall: PlacedFirewall): InhabitedSubnet[] {
  const given = groupBy(
    firewall.parties.flatMap((party) => party.subnets.map((placed) => ({ ...placed, party }))),
    ({ subnet }) => subnet,
  );
  const rangesOf = (subnet: Subnet): readonly Peer[] =>
    given.get(subnet)?.find(({ ranges }) => ranges.length > 0)?.ranges ?? subnet.ranges;
  const all = firewall.clusters.flatMap((cluster) => presencesOf(firewall, cluster, rangesOf));
  return [...groupBy(all, ({ subnet }) => subnet)].map(([subnet, presences]) => {
    const [inside, maybeInside] = [false, true].map((isMaybe) =>
      presences.filter(({ evidence }) => (evidence === 'possible') === isMaybe).map(({ party }) => party),
    );
    const owning = (given.get(subnet) ?? []).filter(({ party, isObserved }) => getsAcls(party) && !isObserved);
    const owners = unique(owning.map(({ party }) => party.cluster));
    const ranges = rangesOf(subnet);
    // A construct that does not know a subnet's range writes the entries as if the subnet held no other party.
    const addresses = ownAddresses(ranges, inside) ?? (owners.length > 0 ? [] : undefined);
    const families = owners.length > 0 ? FAMILIES : familiesIn(subnet, ranges);
    return { subnet, ranges, addresses, families, presences, inside, maybeInside, owners };
  });
}

function familiesIn({ isDescribed, gaps }: Subnet, ranges: readonly Peer[]): readonly Family[] {
  const isKnown = isDescribed && gaps.length === 0 && ranges.length > 0 && ranges.every(({ cidr }) => cidr);
  return isKnown ? unique(knownCidrsOf([{ ranges }]).map(({ family }) => family)) : FAMILIES;
}

/** A subnet to which nothing gives a range is taken to have the one that the flags give beside it. */
function ownAddresses(ranges: readonly Peer[], inside: readonly PlacedParty[]): Addresses | undefined {
  const cidrs = knownCidrsOf([{ ranges }]);
  if (ranges.length > 0) return cidrs.length > 0 ? addressesOf(cidrs) : undefined;
  const party = inside.find((each) => isPartial(each.cluster) && each.subnets.length === 1 && each.ranges.length > 0);
  return party && addressesOf(party.ranges);
}
