import { byAddress, type Cidr, contains } from '../../model/cidr';
import { groupBy, unique } from '../../model/collections';
import { fail } from '../../model/errors';
import { inFamily } from '../../model/icmp';
import { describeTraffic, type Traffic, trafficKey, trafficOf } from '../../model/traffic';
import type { Inbound } from './inbound';

/** Traffic that one range may send. */
export interface Allowance {
  readonly traffic: Traffic;
  readonly cidr: Cidr;
  readonly purpose: string;
  /** The party or the flag that the range comes from. */
  readonly label: string;
}

/** The allowances for the same traffic, as one rule. */
export interface Opening {
  readonly traffic: Traffic;
  /** Of one family. None overlaps another. */
  readonly sources: readonly Cidr[];
  readonly reason: string;
}

export function allowancesOf(inbound: Inbound): Allowance[] {
  const { ranges, flow, label } = inbound;
  return ranges.map((cidr) => ({ traffic: trafficFrom(inbound, cidr), cidr, purpose: flow.purpose, label }));
}

export function openingsOf(allowances: readonly Allowance[]): Opening[] {
  const groups = groupBy(allowances, ({ traffic, cidr }) => `${trafficKey(traffic)} ${cidr.family}`);
  return [...groups.values()].map((same) => ({
    traffic: same[0].traffic,
    sources: outermost(same.map(({ cidr }) => cidr)),
    reason: `${unique(same.map(({ purpose }) => purpose)).join('; ')} (${unique(same.map(({ label }) => label)).join(', ')})`,
  }));
}

function trafficFrom({ cluster, flow }: Inbound, { family, text }: Cidr): Traffic {
  return (
    inFamily(trafficOf(flow.protocol, flow.fromPort, flow.toPort), family) ??
    fail(
      'no-icmpv6',
      cluster.parties.find(({ name }) => name === flow.source)?.origin ?? cluster.origin,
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
