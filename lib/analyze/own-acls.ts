// The ACLs that a construct wrote.
import { ANYWHERE, type Cidr } from '../model/cidr';
import { unique } from '../model/collections';
import { PATH_MTU } from '../model/icmp';
import { type Direction, describeTraffic, hasPorts, type Traffic } from '../model/traffic';
import { contentOf, numberOf } from '../plan/acls/rule-numbers';
import { gatesOf, isForEverything, isForReplies } from './acl-entries';
import { type Finding, passing } from './finding';
import { addressesOf, packetsOf, partOf, sift } from './packets';
import type { Acl, Entry } from '../inventory/inventory';

/** The share of its entries that have the number that a construct would give them. By chance that is next to none. */
export function constructsShareOf({ rules }: Acl): number {
  const isNumbered = ({ traffic, peer, ruleNumber, allows }: Entry): boolean =>
    allows && [0, 1].includes(ruleNumber - numberOf(contentOf(traffic, peer.name.key)));
  return rules.filter(isNumbered).length / Math.max(rules.length, 1);
}

/**
 * What a construct adds to the flows: path MTU, and the replies to open outbound. Where the flows are not judged, each
 * entry for replies at least has to hold all of their ports.
 */
export function lackingInOwnAcl(acl: Acl, ephemeralPorts: Required<Traffic>, areFlowsJudged: boolean): Finding[] {
  const { rules } = acl;
  const families = unique(['ipv4' as const, ...rules.flatMap(({ peer }) => peer.cidr?.family ?? [])]);
  const open = rules.filter((entry) => entry.direction === 'out' && isForEverything(entry));
  const replies = areFlowsJudged
    ? []
    : rules.filter((entry) => hasPorts(entry.traffic) && isForReplies(entry, ephemeralPorts));
  const repliesOf = (protocol: string): Traffic => ({ ...ephemeralPorts, protocol });
  return [
    ...families.flatMap((family) =>
      (['in', 'out'] as const).flatMap((way) =>
        lacking(acl, way, PATH_MTU[family], ANYWHERE[family], 'path MTU discovery'),
      ),
    ),
    ...open.flatMap(({ peer }) =>
      ['tcp', 'udp'].flatMap((protocol) =>
        lacking(acl, 'in', repliesOf(protocol), peer.cidr, 'replies to open outbound'),
      ),
    ),
    ...replies.flatMap(({ direction, traffic, peer }) =>
      lacking(acl, direction, repliesOf(traffic.protocol), peer.cidr, 'replies'),
    ),
  ];
}

function lacking(acl: Acl, direction: Direction, whole: Traffic, cidr: Cidr | undefined, purpose: string): Finding[] {
  if (!cidr) return [];
  const { closed } = sift({ packets: packetsOf(whole), addresses: addressesOf([cidr]) }, gatesOf(acl, direction));
  const [group, peer, detail] = [acl.name.text, cidr.text, `Needed for: ${purpose}.`];
  return closed.map(({ packets }) => {
    const traffic = partOf(whole, packets);
    const summary = `${group} does not ${passing(direction, describeTraffic(traffic), peer)}.`;
    return { kind: 'missing', group, direction, peer, traffic, summary, detail, at: acl.at };
  });
}
