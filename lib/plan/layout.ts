import type { Family } from '../model/cidr';
import { byText, groupBy, uniqueBy } from '../model/collections';
import type { Declaration, DeclaredFlow, DeclaredRange, Party } from '../model/declaration';
import { fail } from '../model/errors';
import type { Group } from '../model/host-set';
import { inFamily } from '../model/icmp';
import { describeTraffic, type Traffic, trafficOf } from '../model/traffic';
import { identify, identifyRange, type Identity, isWorld } from './identity';
import type { Peer, Range, Survey } from './types';

/** A declaration with its tokens identified. */
export interface Layout {
  readonly declaration: Declaration;
  readonly sites: readonly Site[];
  readonly links: readonly Link[];
  /** Those that open outbound is open for: IPv6 only once a party has an IPv6 range. */
  readonly families: readonly Family[];
  readonly awaitsLookup: boolean;
}

/** Where one party is. */
export interface Site {
  readonly party: Party;
  /** The construct's path and the prop, for messages. */
  readonly where: string;
  readonly groups: readonly SiteGroup[];
  /** What other parties' rules name it by. */
  readonly peers: readonly Peer[];
  /** The same, with the IPv6 ranges apart from the rest, since ICMP differs for them. No list is empty. */
  readonly peersByFamily: readonly (readonly Peer[])[];
  /** The groups among them. */
  readonly groupPeers: readonly Peer[];
  readonly ranges: readonly Range[];
  readonly subnets: readonly Subnet[];
}

export interface SiteGroup {
  readonly id: Identity;
  readonly group: Group;
}

export interface Subnet {
  readonly id: Identity;
  readonly name: string;
  readonly ranges: readonly Range[];
  readonly vpcId?: string;
}

/** A flow between two sites. */
export interface Link {
  readonly flow: DeclaredFlow;
  readonly traffic: Traffic;
  readonly source: Site;
  readonly destination: Site;
}

export function layOut(declarations: readonly Declaration[], survey: Survey): Layout[] {
  return [...declarations].sort(byText((each) => each.path)).map((each) => layOutOne(each, survey));
}

/** A link's traffic as it goes to or from one peer. */
export function trafficWith(link: Link, peer: Peer, layout: Layout): Traffic {
  return (
    inFamily(link.traffic, peer.kind === 'ipv6' ? 'ipv6' : 'ipv4') ??
    fail(
      'no-icmpv6',
      layout.declaration.path,
      `${describeTraffic(link.traffic)} from ${link.flow.source} to ${link.flow.destination} has no counterpart ` +
        `for the IPv6 range ${peer.key}. Give the flow IPv4 ranges only, or use Ports.icmp() for every type.`,
    )
  );
}

export function rangesOfSubnet(subnet: Subnet, where: string): readonly Range[] {
  if (subnet.ranges.length > 0) return subnet.ranges;
  return fail(
    'range-unknown',
    where,
    `the range of subnet ${subnet.name} is unknown. Import the subnet with its range, or use Hosts.subnet(id, cidr).`,
  );
}

export function isAnywhere(site: Site): boolean {
  return site.ranges.some(isWorld);
}

/** Names a party among all those of the stack. */
export function whereIs(party: Party, declaration: Declaration): string {
  return `${declaration.path}: ${party.name}`;
}

/** For messages. */
export function nameOfGroup({ id, group }: SiteGroup): string {
  if (group.path === undefined) return id.key;
  return id.isLiteral ? `${group.path} (${id.key})` : group.path;
}

function layOutOne(declaration: Declaration, survey: Survey): Layout {
  const sites = declaration.parties.map((party) => siteOf(party, whereIs(party, declaration), survey));
  const byName = groupBy(sites, (site) => site.party.name);
  const links = declaration.flows.flatMap((flow) => {
    const traffic = trafficOf(flow.protocol, flow.fromPort, flow.toPort);
    const [source, destination] = [flow.source, flow.destination].flatMap((name) => byName.get(name) ?? []);
    return { flow, traffic, source, destination };
  });
  const isIpv6 = (range: Range): boolean => range.kind === 'ipv6';
  const hasIpv6 = sites.some(
    (site) => site.ranges.some(isIpv6) || site.subnets.some((each) => each.ranges.some(isIpv6)),
  );
  return {
    declaration,
    sites,
    links,
    families: hasIpv6 ? ['ipv4', 'ipv6'] : ['ipv4'],
    awaitsLookup: declaration.parties.some((party) => party.awaitsLookup),
  };
}

function siteOf(party: Party, where: string, survey: Survey): Site {
  const rangeOf = (range: DeclaredRange): Range => identifyRange(where, range, survey);
  const ranges = party.ranges.map(rangeOf);
  const groups = party.groups.map((group) => {
    const id = identify(group.id(), survey);
    return { id: group.isPlaceholder ? { ...id, key: `${id.key} ${group.path}` } : id, group };
  });
  const subnets = party.subnets.map((subnet) => {
    const id = identify(subnet.id, survey);
    const name = subnet.name === subnet.id ? id.key : subnet.name;
    return { id, name, ranges: subnet.ranges.map(rangeOf), vpcId: subnet.vpcId };
  });

  const groupPeers: Peer[] = [
    ...groups.map(({ id }) => ({ ...id, kind: 'group' as const })),
    ...party.peerGroups.map(({ id, ownerAccount }) => ({
      ...identify(id(), survey),
      kind: 'group' as const,
      ownerAccount,
    })),
  ];
  const lists = party.prefixLists.map(({ id, maxEntries }) => ({
    ...identify(id, survey),
    kind: 'prefixList' as const,
    maxEntries,
  }));
  // Beside a group, subnets only say where its members live. Naming them would admit their other tenants.
  const subnetPeers =
    groupPeers.length > 0
      ? []
      : subnets.flatMap((subnet) => (party.awaitsLookup ? subnet.ranges : rangesOfSubnet(subnet, where)));
  const peers = groupPeers.concat(lists, subnetPeers, ranges);
  const peersByFamily = [...groupBy(peers, (peer) => peer.kind === 'ipv6').values()];
  return {
    party,
    where,
    groups: uniqueBy(groups, ({ id }) => id.key),
    peers,
    peersByFamily,
    groupPeers,
    ranges,
    subnets,
  };
}
