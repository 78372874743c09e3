// What one role's machines allow in. The two formats only write it out.
import { SSH } from '../../catalog/common';
import type { Cidr } from '../../model/cidr';
import type { Cluster } from '../../model/cluster';
import { unique } from '../../model/collections';
import { labelOf } from '../../model/firewall';
import { covers, describeTraffic } from '../../model/traffic';
import { HostAddresses, type NamedParty, partiesOnSameMachines } from './addresses';
import { type Inbound, inboundTo } from './inbound';
import { allowancesOf, type Opening, openingsOf } from './openings';
import { isFromPods, type PodNetwork, podNetworkOf } from './pods';
import { clientsOf, type Restriction, restrictionOf } from './translated-ports';

export interface HostFirewall {
  readonly title: string;
  /** What may connect to the machine itself. */
  readonly openings: readonly Opening[];
  /** The sources whose packets the machine has to forward, from and to its pods. */
  readonly routed: readonly Opening[];
  /** Absent if neither ingress nor NodePorts are restricted. */
  readonly restriction?: Restriction;
  readonly warnings: readonly string[];
}

export interface HostRequest {
  readonly cluster: Cluster;
  readonly role: string;
  /** Ranges that may send anything. Empty for `--trust none`. */
  readonly trusted?: readonly Cidr[];
}

/** A kind of host firewall. */
export interface HostFormat {
  /** What it does to SSH if no flow allows it. */
  readonly withoutSsh: string;
  /** The trouble that it has with a pod network. */
  warningsOf?(pods: PodNetwork): string[];
  write(firewall: HostFirewall): string;
}

export function hostFirewall(
  clusters: readonly Cluster[],
  { cluster, role, trusted }: HostRequest,
  format: HostFormat,
): HostFirewall {
  const addresses = new HostAddresses(clusters);
  const parties = partiesOnSameMachines(clusters, cluster, role);
  const inbound = parties.flatMap((party) => inboundTo(party, addresses));
  const pods = podNetworkOf(parties, inbound, addresses, trusted);
  const allowed = [...inbound.flatMap(allowancesOf), ...pods.trusted];
  const openings = openingsOf(allowed);
  const { restriction, warnings: unrestricted } = restrictionOf(parties, inbound, allowed, addresses);
  return {
    title: `${cluster.table.title}, ${labelOf({ cluster, name: role })}`,
    openings,
    routed: openingsOf(pods.routed),
    restriction,
    warnings: [
      ...sourceWarnings(cluster, inbound, clientsOf(parties)),
      ...worldWarnings(openings),
      ...unrestricted,
      ...pods.warnings,
      ...sshWarnings(cluster, inbound, format),
      ...(format.warningsOf?.(pods) ?? []),
    ],
  };
}

function sourceWarnings({ notation }: Cluster, inbound: readonly Inbound[], clients: readonly NamedParty[]): string[] {
  const labelsOf = (some: readonly Inbound[]): string => unique(some.map(({ label }) => label)).join(', ');
  const hasOwnWarning = (each: Inbound): boolean => isFromPods(each) || clients.map(labelOf).includes(each.label);
  const omitted = labelsOf(inbound.filter((each) => each.lacks === 'party' && !hasOwnWarning(each)));
  const unaddressed = labelsOf(inbound.filter(({ lacks }) => lacks === 'addresses'));
  const howToSet =
    notation === 'flags' ? 'Give --role NAME=RANGES, or --role NAME=none.' : 'Give each ranges, or none.';
  return [
    omitted && `The flows from these parties stay blocked, since they are not set: ${omitted}. ${howToSet}`,
    unaddressed &&
      `A host firewall cannot refer to a security group or a prefix list, so those of these parties get no rule: ${unaddressed}. ` +
        "Say which subnets a group's instances are in, as { subnet: ID, cidr: RANGE }.",
  ].filter(Boolean);
}

function worldWarnings(openings: readonly Opening[]): string[] {
  const open = openings.filter(({ sources }) => sources.some(({ prefix }) => prefix === 0));
  const traffics = unique(open.map(({ traffic }) => describeTraffic(traffic)));
  return traffics.length > 0 ? [`Open to the world: ${traffics.join(', ')}.`] : [];
}

function sshWarnings(cluster: Cluster, inbound: readonly Inbound[], { withoutSsh }: HostFormat): string[] {
  // Nobody logs in from the cluster's own machines or from its pods.
  const allowsSsh = inbound.some(
    (each) =>
      each.ranges.length > 0 &&
      covers(SSH._traffic, each.flow) &&
      !each.cluster.table.platform.roles.includes(each.flow.source) &&
      !isFromPods(each),
  );
  if (allowsSsh || !cluster.omittedParties.includes('sshClients')) return [];
  const advice =
    cluster.notation === 'flags'
      ? 'Give --role sshClients=RANGES, or --role sshClients=none'
      : `Give ${cluster.path} the key sshClients, with ranges or with none`;
  return [`${withoutSsh} ${advice} if you intend that.`];
}
