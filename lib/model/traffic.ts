import { unique } from './collections';

/** A protocol and its ports, in the one spelling that two equal rules share. */
export interface Traffic {
  /** `tcp`, `udp`, `icmp`, `icmpv6`, another protocol's number, or `-1` for all. */
  readonly protocol: string;
  /** The first port, or the ICMP type (-1 for all). Absent where the protocol has neither. */
  readonly fromPort?: number;
  /** The last port, or the ICMP code (-1 for all). */
  readonly toPort?: number;
}

/** Inbound or outbound, as seen by the machines behind a security group or a network ACL. */
export type Direction = 'in' | 'out';

export const DIRECTIONS: readonly Direction[] = ['in', 'out'];

/** As AWS and Terraform call them. */
export const AWS_DIRECTIONS = { in: 'ingress', out: 'egress' } as const;

export function opposite(direction: Direction): Direction {
  return direction === 'in' ? 'out' : 'in';
}

export const HIGHEST_PORT = 65535;
/** Of a protocol's number, and of an ICMP type or code. */
export const HIGHEST_BYTE = 255;
/** As an ICMP type or code: every one. */
export const ANY = -1;
export const ALL_TRAFFIC: Traffic = { protocol: '-1' };
/** Where replies go: a NAT gateway or a masqueraded pod may send from any of these. */
export const DEFAULT_EPHEMERAL_PORTS = { protocol: 'tcp', fromPort: 1024, toPort: HIGHEST_PORT };

const PROTOCOL_NUMBERS = new Map([
  ['icmp', 1],
  ['tcp', 6],
  ['udp', 17],
  ['icmpv6', 58],
]);
const PROTOCOL_NAMES = new Map([
  ...[...PROTOCOL_NUMBERS].map(([name, number]): [string, string] => [String(number), name]),
  ['all', ALL_TRAFFIC.protocol],
]);

/** Reads a rule's fields as EC2 does: `6` is `tcp`, and ports count only where the protocol has them. */
export function trafficOf(protocolText: string | number, fromPort?: number, toPort?: number): Traffic {
  const lowerCase = String(protocolText).toLowerCase();
  const protocol = PROTOCOL_NAMES.get(lowerCase) ?? lowerCase;
  if (hasPorts({ protocol })) return { protocol, fromPort: fromPort ?? 0, toPort: toPort ?? HIGHEST_PORT };
  if (isIcmp({ protocol })) return { protocol, fromPort: fromPort ?? ANY, toPort: toPort ?? ANY };
  return { protocol };
}

export function hasPorts(traffic: Traffic): traffic is Required<Traffic> {
  return traffic.protocol === 'tcp' || traffic.protocol === 'udp';
}

export function isIcmp(traffic: Traffic): boolean {
  return traffic.protocol === 'icmp' || traffic.protocol === 'icmpv6';
}

export function protocolNumber(traffic: Traffic): number {
  return PROTOCOL_NUMBERS.get(traffic.protocol) ?? Number(traffic.protocol);
}

/** Whether everything that `inner` matches, `outer` matches too. */
export function covers(outer: Traffic, inner: Traffic): boolean {
  if (outer.protocol === ALL_TRAFFIC.protocol) return true;
  if (outer.protocol !== inner.protocol) return false;
  if (hasPorts(outer) && hasPorts(inner)) return outer.fromPort <= inner.fromPort && inner.toPort <= outer.toPort;
  return [ANY, inner.fromPort].includes(outer.fromPort) && [ANY, inner.toPort].includes(outer.toPort);
}

/** Deployed IDs and rule numbers are hashed from this text, so it must never change. */
export function trafficKey(traffic: Traffic): string {
  return `${traffic.protocol}:${traffic.fromPort ?? ''}:${traffic.toPort ?? ''}`;
}

/** What makes two rules of a group duplicates in EC2. Deployed IDs are hashed from it, so it must never change. */
export function ruleKey(direction: Direction, traffic: Traffic, peerKey: string): string {
  return `${direction} ${trafficKey(traffic)} ${peerKey}`;
}

export function byPort(a: Traffic, b: Traffic): number {
  return protocolNumber(a) - protocolNumber(b) || (a.fromPort ?? 0) - (b.fromPort ?? 0);
}

/** `443`, or `30000-32767`. */
export function portRangeOf({ fromPort, toPort }: Required<Traffic>): string {
  return fromPort === toPort ? String(fromPort) : `${fromPort}-${toPort}`;
}

/** For messages: `tcp 443`, `udp 30000-32767`, `icmp type 8`, `protocol 50`. */
export function describeTraffic(traffic: Traffic): string {
  const { protocol, fromPort, toPort } = traffic;
  if (hasPorts(traffic)) return `${protocol} ${portRangeOf(traffic)}`;
  if (!isIcmp(traffic)) return protocol === ALL_TRAFFIC.protocol ? 'all traffic' : `protocol ${protocol}`;
  return `${protocol}${fromPort === ANY ? '' : ` type ${fromPort}`}${toPort === ANY ? '' : ` code ${toPort}`}`;
}

export function listTraffic(traffics: readonly Traffic[]): string {
  return unique([...traffics].sort(byPort).map(describeTraffic)).join(', ');
}
