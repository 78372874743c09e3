// Everything that an entry of one network ACL may be there for.
import type { Entry } from '../../inventory/inventory';
import { type AclNeed, needsOfOpenOutbound, needsOfPathMtu } from '../../model/acl-needs';
import { FAMILIES } from '../../model/cidr';
import type { Cluster } from '../../model/cluster';
import { groupBy, unique } from '../../model/collections';
import {
  ALL_TRAFFIC,
  ANY,
  DEFAULT_EPHEMERAL_PORTS,
  type Direction,
  DIRECTIONS,
  hasPorts,
  type Traffic,
} from '../../model/traffic';
import { blockedPart } from '../evaluate';
import { opensOutbound } from '../groups/unexplained';
import {
  type Addresses,
  addressesInFamily,
  addressesOf,
  EVERYWHERE,
  isWorldwide,
  type PacketSet,
  packetSetOf,
  packetsOf,
} from '../packets';
import { defaultRangesOf } from '../placing/omitted';
import {
  type FlowEnd,
  hasNoKnownRange,
  isNobody,
  type PlacedFirewall,
  type PlacedParty,
  possibleAddressesOf,
} from '../placing/placed-firewall';
import { isForReplies } from './entries';
import { distinctNeeds, endsBehindAcl } from './needs';
import type { JudgedAcl } from './subnets';

interface Purpose extends PacketSet {
  readonly direction: Direction;
  readonly isPortReply?: boolean;
  /** The far party's own addresses are not known, so these are all that they may be. */
  readonly isVague?: boolean;
  /** Set if it is for the entries that name this unresolved range, and for no others. */
  readonly rangeKey?: string;
}

export class AclPurposes {
  public readonly ends: readonly FlowEnd[];
  private readonly clusters: readonly Cluster[];
  private readonly purposes: readonly Purpose[];

  public constructor(
    private readonly firewall: PlacedFirewall,
    private readonly judged: JudgedAcl,
  ) {
    this.clusters = unique(judged.parties.map(({ cluster }) => cluster));
    this.ends = endsBehindAcl(firewall, judged.parties);
    this.purposes = [
      ...[...groupBy(this.ends, ({ far }) => far)].flatMap(([far, ends]) => this.purposesOfFlows(far, ends)),
      ...this.purposesBesideFlows(),
    ];
  }

  public isForReplies(entry: Entry): boolean {
    return this.clusters.some(({ ephemeralPorts }) => isForReplies(entry, ephemeralPorts));
  }

  public unexplainedPart(entry: Entry): PacketSet[] {
    const { direction, peer } = entry;
    const isReplyEntry = this.isForReplies(entry);
    const fitting = this.purposes.filter(
      (purpose) =>
        purpose.direction === direction &&
        purpose.rangeKey === (purpose.rangeKey && peer.name.key) &&
        (isReplyEntry || !purpose.isPortReply) &&
        !(purpose.isVague && isWorldwide(peer.cidr)),
    );
    return blockedPart(packetSetOf(entry), fitting);
  }

  private purposesOfFlows(far: PlacedParty, ends: readonly FlowEnd[]): Purpose[] {
    if (far.isPlaced && isNobody(far)) return [];
    const guessed = (this.firewall.guesses.peers.get(far) ?? []).flatMap(({ cidr }) => cidr ?? []);
    const all = far.isPlaced
      ? possibleAddressesOf(this.firewall.inventory, far)
      : addressesOf([...guessed, ...defaultRangesOf(far)]);
    const isVague = far.isPlaced && hasNoKnownRange(far);
    return FAMILIES.flatMap((family) => {
      const needs = distinctNeeds(ends, family, this.replyPortsOf(far.cluster));
      const addresses = addressesInFamily(all, family);
      const unresolved = far.unresolvedRanges.filter((range) => range.family === family);
      return needs.flatMap(({ need }) => [
        { ...purposeOf(need, addresses), isVague },
        ...unresolved.map(({ name }) => ({ ...purposeOf(need, EVERYWHERE), rangeKey: name.key })),
      ]);
    });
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
        .map((need) => purposeOf(need, packetSetOf(entry).addresses)),
    );
    // ICMPv6's "packet too big" has only code 0, so an entry for every code allows no more.
    const pathMtu = FAMILIES.flatMap((family) =>
      needsOfPathMtu(family).map((need) =>
        family === 'ipv6' ? { ...need, traffic: { ...need.traffic, toPort: ANY } } : need,
      ),
    );
    const ownRange = subnets.length === 1 ? (subnets[0].addresses ?? []) : [];
    return [
      ...pathMtu.map((need) => purposeOf(need, EVERYWHERE)),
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
