import type { Cidr } from '../model/cidr';
import { fail } from '../model/errors';
import { asSent } from '../model/icmp';
import {
  ALL_TRAFFIC,
  ANY,
  describeTraffic,
  hasPorts,
  isIcmp,
  portRangeOf,
  protocolNumber,
  type Traffic,
} from '../model/traffic';
import type { HostFirewall } from './host-firewall';
import { comment } from './comment';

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

/** `--quiet` hides "success" and "already enabled", and errors too. */
const ON_FAILURE = `trap '[ $? = 0 ] || echo "A rule could not be added. Run this as root while firewalld runs. sh -x shows the rule." >&2' EXIT`;

export const FIREWALLD_WITHOUT_SSH = 'SSH from outside will be blocked, unless the zone has the ssh service.';

/**
 * Each rule is added to the saved configuration and to the running one. A reload would do the second too, but it drops
 * what others have added at run time.
 */
export function renderFirewalld({ title, openings, warnings }: HostFirewall): string {
  const commands = openings.flatMap(({ reason, traffic, sources }) => [
    '',
    comment(reason),
    ...sources.flatMap((source) =>
      ['--permanent ', ''].map(
        (mode) => `firewall-cmd ${mode}--add-rich-rule='${richRule(traffic, source)}' --quiet "$@"`,
      ),
    ),
  ]);
  const head = [
    `${title}: what its machines allow in. Written by cluster-firewall.`,
    'Run it as root. It adds to the default zone, or to the one that you pass: sh FILE --zone=internal',
    ...warnings,
  ];
  return ['#!/bin/sh', ...head.map(comment), 'set -eu', ON_FAILURE, ...commands].join('\n');
}

function richRule(traffic: Traffic, { family, text }: Cidr): string {
  return [`rule family="${family}" source address="${text}"`, ...elementOf(traffic), 'accept'].join(' ');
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
