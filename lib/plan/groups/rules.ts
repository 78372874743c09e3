import { groupBy, unique } from '../../model/collections';
import { ruleDescription } from '../../model/description';
import { ALL_TRAFFIC, ruleKey } from '../../model/traffic';
import { tagsOf } from '../agreement';
import type { Demand, GroupDraft } from './draft';
import { fingerprint } from '../identity';
import type { GroupRule, Peer } from '../types';

export interface KeyedRule {
  readonly key: string;
  readonly rule: GroupRule;
  readonly isAllowAll: boolean;
}

interface Wish {
  readonly demand: Demand;
  readonly peer: Peer;
}

/** Each rule that the group's demands come to, once. */
export function rulesOf({ id, demands }: GroupDraft): KeyedRule[] {
  const wishes = demands.flatMap((demand) => demand.peers.map((peer) => ({ demand, peer })));
  const byKey = groupBy(wishes, ({ demand, peer }) => ruleKey(demand.direction, demand.traffic, peer.key));
  return [...byKey].map(([key, equal]) => ({
    key,
    rule: ruleOf(fingerprint(id.key, key), equal),
    isAllowAll: equal[0].demand.isAllowAll === true,
  }));
}

function ruleOf(print: string, equal: readonly Wish[]): GroupRule {
  const { direction, traffic } = equal[0].demand;
  const ports = unique([traffic.fromPort, traffic.toPort].filter((port) => port !== undefined && port >= 0));
  const protocol = traffic.protocol === ALL_TRAFFIC.protocol ? 'all' : traffic.protocol;
  const [purpose] = equal.map(({ demand }) => demand.purpose).sort();
  const withOwner = equal.filter(({ peer }) => peer.kind === 'group' && peer.ownerAccount !== undefined);
  return {
    idWords: [direction, `${protocol}${ports.join('to')}`, `x${print}`],
    direction,
    traffic,
    peer: (withOwner.at(-1) ?? equal[0]).peer,
    description: ruleDescription(purpose) || undefined,
    tags: tagsOf(unique(equal.map(({ demand }) => demand.layout))),
  };
}
