// What can be told of a network ACL from its entries alone.
import type { Acl, Entry } from '../../inventory/inventory';
import { ALL_TRAFFIC, covers, type Direction, DIRECTIONS, hasPorts, type Traffic } from '../../model/traffic';
import { contentOf, numberOf } from '../../plan/acls/rule-numbers';
import type { Matcher } from '../evaluate';
import type { FlowDoubt } from '../finding';
import { packetSetOf } from '../packets';

/** The last port that Linux picks for a client, which every other system's range holds too. */
const IN_EVERY_EPHEMERAL_RANGE = 60999;

export interface EntryMatcher extends Matcher {
  readonly entry: Entry;
  readonly uncertainty?: FlowDoubt;
}

export type AclMatchers = Readonly<Record<Direction, readonly EntryMatcher[]>>;

export function matchersOf(acl: Acl): AclMatchers {
  return { in: matchersFor(acl, 'in'), out: matchersFor(acl, 'out') };
}

/** In the order in which AWS tries them. */
function matchersFor(acl: Acl, direction: Direction): EntryMatcher[] {
  return acl.rules
    .filter((entry) => entry.direction === direction)
    .sort((a, b) => a.ruleNumber - b.ruleNumber)
    .map((entry) => {
      const { peer, allows, ruleNumber } = entry;
      const uncertainty =
        entry.uncertainty ?? (peer.cidr ? undefined : ({ kind: 'unresolvedValue', name: peer.name.text } as const));
      return {
        ...packetSetOf(entry),
        entry,
        denies: !allows,
        uncertainty: uncertainty && { type: 'entry', ruleNumber, uncertainty },
      };
    });
}

export function matchesEverything({ traffic, peer }: Entry): boolean {
  return traffic.protocol === ALL_TRAFFIC.protocol && peer.cidr?.prefix === 0;
}

/** As a VPC's default ACL does, it leaves everything to the security groups. */
export function allowsEverything({ rules, isDescribed }: Acl): boolean {
  const isOpen = (entry: Entry): boolean => entry.allows && matchesEverything(entry) && !entry.uncertainty;
  return (
    isDescribed && rules.every(isOpen) && DIRECTIONS.every((way) => rules.some(({ direction }) => direction === way))
  );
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
export function fractionGeneratedByLibrary({ rules }: Acl): number {
  const hasOurNumber = ({ traffic, peer, ruleNumber, allows }: Entry): boolean =>
    allows && [0, 1].includes(ruleNumber - numberOf(contentOf(traffic, peer.name.key)));
  return rules.filter(hasOurNumber).length / Math.max(rules.length, 1);
}
