// What can be told of an ACL from its entries alone.
import { ANYWHERE, FAMILIES } from '../model/cidr';
import { type Direction, ALL_TRAFFIC, hasPorts, type Traffic } from '../model/traffic';
import { boxOf, type Gate } from './packets';
import type { Acl, Entry } from '../inventory/inventory';

/** The last port that Linux picks for a client, which every other system's range holds too. */
const IN_EVERY_EPHEMERAL_RANGE = 60999;

export type EntryGate = Gate & { readonly doubt?: string };

/** In the order in which AWS tries them. */
export function gatesOf(acl: Acl, direction: Direction): EntryGate[] {
  return acl.rules
    .filter((entry) => entry.direction === direction)
    .sort((a, b) => a.ruleNumber - b.ruleNumber)
    .map((entry) => {
      const { peer, allows, doubt, ruleNumber } = entry;
      const why = doubt ?? (peer.cidr ? undefined : `has the range ${peer.name.text}, which is not resolved`);
      return { ...boxOf(entry), denies: !allows, doubt: why && `entry ${ruleNumber} ${why}` };
    });
}

export function isForEverything({ traffic, peer }: Entry): boolean {
  return (
    traffic.protocol === ALL_TRAFFIC.protocol && FAMILIES.some((family) => peer.name.key === ANYWHERE[family].text)
  );
}

/** As a VPC's default ACL does, it leaves everything to the security groups. */
export function passesAll({ rules, isDescribed }: Acl): boolean {
  const isOpen = (entry: Entry): boolean => entry.allows && isForEverything(entry) && entry.doubt === undefined;
  return (
    isDescribed && rules.every(isOpen) && ['in', 'out'].every((way) => rules.some(({ direction }) => direction === way))
  );
}

/** An entry for one listening port is not there for replies, even if the port lies among theirs. */
export function isForReplies({ traffic }: Entry, ephemeralPorts: Required<Traffic>): boolean {
  const port = Math.min(IN_EVERY_EPHEMERAL_RANGE, ephemeralPorts.toPort);
  return hasPorts(traffic)
    ? traffic.fromPort < port && port <= traffic.toPort
    : traffic.protocol === ALL_TRAFFIC.protocol;
}
