import { ALL_TRAFFIC, ANY, hasPorts, isIcmp, portRangeOf, protocolNumber, type Traffic } from '../model/traffic';
import type { HostFirewall, Opening } from './host-firewall';
import { comment } from './comment';

const TABLE = 'table inet cluster_firewall';
const DHCPV6_CLIENT_PORT = 546;

export const NFTABLES_WITHOUT_SSH = 'These rules block SSH from anywhere outside the cluster and the trusted ranges.';

export function renderNftables({ title, openings, warnings }: HostFirewall): string {
  const chain = [
    'type filter hook input priority 0; policy drop;',
    'iifname "lo" accept',
    comment('Replies, and ICMP errors such as those of path MTU discovery'),
    'ct state established,related accept',
    comment('What IPv6 needs to find its neighbours, its router and its address'),
    'icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert, nd-router-advert, mld-listener-query } accept',
    `ip6 saddr fe80::/10 udp dport ${DHCPV6_CLIENT_PORT} accept`,
    ...openings.flatMap((opening) => [comment(opening.reason), ruleOf(opening)]),
  ];
  return [
    ...[
      `${title}: what its machines allow in. Written by cluster-firewall.`,
      'Load it with: nft -f FILE',
      ...warnings,
    ].map(comment),
    '',
    comment('Replaces its own table, whether or not that exists, in one step. No other table is touched.'),
    TABLE,
    `delete ${TABLE}`,
    `${TABLE} {`,
    '  chain input {',
    ...chain.map((line) => `    ${line}`),
    '  }',
    '}',
  ].join('\n');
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
