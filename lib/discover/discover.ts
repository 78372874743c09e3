// Finds the clusters of an inventory. It changes nothing, and gives each guess with its evidence.
import { PLATFORMS } from '../catalog';
import type { Inventory, SecurityGroup } from '../inventory/inventory';
import { unique } from '../model/collections';
import type { Answers, Discovery, FoundCluster, Question } from './discovery';
import { describeCluster } from './found-cluster';
import { partition } from './partition';
import { bestPlatforms, type Candidate } from './platform';
import { poolsOf } from './pools';
import { straysOf } from './strays';
import { Survey } from './survey';

const LONGEST_NAME = 40;

export function discover(inventory: Inventory, answers: Answers = {}): Discovery {
  const survey = new Survey(inventory);
  const answered = unique([...(answers.roles?.values() ?? [])].flat());
  const parts = partition(survey, answered);
  const candidates = candidatesOf(survey, parts, answers);
  const strays = straysOf(survey, parts);

  const clusters: FoundCluster[] = [];
  const questions: Question[] = [];
  const names = new Set<string>();
  parts.forEach((groups, at) => {
    const [best, ...rivals] = candidates[at];
    const { name } = best.product;
    const undecided = unique(best.assignment.undecided.flatMap((pool) => pool.groups));
    if (rivals.length > 0)
      questions.push({ type: 'platform', groups, candidates: candidates[at].map(({ product }) => product.name) });
    else if (undecided.length > 0)
      questions.push({
        type: 'roles',
        groups,
        name,
        platform: PLATFORMS[name],
        undecided,
        candidates: roleChoicesOf(best),
      });
    else
      clusters.push({
        ...describeCluster(survey, best, strays[at]),
        name: nameOf(survey, groups, name, names),
      });
  });

  const placed = new Set([
    ...questions.flatMap(({ groups }) => groups),
    ...clusters.flatMap(({ parties }) => [...parties.values()].flatMap(({ value }) => value.groupSets.flat())),
  ]);
  const otherGroups = inventory.groups.all.filter((group) => group.isDescribed && !placed.has(group));
  return { clusters, questions, otherGroups };
}

/** Among several clusters, the user's platform is for those that may have it, or for all if none seems to. */
function candidatesOf(survey: Survey, parts: readonly SecurityGroup[][], answers: Answers): Candidate[][] {
  const rank = (groups: readonly SecurityGroup[], given: Answers): Candidate[] =>
    bestPlatforms(
      poolsOf(survey, groups, answers),
      groups.flatMap((group) => survey.allCluesOf(group)),
      given,
    );
  if (answers.platform === undefined || parts.length === 1) return parts.map((groups) => rank(groups, answers));
  const unaided = parts.map((groups) => rank(groups, {}));
  const answered = [...(answers.roles?.values() ?? [])].flat();
  const isMeant = parts.map(
    (groups, at) =>
      groups.includes(answered[0]) || unaided[at].some(({ product }) => product.name === answers.platform),
  );
  const isLeft = (at: number): boolean =>
    !isMeant[at] && (isMeant.includes(true) || (unaided[at].length === 1 && unaided.some(({ length }) => length > 1)));
  return parts.map((groups, at) => (isLeft(at) ? unaided[at] : rank(groups, answers)));
}

function roleChoicesOf({ assignment: { sets, rivals } }: Candidate): Map<string, SecurityGroup[]>[] {
  return [sets, ...rivals].map((each) => new Map([...each].map(([role, some]) => [role, unique(some.flat())])));
}

function nameOf(survey: Survey, groups: readonly SecurityGroup[], platform: string, taken: Set<string>): string {
  const [stem = '', ...otherStems] = unique(
    groups.filter((group) => survey.kindOf(group)).map((group) => survey.stemOf(group)),
  );
  const given =
    groups.map((group) => survey.clusterNameOf(group)).find((name) => name && !name.includes('${')) ??
    (otherStems.length > 0 ? '' : stem);
  const plain =
    given
      .replace(/[^\w-]+/g, '-')
      .replace(/^[^A-Za-z]+/, '')
      .slice(0, LONGEST_NAME)
      .replace(/-+$/, '') || platform;
  let name = plain;
  for (let count = 2; taken.has(name); count++) name = `${plain}-${count}`;
  taken.add(name);
  return name;
}
