import { groupBy, unique } from '../../model/collections';
import { ruleDescription } from '../../model/description';
import { ALL_TRAFFIC, ruleKey } from '../../model/traffic';
import { tagsOf } from '../agreement';
import type { RuleRequest, GroupDraft } from './draft';
import { fingerprint } from '../identity';
import type { GroupRule, RulePeer } from '../types';

export interface KeyedRule {
  readonly key: string;
  readonly rule: GroupRule;
  readonly isAllowAll: boolean;
}

interface RequestedRule {
  readonly request: RuleRequest;
  readonly peer: RulePeer;
}

/** The rules that the group's requests ask for, without duplicates. */
export function rulesOf({ id, requests }: GroupDraft): KeyedRule[] {
  const requested = requests.flatMap((request) => request.peers.map((peer) => ({ request, peer })));
  const byKey = groupBy(requested, ({ request, peer }) => ruleKey(request.direction, request.traffic, peer.key));
  return [...byKey].map(([key, equal]) => ({
    key,
    rule: ruleOf(fingerprint(id.key, key), equal),
    isAllowAll: equal[0].request.isAllowAll === true,
  }));
}

function ruleOf(hash: string, equal: readonly RequestedRule[]): GroupRule {
  const { direction, traffic } = equal[0].request;
  const ports = unique([traffic.fromPort, traffic.toPort].filter((port) => port !== undefined && port >= 0));
  const protocol = traffic.protocol === ALL_TRAFFIC.protocol ? 'all' : traffic.protocol;
  const reasons = equal.map(({ request }) => request);
  const [purpose] = reasons.map((reason) => reason.purpose).sort();
  const withOwner = equal.filter(({ peer }) => peer.kind === 'group' && peer.ownerAccount !== undefined);
  return {
    idWords: [direction, `${protocol}${ports.join('to')}`, `x${hash}`],
    direction,
    traffic,
    peer: (withOwner.at(-1) ?? equal[0]).peer,
    description: ruleDescription(purpose) || undefined,
    tags: tagsOf(unique(reasons.map(({ requestedBy }) => requestedBy))),
    reasons,
  };
}
