import { ALL_TRAFFIC, ANY, hasPorts, isIcmp, portRangeOf, protocolNumber, type Traffic } from '../../model/traffic';
import { comment } from '../comment';
import type { HostFirewall, HostFormat } from './firewall';
import type { Opening } from './openings';
import type { Restriction } from './translated-ports';

const DHCPV6_CLIENT_PORT = 546;
/** After connection tracking, at -200, and before destination NAT, at -100. */
const BEFORE_NAT = -140;

export const NFTABLES: HostFormat = {
  withoutSsh: 'These rules block SSH from anywhere outside the cluster and the trusted ranges.',
  write: renderNftables,
};

function renderNftables({ title, openings, restriction, warnings }: HostFirewall): string {
  const input = block('chain input', [
    'type filter hook input priority 0; policy drop;',
    'iifname "lo" accept',
    comment('Replies, and ICMP errors such as those of path MTU discovery'),
    'ct state established,related accept',
    comment('What IPv6 needs to find its neighbours, its router and its address'),
    'icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert, nd-router-advert, mld-listener-query } accept',
    `ip6 saddr fe80::/10 udp dport ${DHCPV6_CLIENT_PORT} accept`,
    ...openings.flatMap(linesOf),
  ]);
  return [
    ...[
      `${title}: what its machines allow in. Written by cluster-firewall.`,
      'Load it with: nft -f FILE',
      ...warnings,
    ].map(comment),
    '',
    ...replaceTable('cluster_firewall', [...input, ...(restriction ? restrictionChains(restriction) : [])]),
  ].join('\n');
}

export function replaceTable(name: string, chains: readonly string[]): string[] {
  const table = `table inet ${name}`;
  return [
    comment('Replaces its own table, whether or not that exists, in one step. No other table is touched.'),
    table,
    `delete ${table}`,
    ...block(table, chains),
  ];
}

/** Only packets for one of the machine's own addresses are judged, so those for a pod or a ClusterIP are not. */
export function restrictionChains({ ports, openings }: Restriction): string[] {
  return [
    comment('kube-proxy and hostPort redirect these ports to pods, and the input chain never sees those packets.'),
    ...block('chain prerouting', [
      `type filter hook prerouting priority ${BEFORE_NAT}; policy accept;`,
      'iifname "lo" accept',
      'ct state established,related accept',
      ...ports.map((traffic) => [...matchOf(traffic), 'fib daddr type local jump clients'].join(' ')),
    ]),
    ...block('chain clients', [...openings.flatMap(linesOf), 'drop']),
  ];
}

function block(head: string, lines: readonly string[]): string[] {
  return [`${head} {`, ...lines.map((line) => `  ${line}`), '}'];
}

function linesOf(opening: Opening): string[] {
  return [comment(opening.reason), ruleOf(opening)];
}

function ruleOf({ traffic, sources }: Opening): string {
  const ranges = sources.map(({ text }) => text).join(', ');
  const source = `${sources[0].family === 'ipv6' ? 'ip6' : 'ip'} saddr ${sources.length > 1 ? `{ ${ranges} }` : ranges}`;
  return [source, ...matchOf(traffic), 'accept'].join(' ');
}

function matchOf(traffic: Traffic): string[] {
  const { protocol, fromPort, toPort } = traffic;
  if (protocol === ALL_TRAFFIC.protocol) return [];
  if (hasPorts(traffic)) return [`${protocol} dport ${portRangeOf(traffic)}`];
  if (!isIcmp(traffic) || fromPort === ANY) return [`meta l4proto ${protocolNumber(traffic)}`];
  return [`${protocol} type ${fromPort}`, ...(toPort === ANY ? [] : [`${protocol} code ${toPort}`])];
}
