// Files and flags are plain text. This is how they write what a program writes as TypeScript.
import { ANYWHERE } from '../model/cidr';
import type { InputSyntax, Notation } from '../model/cluster';
import { fail, quote } from '../model/errors';
import { variableIn } from '../model/firewall';
import type { OptionValue } from '../model/matrix';
import type { Origin } from '../model/origin';
import { parsePorts } from '../model/port-text';
import type { Ports } from '../model/ports';
import { describeTraffic, protocolNumber, type Traffic } from '../model/traffic';

export const NOBODY = 'none';
/** The hosts that a firewall file writes as one word. */
export const KEYWORDS = new Map([
  ['anywhere', [ANYWHERE.ipv4.text]],
  ['anywhere-ipv6', [ANYWHERE.ipv6.text]],
  [NOBODY, []],
]);
/** `$name`, or `${name}`. */
export const VARIABLE = /^\$(?:\{([^{}\s]+)\}|([A-Za-z_][^{}\s]*))$/;
export const LOOKS_LIKE_A_RANGE = /^(?=.*[.:])([\d.]+|[\da-f.]*:[\da-f:.]*)(\/.*)?$/i;

const PLAIN_WORDS: readonly [RegExp, string][] = [
  [/Hosts\.none\(\)/g, NOBODY],
  [/Hosts\.covering\((\d+), \[\.\.\.\]\)/g, '{ covering: $1, cidrs: [...] }'],
  [/Hosts\.covering/g, 'covering'],
  [/Hosts\.subnet(s|\(id, cidr\))/g, '{ subnet: ID, cidr: RANGE }'],
  [/Hosts\.prefixList\(id, maxEntries, cidrs\)/g, '{ prefixList: ID, maxEntries: N, cidrs: [...] }'],
  [/Hosts\.securityGroup/g, '{ group: ID }'],
  [/its maxRanges/g, 'its number'],
  [/Hosts\.cidrs/g, 'ranges'],
  [/use Hosts\.union/g, 'use a list'],
  [/Hosts\.union/g, 'list'],
  [/Hosts\.role/g, "the role's name"],
  [/Ports\.icmp\(\)/g, '"icmp"'],
  [/Ports\.allTraffic\(\)/g, '"all traffic"'],
  [/\b(group|subnet|range) \$\{([^{}\s]+)\}/g, '$1 $$$2'],
  [/^The construct adds/g, 'The entry adds'],
  [/, or was imported without saying otherwise,/g, ','],
  [
    /Create or import it with allowAllOutbound: false/g,
    'To close it, set allowAllOutbound: false on the entry that creates it, or in its { group: ID }',
  ],
];
const ENUM_MEMBER = /\b[A-Z][A-Za-z]+\.([A-Z][A-Z\d_]+)\b/g;

export function textSyntax(notation: Notation): InputSyntax {
  return {
    notation,
    vpcProp: 'vpc',
    isLookupPending: () => false,
    kindOf: (text) => (variableIn(text) === undefined ? 'text' : 'expression'),
  };
}

/** Rewrites advice of ours, such as "Use Cni.CANAL", for a user who writes no code. It is not for users' own text. */
export function inNotation(notation: Notation, advice: string): string {
  if (notation === 'props') return advice;
  const withEnums = advice.replace(ENUM_MEMBER, (_, member: string) => String(parseOptionValue(member)));
  return PLAIN_WORDS.reduce((text, [code, words]) => text.replace(code, words), withEnums);
}

/** Reads `true`, `6443`, and `ip-in-ip` or `IP_IN_IP`. */
export function parseOptionValue(text: string): OptionValue {
  const word = text.trim().toLowerCase().replace(/_/g, '-');
  if (word === 'true' || word === 'false') return word === 'true';
  return /^\d+$/.test(word) ? Number(word) : word;
}

/** The same for a value of a file. YAML gives text for a number, and JSON gives the number. */
export function parseTyped(value: unknown): unknown {
  return typeof value === 'string' ? parseOptionValue(value) : value;
}

/** Reads the items of a list that is written as `istio, cert-manager`. `none` is the empty list. */
export function parseWords(value: unknown): unknown[] {
  if (typeof value !== 'string') return [value];
  return value
    .split(',')
    .map(parseOptionValue)
    .filter((word) => word !== '' && word !== NOBODY);
}

/** Reads `ephemeralPorts`: `1024-65535`, with or without `tcp`. */
export function parsePortRange(where: Origin, value: unknown): Ports | undefined {
  if (value === undefined) return undefined;
  const ports = typeof value === 'string' ? (parsePorts(`tcp ${value}`) ?? parsePorts(value)) : undefined;
  return ports ?? fail('bad-ports', where, `${quote(value)} is not a valid range of ports. Give FIRST-LAST.`);
}

/** Text that `parsePorts` reads back. It knows ICMPv6 by its number alone. */
export function describePorts(traffic: Traffic): string {
  return traffic.protocol === 'icmpv6' ? `protocol ${protocolNumber(traffic)}` : describeTraffic(traffic);
}
