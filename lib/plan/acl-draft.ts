import { ANYWHERE, type Family } from '../model/cidr';
import { unique } from '../model/collections';
import { PATH_MTU, replyTo } from '../model/icmp';
import { ALL_TRAFFIC, type Traffic } from '../model/traffic';
import type { Claim } from './acl-claims';
import { type Allowance, mergeAllowances } from './acl-merge';
import { type AddressBook, isWithin } from './addresses';
import { isWorld, knownRange } from './identity';
import { type Layout, type Link, type Site, trafficWith } from './layout';
import type { Direction } from './types';

/** All that the stack's constructs want of one subnet's ACL. */
export interface AclDraft extends Claim {
  /** Merged, and not yet numbered. */
  readonly allowances: Readonly<Record<Direction, readonly Allowance[]>>;
  /** The parties with machines in the subnet. */
  readonly residents: ReadonlySet<Site>;
  /** The other ends of their flows. */
  readonly farEnds: ReadonlySet<Site>;
  readonly openReplies: readonly OpenReply[];
}

/** Replies that may come in from anywhere. */
export interface OpenReply {
  readonly traffic: Traffic;
  readonly layout: Layout;
  /** The party that is the whole world. Absent where the cause is open outbound. */
  readonly party?: string;
}

interface Gathered extends Record<Direction, Allowance[]> {
  readonly farEnds: Set<Site>;
  readonly openReplies: OpenReply[];
}

/** `layouts` are all the constructs with ACLs: a party of any of them may live in the subnet. */
export function draftAcl(claim: Claim, layouts: readonly Layout[], addresses: AddressBook): AclDraft {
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
    mergeAllowances(gathered[direction]).filter(({ range }) => !isWithin(range, claim.subnet));
  const { farEnds, openReplies } = gathered;
  return { ...claim, allowances: { in: needed('in'), out: needed('out') }, residents, farEnds, openReplies };
}

function allowLink(into: Gathered, layout: Layout, link: Link, direction: Direction, addresses: AddressBook): void {
  const far: Site = direction === 'in' ? link.source : link.destination;
  into.farEnds.add(far);
  for (const range of addresses.rangesOf(far)) {
    const request = trafficWith(link, range, layout);
    const reply = link.flow.oneWay ? undefined : replyTo(request, layout.declaration.ephemeralPorts);
    into[direction].push({ traffic: request, range });
    if (!reply) continue;
    into[direction === 'in' ? 'out' : 'in'].push({ traffic: reply, range });
    if (direction === 'out' && isWorld(range)) into.openReplies.push({ traffic: reply, layout, party: far.party.name });
  }
}

function allowOpenOutbound(into: Gathered, layout: Layout): void {
  const { allowAllOutbound, ephemeralPorts } = layout.declaration;
  if (!allowAllOutbound) return;
  const replies = ['tcp', 'udp'].map((protocol) => ({ ...ephemeralPorts, protocol }));
  into.openReplies.push(...replies.map((traffic) => ({ traffic, layout })));
  for (const range of layout.families.map((family) => knownRange(ANYWHERE[family]))) {
    into.out.push({ traffic: ALL_TRAFFIC, range });
    into.in.push(...replies.map((traffic) => ({ traffic, range })));
  }
}

/** With anywhere, since the message comes from whichever router has the narrow link. */
function allowPathMtu(into: Gathered): void {
  const families = [...into.in, ...into.out].map(({ range }) => range.kind);
  for (const family of unique<Family>(['ipv4', ...families])) {
    const allowance = { traffic: PATH_MTU[family], range: knownRange(ANYWHERE[family]) };
    into.in.push(allowance);
    into.out.push(allowance);
  }
}
