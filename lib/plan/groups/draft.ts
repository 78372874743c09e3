import { ANYWHERE } from '../../model/cidr';
import { groupBy, unique } from '../../model/collections';
import { OPEN_OUTBOUND } from '../../model/description';
import { inFamily } from '../../model/icmp';
import { type Direction, ALL_TRAFFIC, type Traffic } from '../../model/traffic';
import type { PartyAddresses } from '../addresses';
import { isWorld, knownRange } from '../identity';
import {
  type ResolvedCluster,
  type ResolvedFlow,
  type ResolvedParty,
  type ResolvedGroup,
  trafficWith,
} from '../resolve';
import type { RulePeer } from '../types';

/** The rules that the stack's constructs need in one security group. */
export interface GroupDraft extends ResolvedGroup {
  /** The construct that created the group. */
  readonly creator?: ResolvedCluster;
  /** Every construct that adds rules to the group. */
  readonly users: readonly ResolvedCluster[];
  readonly requests: RuleRequest[];
}

/** Asks for one rule for each of the peers. Several requests may ask for the same rule. */
export interface RuleRequest {
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly peers: readonly RulePeer[];
  readonly purpose: string;
  readonly requestedBy: ResolvedCluster;
  /** For messages: the party that the peers belong to, or the prop that asks for them. */
  readonly partyName: string;
  readonly party?: ResolvedParty;
  readonly isAllowAll?: boolean;
}

interface FlowContext {
  readonly resolved: ResolvedCluster;
  readonly flow: ResolvedFlow;
  /** The source or the destination is in a subnet with an IPv6 range. */
  readonly isDualStack: boolean;
}

export function draftGroups(clusters: readonly ResolvedCluster[], addresses: PartyAddresses): Map<string, GroupDraft> {
  const drafts = emptyDrafts(clusters);
  for (const resolved of clusters) {
    for (const flow of resolved.flows) {
      const isDualStack = [flow.source, flow.destination].some((party) => addresses.hasIpv6Subnet(party));
      const context = { resolved, flow, isDualStack };
      if (!isAllowedByWorldRule(context)) requestRules(drafts, context, 'in');
      requestRules(drafts, context, 'out');
    }
  }
  for (const draft of drafts.values()) addAllowAll(draft);
  return drafts;
}

function emptyDrafts(clusters: readonly ResolvedCluster[]): Map<string, GroupDraft> {
  const uses = clusters.flatMap((resolved) =>
    resolved.parties.flatMap((party) =>
      party.groups.map((each) => ({ ...each, resolved, isCreation: each.group === party.declared.createdGroup })),
    ),
  );
  const drafts = new Map<string, GroupDraft>();
  for (const [key, ofGroup] of groupBy(uses, (use) => use.id.key)) {
    const creation = ofGroup.find((use) => use.isCreation);
    // If two imports of a group disagree about outbound, assume that it is open. Adding an outbound rule to an open
    // group would remove its allow-all rule.
    const { id, group } = creation ?? ofGroup.find((use) => use.group.outbound === 'open') ?? ofGroup[0];
    drafts.set(key, {
      id,
      group,
      creator: creation?.resolved,
      users: unique(ofGroup.map((use) => use.resolved)),
      requests: [],
    });
  }
  return drafts;
}

/**
 * Whether a flow needs no inbound rule of its own, because its `admittedAs` party is exactly 0.0.0.0/0 (and ::/0 if
 * needed). If that party has any other peer, the flow gets its own rules, so that removing 0.0.0.0/0 later drops no
 * traffic.
 */
function isAllowedByWorldRule({ resolved, flow: { declared, source }, isDualStack }: FlowContext): boolean {
  const clients = resolved.parties.find((party) => party.declared.name === declared.admittedAs);
  if (!clients) return false;
  const worlds = clients.ranges.filter(isWorld).map((range) => range.kind);
  const needsIpv6 = isDualStack || source.peers.some((peer) => peer.kind === 'ipv6');
  return worlds.length === clients.peers.length && worlds.includes('ipv4') && (!needsIpv6 || worlds.includes('ipv6'));
}

function requestRules(drafts: Map<string, GroupDraft>, context: FlowContext, direction: Direction): void {
  const { resolved, flow, isDualStack } = context;
  const [own, remote] = direction === 'in' ? [flow.destination, flow.source] : [flow.source, flow.destination];
  const shared = {
    direction,
    purpose: flow.declared.purpose,
    requestedBy: resolved,
    partyName: remote.declared.name,
    party: remote,
  };
  // A rule that refers to a group applies to IPv4 and IPv6, but ICMP needs a second rule for ICMPv6.
  const icmpv6 = isDualStack && flow.traffic.protocol === 'icmp' ? inFamily(flow.traffic, 'ipv6') : undefined;
  for (const { id } of own.groups) {
    const draft = drafts.get(id.key);
    if (!draft || (direction === 'out' && draft.group.outbound === 'open')) continue;
    for (const peers of flow.declared.nodeLocal ? [[{ ...id, kind: 'group' as const }]] : remote.peersByFamily) {
      draft.requests.push({ ...shared, traffic: trafficWith(flow, peers[0], resolved), peers });
    }
    if (icmpv6) draft.requests.push({ ...shared, traffic: icmpv6, peers: remote.groupPeers });
  }
}

function addAllowAll(draft: GroupDraft): void {
  if (!draft.creator || draft.group.outbound !== 'open') return;
  draft.requests.push({
    direction: 'out',
    traffic: ALL_TRAFFIC,
    peers: unique(draft.users.flatMap((resolved) => resolved.families)).map((family) => knownRange(ANYWHERE[family])),
    purpose: OPEN_OUTBOUND,
    requestedBy: draft.creator,
    partyName: 'allowAllOutbound',
    isAllowAll: true,
  });
}
