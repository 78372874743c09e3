import { ANYWHERE, type Cidr, FAMILIES, type Family } from '../model/cidr';
import { unique, uniqueBy } from '../model/collections';
import type { ClusterFlow } from '../model/cluster';
import { inFamily } from '../model/icmp';
import { knownCidrs } from '../model/range-text';
import { overlap, type Span } from '../model/spans';
import { type ChosenTable, partiesOf } from '../model/table';
import { type Direction, covers, type Traffic } from '../model/traffic';
import { HTTP, HTTPS } from '../catalog/common';
import { type Addresses, addressesOf, isWorldwide, packetsOf } from './packets';
import type { Group, Peer, Inventory, Rule } from '../inventory/inventory';
import { cidrsOfParty, isMadeByConstruct, namesOfParty, type Parties, type Party } from './placement';

/** A flow, seen from one of its ends. */
export interface FlowEnd {
  readonly flow: ClusterFlow;
  readonly direction: Direction;
  readonly near: string;
  readonly far: string;
  /** Its packets, in either family. */
  readonly spans: readonly Span<number>[];
}

/** What anybody may be meant to reach. */
const WEB = [HTTP._traffic, HTTPS._traffic];

type IdleEnd = FlowEnd & { readonly flow: ChosenTable['idleFlows'][number] };

function endsOf<T extends ClusterFlow>(flows: readonly T[]): (FlowEnd & { readonly flow: T })[] {
  return flows.flatMap((flow) => {
    const spans = trafficsFor(flow).map(packetsOf);
    return [
      { flow, spans, direction: 'in' as const, near: flow.destination, far: flow.source },
      { flow, spans, direction: 'out' as const, near: flow.source, far: flow.destination },
    ];
  });
}

export function touches({ spans }: FlowEnd, packets: Span<number>): boolean {
  return spans.some((span) => overlap(span, packets));
}

/** A rule that names a group serves both families, and ICMP is another protocol in each. */
export function trafficsFor(flow: Traffic, family?: Family): Traffic[] {
  return (family ? [family] : FAMILIES).flatMap((each) => inFamily(flow, each) ?? []);
}

/** A table, and where its parties are in a inventory. */
export class Cluster {
  public readonly ends: readonly FlowEnd[];
  /** Of the flows that other options would add. */
  public readonly idleEnds: readonly IdleEnd[];
  /** Where rules suggest that the parties are that nobody placed. */
  public readonly assumed = new Map<string, Map<string, Peer>>();
  /** The cluster roles that are placed. */
  public readonly roles: readonly Party[];
  /** Those of their groups that are judged. */
  public readonly roleGroups: readonly Group[];
  /** The groups that should hold nothing but the table's flows: the roles' and the load balancers'. */
  public readonly ownGroups: readonly Group[];
  /** Whether a construct made the roles' groups, and so was told where each party is. */
  public readonly isConstructed: boolean;
  private readonly places = new Map<string, { addresses: Addresses; keys: ReadonlySet<string> }>();

  public constructor(
    public readonly table: ChosenTable,
    public readonly inventory: Inventory,
    public readonly parties: Parties,
  ) {
    this.ends = endsOf(table.flows);
    this.idleEnds = endsOf(table.idleFlows);
    const isOutside = (name: string): boolean => table.outsideParties.has(name);
    const isBalancer = ({ name }: Party): boolean =>
      table.flows.some(({ source, destination }) => destination === name && isOutside(source));
    const groupsOf = (some: readonly Party[]): Group[] => unique(some.flatMap((party) => this.judgedGroupsOf(party)));
    this.roles = [...parties.values()].filter(({ isRole }) => isRole);
    this.roleGroups = groupsOf(this.roles);
    this.ownGroups = groupsOf([...this.roles, ...[...parties.values()].filter(isBalancer)]);
    this.isConstructed = this.roleGroups.length > 0 && this.roleGroups.every(isMadeByConstruct);
    for (const party of parties.values()) {
      const keys = new Set(namesOfParty(party).map(({ key }) => key));
      this.places.set(party.name, { addresses: addressesOf(cidrsOfParty(party)), keys });
    }
  }

  public get unplaced(): string[] {
    return partiesOf(this.table).filter((name) => !this.parties.has(name));
  }

  /** A group that the files only refer to lives elsewhere, and is not judged. */
  public judgedGroupsOf({ groups, isRole }: Party): Group[] {
    return groups.filter(({ isDescribed, hasRules }) => isDescribed || (isRole && hasRules));
  }

  public addressesOf(party: string): Addresses {
    return this.places.get(party)?.addresses ?? [];
  }

  public names(peer: Peer, party: string): boolean {
    return this.places.get(party)?.keys.has(peer.name.key) === true;
  }

  public namesAnyParty(peer: Peer): boolean {
    return [...this.places.values()].some(({ keys }) => keys.has(peer.name.key));
  }

  /** The IPv4 ranges of the VPC that its groups are in, if the files have them all. */
  public vpcRangesOf({ groups }: Party): Cidr[] | undefined {
    const [vpc] = groups.flatMap((group) => this.inventory.vpcs.find(group.vpc) ?? []);
    const ranges = vpc?.cidrs.filter(({ family }) => family === 'ipv4') ?? [];
    return vpc?.isDescribed && vpc.ranges[0]?.cidr && ranges.length > 0 ? ranges : undefined;
  }

  /** Its own addresses or, where they are not known, all that they may be. */
  public possibleAddressesOf(party: Party): Addresses {
    const known = this.addressesOf(party.name);
    return known.length > 0 ? known : addressesOf(this.vpcRangesOf(party) ?? [ANYWHERE.ipv4]);
  }

  /** Where the vendor's table puts a party that nobody placed. */
  public defaultRangesOf(party: string): Cidr[] {
    const texts = this.parties.has(party) ? [] : (this.table.outsideParties.get(party)?.defaultRanges ?? []);
    return knownCidrs(texts);
  }

  /**
   * Whether a rule's peer may be taken for a party that nobody placed. Only one that every cluster has may, and the
   * world only on the web's ports. Otherwise an open SSH port, say, would pass as meant.
   */
  public mayAssume(party: string, { peer, traffic, direction, doubt }: Rule): boolean {
    if (this.parties.has(party) || this.table.outsideParties.get(party)?.optional) return false;
    if (doubt !== undefined || !peer.name.isResolved || this.namesAnyParty(peer)) return false;
    return direction === 'out' || !isWorldwide(peer.cidr) || WEB.some((web) => covers(web, traffic));
  }

  public assume(party: string, peer: Peer): void {
    this.assumed.set(party, (this.assumed.get(party) ?? new Map<string, Peer>()).set(peer.name.key, peer));
  }

  public assumedRangesOf(party: string): Cidr[] {
    const cidrs = [...(this.assumed.get(party)?.values() ?? [])].flatMap(({ cidr }) => cidr ?? []);
    return uniqueBy([...cidrs, ...this.defaultRangesOf(party)], ({ text }) => text);
  }

  /** Those that nobody placed among the far ends, the likeliest first: needed, optional, and then roles. */
  public candidatesAmong(ends: readonly FlowEnd[]): string[] {
    const rank = (name: string): number => {
      const outside = this.table.outsideParties.get(name);
      return outside ? Number(outside.optional === true) : 2;
    };
    return unique(ends.map(({ far }) => far))
      .filter((name) => !this.parties.has(name))
      .sort((a, b) => rank(a) - rank(b));
  }
}
