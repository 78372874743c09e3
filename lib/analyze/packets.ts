// Sets of packets as boxes: a span of protocols and ports, times a set of far addresses.
import { ANYWHERE, type Cidr, cidrAt, contains, type Family, sizeOf } from '../model/cidr';
import { unique } from '../model/collections';
import { knownCidrs } from '../model/range-text';
import { common, encloses, joined, overlap, type Span, without } from '../model/spans';
import { ALL_TRAFFIC, ANY, hasPorts, isIcmp, protocolNumber, type Traffic, trafficOf } from '../model/traffic';
import type { Rule } from '../inventory/inventory';

export type Addresses = readonly Span<bigint>[];

export interface Box {
  readonly packets: Span<number>;
  readonly addresses: Addresses;
}

/** A rule or an entry. */
export interface Gate extends Box {
  readonly denies?: boolean;
}

const BYTE = 256;
/** Ports, or an ICMP type and code. */
const PER_PROTOCOL = BYTE * BYTE;
/** IPv6 lies above IPv4 on one line, aligned to its own size. */
const OFFSETS: Record<Family, bigint> = { ipv4: 0n, ipv6: sizeOf('ipv6', 0) };

const PRIVATE_RANGES = knownCidrs(['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10']);
/** No one site has a range with a shorter prefix. */
const WIDEST_SITE = 7;

export const EVERYWHERE = addressesOf([ANYWHERE.ipv4, ANYWHERE.ipv6]);

/** A peer that is no known range may be anywhere. */
export function boxOf({ traffic, peer }: Rule): Box {
  return { packets: packetsOf(traffic), addresses: peer.cidr ? addressesOf([peer.cidr]) : EVERYWHERE };
}

export function packetsOf(traffic: Traffic): Span<number> {
  if (traffic.protocol === ALL_TRAFFIC.protocol) return { start: 0, end: BYTE * PER_PROTOCOL };
  const base = protocolNumber(traffic) * PER_PROTOCOL;
  if (hasPorts(traffic)) return { start: base + traffic.fromPort, end: base + traffic.toPort + 1 };
  const { fromPort: type = ANY, toPort: code = ANY } = traffic;
  if (!isIcmp(traffic) || type === ANY) return { start: base, end: base + PER_PROTOCOL };
  const start = base + type * BYTE + Math.max(code, 0);
  return { start, end: start + (code === ANY ? BYTE : 1) };
}

/** The part of `whole` that the packets are. Only a range of ports can be spelled in part. */
export function partOf(whole: Traffic, { start, end }: Span<number>): Traffic {
  return hasPorts(whole) ? trafficOf(whole.protocol, start % PER_PROTOCOL, (end - 1) % PER_PROTOCOL) : whole;
}

/** `type 0 code 0`, if the packets are one type or one code of ICMP. */
export function describeIcmp(whole: Traffic, [{ start, end }, ...more]: readonly Span<number>[]): string | undefined {
  if (!isIcmp(whole) || more.length > 0) return undefined;
  const type = `type ${Math.floor(start / BYTE) % BYTE}`;
  return end - start === 1 ? `${type} code ${start % BYTE}` : end - start === BYTE ? type : undefined;
}

export function addressesOf(cidrs: readonly Cidr[]): Addresses {
  return joined(
    cidrs.map(({ family, first, prefix }) => {
      const start = OFFSETS[family] + first;
      return { start, end: start + sizeOf(family, prefix) };
    }),
  );
}

/** The fewest ranges that hold exactly these addresses. */
export function cidrsOf(addresses: Addresses): Cidr[] {
  const cidrs: Cidr[] = [];
  for (const span of addresses) {
    const family = span.start < OFFSETS.ipv6 ? 'ipv4' : 'ipv6';
    for (let { start } = span, prefix = 0; start < span.end; prefix = 0) {
      while (start % sizeOf(family, prefix) !== 0n || start + sizeOf(family, prefix) > span.end) prefix++;
      cidrs.push(cidrAt({ ...ANYWHERE[family], first: start - OFFSETS[family] }, prefix));
      start += sizeOf(family, prefix);
    }
  }
  return cidrs;
}

export function isPrivate(cidr: Cidr): boolean {
  return PRIVATE_RANGES.some((range) => contains(range, cidr) || contains(cidr, range));
}

/** Halves of the world count too. */
export function isWorldwide(cidr: Cidr | undefined): boolean {
  return cidr !== undefined && cidr.prefix < WIDEST_SITE;
}

export function meet(a: Box, b: Box): boolean {
  return overlap(a.packets, b.packets) && common(a.addresses, b.addresses).length > 0;
}

/** What of `wanted` does not get through. The first gate that matches a packet decides, and without one it is dropped. */
export function stopped(wanted: Box, allGates: readonly Gate[]): Box[] {
  const gates = allGates.filter(({ packets }) => overlap(packets, wanted.packets));
  const { start: first, end: last } = wanted.packets;
  const inner = gates
    .flatMap(({ packets }) => [packets.start, packets.end])
    .filter((edge) => first < edge && edge < last);
  const edges = unique([first, ...inner, last]).sort((a, b) => a - b);

  const boxes: Box[] = [];
  for (let at = 1; at < edges.length; at++) {
    const packets = { start: edges[at - 1], end: edges[at] };
    const addresses = stoppedAddresses(
      wanted.addresses,
      gates.filter((gate) => encloses(gate.packets, packets)),
    );
    const previous = boxes.at(-1);
    if (previous?.packets.end === packets.start && areSame(previous.addresses, addresses)) {
      boxes[boxes.length - 1] = { packets: { ...packets, start: previous.packets.start }, addresses };
    } else if (addresses.length > 0) boxes.push({ packets, addresses });
  }
  return boxes;
}

/** What is stopped however the doubtful gates turn out, what depends on them, and which of them it depends on. */
export function sift<T extends Gate & { readonly doubt?: string }>(
  wanted: Box,
  gates: readonly T[],
): { closed: Box[]; uncertain: Box[]; causes: T[] } {
  const atWorst = stopped(
    wanted,
    gates.filter(({ doubt, denies }) => doubt === undefined || denies),
  );
  if (atWorst.length === 0) return { closed: [], uncertain: [], causes: [] };
  const closed = stopped(
    wanted,
    gates.filter(({ doubt, denies }) => doubt === undefined || !denies),
  );
  const uncertain = atWorst.flatMap((box) => stopped(box, closed));
  return { closed, uncertain, causes: gates.filter((gate) => gate.doubt && uncertain.some((box) => meet(box, gate))) };
}

/** Gates that allow are taken in one step, since each may cut the rest into more pieces. */
function stoppedAddresses(wanted: Addresses, gates: readonly Gate[]): Addresses {
  let [undecided, denied]: Addresses[] = [wanted, []];
  let allowing: Addresses[] = [];
  for (const gate of [...gates, { addresses: wanted, denies: true }]) {
    if (gate.denies) {
      undecided = without(undecided, joined(allowing.flat()));
      denied = joined([...denied, ...common(undecided, gate.addresses)]);
      allowing = [];
    }
    allowing.push(gate.addresses);
  }
  return denied;
}

function areSame(a: Addresses, b: Addresses): boolean {
  return a.length === b.length && a.every(({ start, end }, at) => start === b[at].start && end === b[at].end);
}
