import { FAMILIES } from '../model/cidr';
import { coverOf, describeOthers } from '../model/covering';
import { type Cluster, isKnown, type Party } from '../model/cluster';
import { fail } from '../model/errors';
import { type ResolvedParty, whereIs } from './resolve';
import type { Overflow } from './overflow';

/** Old and new rules share the quota during an update, so a proposal takes only this much of what would fit. */
const SHARE_TO_TAKE = 5 / 6;

/** Drafts the stack again from other clusters. */
type Trial = (clusters: readonly Cluster[]) => Iterable<Overflow>;

/**
 * Fails with the `Hosts.covering` call that would fit. One party's ranges may count in several groups and ACLs, so the
 * number of ranges is found by trying it on the whole stack.
 */
export function refuseOverflow(overflow: Overflow, clusters: readonly Cluster[], trial: Trial): never {
  const proposal = propose(overflow, clusters, trial);
  const waysOut = proposal ? `${proposal} Or you can` : 'No Hosts.covering would make it fit, but you can';
  return fail('over-quota', overflow.path, `${overflow.problem} ${waysOut} ${overflow.waysOut}`);
}

function propose(first: Overflow, clusters: readonly Cluster[], trial: Trial): string | undefined {
  const fleets = new Map<string, ResolvedParty>();
  const overflowAt = (maxRanges: number): Overflow | undefined => {
    for (const overflow of trial(clusters.map((each) => withStandIns(each, fleets, maxRanges)))) {
      if (overflow.sites.some(({ where }) => fleets.has(where))) return overflow;
    }
    return undefined;
  };

  // Widen as few parties as will do, the heaviest first.
  for (let overflow: Overflow | undefined = first; overflow; overflow = overflowAt(1)) {
    const next = overflow.sites.find(({ party, where }) => party.listedCidrs.length > 1 && !fleets.has(where));
    if (!next) return undefined;
    fleets.set(next.where, next);
  }

  const most = mostThatFit(first.limit, overflowAt);
  const maxRanges = Math.max(1, Math.floor(most * SHARE_TO_TAKE));
  const calls = [...fleets.values()]
    .filter(({ party }) => party.listedCidrs.length > maxRanges)
    .map((site) => describeCall(site, first.path, maxRanges));
  const spare = most - maxRanges;
  const room = spare === 0 ? 'no room' : `room for ${spare} more ${spare === 1 ? 'range' : 'ranges'}`;
  return calls.length > 0 ? `${calls.join(' ')} That fits, with ${room} during an update.` : undefined;
}

/** One range is known to fit. */
function mostThatFit(maxRanges: number, overflowAt: (maxRanges: number) => Overflow | undefined): number {
  if (maxRanges <= 1) return 1;
  const overflow = overflowAt(maxRanges);
  // This many would fit if the ranges were all that counts. Other rules can only make it fewer.
  return overflow ? mostThatFit(Math.floor((maxRanges * overflow.limit) / overflow.count), overflowAt) : maxRanges;
}

/** Tokens stand in for a cover. They never merge, so the number still fits when the fleet and its cover change. */
function withStandIns(cluster: Cluster, fleets: ReadonlyMap<string, ResolvedParty>, maxRanges: number): Cluster {
  const replaced = (party: Party): Party => {
    const fleet = [...fleets.keys()].indexOf(whereIs(party, cluster));
    if (fleet < 0) return party;
    const standIns = FAMILIES.flatMap((family) =>
      party.listedCidrs
        .filter((cidr) => cidr.family === family)
        .slice(0, maxRanges)
        .map((_, at) => ({ text: `\${${family} ${at} of fleet ${fleet}}`, family })),
    );
    return { ...party, ranges: [...party.ranges.filter((range) => !isKnown(range)), ...standIns] };
  };
  return { ...cluster, parties: cluster.parties.map(replaced) };
}

function describeCall({ party, where }: ResolvedParty, path: string, maxRanges: number): string {
  const name = where.startsWith(`${path}: `) ? party.name : where;
  const others = describeOthers(coverOf(party.listedCidrs, maxRanges));
  const admitted = others ? `${others} too` : 'no other address';
  return `Give the ranges of ${name} as Hosts.covering(${maxRanges}, [...]), which would admit ${admitted}.`;
}
