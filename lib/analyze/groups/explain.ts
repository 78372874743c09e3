// How much of a security group rule the flows explain. A packet is explained only if a flow allows it for every kind of
// machine that has the rule's group, and for every machine that the rule's peer includes.
import type { Peer, Rule } from '../../inventory/inventory';
import { ANYWHERE, type Cidr } from '../../model/cidr';
import { unique } from '../../model/collections';
import { common, without } from '../../model/spans';
import { rangesOfPeer } from '../addresses';
import { blockedPart, isCoveredBy } from '../evaluate';
import {
  type Addresses,
  addressesInFamily,
  addressesOf,
  EVERYWHERE,
  isPrivate,
  type PacketSet,
  packetsOf,
} from '../packets';
import {
  type FlowEnd,
  flowEndsAt,
  type PlacedFirewall,
  type PlacedParty,
  touches,
  trafficsFor,
  vpcRangesOf,
} from '../placing/placed-firewall';
import { type Occupant, Population } from './population';

export type RuleContent = Pick<Rule, 'direction' | 'traffic' | 'peer'>;

export interface Unexplained {
  /** The packets that no flow needs. */
  readonly rest: readonly PacketSet[];
  /** The machines at the far end that it allows, and that no flow does. */
  readonly unwanted: readonly Occupant[];
  /** Likewise, but their addresses are not known. `rest` is then what it would allow them. */
  readonly isUncertain?: boolean;
}

export const EXPLAINED: Unexplained = { rest: [], unwanted: [] };

export class RuleExplainer {
  private readonly population: Population;

  public constructor(private readonly firewall: PlacedFirewall) {
    this.population = Population.of(firewall);
  }

  /** `holders` have the rule's group. */
  public unexplained(rule: RuleContent, holders: readonly Occupant[]): Unexplained {
    const results = holders.map((near) => this.unexplainedAt(rule, near));
    const certain = results.filter(({ rest, isUncertain }) => rest.length > 0 && !isUncertain);
    return combined(certain.length > 0 ? certain : results.filter(({ rest }) => rest.length > 0));
  }

  public unexplainedAt(rule: RuleContent, near: Occupant): Unexplained {
    const ends = this.endsFor(rule, near);
    const ranges = rangesOfPeer(this.firewall.inventory, rule.peer);
    return ranges ? this.ofRanges(rule, ranges, near, ends) : this.ofName(rule, ends);
  }

  /** Whether the flows allow these machines all that the rule does. */
  public isMeantFor(rule: RuleContent, near: Occupant, far: Occupant): boolean {
    const whole = { packets: packetsOf(rule.traffic), addresses: EVERYWHERE };
    return blockedPart(whole, this.allowedFor(far, this.endsFor(rule, near), rule.peer)).length === 0;
  }

  /** A machine may also make the calls of a party that is whoever has its addresses. */
  private endsFor(rule: RuleContent, near: Occupant): FlowEnd[] {
    const callers =
      rule.direction === 'out' ? this.firewall.parties.filter((each) => this.isByAddress(near, each)) : [];
    return relatedEnds([...near.ends, ...callers.flatMap((party) => flowEndsAt(this.firewall, party))], rule);
  }

  private ofName(rule: RuleContent, ends: readonly FlowEnd[]): Unexplained {
    const { name } = rule.peer;
    const whole = { packets: packetsOf(rule.traffic), addresses: EVERYWHERE };
    const kinds = this.population.kindsWith(name);
    // A stranger in a party's own group has one finding for all the rules that name the group.
    const strangers = this.population.isNamed(name) ? [] : this.population.strangersWith(name);
    if (kinds.length + strangers.length === 0) {
      const parties = ends.map(({ far }) => far).filter(({ keys }) => keys.has(name.key));
      // Whoever has the group is in its VPC.
      const group = this.firewall.inventory.groups.find(name);
      const addresses = group && this.possibleAddressesOf([{ groups: [group] }]);
      return { rest: blockedPart(whole, this.allowedFor({ parties, addresses }, ends, rule.peer)), unwanted: [] };
    }
    const results = [...kinds, ...strangers].map((far) => ({
      rest: blockedPart(whole, this.allowedFor(far, ends, rule.peer)),
      unwanted: [far],
    }));
    return combined(results.filter(({ rest }) => rest.length > 0));
  }

  private ofRanges(rule: RuleContent, ranges: readonly Cidr[], near: Occupant, ends: readonly FlowEnd[]): Unexplained {
    const { peer } = rule;
    const whole = { packets: packetsOf(rule.traffic), addresses: addressesOf(ranges) };
    if (ends.length === 0) return { rest: whole.addresses.length > 0 ? [whole] : [], unwanted: [] };
    const forAnybody = ends.flatMap((end) => allowedBy(end, peer, this.population.addressesThatMake(end.far)));
    const beyondAnybody = blockedPart(whole, forAnybody);
    if (beyondAnybody.length === 0) return EXPLAINED;

    // Where a party lives, the rule is explained unless somebody else lives there too.
    const forHomes = ends.flatMap((end) => allowedBy(end, peer, end.far.addresses));
    const beyondHomes = beyondAnybody.flatMap((set) => blockedPart(set, forHomes));
    const atHomes = beyondAnybody.flatMap((set) => blockedPart(set, beyondHomes));
    const gainOf = (far: Occupant, sets: readonly PacketSet[], addresses: Addresses): Unexplained => ({
      rest: sets
        .map((set) => ({ ...set, addresses: common(set.addresses, addresses) }))
        .filter((set) => set.addresses.length > 0)
        .flatMap((set) => blockedPart(set, this.allowedFor(far, ends, peer))),
      unwanted: [far],
    });
    const { neighbours, kinds } = this.population;
    const intruders = (atHomes.length > 0 ? neighbours : [])
      .map((far) => gainOf(far, atHomes, far.addresses ?? []))
      .filter(({ rest }) => rest.length > 0);
    const certain = intruders.filter(({ unwanted }) => !unwanted.some((far) => this.population.mayBeAParty(far)));
    if (certain.length > 0) return combined([{ rest: beyondHomes, unwanted: [] }, ...certain]);
    if (beyondHomes.length > 0) {
      const { undecidedAddresses } = this.population;
      const ofGroups = ends.filter(({ far }) => far.groups.length > 0);
      const maybe = ofGroups.flatMap((end) => allowedBy(end, peer, undecidedAddresses));
      return { rest: beyondHomes, unwanted: [], isUncertain: maybe.length > 0 && isCoveredBy(beyondHomes, maybe) };
    }

    const possible = kinds
      .filter((far) => far !== near && !far.addresses && far.parties.some(({ isRole }) => isRole))
      .map((far) =>
        gainOf(far, atHomes, this.possibleAddressesOf(far.parties) ?? addressesOf(ranges.filter(isPrivate))),
      )
      .filter(({ rest }) => rest.length > 0);
    return { ...combined([...intruders, ...possible]), isUncertain: intruders.length + possible.length > 0 };
  }

  /** The packets of the flows that these machines may have, as their parties or by their addresses. */
  private allowedFor(far: Pick<Occupant, 'parties' | 'addresses'>, ends: readonly FlowEnd[], peer: Peer): PacketSet[] {
    return ends
      .filter((end) => far.parties.includes(end.far) || (!peer.cidr && this.isByAddress(far, end.far)))
      .flatMap((end) => allowedBy(end, peer, EVERYWHERE));
  }

  /** Whether every address that these machines may have makes them that party. */
  private isByAddress({ parties, addresses }: Pick<Occupant, 'parties' | 'addresses'>, party: PlacedParty): boolean {
    const theirs = this.population.addressesThatMake(party);
    if (theirs.length === 0) return false;
    const own = addressesInFamily(addresses ?? this.possibleAddressesOf(parties) ?? EVERYWHERE, 'ipv4');
    return without(own.length > 0 ? own : addressesOf([ANYWHERE.ipv4]), theirs).length === 0;
  }

  private possibleAddressesOf([party]: readonly Pick<PlacedParty, 'groups'>[]): Addresses | undefined {
    const ranges = party && vpcRangesOf(this.firewall.inventory, party);
    return ranges && addressesOf(ranges);
  }
}

export function relatedEnds(ends: readonly FlowEnd[], { direction, traffic }: RuleContent): FlowEnd[] {
  const packets = packetsOf(traffic);
  return ends.filter((end) => end.direction === direction && touches(end, packets));
}

/** A flow's packets with these addresses, in the address family of a rule's peer. */
export function allowedBy({ flow }: FlowEnd, { cidr }: Peer, addresses: Addresses): PacketSet[] {
  if (addresses.length === 0) return [];
  return trafficsFor(flow, cidr?.family).map((traffic) => ({ packets: packetsOf(traffic), addresses }));
}

function combined(results: readonly Unexplained[]): Unexplained {
  if (results.length <= 1) return results[0] ?? EXPLAINED;
  const rest: PacketSet[] = [];
  for (const set of results.flatMap((result) => result.rest)) rest.push(...blockedPart(set, rest));
  return { rest, unwanted: unique(results.flatMap(({ unwanted }) => unwanted)), isUncertain: results[0].isUncertain };
}
