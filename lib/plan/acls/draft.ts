import { needsOfFlow, needsOfOpenOutbound, needsOfPathMtu } from '../../model/acl-needs';
import { ANYWHERE, type Family } from '../../model/cidr';
import { unique } from '../../model/collections';
import { isInsideSubnet } from '../../model/lives-in';
import { type Direction, type Traffic } from '../../model/traffic';
import type { Claim } from './subnets';
import { type Allowance, mergeAllowances } from './merge';
import type { AddressBook } from '../addresses';
import { isWorld, knownRange } from '../identity';
import { type ResolvedCluster, type ResolvedFlow, type ResolvedParty, trafficWith } from '../resolve';

/** All that the stack's constructs want of one subnet's ACL. */
export interface AclDraft extends Claim {
  /** Merged, and not yet numbered. */
  readonly allowances: Readonly<Record<Direction, readonly Allowance[]>>;
  /** The parties with machines in the subnet. */
  readonly residents: ReadonlySet<ResolvedParty>;
  /** The other ends of their flows. */
  readonly farEnds: ReadonlySet<ResolvedParty>;
  readonly openReplies: readonly OpenReply[];
}

/** Replies that may come in from anywhere. */
export interface OpenReply {
  readonly traffic: Traffic;
  readonly layout: ResolvedCluster;
  /** The party that is the whole world. Absent where the cause is open outbound. */
  readonly party?: string;
}

interface Gathered extends Record<Direction, Allowance[]> {
  readonly farEnds: Set<ResolvedParty>;
  readonly openReplies: OpenReply[];
}

/** `layouts` are all the constructs with ACLs: a party of any of them may live in the subnet. */
export function draftAcl(claim: Claim, layouts: readonly ResolvedCluster[], addresses: AddressBook): AclDraft {
  const gathered: Gathered = { in: [], out: [], farEnds: new Set(), openReplies: [] };
  const sites = layouts.flatMap((layout) => layout.sites);
  const residents = new Set(sites.filter((site) => addresses.livesIn(site, claim.subnet)));
  for (const layout of layouts) {
    for (const link of layout.links.filter(({ flow }) => !flow.nodeLocal)) {
      if (residents.has(link.source)) allowLink(gathered, layout, link, 'out', addresses);
      if (residents.has(link.destination)) allowLink(gathered, layout, link, 'in', addresses);
    }
  }
  for (const layout of claim.claimants) allowOpenOutbound(gathered, layout);
  allowPathMtu(gathered);

  // An ACL does not apply inside its subnet. The subnet's own range is dropped last, because it helps others merge.
  const needed = (direction: Direction): Allowance[] =>
    mergeAllowances(gathered[direction]).filter(({ range }) => !isInsideSubnet(range, claim.subnet));
  const { farEnds, openReplies } = gathered;
  return { ...claim, allowances: { in: needed('in'), out: needed('out') }, residents, farEnds, openReplies };
}

function allowLink(
  into: Gathered,
  layout: ResolvedCluster,
  link: ResolvedFlow,
  direction: Direction,
  addresses: AddressBook,
): void {
  const far: ResolvedParty = direction === 'in' ? link.source : link.destination;
  into.farEnds.add(far);
  const settings = { oneWay: link.flow.oneWay, ephemeralPorts: layout.cluster.ephemeralPorts };
  for (const range of addresses.rangesOf(far)) {
    for (const need of needsOfFlow(trafficWith(link, range, layout), direction, settings)) {
      const { traffic } = need;
      into[need.direction].push({ traffic, range });
      if (need.isReply && need.direction === 'in' && isWorld(range))
        into.openReplies.push({ traffic, layout, party: far.party.name });
    }
  }
}

function allowOpenOutbound(into: Gathered, layout: ResolvedCluster): void {
  const { allowAllOutbound, ephemeralPorts } = layout.cluster;
  if (!allowAllOutbound) return;
  for (const { direction, traffic, isReply } of needsOfOpenOutbound(ephemeralPorts)) {
    if (isReply) into.openReplies.push({ traffic, layout });
    for (const family of layout.families) into[direction].push({ traffic, range: knownRange(ANYWHERE[family]) });
  }
}

function allowPathMtu(into: Gathered): void {
  const families = [...into.in, ...into.out].map(({ range }) => range.kind);
  for (const family of unique<Family>(['ipv4', ...families])) {
    const range = knownRange(ANYWHERE[family]);
    for (const { direction, traffic } of needsOfPathMtu(family)) into[direction].push({ traffic, range });
  }
}
