// What can be told of a network ACL from its entries alone.
import type { Acl, Entry } from '../../inventory/inventory';
import type { Family } from '../../model/cidr';
import { ALL_TRAFFIC, covers, type Direction, DIRECTIONS, hasPorts, type Traffic } from '../../model/traffic';
import { contentOf, numberOf } from '../../plan/acls/rule-numbers';
import { type PacketSet, packetSetOf } from '../packets';

/** The last port that Linux picks for a client, which every other system's range holds too. */
export const IN_EVERY_EPHEMERAL_RANGE = 60999;

/** Each takes a hash of every entry. */
const FRACTIONS = new WeakMap<Acl, number>();

export function matchesEverything({ traffic, peer }: Entry): boolean {
  return traffic.protocol === ALL_TRAFFIC.protocol && peer.cidr?.prefix === 0;
}

/** As a VPC's default ACL does, it leaves everything to the security groups. */
export function allowsEverything(acl: Acl, families: readonly Family[] = ['ipv4']): boolean {
  const isOpen = (entry: Entry): boolean => entry.allows && matchesEverything(entry) && !entry.uncertainty;
  const has = (way: Direction, family: Family): boolean =>
    acl.rules.some(({ direction, peer }) => direction === way && peer.cidr?.family === family);
  return (
    isComplete(acl) && acl.rules.every(isOpen) && DIRECTIONS.every((way) => families.every((each) => has(way, each)))
  );
}

export function isComplete({ isDescribed, gaps }: Acl): boolean {
  return isDescribed && gaps.length === 0;
}

/** Apart from what it denies, this direction leaves the work to the security groups. */
export function isLeftToGroups({ rules }: Acl, direction: Direction): boolean {
  const allowing = rules.filter((entry) => entry.allows && entry.direction === direction);
  const certain = allowing.filter(({ uncertainty }) => !uncertainty);
  return (certain.length > 0 ? certain : allowing).every(matchesEverything);
}

export function entriesBefore({ rules }: Acl, { direction, ruleNumber }: Entry): Entry[] {
  return rules.filter((each) => each.direction === direction && each.ruleNumber < ruleNumber);
}

export function isCertain({ uncertainty, peer }: Entry): boolean {
  return !uncertainty && peer.cidr !== undefined;
}

/** It reads as all that it may be, so it may look as if it allowed everything. */
export function hasUnresolvedValue({ uncertainty }: Entry): boolean {
  return uncertainty?.kind === 'unresolvedValue';
}

/** What an earlier entry allows or denies for certain, so that this one has no say in it. */
export function shadowOn(acl: Acl, entry: Entry): PacketSet[] {
  return entriesBefore(acl, entry).filter(isCertain).map(packetSetOf);
}

/** An entry for one listening port is not there for replies, even if the port lies among the ephemeral ones. */
export function isForReplies({ traffic }: Entry, ephemeralPorts: Required<Traffic>): boolean {
  if (!hasPorts(traffic)) return traffic.protocol === ALL_TRAFFIC.protocol;
  const port = Math.min(IN_EVERY_EPHEMERAL_RANGE, ephemeralPorts.toPort);
  return (
    (traffic.fromPort < port && port <= traffic.toPort) ||
    covers(traffic, { ...ephemeralPorts, protocol: traffic.protocol })
  );
}

/** The share of its entries that have the rule number that a construct would give them. By chance, next to none do. */
export function fractionGeneratedByLibrary(acl: Acl): number {
  const { rules } = acl;
  const hasOurNumber = ({ traffic, peer, ruleNumber, allows }: Entry): boolean =>
    allows && [0, 1].includes(ruleNumber - numberOf(contentOf(traffic, peer.name.key)));
  const fraction = FRACTIONS.get(acl) ?? rules.filter(hasOurNumber).length / Math.max(rules.length, 1);
  FRACTIONS.set(acl, fraction);
  return fraction;
}

/** Whether a construct wrote it, though somebody may have changed it since. */
export function isByConstruct(acl: Acl): boolean {
  return fractionGeneratedByLibrary(acl) > 1 / 2;
}
