// The flows that end at a role's machines, each with the addresses of its source.
import type { Cidr } from '../../model/cidr';
import { type Cluster, type ClusterFlow, isRequired } from '../../model/cluster';
import { labelOf } from '../../model/firewall';
import { knownCidrs } from '../../model/range-text';
import type { HostAddresses, NamedParty } from './addresses';

export interface Inbound {
  readonly cluster: Cluster;
  readonly flow: ClusterFlow;
  /** The source, as the user names it. */
  readonly label: string;
  readonly ranges: readonly Cidr[];
  /** Set if part of the source is a security group or a prefix list, or the source is not set. */
  readonly lacks?: 'addresses' | 'party';
}

const LOOPBACK = ['127.0.0.0/8'];

export function inboundTo({ cluster, name }: NamedParty, addresses: HostAddresses): Inbound[] {
  return flowsTo(cluster, name).map((flow) => inboundOf(cluster, flow, addresses));
}

/** A machine's probes of itself are always allowed, whatever `localNodeTraffic` says of its security groups. */
function flowsTo(cluster: Cluster, party: string): ClusterFlow[] {
  const { table, flows } = cluster;
  const probes = table.disabledFlows().filter(({ nodeLocal }) => nodeLocal);
  const extra = flows.filter(({ extraFlow }) => extraFlow);
  return [...table.flows, ...probes, ...extra].filter(
    (flow) => flow.destination === party && isRequired(cluster, flow),
  );
}

function inboundOf(cluster: Cluster, flow: ClusterFlow, addresses: HostAddresses): Inbound {
  const { source, nodeLocal } = flow;
  const about = { cluster, flow, label: labelOf({ cluster, name: source }) };
  const party = cluster.parties.find(({ name }) => name === source);
  const isOmitted = cluster.omittedParties.includes(source);
  const { ranges = [], isComplete = true } = party ? addresses.of(party) : {};
  // A node with several interfaces probes itself from one of its own addresses.
  if (nodeLocal)
    return { ...about, ranges: ranges.length > 0 || (!party && !isOmitted) ? ranges : knownCidrs(LOOPBACK) };
  if (!isOmitted) return { ...about, ranges, lacks: isComplete ? undefined : 'addresses' };
  const { defaultRanges, optional } = cluster.table.outsideParties.get(source) ?? {};
  return { ...about, ranges: knownCidrs(defaultRanges ?? []), lacks: defaultRanges || optional ? undefined : 'party' };
}
