import type { Family } from '../model/cidr';
import { byText, groupBy, uniqueBy } from '../model/collections';
import type { Cluster, ClusterFlow, PartyRange, Party } from '../model/cluster';
import { fail } from '../model/errors';
import type { WritableGroup } from '../model/host-set';
import { inFamily } from '../model/icmp';
import { describeTraffic, type Traffic, trafficOf } from '../model/traffic';
import { identify, identifyRange, type Identity, isWorld } from './identity';
import type { Peer, Range, AppQueries } from './types';

/** A cluster with its tokens identified. */
export interface ResolvedCluster {
  readonly cluster: Cluster;
  readonly sites: readonly ResolvedParty[];
  readonly links: readonly ResolvedFlow[];
  /** Those that open outbound is open for: IPv6 only once a party has an IPv6 range. */
  readonly families: readonly Family[];
  readonly awaitsLookup: boolean;
}

/** Where one party is. */
export interface ResolvedParty {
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
  readonly group: WritableGroup;
}

export interface Subnet {
  readonly id: Identity;
  readonly name: string;
  readonly ranges: readonly Range[];
  readonly vpcId?: string;
}

/** A flow between two sites. */
export interface ResolvedFlow {
  readonly flow: ClusterFlow;
  readonly traffic: Traffic;
  readonly source: ResolvedParty;
  readonly destination: ResolvedParty;
}

export function resolveClusters(clusters: readonly Cluster[], app: AppQueries): ResolvedCluster[] {
  return [...clusters].sort(byText((each) => each.path)).map((each) => layOutOne(each, app));
}

/** A link's traffic as it goes to or from one peer. */
export function trafficWith(link: ResolvedFlow, peer: Peer, layout: ResolvedCluster): Traffic {
  return (
    inFamily(link.traffic, peer.kind === 'ipv6' ? 'ipv6' : 'ipv4') ??
    fail(
      'no-icmpv6',
      layout.cluster.path,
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

export function isAnywhere(site: ResolvedParty): boolean {
  return site.ranges.some(isWorld);
}

/** Names a party among all those of the stack. */
export function whereIs(party: Party, cluster: Cluster): string {
  return `${cluster.path}: ${party.name}`;
}

/** For messages. */
export function nameOfGroup({ id, group }: SiteGroup): string {
  if (group.path === undefined) return id.key;
  return id.isLiteral ? `${group.path} (${id.key})` : group.path;
}

function layOutOne(cluster: Cluster, app: AppQueries): ResolvedCluster {
  const sites = cluster.parties.map((party) => siteOf(party, whereIs(party, cluster), app));
  const byName = groupBy(sites, (site) => site.party.name);
  const links = cluster.flows.flatMap((flow) => {
    const traffic = trafficOf(flow.protocol, flow.fromPort, flow.toPort);
    const [source, destination] = [flow.source, flow.destination].flatMap((name) => byName.get(name) ?? []);
    return { flow, traffic, source, destination };
  });
  const isIpv6 = (range: Range): boolean => range.kind === 'ipv6';
  const hasIpv6 = sites.some(
    (site) => site.ranges.some(isIpv6) || site.subnets.some((each) => each.ranges.some(isIpv6)),
  );
  return {
    cluster,
    sites,
    links,
    families: hasIpv6 ? ['ipv4', 'ipv6'] : ['ipv4'],
    awaitsLookup: cluster.parties.some((party) => party.awaitsLookup),
  };
}

function siteOf(party: Party, where: string, app: AppQueries): ResolvedParty {
  const rangeOf = (range: PartyRange): Range => identifyRange(where, range, app);
  const ranges = party.ranges.map(rangeOf);
  const groups = party.groups.map((group) => {
    const id = identify(group.id(), app);
    return { id: group.isPlaceholder ? { ...id, key: `${id.key} ${group.path}` } : id, group };
  });
  const subnets = party.subnets.map((subnet) => {
    const id = identify(subnet.id, app);
    const name = subnet.name === subnet.id ? id.key : subnet.name;
    return { id, name, ranges: subnet.ranges.map(rangeOf), vpcId: subnet.vpcId };
  });

  const groupPeers: Peer[] = [
    ...groups.map(({ id }) => ({ ...id, kind: 'group' as const })),
    ...party.peerGroups.map(({ id, ownerAccount }) => ({
      ...identify(id(), app),
      kind: 'group' as const,
      ownerAccount,
    })),
  ];
  const lists = party.prefixLists.map(({ id, maxEntries }) => ({
    ...identify(id, app),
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
