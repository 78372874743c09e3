// A firewall whose parties have been found in an inventory. Placing makes it, and judging only reads it.
import type { Inventory, Name, Peer, Rule, SecurityGroup, Subnet } from '../../inventory/inventory';
import type { Machine } from '../../inventory/machines';
import { ANYWHERE, type Cidr, FAMILIES, type Family } from '../../model/cidr';
import type { Cluster, ClusterFlow, Party } from '../../model/cluster';
import { unique } from '../../model/collections';
import { inFamily } from '../../model/icmp';
import { overlap, type Span } from '../../model/spans';
import type { Direction, Traffic } from '../../model/traffic';
import { type Addresses, addressesOf, packetsOf } from '../packets';

export interface PlacedFirewall {
  readonly inventory: Inventory;
  readonly clusters: readonly PlacedCluster[];
  /** Those of all clusters. */
  readonly parties: readonly PlacedParty[];
  readonly kinds: readonly MachineKind[];
  /** The inventory's instances, balancers and services that are no party. */
  readonly strangers: readonly Machine[];
  /** The keys of every group that a party has, and of every prefix list and unresolved value that stands for one. */
  readonly partyKeys: ReadonlySet<string>;
  readonly guesses: Guesses;
}

export interface PlacedCluster {
  readonly cluster: Cluster;
  /** Every party of the table, placed or not, and the further ends of the extra flows. */
  readonly parties: readonly PlacedParty[];
  /** Both ends of each flow, by the party that is at that end. */
  readonly flowEnds: ReadonlyMap<PlacedParty, readonly FlowEnd[]>;
  /** The ends of what only the network ACLs allow. */
  readonly aclEnds: readonly FlowEnd[];
}

/** Machines with exactly the same security groups. No rule that names a group can tell them apart. */
export interface MachineKind<Party = PlacedParty> {
  /** Of the groups on all their interfaces. */
  readonly names: readonly Name[];
  /** They may have the flows of each of these. */
  readonly parties: readonly Party[];
  /** Empty if only the user says that there are such machines. */
  readonly machines: readonly Machine[];
  /** They are taken for a load balancer that the flags leave out. */
  readonly isGuessed?: boolean;
}

/** Where the rules suggest that the parties are which the flags leave out. */
export interface Guesses {
  readonly peers: ReadonlyMap<PlacedParty, readonly Peer[]>;
  /** The security group rules that are taken to be for those parties. */
  readonly rules: ReadonlySet<Rule>;
  /** Those that would be, if their prefix lists were known not to hold the world. */
  readonly listRules: ReadonlySet<Rule>;
}

export interface PlacedParty extends Whereabouts {
  readonly cluster: Cluster;
  readonly name: string;
  readonly isRole: boolean;
  /** False if the user left it out and no tag says where it is. One that is placed may still be nobody. */
  readonly isPlaced: boolean;
  /** What the user said of it. */
  readonly given?: Party;
  readonly groups: readonly SecurityGroup[];
  /** The keys by which a rule can name it, other than a known range. */
  readonly keys: ReadonlySet<string>;
  /** Those of its ranges, subnets and prefix lists. */
  readonly cidrs: readonly Cidr[];
  readonly addresses: Addresses;
}

/** Where a party's machines are, in terms of the inventory. */
export interface Whereabouts {
  /** The security groups that the user gave it. Each machine has all the groups of one set. */
  readonly groupSets: readonly (readonly SecurityGroup[])[];
  /** Its machines that the inventory shows. They may have further groups. */
  readonly machines: readonly Machine[];
  /** Prefix lists, unresolved values, and groups that rules only refer to. */
  readonly others: readonly Name[];
  readonly subnets: readonly PlacedSubnet[];
  readonly ranges: readonly Cidr[];
  /** Those that its prefix lists hold, as the user or else the inventory says. */
  readonly listRanges: readonly Cidr[];
  /** Ranges whose values are not known: its own, and its subnets'. */
  readonly unresolvedRanges: readonly UnresolvedRange[];
  readonly members: readonly Member[];
  /** The groups that it should have, and that the inventory lacks. */
  readonly absentGroups: readonly string[];
}

export interface PlacedSubnet {
  readonly name: Name;
  /** Absent if no file mentions it. */
  readonly subnet?: Subnet;
  /** Those that the inventory has, or else those that the user gave. */
  readonly ranges: readonly Peer[];
  /** The user did not give it, but the inventory shows one of the party's machines there. */
  readonly isObserved?: boolean;
}

export interface UnresolvedRange {
  readonly name: Name;
  readonly family: Family;
}

/** Machines of a party that every rule treats alike: the same names stand for them all, or only their addresses do. */
export interface Member {
  readonly label: string;
  readonly family: Family;
  /** The groups, prefix lists and unresolved values that hold them. */
  readonly names: readonly Name[];
  readonly keys: ReadonlySet<string>;
  /** Absent where they are not known. */
  readonly addresses?: Addresses;
  /** Of machines that have no name. */
  readonly ranges?: readonly Cidr[];
}

/** A flow, as seen from one of its ends. */
export interface FlowEnd<F extends ClusterFlow = ClusterFlow> {
  readonly flow: F;
  readonly direction: Direction;
  readonly near: PlacedParty;
  readonly far: PlacedParty;
  /** Its protocols and ports, in either address family. */
  readonly spans: readonly Span<number>[];
}

export const NOWHERE: Whereabouts = {
  groupSets: [],
  machines: [],
  others: [],
  subnets: [],
  ranges: [],
  listRanges: [],
  unresolvedRanges: [],
  members: [],
  absentGroups: [],
};

export function endsOf<F extends ClusterFlow>(flows: readonly F[], parties: readonly PlacedParty[]): FlowEnd<F>[] {
  const byName = new Map(parties.map((party) => [party.name, party]));
  return flows.flatMap((flow): FlowEnd<F>[] => {
    const [source, destination] = [byName.get(flow.source), byName.get(flow.destination)];
    if (!source || !destination) return [];
    const spans = trafficsFor(flow).map(packetsOf);
    return [
      { flow, spans, direction: 'in', near: destination, far: source },
      { flow, spans, direction: 'out', near: source, far: destination },
    ];
  });
}

export function flowEndsAt({ clusters }: PlacedFirewall, party: PlacedParty): readonly FlowEnd[] {
  return clusters.find(({ cluster }) => cluster === party.cluster)?.flowEnds.get(party) ?? [];
}

export function touches({ spans }: FlowEnd, packets: Span<number>): boolean {
  return spans.some((span) => overlap(span, packets));
}

/** A rule that names a group serves both address families, and ICMP is another protocol in each. */
export function trafficsFor(flow: Traffic, family?: Family): Traffic[] {
  return (family ? [family] : FAMILIES).flatMap((each) => inFamily(flow, each) ?? []);
}

/** Whether the user gave only flags, which may leave parties out. */
export function isPartial(cluster: Cluster): boolean {
  return cluster.notation === 'flags';
}

export function isNobody({ groups, others, subnets, ranges, unresolvedRanges }: PlacedParty): boolean {
  return [groups, others, subnets, ranges, unresolvedRanges].every((list) => list.length === 0);
}

/** With flags, a group that the files only refer to is taken to live elsewhere. */
export function judgedGroupsOf({ cluster, groups, isRole }: PlacedParty): readonly SecurityGroup[] {
  if (isRole && !isPartial(cluster)) return groups;
  return groups.filter(({ isDescribed, hasRules }) => isDescribed || (hasRules && (isRole || !isPartial(cluster))));
}

export function roleGroupsOf({ parties }: Pick<PlacedCluster, 'parties'>): SecurityGroup[] {
  return unique(parties.filter(({ isRole }) => isRole).flatMap(judgedGroupsOf));
}

/** The IPv4 ranges of the VPC that the party's groups are in, if the inventory has them all. */
export function vpcRangesOf({ vpcs }: Inventory, { groups }: Pick<PlacedParty, 'groups'>): Cidr[] | undefined {
  const vpc = vpcs.find(groups.find((group) => vpcs.find(group.vpc))?.vpc);
  const ranges = vpc?.cidrs.filter(({ family }) => family === 'ipv4') ?? [];
  return vpc?.isDescribed && vpc.ranges[0]?.cidr && ranges.length > 0 ? ranges : undefined;
}

export function hasNoKnownRange({ addresses, unresolvedRanges }: PlacedParty): boolean {
  return addresses.length === 0 && unresolvedRanges.length === 0;
}

/** The party's addresses or, if it has no range at all, every address that it may have. */
export function possibleAddressesOf(inventory: Inventory, party: PlacedParty): Addresses {
  return hasNoKnownRange(party) ? addressesOf(vpcRangesOf(inventory, party) ?? [ANYWHERE.ipv4]) : party.addresses;
}

/** Its groups, prefix lists, subnets and ranges, as text. */
export function placesOf({ groups, others, subnets, ranges, unresolvedRanges }: PlacedParty): string[] {
  const ofSubnets = new Set(subnets.flatMap((subnet) => subnet.ranges.map(({ name }) => name)));
  const ownUnresolved = unresolvedRanges.filter(({ name }) => !ofSubnets.has(name));
  const namesOf = (some: readonly { readonly name: Name }[]): Name[] => some.map(({ name }) => name);
  return [...namesOf(groups), ...others, ...namesOf(subnets), ...ranges, ...namesOf(ownUnresolved)].map(
    ({ text }) => text,
  );
}
