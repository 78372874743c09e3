import { FAMILIES, type Family, FAMILY_WORDS } from '../../model/cidr';
import { groupBy } from '../../model/collections';
import { type Direction, type Traffic, trafficKey } from '../../model/traffic';
import type { SurveyedGroup } from './plan-group';
import { nameOfGroup, type ResolvedParty } from '../resolve';
import { DIRECTION_WORDS, type Overflow } from '../overflow';
import type { Peer } from '../types';

const MOST_PARTIES_NAMED = 5;

/** Rules that count toward a quota, ours or the user's. */
interface Debit {
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly peers: readonly { readonly kind: Peer['kind']; readonly key: string; readonly maxEntries?: number }[];
  readonly partyName: string;
  readonly site?: ResolvedParty;
}

type Charge = Debit & Record<Family, number>;

/** Counts without making a rule, since a fleet may ask for a hundred thousand. */
export function* groupOverflows(group: SurveyedGroup): Generator<Overflow> {
  const { path, quotas } = (group.creator ?? group.users[0]).cluster;
  const theirs = [...group.existing.values()].map(([{ direction, traffic, peerKind, peer }]): Debit => ({
    direction,
    traffic,
    peers: [{ kind: peerKind, key: peer }],
    partyName: 'other rules of the group',
  }));
  for (const [direction, debits] of groupBy<Debit, Direction>([...group.demands, ...theirs], (it) => it.direction)) {
    const charges = [...groupBy(debits, ({ traffic }) => trafficKey(traffic)).values()].flatMap(chargeOnce);
    for (const family of FAMILIES) {
      const count = total(charges, family);
      if (count <= quotas.rulesPerGroup) continue;
      const named = largestShares(charges, family, (charge) => charge.partyName).slice(0, MOST_PARTIES_NAMED);
      yield {
        path,
        count,
        limit: quotas.rulesPerGroup,
        sites: largestShares(charges, family, (charge) => charge.site).flatMap(([site]) => site ?? []),
        problem:
          `security group ${nameOfGroup(group)} needs ${count} ${DIRECTION_WORDS[direction]} ${FAMILY_WORDS[family]} ` +
          `rules, and the quota is ${quotas.rulesPerGroup} (${named.map((share) => share.join(': ')).join(', ')}).`,
        waysOut:
          'give fewer peers, or a security group in their place, ' +
          'or have AWS raise the quota and set quotas.rulesPerGroup.',
      };
    }
  }
}

/** A rule that several ask for is charged to the first. */
function chargeOnce(sameTraffic: readonly Debit[]): Charge[] {
  const paid = new Map<string, number>();
  // Rows that repeat a flow share its list of peers, which is walked once.
  return [...groupBy(sameTraffic, ({ peers }) => peers).values()].map(([debit]) => {
    const charge = { ...debit, ipv4: 0, ipv6: 0 };
    for (const { kind, key, maxEntries = 1 } of debit.peers) {
      const due = maxEntries - (paid.get(key) ?? 0);
      if (due <= 0) continue;
      paid.set(key, maxEntries);
      // A group, and a prefix list of unknown family, count against both families.
      if (kind !== 'ipv6') charge.ipv4 += due;
      if (kind !== 'ipv4') charge.ipv6 += due;
    }
    return charge;
  });
}

function total(charges: readonly Charge[], family: Family): number {
  return charges.reduce((sum, charge) => sum + charge[family], 0);
}

function largestShares<K>(charges: readonly Charge[], family: Family, payerOf: (charge: Charge) => K): [K, number][] {
  return [...groupBy(charges, payerOf)]
    .map(([payer, ofPayer]): [K, number] => [payer, total(ofPayer, family)])
    .filter(([, cost]) => cost > 0)
    .sort(([, a], [, b]) => b - a);
}
