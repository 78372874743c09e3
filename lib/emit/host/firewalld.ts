import { AGAINST_FIREWALLD } from '../../catalog/host-firewalls';
import type { Cidr } from '../../model/cidr';
import { fail } from '../../model/errors';
import { asSent } from '../../model/icmp';
import {
  ALL_TRAFFIC,
  ANY,
  describeTraffic,
  hasPorts,
  isIcmp,
  portRangeOf,
  protocolNumber,
  type Traffic,
} from '../../model/traffic';
import { comment } from '../comment';
import type { HostFirewall, HostFormat } from './firewall';
import { APPLY, CLIENT_TABLE } from './firewalld-apply';
import { replaceTable, restrictionChains } from './nftables';
import type { Opening } from './openings';
import type { PodNetwork } from './pods';

/** firewalld takes ICMP messages by name alone. */
const ICMP_NAMES: Record<string, string | undefined> = {
  'icmp type 0 code 0': 'echo-reply',
  'icmp type 3': 'destination-unreachable',
  'icmp type 3 code 4': 'fragmentation-needed',
  'icmp type 8 code 0': 'echo-request',
  'icmp type 11': 'time-exceeded',
  'icmpv6 type 2 code 0': 'packet-too-big',
  'icmpv6 type 128 code 0': 'echo-request',
  'icmpv6 type 129 code 0': 'echo-reply',
};

/**
 * It sets our rich rules apart from the same rules of anybody else. Being positive, it also puts them after a zone's
 * ordinary rules, so that the user's own drop and reject rules win.
 */
const PRIORITY = 17219;

export const FIREWALLD: HostFormat = {
  withoutSsh: 'SSH from outside will be blocked, unless the zone has the ssh service.',
  warningsOf,
  write: renderFirewalld,
};

function warningsOf({ products, unrouted }: PodNetwork): string[] {
  const advice = AGAINST_FIREWALLD.filter((each) => each.products.some((product) => products.includes(product))).map(
    ({ vendor, url }) => `${vendor} advises turning firewalld off. See ${url}`,
  );
  const blocked =
    `firewalld forwards to the pods only from trusted ranges, and these parties are outside them: ${unrouted.join(', ')}. ` +
    "If one of them calls pods directly, as for a webhook or a load balancer's IP targets, give its ranges to --trust, or render nftables.";
  return [...advice, ...(unrouted.length > 0 ? [blocked] : [])];
}

function renderFirewalld({ title, openings, routed, restriction, warnings }: HostFirewall): string {
  const head = [
    `${title}: what its machines allow in. Written by cluster-firewall.`,
    'Run it as root: sh FILE. It takes the place of the script that was run before, and reloads nothing.',
    '--zone=NAME     Puts the rules in this zone, and not in the default one',
    '--replace=FILE  Also removes the rules of FILE, a script of ours that kept no record of them',
    '--remove        Removes what these scripts have added, and adds nothing',
  ];
  const listOf = (some: readonly Opening[], lineOf: (source: Cidr, traffic: Traffic) => string): string[] =>
    some.flatMap(({ reason, traffic, sources }) => [comment(reason), ...sources.map((each) => lineOf(each, traffic))]);
  return [
    '#!/bin/sh',
    ...[...head, ...warnings].map(comment),
    'set -eu',
    ...printer('rich_rules', 'For the zone.', listOf(openings, richRule)),
    ...printer(
      'trusted_sources',
      'For the zone "trusted". firewalld forwards their packets, which no rich rule can make it do.',
      listOf(routed, ({ text }) => text),
    ),
    ...printer(
      'client_table',
      'For nftables. firewalld accepts a redirected packet before it looks at any zone, so this needs a table of its own.',
      restriction ? replaceTable(CLIENT_TABLE, restrictionChains(restriction)) : [],
    ),
    APPLY,
  ].join('\n');
}

/** A shell function that prints the lines. The shell expands nothing in them, and users' text is only in comments. */
function printer(name: string, about: string, lines: readonly string[]): string[] {
  return ['', comment(about), `${name}() {`, "  cat <<'END'", ...lines, 'END', '}'];
}

function richRule({ family, text }: Cidr, traffic: Traffic): string {
  // Spelled as firewalld lists it, since the script compares the two.
  return [
    `rule priority="${PRIORITY}" family="${family}" source address="${text}"`,
    ...elementOf(traffic),
    'accept',
  ].join(' ');
}

function elementOf(traffic: Traffic): string[] {
  const { protocol, fromPort } = traffic;
  if (protocol === ALL_TRAFFIC.protocol) return [];
  if (hasPorts(traffic)) return [`port port="${portRangeOf(traffic)}" protocol="${protocol}"`];
  if (!isIcmp(traffic) || fromPort === ANY)
    return [`protocol value="${protocol === 'icmp' ? protocol : protocolNumber(traffic)}"`];
  const name = ICMP_NAMES[describeTraffic(asSent(traffic))];
  if (name === undefined) {
    fail(
      'no-rich-rule',
      'render firewalld',
      `no rich rule can be written for ${describeTraffic(traffic)}. Give "icmp" for every type, or render nftables.`,
    );
  }
  return [`icmp-type name="${name}"`];
}
