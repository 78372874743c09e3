import type { Family } from '../model/cidr';
import { groupBy } from '../model/collections';
import { fail } from '../model/errors';
import type { GroupDraft, RuleDraft } from './group-draft';
import { nameOfGroup } from './layout';
import type { Direction, ExistingRule, Peer } from './types';

export const DIRECTION_WORDS: Record<Direction, string> = { in: 'inbound', out: 'outbound' };
const FAMILY_WORDS: Record<Family, string> = { ipv4: 'IPv4', ipv6: 'IPv6' };
const MOST_PARTIES_NAMED = 5;

interface Charge {
  readonly direction: Direction;
  readonly peerKind: Peer['kind'];
  readonly cost: number;
  readonly partyName: string;
}

export function refuseGroupOverflow(
  draft: GroupDraft,
  ours: readonly RuleDraft[],
  theirs: readonly ExistingRule[],
): void {
  const { path, quotas } = (draft.creator ?? draft.users[0]).declaration;
  const charges: Charge[] = [
    ...ours.map(({ direction, peer, partyName }) => ({
      direction,
      peerKind: peer.kind,
      cost: peer.kind === 'prefixList' ? peer.maxEntries : 1,
      partyName,
    })),
    ...theirs.map(({ direction, peerKind }) => ({
      direction,
      peerKind,
      cost: 1,
      partyName: 'other rules of the group',
    })),
  ];

  for (const [direction, ofDirection] of groupBy(charges, (charge) => charge.direction)) {
    for (const [family, otherFamily] of [
      ['ipv4', 'ipv6'],
      ['ipv6', 'ipv4'],
    ] as const) {
      // A group, and a prefix list of unknown family, count against both families.
      const counted = ofDirection.filter((charge) => charge.peerKind !== otherFamily);
      if (total(counted) <= quotas.rulesPerGroup) continue;
      fail(
        path,
        `security group ${nameOfGroup(draft)} needs ${total(counted)} ${DIRECTION_WORDS[direction]} ` +
          `${FAMILY_WORDS[family]} rules, and the quota is ${quotas.rulesPerGroup} (${largestShares(counted)}). ` +
          'Give fewer and wider ranges, or a security group in their place, ' +
          'or have AWS raise the quota and set quotas.rulesPerGroup.',
      );
    }
  }
}

function total(charges: readonly Charge[]): number {
  return charges.reduce((sum, charge) => sum + charge.cost, 0);
}

function largestShares(charges: readonly Charge[]): string {
  return [...groupBy(charges, (charge) => charge.partyName)]
    .map(([name, ofParty]) => ({ name, cost: total(ofParty) }))
    .sort((a, b) => b.cost - a.cost)
    .slice(0, MOST_PARTIES_NAMED)
    .map(({ name, cost }) => `${name}: ${cost}`)
    .join(', ');
}
