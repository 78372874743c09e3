import { ANYWHERE } from '../../model/cidr';
import { groupBy, unique } from '../../model/collections';
import { inFamily } from '../../model/icmp';
import { type Direction, ALL_TRAFFIC, type Traffic } from '../../model/traffic';
import type { AddressBook } from '../addresses';
import { isWorld, knownRange } from '../identity';
import { type ResolvedCluster, type ResolvedFlow, type ResolvedParty, type SiteGroup, trafficWith } from '../resolve';
import type { Peer } from '../types';

/** All that the stack's constructs want of one security group. */
export interface GroupDraft extends SiteGroup {
  /** The construct that made it. */
  readonly creator?: ResolvedCluster;
  /** Every construct that writes on it. */
  readonly users: readonly ResolvedCluster[];
  readonly demands: Demand[];
}

/** One rule for each of the peers. Other demands may ask for some of the same. */
export interface Demand {
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly peers: readonly Peer[];
  readonly purpose: string;
  readonly layout: ResolvedCluster;
  /** The party behind the peers, or the prop that asks for them. For messages. */
  readonly partyName: string;
  readonly site?: ResolvedParty;
  readonly isAllowAll?: boolean;
}

interface LinkContext {
  readonly layout: ResolvedCluster;
  readonly link: ResolvedFlow;
  /** One of its ends lives in a subnet with IPv6. */
  readonly isDualStack: boolean;
}

export function draftGroups(layouts: readonly ResolvedCluster[], addresses: AddressBook): Map<string, GroupDraft> {
  const drafts = emptyDrafts(layouts);
  for (const layout of layouts) {
    for (const link of layout.links) {
      const isDualStack = [link.source, link.destination].some((site) => addresses.hasIpv6Subnet(site));
      const context = { layout, link, isDualStack };
      if (!isAdmittedAlready(context)) addDemands(drafts, context, 'in');
      addDemands(drafts, context, 'out');
    }
  }
  for (const draft of drafts.values()) addAllowAll(draft);
  return drafts;
}

function emptyDrafts(layouts: readonly ResolvedCluster[]): Map<string, GroupDraft> {
  const mentions = layouts.flatMap((layout) =>
    layout.sites.flatMap((site) =>
      site.groups.map((each) => ({ ...each, layout, isCreation: each.group === site.party.createdGroup })),
    ),
  );
  const drafts = new Map<string, GroupDraft>();
  for (const [key, ofGroup] of groupBy(mentions, (mention) => mention.id.key)) {
    const creation = ofGroup.find((mention) => mention.isCreation);
    // Of two imports that disagree, believe the open one: a wrong guess the other way cuts off all other traffic.
    const { id, group } = creation ?? ofGroup.find((mention) => mention.group.outbound === 'open') ?? ofGroup[0];
    drafts.set(key, {
      id,
      group,
      creator: creation?.layout,
      users: unique(ofGroup.map((mention) => mention.layout)),
      demands: [],
    });
  }
  return drafts;
}

/** Once the clients are more than the world, the flow has its own rules, so that the world can then go without a gap. */
function isAdmittedAlready({ layout, link: { flow, source }, isDualStack }: LinkContext): boolean {
  const clients = layout.sites.find((site) => site.party.name === flow.admittedAs);
  if (!clients) return false;
  const worlds = clients.ranges.filter(isWorld).map((range) => range.kind);
  const needsIpv6 = isDualStack || source.peers.some((peer) => peer.kind === 'ipv6');
  return worlds.length === clients.peers.length && worlds.includes('ipv4') && (!needsIpv6 || worlds.includes('ipv6'));
}

function addDemands(drafts: Map<string, GroupDraft>, context: LinkContext, direction: Direction): void {
  const { layout, link, isDualStack } = context;
  const [near, far] = direction === 'in' ? [link.destination, link.source] : [link.source, link.destination];
  const shared = { direction, purpose: link.flow.purpose, layout, partyName: far.party.name, site: far };
  // A rule that names a group serves both families, but ICMP is another protocol in each.
  const icmpv6 = isDualStack && link.traffic.protocol === 'icmp' ? inFamily(link.traffic, 'ipv6') : undefined;
  for (const { id } of near.groups) {
    const draft = drafts.get(id.key);
    if (!draft || (direction === 'out' && draft.group.outbound === 'open')) continue;
    for (const peers of link.flow.nodeLocal ? [[{ ...id, kind: 'group' as const }]] : far.peersByFamily) {
      draft.demands.push({ ...shared, traffic: trafficWith(link, peers[0], layout), peers });
    }
    if (icmpv6) draft.demands.push({ ...shared, traffic: icmpv6, peers: far.groupPeers });
  }
}

function addAllowAll(draft: GroupDraft): void {
  if (!draft.creator || draft.group.outbound !== 'open') return;
  draft.demands.push({
    direction: 'out',
    traffic: ALL_TRAFFIC,
    peers: unique(draft.users.flatMap((layout) => layout.families)).map((family) => knownRange(ANYWHERE[family])),
    purpose: 'All outbound traffic',
    layout: draft.creator,
    partyName: 'allowAllOutbound',
    isAllowAll: true,
  });
}
