// In which of the inventory's subnets each party has, or may have, machines.
import type { Inventory, Name, Peer, Subnet } from '../../inventory/inventory';
import { type Cidr, sizeOf } from '../../model/cidr';
import { groupBy, unique } from '../../model/collections';
import { without } from '../../model/spans';
import { addressesOf, isPrivate } from '../packets';
import { knownCidrsOf } from '../placing/members';
import {
  type FlowEnd,
  flowEndsAt,
  isPartial,
  judgedGroupsOf,
  type PlacedCluster,
  type PlacedFirewall,
  type PlacedParty,
  roleGroupsOf,
} from '../placing/placed-firewall';
import { isByConstruct } from './entries';

export interface Presence {
  readonly subnet: Subnet;
  readonly party: PlacedParty;
  /** `observed`: the inventory shows a machine there, and the user did not say so. */
  readonly evidence: 'given' | 'observed' | 'possible';
  /** A range of the party that is wider than the subnet. */
  readonly around?: Cidr;
}

/** A role or a load balancer. In a vendor's table, only a load balancer is reached by other outside parties. */
export function isOfCluster(firewall: PlacedFirewall, party: PlacedParty): boolean {
  const isFromOutside = ({ direction, far, flow }: FlowEnd): boolean =>
    direction === 'in' && !far.isRole && !flow.extraFlow;
  return party.isRole || flowEndsAt(firewall, party).some(isFromOutside);
}

/** Whether the cluster may be in this VPC. Other VPCs of an account may use the same ranges. */
export function nearnessTo(placed: PlacedCluster): (vpc: Name | undefined) => boolean {
  const keys = unique(roleGroupsOf(placed).map(({ vpc }) => (vpc?.isResolved ? vpc.key : undefined)));
  return (vpc) => !vpc?.isResolved || keys.length === 0 || keys.includes(undefined) || keys.includes(vpc.key);
}

/** What an association with an ACL names, where that is not resolved and no party names the same value. */
export function straySubnets({ inventory, parties }: PlacedFirewall): Subnet[] {
  const named = new Set(parties.flatMap(({ subnets }) => subnets.map(({ subnet }) => subnet)));
  return inventory.subnets.all.filter(
    (each) => each.acl && !each.name.isResolved && !each.isDescribed && !named.has(each),
  );
}

export function hasDefaultAcl({ vpcs }: Inventory, { acl, vpc }: Subnet): boolean {
  return !acl || acl === vpcs.find(vpc)?.defaultAcl;
}

export function presencesOf(
  firewall: PlacedFirewall,
  placed: PlacedCluster,
  rangesOf: (subnet: Subnet) => readonly Peer[],
): Presence[] {
  const { cluster, parties } = placed;
  const isNear = nearnessTo(placed);
  const nearby = firewall.inventory.subnets.all.filter(({ vpc, acl }) => isNear(vpc ?? acl?.vpc));
  const subnets = unique([
    ...nearby,
    ...parties.flatMap((party) => party.subnets.flatMap(({ subnet }) => subnet ?? [])),
  ]);
  const cidrsOf = (subnet: Subnet): Cidr[] => knownCidrsOf([{ ranges: rangesOf(subnet) }]);
  const subnetsAround = indexByRange(subnets, cidrsOf);
  const known = addressesOf(nearby.flatMap(({ cidrs }) => cidrs));
  const isAllSubnets = (cidr: Cidr): boolean => without(addressesOf([cidr]), known).length === 0;
  const strays = new Set(straySubnets(firewall));
  const hasNoGroups = roleGroupsOf(placed).length === 0 && isPartial(cluster);

  return parties.flatMap((party) => {
    const named = new Map(party.subnets.map((each) => [each.name.key, each]));
    const withMachines = new Set(subnetsOfMachines(party).map(({ key }) => key));
    const given = new Set(party.ranges.flatMap(subnetsAround));
    const unresolvedKeys = new Set(party.unresolvedRanges.map(({ name }) => name.key));
    const rangesAround = indexByRange(party.ranges, (range) => [range]);
    const isCounted = isOfCluster(firewall, party);
    // With `networkAcls`, the user has had to say exactly which subnets each role is in.
    const isLoose = party.isRole
      ? !cluster.networkAcls && (hasNoGroups || judgedGroupsOf(party).length > 0)
      : isCounted;
    const hasSpareRange = party.ranges.some((range) => isPrivate(range) && !isAllSubnets(range));
    const hasGivenSubnet = party.subnets.some(({ isObserved }) => !isObserved);

    const presenceIn = (subnet: Subnet): Presence[] => {
      const own = named.get(subnet.name.key);
      if (own && !own.isObserved) return [{ subnet, party, evidence: 'given' }];
      const hasOwnRange = !own && rangesOf(subnet).some(({ name }) => unresolvedKeys.has(name.key));
      if (given.has(subnet) || hasOwnRange) return [{ subnet, party, evidence: 'given' }];
      const cidrs = cidrsOf(subnet);
      const around = cidrs.flatMap(rangesAround);
      const hasConstructsAcl = (): boolean => subnet.acl !== undefined && isByConstruct(subnet.acl);
      // A construct puts a load balancer only in the subnets that it is given.
      const mayBeLoosely = isLoose && (party.isRole || !hasConstructsAcl());
      if (mayBeLoosely && around.some(isAllSubnets)) return [{ subnet, party, evidence: 'given' }];
      if (own || withMachines.has(subnet.name.key)) return [{ subnet, party, evidence: 'observed' }];
      // A construct's ACL shows that it was given the subnet, even if no machine is there yet.
      if (!mayBeLoosely || hasGivenSubnet || (named.size > 0 && !hasConstructsAcl())) return [];
      const mayBeInRange = cidrs.length > 0 ? around.length > 0 : hasSpareRange;
      const mayBeHere = party.ranges.length === 0 ? party.groups.length > 0 : mayBeInRange;
      return mayBeHere ? [{ subnet, party, evidence: 'possible', around: around.at(0) }] : [];
    };
    const found = subnets.flatMap(presenceIn);
    if (!isCounted) return found;

    // An unresolved name, on either side, may turn out to be the other subnet.
    const certain = found.filter(({ evidence }) => evidence !== 'possible').map(({ subnet }) => subnet);
    const homes = [...party.subnets, ...certain].map(({ name }) => name);
    const open = party.subnets.filter(({ name, subnet }) => !name.isResolved && !subnet?.acl && !subnet?.isDescribed);
    const seen = new Set(found.map(({ subnet }) => subnet));
    const mayBeHome = (subnet: Subnet): boolean =>
      (strays.has(subnet) && homes.some((name) => subnet.name.mayBe(name))) ||
      (open.some(({ name }) => name.mayBe(subnet.name)) && (party.isRole || !subnet.acl || !isByConstruct(subnet.acl)));
    const aliases = subnets.filter((subnet) => !seen.has(subnet) && mayBeHome(subnet));
    return [...found, ...aliases.map((subnet): Presence => ({ subnet, party, evidence: 'possible' }))];
  });
}

/** Of the interfaces that have one of the party's groups. */
function subnetsOfMachines({ machines, keys }: PlacedParty): Name[] {
  return machines
    .flatMap(({ interfaces }) => interfaces)
    .filter(({ groups }) => groups.some(({ key }) => keys.has(key)))
    .flatMap(({ subnets }) => subnets);
}

/** Makes a look-up of the items that have a range around a given one. It takes one step for each prefix length. */
function indexByRange<T>(items: readonly T[], rangesOf: (item: T) => readonly Cidr[]): (inner: Cidr) => T[] {
  const keyOf = ({ family, first }: Cidr, prefix: number): string =>
    `${family} ${prefix} ${first / sizeOf(family, prefix)}`;
  const all = items.flatMap((item) => rangesOf(item).map((range) => ({ item, range })));
  const byKey = groupBy(all, ({ range }) => keyOf(range, range.prefix));
  const prefixes = unique(all.map(({ range }) => range.prefix));
  return (inner) =>
    prefixes
      .filter((prefix) => prefix <= inner.prefix)
      .flatMap((prefix) => byKey.get(keyOf(inner, prefix)) ?? [])
      .map(({ item }) => item);
}
