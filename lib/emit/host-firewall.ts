// What one role's machines admit. The two renderers only spell it.
import { byAddress, type Cidr, contains } from '../model/cidr';
import { groupBy, unique } from '../model/collections';
import type { ClusterFlow } from '../model/cluster';
import { fail } from '../model/errors';
import { inFamily } from '../model/icmp';
import { knownCidrs } from '../model/range-text';
import type { ChosenTable } from '../model/table';
import { ALL_TRAFFIC, covers, describeTraffic, type Traffic, trafficKey, trafficOf } from '../model/traffic';
import { SSH } from '../catalog/common';

export interface Opening {
  readonly traffic: Traffic;
  /** Of one family. None overlaps another. */
  readonly sources: readonly Cidr[];
  readonly reason: string;
}

export interface HostFirewall {
  readonly title: string;
  readonly openings: readonly Opening[];
  /** From outside the cluster. Nobody logs in from the ranges of pods, which are mostly what is trusted. */
  readonly admitsSsh: boolean;
  readonly warnings: readonly string[];
}

const LOOPBACK = ['127.0.0.0/8'];

/** `places` has the ranges of the parties that are placed. */
export function hostFirewall(
  table: ChosenTable,
  role: string,
  places: ReadonlyMap<string, readonly Cidr[]>,
  trusted: readonly Cidr[],
): HostFirewall {
  const inbound = (flow: ClusterFlow): boolean => flow.destination === role;
  const probes = table.idleFlows.filter(({ nodeLocal }) => nodeLocal);
  const flows = [...table.flows, ...probes].filter(inbound);
  // A node with several interfaces probes itself from one of its own addresses.
  const rangesOf = ({ source, nodeLocal }: ClusterFlow): readonly Cidr[] | undefined => {
    const usual = nodeLocal ? LOOPBACK : table.outsideParties.get(source)?.defaultRanges;
    return places.get(source) ?? (usual && knownCidrs(usual));
  };

  const wishes = [
    ...flows.flatMap((flow) =>
      (rangesOf(flow) ?? []).map((cidr) => ({ traffic: trafficFrom(flow, cidr), cidr, flow })),
    ),
    ...trusted.map((cidr) => ({ traffic: ALL_TRAFFIC, cidr, flow: { purpose: 'Trusted', source: '--trust' } })),
  ];
  const openings = [...groupBy(wishes, ({ traffic, cidr }) => `${trafficKey(traffic)} ${cidr.family}`).values()].map(
    (same) => ({
      traffic: same[0].traffic,
      sources: outermost(same.map(({ cidr }) => cidr)),
      reason: `${unique(same.map(({ flow }) => flow.purpose)).join('; ')} (${unique(same.map(({ flow }) => flow.source)).join(', ')})`,
    }),
  );

  const closed = unique(
    flows
      .filter((flow) => !rangesOf(flow) && !table.outsideParties.get(flow.source)?.optional)
      .map(({ source }) => source),
  );
  const open = openings.filter(({ sources }) => sources.some(({ prefix }) => prefix === 0));
  return {
    title: `${table.title}, ${role}`,
    openings,
    admitsSsh: wishes.some(
      ({ traffic, flow }) => covers(SSH._traffic, traffic) && table.outsideParties.has(flow.source),
    ),
    warnings: [
      ...(closed.length > 0
        ? [
            `The flows from these parties stay closed, since they are not placed: ${closed.join(', ')}. Give --role NAME=RANGES, or --role NAME=none.`,
          ]
        : []),
      ...(open.length > 0
        ? [`Open to the world: ${unique(open.map(({ traffic }) => describeTraffic(traffic))).join(', ')}.`]
        : []),
    ],
  };
}

function trafficFrom(flow: ClusterFlow, { family, text }: Cidr): Traffic {
  return (
    inFamily(trafficOf(flow.protocol, flow.fromPort, flow.toPort), family) ??
    fail(
      'no-icmpv6',
      `--role ${flow.source}`,
      `${describeTraffic(flow)} has no counterpart for the IPv6 range ${text}. Give IPv4 ranges only.`,
    )
  );
}

/** As the user wrote them, less those inside another. */
function outermost(cidrs: readonly Cidr[]): Cidr[] {
  const kept: Cidr[] = [];
  for (const cidr of [...cidrs].sort(byAddress)) {
    const last = kept.at(-1);
    if (!last || !contains(last, cidr)) kept.push(cidr);
  }
  return kept;
}
