// Ranks the platforms by how well each explains one cluster's tags, names and rules.
import { PLATFORMS } from '../catalog';
import { chooseEditions, hasOldDefault } from '../firewall/edition';
import { type Setting, versionsOf } from '../model/matrix';
import { originIn } from '../model/origin';
import type { Clues } from './clues';
import type { Answers, Evidence, Guess } from './discovery';
import { Fitter } from './fit';
import { OptionSearch } from './options';
import type { Pool } from './pools';
import { type Assignment, assignRoles, ROUNDING } from './roles';
import { CATCH_ALL, NEVER_BY_PORTS, PLAIN_KUBERNETES } from './signs';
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
  readonly score: number;
}

/** In ports that are explained: see `Fit`. */
const WORTH = { name: 3, plainKubernetes: 1, roleNames: 0.25, catchAll: -1 };
/** A platform that is no further behind the best than this fits as well. */
const MARGIN = 0.2;

/** The platform that fits best, and any that fit as well. */
export function bestPlatforms(pools: readonly Pool[], clues: readonly Clues[], answers: Answers): Candidate[] {
  const certain = clues.flatMap((each) => each.certain);
  const named = clues.flatMap((each) => each.named);
  const tagged = pools.flatMap(({ roles }) => roles);
  const isPossible = (name: string): boolean => {
    const { onlyRole, roles } = PLATFORMS[name];
    if (certain.length > 0) return certain.some(({ value }) => value === name);
    const hasRoles = tagged.length > 0 && tagged.every(({ value }) => roles.includes(value));
    return !onlyRole && (hasRoles || !NEVER_BY_PORTS.includes(name) || named.some(({ value }) => value === name));
  };
  const names = answers.platform === undefined ? Object.keys(PLATFORMS).filter(isPossible) : [answers.platform];
  const ranked = names
    .map((name): Candidate => {
      const candidate = candidateOf(name, pools, clues, answers);
      if (answers.platform !== undefined) return { ...candidate, evidence: [{ type: 'flag' }] };
      const sign = [...certain, ...named].find(({ value }) => value === name);
      const prior = sign ? { worth: WORTH.name, ...sign } : priorOf(name, pools, clues);
      const hasRoleNames = pools.some(({ words }) => PLATFORMS[name].roles.some((role) => isOwnWord(role, words)));
      const hasOtherRoles = tagged.some(({ value }) => !PLATFORMS[name].roles.includes(value));
      return {
        ...candidate,
        evidence: [...prior.evidence, ...candidate.evidence],
        score:
          candidate.score + prior.worth + WORTH.roleNames * Number(hasRoleNames) - WORTH.name * Number(hasOtherRoles),
      };
    })
    .sort((a, b) => b.score - a.score);
  return ranked.filter(({ score }) => ranked[0].score - score <= MARGIN);
}

/** Nearly every platform has workers, so that word favours none. */
function isOwnWord(role: string, words: string): boolean {
  const having = Object.values(PLATFORMS).filter(({ roles, onlyRole }) => !onlyRole && roles.includes(role));
  return having.length <= 2 && new RegExp(`\\b${role}s?\\b`).test(words);
}

function priorOf(
  name: string,
  pools: readonly Pool[],
  clues: readonly Clues[],
): { worth: number; evidence: Evidence[] } {
  if (name !== PLAIN_KUBERNETES) return { worth: name === CATCH_ALL ? WORTH.catchAll : 0, evidence: [] };
  const sign =
    clues.find(({ kubernetes }) => kubernetes)?.kubernetes ??
    pools.find(({ kind }) => kind?.value === 'control')?.kind?.evidence[0];
  const hasAgents = pools.some(({ words }) => isOwnWord('agent', words));
  return {
    worth: sign && !hasAgents ? WORTH.plainKubernetes : 0,
    evidence: [...(sign ? [sign] : []), { type: 'noOtherPlatform' }],
  };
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
    evidence: traffics.length > 0 ? [{ type: 'ports', traffics }] : [],
    version:
      version !== undefined
        ? { value: version, evidence: [{ type: 'flag' }] }
        : needsVersion
          ? (guessed as Guess<string>)
          : undefined,
  };
}
