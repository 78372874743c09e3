// Flags may leave a party out. A rule on its ports then suggests where it is, and the report says that this is a guess.
import type { Peer, Rule } from '../../inventory/inventory';
import { groupBy, uniqueBy } from '../../model/collections';
import { ruleDescription } from '../../model/description';
import { covers } from '../../model/traffic';
import { AclPurposes } from '../acls/purposes';
import { judgedAcls } from '../acls/subnets';
import { allowsTheWorld, rangesOfPeer } from '../addresses';
import { isCoveredBy } from '../evaluate';
import { allowedBy, relatedEnds, RuleExplainer } from '../groups/explain';
import { type ClusterGroup, rulesToExplain } from '../groups/unexplained';
import { EVERYWHERE } from '../packets';
import { isIngress, isIngressRule } from './ingress';
import { isOptional, omittedAmong } from './omitted';
import type { FlowEnd, Guesses, PlacedFirewall, PlacedParty } from './placed-firewall';
import { hasConstructsGroups, isMadeByConstruct } from './tagged-groups';

/** A rule that no placed party explains, and the omitted parties that would. */
interface Lead {
  readonly rule: Rule;
  readonly candidates: readonly PlacedParty[];
  /** Its prefix list may hold the world, for which those parties would not be guessed. */
  readonly mayBeTheWorld: boolean;
}

type Guess = readonly [PlacedParty, Peer];

export function guessOmittedParties(firewall: PlacedFirewall): PlacedFirewall {
  const leads = leadsInGroups(firewall);
  const rulesOf = (mayBeTheWorld: boolean): Set<Rule> =>
    new Set(leads.filter((lead) => lead.mayBeTheWorld === mayBeTheWorld).map(({ rule }) => rule));
  const earlier = [...firewall.guesses.peers].flatMap(([party, peers]) => peers.map((peer): Guess => [party, peer]));
  const withGuesses = (guesses: readonly Guess[]): PlacedFirewall => ({
    ...firewall,
    guesses: { rules: rulesOf(false), listRules: rulesOf(true), peers: byParty([...earlier, ...guesses]) },
  });
  const fromGroups = [...groupBy(leads, ({ rule }) => rule.peer.name.key).values()].flatMap(guessFewest);
  return withGuesses([...fromGroups, ...guessFromAcls(withGuesses(fromGroups))]);
}

function leadsInGroups(firewall: PlacedFirewall): Lead[] {
  const explainer = new RuleExplainer(firewall);
  return rulesToExplain(firewall).flatMap((judged) =>
    judged.rules.flatMap((rule) => {
      const related = judged.holders.map((near) => ({ near, ends: relatedEnds(near.ends, rule) }));
      const allEnds = related.flatMap(({ ends }) => ends);
      const omitted = omittedAmong(allEnds).filter((party) => mayBeOpenTo(firewall, party, rule, allEnds));
      if (omitted.length === 0) return [];
      const unexplained = related
        .map(({ near, ends }) => ({ ends, rest: explainer.unexplainedAt(rule, near).rest }))
        .filter(({ rest }) => rest.length > 0);
      const explains = (party: PlacedParty): boolean =>
        unexplained.every(({ ends, rest }) => {
          const fitting = ends.filter(
            (end) =>
              end.far === party && (isWrittenFor(firewall, end, judged, rule) || mayGuess(firewall, party, rule)),
          );
          return isCoveredBy(
            rest,
            fitting.flatMap((end) => allowedBy(end, rule.peer, EVERYWHERE)),
          );
        });
      const candidates = unexplained.length > 0 ? omitted.filter(explains) : [];
      const { direction, peer } = rule;
      const isUnreadList = direction === 'in' && peer.kind === 'prefixList' && !rangesOfPeer(firewall.inventory, peer);
      const mayBeTheWorld = isUnreadList && !(candidates.some(isIngress) && isIngressRule(rule, allEnds));
      return candidates.length > 0 ? { rule, candidates, mayBeTheWorld } : [];
    }),
  );
}

/** Takes one peer for the party that explains most of its rules, and so on for the rules that are left. */
function guessFewest(ofPeer: readonly Lead[]): Guess[] {
  if (ofPeer.length === 0) return [];
  const countOf = (party: PlacedParty): number => ofPeer.filter(({ candidates }) => candidates.includes(party)).length;
  const [best] = [...ofPeer[0].candidates].sort((a, b) => countOf(b) - countOf(a));
  return [[best, ofPeer[0].rule.peer], ...guessFewest(ofPeer.filter(({ candidates }) => !candidates.includes(best)))];
}

function guessFromAcls(firewall: PlacedFirewall): Guess[] {
  return judgedAcls(firewall)
    .filter(({ hasRole }) => hasRole)
    .flatMap((judged) => {
      const purposes = new AclPurposes(firewall, judged);
      const leads = judged.acl.rules.filter(
        (entry) => entry.allows && !purposes.isForReplies(entry) && purposes.unexplainedPart(entry).length > 0,
      );
      return leads.flatMap((entry): Guess[] => {
        const fitting = purposes.ends.filter(
          ({ direction, flow }) =>
            direction === entry.direction && (covers(flow, entry.traffic) || covers(entry.traffic, flow)),
        );
        const party = omittedAmong(fitting).find(
          (each) => mayGuess(firewall, each, entry) && mayBeOpenTo(firewall, each, entry, fitting),
        );
        return party ? [[party, entry.peer]] : [];
      });
    });
}

/** Only a party that every cluster has is guessed. */
function mayGuess({ partyKeys }: PlacedFirewall, party: PlacedParty, { peer, uncertainty }: Rule): boolean {
  return !isOptional(party) && !uncertainty && peer.name.isResolved && !partyKeys.has(peer.name.key);
}

/** No guess excuses a rule that is open to the world, except for ingress. An open API would else pass as intended. */
function mayBeOpenTo({ inventory }: PlacedFirewall, party: PlacedParty, rule: Rule, ends: readonly FlowEnd[]): boolean {
  return !allowsTheWorld(inventory, rule) || (isIngress(party) && isIngressRule(rule, ends));
}

/** A construct describes each rule by its flow's purpose, and writes none for a party that it was not given. */
function isWrittenFor(
  firewall: PlacedFirewall,
  { flow }: FlowEnd,
  { group, holders }: ClusterGroup,
  rule: Rule,
): boolean {
  const { description = '', uncertainty, peer } = rule;
  if (description !== ruleDescription(flow.purpose) || uncertainty || !peer.name.isResolved) return false;
  return (
    isMadeByConstruct(group) ||
    (holders.every(({ isGuessed }) => isGuessed) && firewall.clusters.every(hasConstructsGroups))
  );
}

function byParty(guesses: readonly Guess[]): Guesses['peers'] {
  return new Map(
    [...groupBy(guesses, ([party]) => party)].map(([party, ofParty]) => [
      party,
      uniqueBy(
        ofParty.map(([, peer]) => peer),
        ({ name }) => name.key,
      ),
    ]),
  );
}
