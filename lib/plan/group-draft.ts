import { ANYWHERE } from '../model/cidr';
import { groupBy, unique } from '../model/collections';
import { ALL_TRAFFIC, type Traffic, trafficKey } from '../model/traffic';
import { isWorld, knownRange } from './identity';
import { type Layout, type Link, type Site, type SiteGroup, trafficWith } from './layout';
import type { Direction, Peer } from './types';

/** All that the stack's constructs want of one security group. */
export interface GroupDraft extends SiteGroup {
  /** The construct that made it. */
  readonly creator?: Layout;
  /** Every construct that writes on it. */
  readonly users: readonly Layout[];
  /** By `ruleKey`. */
  readonly rules: Map<string, RuleDraft>;
}

export interface RuleDraft {
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly peer: Peer;
  readonly purpose: string;
  readonly askedBy: readonly Layout[];
  /** The party behind the peer, for messages. */
  readonly partyName: string;
  readonly isAllowAll?: boolean;
}

/** What makes two rules of a group duplicates in EC2. Deployed IDs are hashed from it, so it must never change. */
export function ruleKey(direction: Direction, traffic: Traffic, peerKey: string): string {
  return `${direction} ${trafficKey(traffic)} ${peerKey}`;
}

export function draftGroups(layouts: readonly Layout[]): Map<string, GroupDraft> {
  const drafts = emptyDrafts(layouts);
  for (const layout of layouts) {
    for (const link of layout.links) {
      if (!isAdmittedAlready(link, layout)) addRules(drafts, layout, link, 'in');
      addRules(drafts, layout, link, 'out');
    }
  }
  for (const draft of drafts.values()) addAllowAll(draft);
  return drafts;
}

function emptyDrafts(layouts: readonly Layout[]): Map<string, GroupDraft> {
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
      rules: new Map(),
    });
  }
  return drafts;
}

function isAdmittedAlready({ flow, source }: Link, layout: Layout): boolean {
  const clients = layout.sites.find((site) => site.party.name === flow.admittedAs);
  const isIpv4World = (site: Site): boolean => site.ranges.some((range) => range.kind === 'ipv4' && isWorld(range));
  return clients !== undefined && isIpv4World(clients) && source.peers.every((peer) => peer.kind !== 'ipv6');
}

function addRules(drafts: Map<string, GroupDraft>, layout: Layout, link: Link, direction: Direction): void {
  const [near, far] = direction === 'in' ? [link.destination, link.source] : [link.source, link.destination];
  const { purpose, nodeLocal } = link.flow;
  const askedBy = [layout];
  for (const { id } of near.groups) {
    const draft = drafts.get(id.key);
    if (!draft || (direction === 'out' && draft.group.outbound === 'open')) continue;
    for (const peer of nodeLocal ? [{ ...id, kind: 'group' as const }] : far.peers) {
      const traffic = trafficWith(link, peer, layout);
      add(draft, { direction, traffic, peer, purpose, askedBy, partyName: far.party.name });
    }
  }
}

function addAllowAll(draft: GroupDraft): void {
  if (!draft.creator || draft.group.outbound !== 'open') return;
  for (const family of unique(draft.users.flatMap((layout) => layout.families))) {
    add(draft, {
      direction: 'out',
      traffic: ALL_TRAFFIC,
      peer: knownRange(ANYWHERE[family]),
      purpose: 'All outbound traffic',
      askedBy: [draft.creator],
      partyName: 'allowAllOutbound',
      isAllowAll: true,
    });
  }
}

function add(draft: GroupDraft, rule: RuleDraft): void {
  const key = ruleKey(rule.direction, rule.traffic, rule.peer.key);
  const twin = draft.rules.get(key);
  if (!twin) {
    draft.rules.set(key, rule);
    return;
  }
  draft.rules.set(key, {
    ...twin,
    peer: betterKnown(twin.peer, rule.peer),
    purpose: rule.purpose < twin.purpose ? rule.purpose : twin.purpose,
    askedBy: unique([...twin.askedBy, ...rule.askedBy]),
  });
}

/** Of two mentions of one peer, the one that names its owner or gives the greater size. */
function betterKnown(a: Peer, b: Peer): Peer {
  if (a.kind === 'prefixList' && b.kind === 'prefixList') return b.maxEntries > a.maxEntries ? b : a;
  return b.kind === 'group' && b.ownerAccount !== undefined ? b : a;
}
