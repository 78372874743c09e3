import { BlockList } from 'node:net';
import type { Acl, Entry } from './firewall';

export interface Packet {
  protocol: number;
  /** The destination port, or the ICMP type. */
  port: number;
  code?: number;
}

const ranges = new Map<string, BlockList>();
const familyOf = (text: string) => (text.includes(':') ? 'ipv6' : 'ipv4');

export function holds(range: string, address: string) {
  if (familyOf(range) !== familyOf(address)) return false;
  if (!ranges.has(range)) {
    const [network, prefix] = range.split('/');
    const list = new BlockList();
    list.addSubnet(network, Number(prefix), familyOf(range));
    ranges.set(range, list);
  }
  return ranges.get(range)!.check(address, familyOf(address));
}

function matches({ protocol, from, to }: Entry, packet: Packet) {
  if (protocol === -1) return true;
  if (protocol !== packet.protocol) return false;
  if ([1, 58].includes(protocol)) return [-1, packet.port].includes(from!) && [-1, packet.code ?? 0].includes(to!);
  return from === undefined || (from <= packet.port && packet.port <= to!);
}

/** As AWS does it: the lowest matching number decides, and what nothing matches is denied. */
export function aclPasses(acl: Acl, direction: Entry['direction'], peer: string, packet: Packet) {
  const matching = acl.entries.filter(
    (entry) => entry.direction === direction && matches(entry, packet) && holds(entry.range, peer),
  );
  return matching.sort((a, b) => a.number - b.number)[0]?.action === 'allow';
}
