import { type Cover, Coverings, describeOthers } from '../model/covering';
import { type Declaration, isKnown, type Party } from '../model/declaration';
import { fail } from '../model/errors';
import { type Site, whereIs } from './layout';
import type { Overflow } from './overflow';

/** Old and new rules share the quota during an update, so a proposal takes only this much of what would fit. */
const SHARE_TO_TAKE = 5 / 6;

/** Drafts the stack again from other declarations. */
type Trial = (declarations: readonly Declaration[]) => Iterable<Overflow>;

interface Fleet {
  readonly site: Site;
  readonly coverings: Coverings;
}

/**
 * Fails with the `Hosts.covering` call that would fit. One party's ranges may count in several groups and ACLs, so the
 * call is found by trying it on the whole stack.
 */
export function refuseOverflow(overflow: Overflow, declarations: readonly Declaration[], trial: Trial): never {
  const proposal = propose(overflow, declarations, trial);
  const waysOut = proposal ? `${proposal} Or you can` : 'No Hosts.covering would make it fit, but you can';
  return fail(overflow.path, `${overflow.problem} ${waysOut} ${overflow.waysOut}`);
}

function propose(first: Overflow, declarations: readonly Declaration[], trial: Trial): string | undefined {
  const fleets = new Map<string, Fleet>();
  const overflowAt = (maxRanges: number): Overflow | undefined => {
    for (const overflow of trial(declarations.map((each) => withCovers(each, fleets, maxRanges)))) {
      if (overflow.sites.some(({ where }) => fleets.has(where))) return overflow;
    }
    return undefined;
  };
  const nextToCover = ({ sites }: Overflow): Site | undefined =>
    sites.find(({ party, where }) => party.listedCidrs.length > 1 && !fleets.has(where));

  let site = nextToCover(first);
  if (!site) return undefined;
  const ceiling = Math.max(1, Math.min(first.limit, scaledDown(site.ranges.length, first)));
  // Widen as few parties as will do, the heaviest first.
  while (site) {
    fleets.set(site.where, { site, coverings: new Coverings(site.party.listedCidrs, ceiling) });
    const stillOver = overflowAt(1);
    if (!stillOver) {
      const most = mostThatFit(ceiling, overflowAt);
      const proposed = mostThatFit(Math.floor(most * SHARE_TO_TAKE), overflowAt);
      return describe([...fleets.values()], first.path, proposed, most - proposed);
    }
    site = nextToCover(stillOver);
  }
  return undefined;
}

/** One range is known to fit. */
function mostThatFit(maxRanges: number, overflowAt: (maxRanges: number) => Overflow | undefined): number {
  if (maxRanges <= 1) return 1;
  const overflow = overflowAt(maxRanges);
  return overflow ? mostThatFit(scaledDown(maxRanges, overflow), overflowAt) : maxRanges;
}

/** How many ranges would fit if they were all that counts. Other rules can only make it fewer. */
function scaledDown(rangeCount: number, { limit, count }: Overflow): number {
  return Math.floor((rangeCount * limit) / count);
}

function withCovers(declaration: Declaration, fleets: ReadonlyMap<string, Fleet>, maxRanges: number): Declaration {
  const covered = (party: Party): Party => {
    const cover = fleets.get(whereIs(party, declaration))?.coverings.best(maxRanges);
    return cover ? { ...party, ranges: [...party.ranges.filter((range) => !isKnown(range)), ...cover.ranges] } : party;
  };
  return { ...declaration, parties: declaration.parties.map(covered) };
}

function describe(fleets: readonly Fleet[], path: string, maxRanges: number, spare: number): string {
  const calls = fleets
    .filter(({ site }) => site.party.listedCidrs.length > maxRanges)
    .map(({ site: { party, where }, coverings }) => {
      const name = where.startsWith(`${path}: `) ? party.name : where;
      const admitted = describeCover(coverings.best(maxRanges));
      return `Give the ranges of ${name} as Hosts.covering(${maxRanges}, [...]), which would admit ${admitted}.`;
    });
  const room = spare === 0 ? 'no room' : `room for ${spare} more ${spare === 1 ? 'range' : 'ranges'}`;
  return `${calls.join(' ')} That fits, with ${room} during an update.`;
}

function describeCover(cover: Cover): string {
  const others = describeOthers(cover);
  return others ? `${others} too` : 'no other address';
}
