// Judges packets against synthesized output, as AWS documents that it does.
import { holds, isIpv6 } from './addresses';
import type { Acl, Entry, Firewall, Rule } from './firewall';

export interface Packet {
  protocol: number;
  /** The destination port, or the ICMP type. */
  port: number;
  code?: number;
}

/** All that a group's rule can know the other end by. */
export interface Peer {
  address?: string;
  /** Its groups and prefix lists. */
  names: string[];
}

export interface Machine extends Peer {
  address: string;
  subnet?: string;
  /** Those of its groups that the stack writes on. */
  groups: string[];
}

export const isIcmp = (protocol: number) => protocol === 1 || protocol === 58;

export function protocolNumber({ protocol }: Pick<Rule, 'protocol'>) {
  return { icmp: 1, tcp: 6, udp: 17, icmpv6: 58 }[protocol] ?? Number(protocol);
}

export function matches({ protocol, from, to }: { protocol: number; from?: number; to?: number }, packet: Packet) {
  if (protocol === -1) return true;
  if (protocol !== packet.protocol) return false;
  if (isIcmp(protocol)) return [-1, packet.port].includes(from!) && [-1, packet.code ?? 0].includes(to!);
  return from === undefined || (from <= packet.port && packet.port <= to!);
}

/** The lowest matching number decides, and what nothing matches is denied. */
export function aclPasses(acl: Acl, direction: Entry['direction'], peer: string, packet: Packet) {
  const matching = acl.entries.filter(
    (entry) => entry.direction === direction && matches(entry, packet) && holds(entry.range, peer),
  );
  return matching.sort((a, b) => a.number - b.number)[0]?.action === 'allow';
}

/** The rules of these groups that name the peer. A packet passes if any of them matches it. */
export function rulesFor({ rules }: Firewall, groups: string[], direction: Rule['direction'], peer: Peer) {
  const namesPeer = (text: string) =>
    peer.names.includes(text) || (text.includes('/') && peer.address !== undefined && holds(text, peer.address));
  return rules
    .filter((rule) => rule.direction === direction && groups.includes(rule.group) && namesPeer(rule.peer))
    .map((rule) => ({ ...rule, protocol: protocolNumber(rule) }));
}

/** What stops a request or its replies between two machines, if anything does. Groups remember, and ACLs do not. */
export function obstacle(firewall: Firewall, from: Machine, to: Machine, request: Packet, replies: Packet[]) {
  const groupsStop = (near: Machine, direction: Rule['direction'], far: Machine) =>
    near.groups.length > 0 && !rulesFor(firewall, near.groups, direction, far).some((rule) => matches(rule, request));
  const aclStops = (near: Machine, direction: Rule['direction'], far: Machine, packet: Packet) => {
    const acl = firewall.acls.find(({ subnet }) => subnet === near.subnet && subnet !== far.subnet);
    return acl !== undefined && !aclPasses(acl, direction, far.address, packet);
  };
  if (isIpv6(from.address) !== isIpv6(to.address)) throw new Error('the machines are of two families');
  if (groupsStop(from, 'out', to)) return "the sender's groups";
  if (aclStops(from, 'out', to, request)) return "the sender's ACL";
  if (aclStops(to, 'in', from, request)) return "the listener's ACL";
  if (groupsStop(to, 'in', from)) return "the listener's groups";
  if (replies.some((reply) => aclStops(to, 'out', from, reply))) return "the listener's ACL, on the way back";
  if (replies.some((reply) => aclStops(from, 'in', to, reply))) return "the sender's ACL, on the way back";
  return undefined;
}
