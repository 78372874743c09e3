// What the pod network needs of a node's firewall. No vendor's table lists it.
import { Cni } from '../../catalog/plugins/props';
import { type Cidr, contains, mergeCidrs } from '../../model/cidr';
import { unique } from '../../model/collections';
import { labelOf } from '../../model/firewall';
import { knownCidrs } from '../../model/range-text';
import { partiesOfKind } from '../../model/table';
import { ALL_TRAFFIC, hasPorts } from '../../model/traffic';
import { clustersWithNode, type HostAddresses, type NamedParty } from './addresses';
import type { Inbound } from './inbound';
import { type Allowance, allowancesOf } from './openings';

export interface PodNetwork {
  /** `--trust`, and the pods' ranges. */
  readonly trusted: readonly Allowance[];
  /** The sources whose packets the machine has to forward: `trusted` and, without a tunnel, the other nodes. */
  readonly routed: readonly Allowance[];
  /** With the VPC plugin: the other parties, which may call a pod at its own address. */
  readonly unrouted: readonly string[];
  /** The distributions and network plugins on the machine. */
  readonly products: readonly string[];
  readonly warnings: readonly string[];
}

/** `parties` are those that the machine is. `trust` is undefined without the flag. */
export function podNetworkOf(
  parties: readonly NamedParty[],
  inbound: readonly Inbound[],
  addresses: HostAddresses,
  trust: readonly Cidr[] | undefined,
): PodNetwork {
  const nodes = parties.filter((party) => clustersWithNode(party).length > 0);
  const trusted = [
    ...(trust ?? []).map((cidr) => ({ traffic: ALL_TRAFFIC, cidr, purpose: 'Trusted', label: '--trust' })),
    ...nodes.flatMap((node) => podAllowances(node, addresses, trust === undefined)),
  ];
  const untunnelled = inbound.filter(isUntunnelled).flatMap(allowancesOf);
  const routed = [...trusted, ...untunnelled];
  const products = nodes.flatMap(productsOf);
  // Those pods are in the nodes' subnets, from which the table allows all traffic.
  const isInVpc = products.includes(Cni.AWS_VPC);
  const isSettled =
    trust !== undefined || trusted.length > 0 || nodes.some(hasNoPods) || (isInVpc && routed.length > 0);
  return {
    trusted,
    routed,
    unrouted: isInVpc ? callersOutside(routed, inbound) : [],
    products,
    warnings: isSettled ? [] : nodes.slice(0, 1).map(unknownPodsWarning),
  };
}

export function isFromPods({ cluster, flow }: Inbound): boolean {
  return partiesOfKind(cluster.table, 'pods').includes(flow.source);
}

function podsOf({ cluster }: NamedParty): NamedParty[] {
  return partiesOfKind(cluster.table, 'pods').map((name) => ({ cluster, name }));
}

function podAllowances(node: NamedParty, addresses: HostAddresses, usesDefault: boolean): Allowance[] {
  return podsOf(node).flatMap((pods) => {
    const { omittedParties, table } = pods.cluster;
    const ranges =
      omittedParties.includes(pods.name) && usesDefault
        ? knownCidrs(table.outsideParties.get(pods.name)?.defaultRanges ?? [])
        : addresses.ofName(pods);
    return ranges.map((cidr) => ({ traffic: ALL_TRAFFIC, cidr, purpose: 'Pods', label: labelOf(pods) }));
  });
}

/** The user wrote `pods: none`. */
function hasNoPods(node: NamedParty): boolean {
  const { omittedParties, parties } = node.cluster;
  return podsOf(node).some(({ name }) => !omittedParties.includes(name) && parties.every((each) => each.name !== name));
}

/** A table allows all traffic from nodes or pods only where their packets for a pod arrive without a tunnel. */
function isUntunnelled(inbound: Inbound): boolean {
  const { cluster, flow } = inbound;
  if (flow.protocol !== ALL_TRAFFIC.protocol || flow.extraFlow) return false;
  return isFromPods(inbound) || clustersWithNode({ cluster, name: flow.source }).length > 0;
}

function callersOutside(routed: readonly Allowance[], inbound: readonly Inbound[]): string[] {
  const merged = mergeCidrs(routed.map(({ cidr }) => cidr));
  const callers = inbound.filter(({ cluster: { table }, flow }) => {
    const inCluster = table.clusters.flatMap(({ apiServer, remotePods = [] }) => [...apiServer, ...remotePods]);
    return hasPorts(flow) && [...inCluster, ...partiesOfKind(table, 'balancer')].includes(flow.source);
  });
  const outside = callers.filter(({ ranges }) => ranges.some((range) => !merged.some((each) => contains(each, range))));
  return unique(outside.map(({ label }) => label));
}

function productsOf(node: NamedParty): string[] {
  const { table } = node.cluster;
  const options = clustersWithNode(node).flatMap(({ distributionOption = 'distribution', cniOption = 'cni' }) => [
    distributionOption,
    cniOption,
  ]);
  return [table.platform.name.toLowerCase(), ...options.flatMap((option) => table.settingOf(option) ?? []).map(String)];
}

function unknownPodsWarning(node: NamedParty): string {
  const { notation, path } = node.cluster;
  const ways = podsOf(node).map(({ name }) =>
    notation === 'flags' ? `--role ${name}=RANGES` : `${path} the key ${name}`,
  );
  return (
    "The pods' CIDRs are not known, so pods cannot reach this machine, for example its Kubernetes API or its kubelet. " +
    `Behind firewalld they cannot reach each other either. Give ${[...ways, '--trust RANGES'].join(', or give ')}.`
  );
}
