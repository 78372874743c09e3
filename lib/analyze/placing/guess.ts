// Flags may leave a party out. A rule on its ports then suggests where it is, and the report says that this is a guess.
import { HTTP, HTTPS } from '../../catalog/common';
import type { Peer, Rule, SecurityGroup } from '../../inventory/inventory';
import { groupBy, uniqueBy } from '../../model/collections';
import { ruleDescription } from '../../model/description';
import { covers } from '../../model/traffic';
import { AclPurposes } from '../acls/purposes';
import { judgedAcls } from '../acls/subnets';
import { isCoveredBy } from '../evaluate';
import { allowedBy, relatedEnds, rulesToExplain, unexplainedPart } from '../groups/unexplained';
import { EVERYWHERE, isWorldwide } from '../packets';
import { isOptional, omittedAmong } from './omitted';
import type { FlowEnd, Guesses, PlacedFirewall, PlacedParty } from './placed-firewall';
import { isMadeByConstruct } from './tagged-groups';

/** What anybody may be meant to reach. */
const WEB = [HTTP._traffic, HTTPS._traffic];

/** A rule that no placed party explains, and the omitted parties that would. */
interface Lead {
  readonly rule: Rule;
  readonly candidates: readonly PlacedParty[];
}

type Guess = readonly [PlacedParty, Peer];

export function guessOmittedParties(firewall: PlacedFirewall): PlacedFirewall {
  const leads = leadsInGroups(firewall);
  const rules = new Set(leads.map(({ rule }) => rule));
  const withGuesses = (guesses: readonly Guess[]): PlacedFirewall => ({
    ...firewall,
    guesses: { rules, peers: byParty(guesses) },
  });
  const fromGroups = [...groupBy(leads, ({ rule }) => rule.peer.name.key).values()].flatMap(guessFewest);
  return withGuesses([...fromGroups, ...guessFromAcls(withGuesses(fromGroups))]);
}

function leadsInGroups(firewall: PlacedFirewall): Lead[] {
  return rulesToExplain(firewall).flatMap(({ group, ends, rules }) =>
    rules.flatMap((rule) => {
      const related = relatedEnds(ends, rule);
      const omitted = omittedAmong(related);
      const rest = omitted.length > 0 ? unexplainedPart(rule, related) : [];
      const explains = (party: PlacedParty): boolean => {
        const fitting = related.filter(
          (end) => end.far === party && (isWrittenFor(end, group, rule) || mayGuess(firewall, party, rule)),
        );
        return isCoveredBy(
          rest,
          fitting.flatMap((end) => allowedBy(end, rule, EVERYWHERE)),
        );
      };
      const candidates = rest.length > 0 ? omitted.filter(explains) : [];
      return candidates.length > 0 ? { rule, candidates } : [];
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
        const party = omittedAmong(fitting).find((each) => mayGuess(firewall, each, entry));
        return party ? [[party, entry.peer]] : [];
      });
    });
}

/**
 * Only a party that every cluster has is guessed, and it is taken to be 0.0.0.0/0 only on the web's ports. Otherwise an
 * open SSH port, say, would pass as intended.
 */
function mayGuess(
  { partyKeys }: PlacedFirewall,
  party: PlacedParty,
  { peer, traffic, direction, uncertainty }: Rule,
): boolean {
  if (isOptional(party) || uncertainty || !peer.name.isResolved || partyKeys.has(peer.name.key)) return false;
  return direction === 'out' || !isWorldwide(peer.cidr) || WEB.some((web) => covers(web, traffic));
}

/** A construct describes each rule by its flow's purpose, and writes none for a party that it was not given. */
function isWrittenFor({ flow }: FlowEnd, group: SecurityGroup, rule: Rule): boolean {
  const hasPurpose = (rule.description ?? '') === ruleDescription(flow.purpose);
  return isMadeByConstruct(group) && !rule.uncertainty && rule.peer.name.isResolved && hasPurpose;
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
