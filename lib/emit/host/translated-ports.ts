// Ingress and NodePorts are redirected to pods before a host's ordinary rules see them, so they need rules of their own.
import { TRANSLATED_PORTS, type TranslatedPorts } from '../../catalog/host-firewalls';
import type { Cluster } from '../../model/cluster';
import { unique, uniqueBy } from '../../model/collections';
import { labelOf } from '../../model/firewall';
import { partiesOfKind } from '../../model/table';
import { ALL_TRAFFIC, covers, hasPorts, listTraffic, type Traffic, trafficKey } from '../../model/traffic';
import { clustersWithNode, type HostAddresses, type NamedParty } from './addresses';
import type { Inbound } from './inbound';
import { type Allowance, type Opening, openingsOf } from './openings';

/** Only the sources of `openings` may connect to `ports`. */
export interface Restriction {
  readonly ports: readonly Traffic[];
  readonly openings: readonly Opening[];
}

/** A party that says who may use some of the machine's translated ports. */
export interface Clients extends NamedParty {
  readonly ports: readonly Traffic[];
}

export function clientsOf(parties: readonly NamedParty[]): Clients[] {
  const all = parties.flatMap((role) =>
    TRANSLATED_PORTS.filter((each) => isServedBy(role, each)).map(({ party, ports }) => ({
      cluster: role.cluster,
      name: party,
      ports: ports.map(({ _traffic }) => _traffic),
    })),
  );
  return uniqueBy(all, labelOf);
}

/** `allowed` is all that the machine allows in, and `parties` are those that it is. */
export function restrictionOf(
  parties: readonly NamedParty[],
  inbound: readonly Inbound[],
  allowed: readonly Allowance[],
  addresses: HostAddresses,
): { restriction?: Restriction; warnings: string[] } {
  const clients = clientsOf(parties).map((each) => ({ ...each, warning: whyUnrestricted(each, inbound) }));
  const warnings = clients.flatMap(({ warning }) => warning ?? []);
  const restricted = clients.filter(({ warning }) => warning === undefined);
  const ports = uniqueBy(
    restricted.flatMap((each) => each.ports),
    trafficKey,
  );
  if (ports.length === 0) return { warnings };

  const openings = openingsOf([
    ...allowed.filter(({ traffic }) => ports.some((each) => overlap(each, traffic))),
    ...parties.flatMap((party) => nodeAllowances(party, addresses)),
  ]);
  const bypass = restricted.some(({ cluster }) => cluster.table.settingOf('ebpf') === true)
    ? ["Calico's eBPF data plane serves NodePorts before these rules see a packet, so they are not restricted."]
    : [];
  return { restriction: { ports, openings }, warnings: [...warnings, ...bypass] };
}

/** An ingress controller may run on any node of its cluster, and not only on those that the table sends clients to. */
function isServedBy(role: NamedParty, { party, isOnEveryNode }: TranslatedPorts): boolean {
  const { table } = role.cluster;
  const nodes = clustersWithNode(role).flatMap((cluster) => cluster.nodes);
  const destinationsOf = (source: string): string[] =>
    table.flows.filter((flow) => flow.source === source).map(({ destination }) => destination);
  const direct = destinationsOf(party);
  const balancers = partiesOfKind(table, 'balancer').filter((balancer) => direct.includes(balancer));
  const reached = [...direct, ...balancers.flatMap(destinationsOf)];
  return isOnEveryNode ? nodes.length > 0 && reached.length > 0 : reached.some((name) => nodes.includes(name));
}

function whyUnrestricted(clients: Clients, inbound: readonly Inbound[]): string | undefined {
  const { cluster, name, ports } = clients;
  const result = `anyone can reach the pods that kube-proxy or a hostPort serves on ${listTraffic(ports)}`;
  if (isLeftOut(cluster, name)) {
    const wayOut =
      cluster.notation === 'flags' ? `Give --role ${name}=RANGES, or --role ${name}=none.` : 'Give it ranges, or none.';
    return `${labelOf(clients)} is not set, so its ports are not restricted: ${result}. ${wayOut}`;
  }
  // Restricting the ports to the other sources would cut these off.
  const unknown = inbound.filter(
    ({ lacks, flow }) => lacks === 'addresses' && ports.some((each) => overlap(each, flow)),
  );
  if (unknown.length === 0) return undefined;
  const labels = unique(unknown.map(({ label }) => label)).join(', ');
  return `The addresses of ${labels} are not known, so the ports of ${labelOf(clients)} are not restricted: ${result}.`;
}

/** In a firewall file, a party that is left out may have the vendor's default, which is the whole world. */
function isLeftOut({ omittedParties, parties, table }: Cluster, name: string): boolean {
  const { defaultRanges } = table.outsideParties.get(name) ?? {};
  const ranges = parties.find((party) => party.name === name)?.ranges.map(({ text }) => text);
  return omittedParties.includes(name) || (defaultRanges !== undefined && String(ranges) === String(defaultRanges));
}

/**
 * A pod that calls another node arrives with its own node's address. This gives the nodes nothing new, since they can
 * reach the same pods through the pod network.
 */
function nodeAllowances(role: NamedParty, addresses: HostAddresses): Allowance[] {
  return clustersWithNode(role)
    .flatMap(({ nodes }) => nodes.map((name) => ({ cluster: role.cluster, name })))
    .flatMap((node) =>
      addresses.ofName(node).map((cidr) => ({ traffic: ALL_TRAFFIC, cidr, purpose: 'Nodes', label: labelOf(node) })),
    );
}

function overlap(a: Traffic, b: Traffic): boolean {
  if (!hasPorts(a) || !hasPorts(b)) return covers(a, b) || covers(b, a);
  return a.protocol === b.protocol && a.fromPort <= b.toPort && b.fromPort <= a.toPort;
}
