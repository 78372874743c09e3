import { ANYWHERE, type Family } from '../model/cidr';
import { unique } from '../model/collections';
import { fail } from '../model/errors';
import { icmpReplyTo, PATH_MTU } from '../model/icmp';
import { ALL_TRAFFIC, hasPorts, isIcmp, type Traffic } from '../model/traffic';
import type { Claim } from './acl-claims';
import { type Allowance, mergeAllowances } from './acl-merge';
import { numberEntries } from './acl-numbers';
import { type AddressBook, isWithin } from './addresses';
import { tagsOf } from './agreement';
import { DIRECTION_WORDS } from './group-quota';
import { fingerprint, knownRange } from './identity';
import { type Layout, type Link, type Site, trafficWith } from './layout';
import type { AclEntry, AclPlan, Direction } from './types';

type Allowances = Record<Direction, Allowance[]>;

/** `layouts` are all the constructs with ACLs: a party of any of them may live in the subnet. */
export function planAcl(claim: Claim, vpcId: string, layouts: readonly Layout[], addresses: AddressBook): AclPlan {
  const allowances: Allowances = { in: [], out: [] };
  for (const layout of layouts) {
    const residents = new Set(layout.sites.filter((site) => addresses.livesIn(site, claim.subnet)));
    for (const link of layout.links.filter(({ flow }) => !flow.nodeLocal)) {
      if (residents.has(link.source)) allowLink(allowances, layout, link, 'out', addresses);
      if (residents.has(link.destination)) allowLink(allowances, layout, link, 'in', addresses);
    }
  }
  for (const layout of claim.claimants) allowOpenOutbound(allowances, layout);
  allowPathMtu(allowances);

  const { id } = claim.subnet;
  return {
    idWord: `x${fingerprint(id.key)}`,
    subnetId: id,
    vpcId,
    entries: [...entriesOf(claim, 'in', allowances.in), ...entriesOf(claim, 'out', allowances.out)],
    tags: tagsOf(claim.claimants),
  };
}

/** What comes back to the one who sent `request`. */
function replyTo(request: Traffic, layout: Layout): Traffic | undefined {
  if (hasPorts(request)) return { ...layout.declaration.ephemeralPorts, protocol: request.protocol };
  return isIcmp(request) ? icmpReplyTo(request) : request;
}

function allowLink(into: Allowances, layout: Layout, link: Link, direction: Direction, addresses: AddressBook): void {
  const far: Site = direction === 'in' ? link.source : link.destination;
  for (const range of addresses.rangesOf(far)) {
    const request = trafficWith(link, range, layout);
    const reply = link.flow.oneWay ? undefined : replyTo(request, layout);
    into[direction].push({ traffic: request, range });
    if (reply) into[direction === 'in' ? 'out' : 'in'].push({ traffic: reply, range });
  }
}

function allowOpenOutbound(into: Allowances, { declaration, families }: Layout): void {
  if (!declaration.allowAllOutbound) return;
  for (const range of families.map((family) => knownRange(ANYWHERE[family]))) {
    into.out.push({ traffic: ALL_TRAFFIC, range });
    into.in.push(
      ...['tcp', 'udp'].map((protocol) => ({ traffic: { ...declaration.ephemeralPorts, protocol }, range })),
    );
  }
}

/** With anywhere, since the message comes from whichever router has the narrow link. */
function allowPathMtu(into: Allowances): void {
  const families = [...into.in, ...into.out].map(({ range }) => range.kind);
  for (const family of unique<Family>(['ipv4', ...families])) {
    const allowance = { traffic: PATH_MTU[family], range: knownRange(ANYWHERE[family]) };
    into.in.push(allowance);
    into.out.push(allowance);
  }
}

function entriesOf({ subnet, claimants }: Claim, direction: Direction, allowances: readonly Allowance[]): AclEntry[] {
  // An ACL does not apply inside its subnet. The subnet's own range is dropped last, because it helps others merge.
  const needed = mergeAllowances(allowances).filter(({ range }) => !isWithin(range, subnet));
  const { path, quotas } = claimants[0].declaration;
  if (needed.length >= quotas.entriesPerAcl) {
    const tokenCount = needed.filter(({ range }) => !range.cidr).length;
    const aboutTokens = ` ${tokenCount} of the entries name tokens, which cannot merge: give their ranges as text.`;
    fail(
      path,
      `the network ACL of subnet ${subnet.name} needs ${needed.length} ${DIRECTION_WORDS[direction]} entries, and ` +
        `the quota is ${quotas.entriesPerAcl}, of which AWS's default deny takes one. Give fewer and wider ranges, ` +
        'or adjacent ones, which merge, or have AWS raise the quota and set quotas.entriesPerAcl.' +
        (tokenCount > 0 ? aboutTokens : ''),
    );
  }
  return numberEntries(direction, needed);
}
