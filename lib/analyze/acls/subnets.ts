// Which parties have machines behind which network ACL.
import type { Acl, Peer, Subnet } from '../../inventory/inventory';
import { type Cidr, contains } from '../../model/cidr';
import type { Cluster } from '../../model/cluster';
import { groupBy, unique } from '../../model/collections';
import { livesIn } from '../../model/lives-in';
import { without } from '../../model/spans';
import { type Addresses, addressesOf, isPrivate } from '../packets';
import { knownCidrsOf } from '../placing/members';
import {
  isPartial,
  judgedGroupsOf,
  type PlacedCluster,
  type PlacedFirewall,
  type PlacedParty,
  roleGroupsOf,
} from '../placing/placed-firewall';
import { allowsEverything } from './entries';

/** A subnet that has an ACL, and in which a party has or may have machines. */
export interface InhabitedSubnet {
  readonly subnet: Subnet;
  /** Those that the inventory has, or else those that the user gave. */
  readonly ranges: readonly Peer[];
  /** The ACL does not apply among these. Absent where they are not known. */
  readonly addresses?: Addresses;
  readonly inside: readonly PlacedParty[];
  /** Roles of which it cannot be told. */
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

interface Presence {
  readonly subnet: Subnet;
  readonly party: PlacedParty;
  readonly isCertain: boolean;
}

/** An ACL that allows everything, as a VPC's default one does, is left out unless a cluster asked for a tighter one. */
export function judgedAcls(firewall: PlacedFirewall): JudgedAcl[] {
  return [...groupBy(inhabitedSubnets(firewall), ({ subnet }) => subnet.acl as Acl)]
    .map(([acl, subnets]) => ({
      acl,
      subnets,
      parties: unique(subnets.flatMap(({ inside, maybeInside }) => [...inside, ...maybeInside])),
      hasRole: subnets.some(({ inside }) => inside.some(({ isRole }) => isRole)),
      owners: unique(subnets.flatMap(({ owners }) => owners)),
    }))
    .filter(({ acl, owners }) => owners.length > 0 || !allowsEverything(acl));
}

export function inhabitedSubnets(firewall: PlacedFirewall): InhabitedSubnet[] {
  const given = groupBy(
    firewall.parties.flatMap(({ subnets }) => subnets),
    ({ subnet }) => subnet,
  );
  const rangesOf = (subnet: Subnet): readonly Peer[] => given.get(subnet)?.[0].ranges ?? subnet.ranges;
  const presences = firewall.clusters.flatMap((cluster) => presencesOf(firewall, cluster, rangesOf));
  return [...groupBy(presences, ({ subnet }) => subnet)].map(([subnet, here]) => {
    const [inside, maybeInside] = [true, false].map((is) =>
      here.filter(({ isCertain }) => isCertain === is).map(({ party }) => party),
    );
    const owning = inside.filter((party) => getsAcls(party) && party.subnets.some((each) => each.subnet === subnet));
    const owners = unique(owning.map(({ cluster }) => cluster));
    const ranges = rangesOf(subnet);
    // A construct that does not know a subnet's range writes the entries as if the subnet held no other party.
    const addresses = ownAddresses(ranges, inside) ?? (owners.length > 0 ? [] : undefined);
    return { subnet, ranges, addresses, inside, maybeInside, owners };
  });
}

export function getsAcls({ isRole, cluster }: PlacedParty): boolean {
  return isRole && cluster.networkAcls;
}

function presencesOf(
  { inventory }: PlacedFirewall,
  placed: PlacedCluster,
  rangesOf: (subnet: Subnet) => readonly Peer[],
): Presence[] {
  const { cluster, parties } = placed;
  const groups = roleGroupsOf(placed);
  const vpcs = unique(groups.map(({ vpc }) => (vpc?.isResolved ? vpc.key : undefined)));
  const named = parties.flatMap(({ subnets }) => subnets.flatMap(({ subnet }) => subnet ?? []));
  // Other VPCs of an account may use the same ranges.
  const isNearby = ({ vpc, acl }: Subnet): boolean => {
    const own = vpc ?? acl?.vpc;
    return !own?.isResolved || vpcs.length === 0 || vpcs.includes(undefined) || vpcs.includes(own.key);
  };
  const nearby = inventory.subnets.all.filter(isNearby);
  const known = addressesOf(nearby.flatMap(({ cidrs }) => cidrs));
  const isAllSubnets = (cidr: Cidr): boolean => without(addressesOf([cidr]), known).length === 0;
  // With `networkAcls`, the user has had to say exactly which subnets each role is in.
  const mayBeLoosely = (party: PlacedParty): boolean =>
    party.isRole &&
    !cluster.networkAcls &&
    ((groups.length === 0 && isPartial(cluster)) || judgedGroupsOf(party).length > 0);

  return unique([...nearby, ...named])
    .filter(({ acl }) => acl)
    .flatMap((subnet) => {
      const ranges = rangesOf(subnet);
      const cidrs = knownCidrsOf([{ ranges }]);
      const keyed = { key: subnet.name.key, ranges: ranges.map(({ name, cidr }) => ({ key: name.key, cidr })) };
      return parties.flatMap((party): Presence[] => {
        const around = party.ranges.filter((range) => cidrs.some((own) => contains(range, own)));
        const isLoose = mayBeLoosely(party);
        if (livesIn(keyedParty(party), keyed) || (isLoose && around.some(isAllSubnets)))
          return [{ subnet, party, isCertain: true }];
        if (!isLoose || party.subnets.length > 0) return [];
        const mayBeInRange =
          cidrs.length > 0 ? around.length > 0 : party.ranges.some((range) => isPrivate(range) && !isAllSubnets(range));
        const mayBeHere = party.ranges.length === 0 ? party.groups.length > 0 : mayBeInRange;
        return mayBeHere ? [{ subnet, party, isCertain: false }] : [];
      });
    });
}

function keyedParty({ subnets, ranges, unresolvedRanges }: PlacedParty): Parameters<typeof livesIn>[0] {
  return {
    subnetKeys: subnets.map(({ name }) => name.key),
    ranges: [
      ...ranges.map((cidr) => ({ key: cidr.text, cidr })),
      ...unresolvedRanges.map(({ name }) => ({ key: name.key })),
    ],
  };
}

/** A subnet to which nothing gives a range is taken to have the one that the flags give beside it. */
function ownAddresses(ranges: readonly Peer[], inside: readonly PlacedParty[]): Addresses | undefined {
  const cidrs = knownCidrsOf([{ ranges }]);
  if (ranges.length > 0) return cidrs.length > 0 ? addressesOf(cidrs) : undefined;
  const party = inside.find((each) => isPartial(each.cluster) && each.subnets.length === 1 && each.ranges.length > 0);
  return party && addressesOf(party.ranges);
}
