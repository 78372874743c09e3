// Ranks the platforms by how well each explains one cluster's tags, names and rules.
import { PLATFORMS } from '../catalog';
import { chooseEditions, hasOldDefault } from '../firewall/edition';
import { unique } from '../model/collections';
import { type Setting, versionsOf } from '../model/matrix';
import { originIn } from '../model/origin';
import { trafficKey } from '../model/traffic';
import type { Clues } from './clues';
import type { Answers, Evidence, Guess } from './discovery';
import { Fitter } from './fit';
import { OptionSearch } from './options';
import type { Pool } from './pools';
import { type Assignment, assignRoles, ROUNDING } from './roles';
import { suspectsOf } from './suspects';
import { type Options, type Product, settled, tableOf } from './tables';

/** One platform at its best. */
export interface Candidate {
  readonly product: Product;
  readonly version?: Guess<string>;
  readonly assignment: Assignment;
  readonly values: Options;
  /** The values that the user or an installer gave. */
  readonly given: ReadonlyMap<string, Guess<Setting>>;
  readonly evidence: readonly Evidence[];
  /** How many different ports of the rules its table has. */
  readonly portCount: number;
  readonly score: number;
}

/** A platform that is no further behind the best than this fits as well. */
const MARGIN = 0.2;

/** The platform that fits best, and any that fit as well. */
export function bestPlatforms(pools: readonly Pool[], clues: readonly Clues[], answers: Answers): Candidate[] {
  if (answers.platform !== undefined)
    return [{ ...candidateOf(answers.platform, pools, clues, answers), evidence: [{ type: 'flag' }] }];
  const suspects = suspectsOf(pools, clues);
  const ranked = suspects
    .map(({ name, worth, evidence }): Candidate => {
      const candidate = candidateOf(name, pools, clues, answers);
      return { ...candidate, evidence: [...evidence, ...candidate.evidence], score: candidate.score + worth };
    })
    .sort((a, b) => b.score - a.score);
  // With no sign and just the API's port, the shortest table would fit best, which shows nothing.
  const isBlind = ranked[0].portCount < 2 && suspects.every(({ worth }) => worth <= 0);
  return ranked.filter(
    ({ score, portCount }) => ranked[0].score - score <= MARGIN || (isBlind && portCount >= ranked[0].portCount),
  );
}

function candidateOf(name: string, pools: readonly Pool[], clues: readonly Clues[], answers: Answers): Candidate {
  const platform = PLATFORMS[name];
  const given = new Map<string, Guess<Setting>>();
  for (const { value: installer, evidence } of clues.flatMap(({ installers }) => installers))
    for (const [option, value] of Object.entries(installer.platform === name ? (installer.options ?? {}) : {}))
      given.set(option, { value, evidence });
  for (const [option, value] of answers.options ?? []) given.set(option, { value, evidence: [{ type: 'flag' }] });
  const fixed = new Map([...given].map(([option, { value }]) => [option, value]));

  // Of editions that fit alike, the first counts: the default, unless that is too old for today's clusters.
  const { version } = answers;
  const all = hasOldDefault(platform) ? [...platform.editions].reverse() : platform.editions;
  const editions = version === undefined ? all : chooseEditions(originIn(name), platform, { version }).editions;
  const fitted = editions.map((edition) => {
    const product = { name, edition };
    const assignment = assignRoles(name, tableOf(product, settled(edition, fixed)), pools);
    const { values, gain } = new OptionSearch(product, assignment.sets, fixed).search();
    return { product, assignment, values, given, score: assignment.score + gain };
  });
  const top = Math.max(...fitted.map(({ score }) => score));
  const alike = fitted.filter(({ score }) => top - score < ROUNDING);
  const [best] = alike;

  const { edition } = best.product;
  const { known } = new Fitter(best.assignment.sets, true).fit(tableOf(best.product, best.values));
  const traffics = [...known].map(({ traffic }) => traffic);
  const versions = alike.map(({ product }) => versionsOf(product.edition)).reverse();
  const guessed = { value: String(edition.lastVersion ?? edition.version), evidence: [{ type: 'versions', versions }] };
  const needsVersion = hasOldDefault(platform) || edition !== platform.editions[0];
  return {
    ...best,
    portCount: unique(traffics.map(trafficKey)).length,
    evidence: traffics.length > 0 ? [{ type: 'ports', traffics }] : [],
    version:
      version !== undefined
        ? { value: version, evidence: [{ type: 'flag' }] }
        : needsVersion
          ? (guessed as Guess<string>)
          : undefined,
  };
}
