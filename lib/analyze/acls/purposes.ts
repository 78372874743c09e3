// Everything that an entry of one network ACL may be there for.
import { HTTP, HTTPS } from '../../catalog/common';
import type { Entry } from '../../inventory/inventory';
import { type AclNeed, needsOfOpenOutbound, needsOfPathMtu } from '../../model/acl-needs';
import { type Cidr, FAMILIES, type Family } from '../../model/cidr';
import type { Cluster } from '../../model/cluster';
import { groupBy, unique, uniqueBy } from '../../model/collections';
import {
  ALL_TRAFFIC,
  ANY,
  covers,
  DEFAULT_EPHEMERAL_PORTS,
  type Direction,
  DIRECTIONS,
  hasPorts,
  type Traffic,
  trafficKey,
} from '../../model/traffic';
import { blockedPart, isCoveredBy } from '../evaluate';
import { opensOutbound } from '../groups/unexplained';
import {
  type Addresses,
  addressesOf,
  EVERYWHERE,
  intersect,
  isWorldwide,
  type PacketSet,
  packetSetOf,
  packetsOf,
} from '../packets';
import { defaultRangesOf } from '../placing/omitted';
import type { FlowEnd, PlacedFirewall, PlacedParty } from '../placing/placed-firewall';
import { hasUnresolvedValue, isForReplies, shadowOn } from './entries';
import { endsBehindAcl, type FarEnd, farEndsOf, needsOfEnd } from './needs';
import type { JudgedAcl } from './subnets';

/** What anybody may be meant to reach. */
const WEB = [HTTP._traffic, HTTPS._traffic];

interface Purpose extends PacketSet {
  readonly direction: Direction;
  readonly isPortReply?: boolean;
  /** The far party's own addresses are not known, so these are all that they may be. */
  readonly isVague?: boolean;
  /** The far party, if these addresses are a guess that must not excuse an entry that is open to the world. */
  readonly guessed?: PlacedParty;
  /** Set if it is for the entries that name one of these unresolved ranges, and for no others. */
  readonly rangeKeys?: ReadonlySet<string>;
  /** With `rangeKeys`: the party that has those ranges, and their family. */
  readonly unresolved?: { readonly party: PlacedParty; readonly family: Family };
}

/** Those of each party's flows, with exactly the cluster's ephemeral ports and with AWS's usual ones too. */
const OF_FLOWS = new WeakMap<PlacedFirewall, Record<'exact' | 'usual', Map<PlacedParty, readonly Purpose[]>>>();

export class AclPurposes {
  public readonly ends: readonly FlowEnd[];
  private readonly clusters: readonly Cluster[];
  private readonly purposes: readonly Purpose[];

  public constructor(
    private readonly firewall: PlacedFirewall,
    private readonly judged: JudgedAcl,
    private readonly mayLackEntries = false,
  ) {
    this.clusters = unique(judged.parties.map(({ cluster }) => cluster));
    this.ends = judged.parties.flatMap((party) => endsBehindAcl(firewall, party));
    this.purposes = [...judged.parties.flatMap((party) => this.purposesAt(party)), ...this.purposesBesideFlows()];
  }

  public isForReplies(entry: Entry): boolean {
    return this.clusters.some(({ ephemeralPorts }) => isForReplies(entry, ephemeralPorts));
  }

  /** What the entry lets pass without a purpose. */
  public unexplainedPart(entry: Entry): PacketSet[] {
    const fitting = this.purposesFor(entry).filter(({ guessed }) => !guessed || !isWorldwide(entry.peer.cidr));
    return blockedPart(packetSetOf(entry), [...shadowOn(this.judged.acl, entry), ...fitting]);
  }

  /** The omitted party whose replies would explain `rest`, if it really is where the rules suggest. */
  public guessedSenderOf(entry: Entry, rest: readonly PacketSet[]): PlacedParty | undefined {
    const replies = this.purposesFor(entry).filter(({ guessed, isPortReply }) => guessed && isPortReply);
    const explains = (some: readonly Purpose[]): boolean => rest.every((set) => blockedPart(set, some).length === 0);
    return [...groupBy(replies, ({ guessed }) => guessed)].find(([, own]) => explains(own))?.[0];
  }

  /** The party whose flows would explain `rest`, if a variable without a value holds the entry's range. */
  public unresolvedPartyOf(entry: Entry, rest: readonly PacketSet[]): PlacedParty | undefined {
    const { direction, peer } = entry;
    if (isWorldwide(peer.cidr)) return undefined;
    const isReplyEntry = this.isForReplies(entry);
    const possible = this.purposes.filter(
      (purpose) =>
        purpose.unresolved !== undefined &&
        purpose.unresolved.family === peer.cidr?.family &&
        purpose.direction === direction &&
        (isReplyEntry || !purpose.isPortReply),
    );
    if (!isCoveredBy(rest, possible)) return undefined;
    return possible.find((purpose) => rest.some((set) => intersect(set, purpose)))?.unresolved?.party;
  }

  private purposesFor(entry: Entry): Purpose[] {
    const { direction, peer } = entry;
    const [isReplyEntry, isToWorld] = [this.isForReplies(entry), isWorldwide(peer.cidr)];
    return this.purposes.filter(
      (purpose) =>
        purpose.direction === direction &&
        (purpose.rangeKeys?.has(peer.name.key) ?? true) &&
        (isReplyEntry || !purpose.isPortReply) &&
        !(purpose.isVague && isToWorld),
    );
  }

  private purposesAt(party: PlacedParty): readonly Purpose[] {
    const known = OF_FLOWS.get(this.firewall) ?? { exact: new Map(), usual: new Map() };
    OF_FLOWS.set(this.firewall, known);
    const byParty = this.judged.owners.length > 0 ? known.exact : known.usual;
    const purposes: readonly Purpose[] =
      byParty.get(party) ??
      [...groupBy(endsBehindAcl(this.firewall, party), ({ far }) => far)].flatMap(([far, ends]) =>
        this.purposesOfFlows(far, ends),
      );
    byParty.set(party, purposes);
    return purposes;
  }

  private purposesOfFlows(party: PlacedParty, ends: readonly FlowEnd[]): Purpose[] {
    const purposesWith = ({ family, addresses, isVague, unresolved }: FarEnd, isGuess = false): Purpose[] => {
      const needs = ends.flatMap((end) =>
        this.replyPortsOf(party.cluster).flatMap((ports) => needsOfEnd(end, family, ports)),
      );
      const rangeKeys = unresolved && new Set(unresolved.map(({ name }) => name.key));
      return uniqueBy(needs, (need) => `${need.direction} ${need.isReply} ${trafficKey(need.traffic)}`).map((need) => {
        const isWeb = !need.isReply && WEB.some((web) => covers(web, need.traffic));
        const guessed = isGuess && need.direction === 'in' && !isWeb ? party : undefined;
        return {
          ...purposeOf(need, rangeKeys ? EVERYWHERE : addresses),
          isVague,
          rangeKeys,
          guessed,
          unresolved: rangeKeys && { party, family },
        };
      });
    };
    if (party.isPlaced) return farEndsOf(this.firewall.inventory, party, 'allowed').flatMap((far) => purposesWith(far));
    const guesses = (this.firewall.guesses.peers.get(party) ?? []).flatMap(({ cidr }) => cidr ?? []);
    return [
      ...farEndsAt(defaultRangesOf(party)).flatMap((far) => purposesWith(far)),
      ...farEndsAt(guesses).flatMap((far) => purposesWith(far, true)),
    ];
  }

  /** Path MTU, open outbound with its replies, and the subnet's own range, for which an entry does nothing. */
  private purposesBesideFlows(): Purpose[] {
    const { acl, subnets, owners } = this.judged;
    const openClusters =
      owners.length === 0 ? this.clusters : owners.filter(({ allowAllOutbound }) => allowAllOutbound);
    const open = acl.rules.filter((entry) => entry.allows && opensOutbound(entry));
    const ofOpenOutbound = open.flatMap((entry) =>
      openClusters
        .flatMap((cluster) => this.replyPortsOf(cluster))
        .flatMap((ports) => needsOfOpenOutbound(ports, entry.traffic))
        .filter(({ isReply }) => isReply || !hasUnresolvedValue(entry))
        .map((need) => purposeOf(need, packetSetOf(entry).addresses)),
    );
    // An entry that the files lack may open outbound. That they lack any is a finding already.
    const ofUnseen = (this.mayLackEntries ? openClusters : [])
      .flatMap((cluster) => this.replyPortsOf(cluster))
      .flatMap((ports) => needsOfOpenOutbound(ports).filter(({ isReply }) => isReply));
    // ICMPv6's "packet too big" has only code 0, so an entry for every code allows no more.
    const pathMtu = FAMILIES.flatMap((family) =>
      needsOfPathMtu(family).map((need) =>
        family === 'ipv6' ? { ...need, traffic: { ...need.traffic, toPort: ANY } } : need,
      ),
    );
    const ownRange = subnets.length === 1 ? (subnets[0].addresses ?? []) : [];
    return [
      ...[...pathMtu, ...ofUnseen].map((need) => purposeOf(need, EVERYWHERE)),
      ...ofOpenOutbound,
      ...DIRECTIONS.map((direction) => purposeOf({ direction, traffic: ALL_TRAFFIC, isReply: false }, ownRange)),
    ];
  }

  /** An ACL that was written by hand may have AWS's usual range, even if the cluster needs less. */
  private replyPortsOf({ ephemeralPorts }: Cluster): Traffic[] {
    return this.judged.owners.length > 0 ? [ephemeralPorts] : [DEFAULT_EPHEMERAL_PORTS, ephemeralPorts];
  }
}

function purposeOf({ direction, traffic, isReply }: AclNeed, addresses: Addresses): Purpose {
  return { direction, packets: packetsOf(traffic), addresses, isPortReply: isReply && hasPorts(traffic) };
}

function farEndsAt(ranges: readonly Cidr[]): FarEnd[] {
  return [...groupBy(ranges, ({ family }) => family)].map(([family, own]) => ({ family, addresses: addressesOf(own) }));
}
