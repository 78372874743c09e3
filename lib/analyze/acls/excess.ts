// The entries of a network ACL that allow more than the flows need, and the flows that depend on them.
import type { Entry } from '../../inventory/inventory';
import { unique } from '../../model/collections';
import { blockedPart, isCoveredBy } from '../evaluate';
import type { Finding, RuleDoubt, UnexplainedRule } from '../finding';
import { opensOutbound } from '../groups/unexplained';
import { intersect, type PacketSet, packetSetOf } from '../packets';
import type { PlacedFirewall } from '../placing/placed-firewall';
import { UnexplainedRules } from '../unexplained-rule';
import { type Blockage, narrowedTo } from './blockages';
import { isLeftToGroups } from './entries';
import { AclFilter, partIn } from './filter';
import type { NewEntries } from './new-entries';
import { AclPurposes } from './purposes';
import type { JudgedAcl } from './subnets';

/** `blockagesWith` gives what other entries than the ACL's own would stop. */
export function excessIn(
  firewall: PlacedFirewall,
  judged: JudgedAcl,
  blockagesWith: (filter: AclFilter) => readonly Blockage[],
  newEntries: NewEntries,
): Finding[] {
  const { acl, parties, owners } = judged;
  const purposes = new AclPurposes(firewall, judged);
  const rests = new Map(
    acl.rules
      .filter(({ allows, direction }) => allows && (owners.length > 0 || !isLeftToGroups(acl, direction)))
      .map((entry) => [entry, purposes.unexplainedPart(entry)] as const)
      .filter(([, rest]) => rest.length > 0),
  );
  if (rests.size === 0) return [];

  const unexplained = new UnexplainedRules(firewall, acl, parties);
  const withoutExcess = blockagesWith(AclFilter.of(acl.rules.filter((entry) => !rests.has(entry))));
  return [...rests].map(([entry, rest]) => {
    const finding = unexplained.findingFor(entry, rest, opensOutbound(entry));
    if (finding.kind !== 'excess' || finding.cause.type !== 'unexplainedRule') return finding;
    const doubt = doubtAbout(entry, rest, purposes);
    if (doubt) return { ...finding, kind: 'unknown', cause: { ...finding.cause, doubt } };
    const dependents = dependentsOf(entry, purposes.denialsBefore(entry), withoutExcess, newEntries);
    return { ...finding, cause: { ...finding.cause, dependents } };
  });
}

function doubtAbout(entry: Entry, rest: readonly PacketSet[], purposes: AclPurposes): RuleDoubt | undefined {
  const denials = purposes.denialsBefore(entry).filter(({ uncertainty, peer }) => uncertainty ?? !peer.cidr);
  const first = denials.find((denial) => rest.some((set) => intersect(set, packetSetOf(denial))));
  if (first && isCoveredBy(rest, denials.map(packetSetOf))) return { type: 'mayBeDenied', entry: first };
  const party = purposes.guessedSenderOf(entry, rest);
  return party && { type: 'repliesOfGuessedParty', party };
}

function dependentsOf(
  entry: Entry,
  denials: readonly Entry[],
  withoutExcess: readonly Blockage[],
  newEntries: NewEntries,
): UnexplainedRule['dependents'] {
  const denied = denials.filter(({ uncertainty, peer }) => !uncertainty && peer.cidr).map(packetSetOf);
  const reach = blockedPart(packetSetOf(entry), denied);
  const carried = withoutExcess
    .filter(
      ({ need, sets }) =>
        need.direction === entry.direction && sets.some((set) => reach.some((each) => intersect(set, each))),
    )
    .flatMap((blockage) =>
      narrowedTo(
        blockage,
        reach.flatMap((set) => partIn(blockage.sets, set)),
      ),
    );
  if (carried.length === 0) return undefined;
  return { flows: unique(carried.flatMap(({ need }) => need.end?.flow ?? [])), rulesToAdd: newEntries.toPass(carried) };
}
