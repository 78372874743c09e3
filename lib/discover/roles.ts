// Gives each pool its roles on one platform. Tags and names decide where they can, and ports decide the rest.
import { PLATFORMS } from '../catalog';
import type { SecurityGroup } from '../inventory/inventory';
import { unique, uniqueBy } from '../model/collections';
import type { ChosenTable } from '../model/table';
import { wordsOf } from './clues';
import { Fitter, type GroupSets, sum } from './fit';
import type { Pool } from './pools';
import { inboundOf } from './ports';
import { EKS_GROUP_TAG, EVERY_NODE_TAG, type Kind, MANAGED_KINDS, MANAGED_PLATFORMS, ROLES_OF_KIND } from './signs';
import { isControl } from './survey';

export interface Assignment {
  readonly roles: ReadonlyMap<Pool, readonly string[]>;
  readonly sets: GroupSets;
  readonly score: number;
  /** The pools that would fit as well with other roles. */
  readonly undecided: readonly Pool[];
  /** The other assignments that fit as well. */
  readonly rivals: readonly GroupSets[];
}

interface Choice {
  readonly roles: readonly string[];
  /** It only settles what the ports leave open. */
  readonly leaning: number;
}

const LEANING = 0.05;
/** A role that nobody fills has no flow to block, which must not make it the better fit. */
const EMPTY_ROLE_COST = 1;
const MOST_ASSIGNMENTS = 256;
export const ROUNDING = 1e-6;

export function assignRoles(name: string, table: ChosenTable, pools: readonly Pool[]): Assignment {
  const choices = pools.map((pool) => choicesOf(name, pool, pools));
  const isTooOpen = choices.reduce((count, { length }) => count * length, 1) > MOST_ASSIGNMENTS;
  const combinations = choices.reduce<Choice[][]>(
    (all, some) => all.flatMap((start) => some.slice(0, isTooOpen ? 1 : undefined).map((each) => [...start, each])),
    [[]],
  );
  const scored = combinations.map((chosen) => {
    const roles = new Map(pools.map((pool, at) => [pool, chosen[at].roles]));
    const sets = groupSetsOf(roles);
    const empty = table.platform.roles.filter((role) => !sets.has(role)).length;
    const score = new Fitter(sets, true).fit(table).score - EMPTY_ROLE_COST * Math.min(empty, 1);
    return { roles, sets, score, rank: score + sum(chosen.map(({ leaning }) => leaning)) };
  });
  const [best, ...others] = scored.sort((a, b) => b.rank - a.rank);
  const rivals = others.filter(({ rank, sets }) => best.rank - rank < ROUNDING && keyOf(sets) !== keyOf(best.sets));
  const isOpen = (pool: Pool, at: number): boolean =>
    isTooOpen ? choices[at].length > 1 : rivals.some(({ roles }) => roles.get(pool) !== best.roles.get(pool));
  return {
    ...best,
    undecided: pools.filter(isOpen),
    rivals: uniqueBy(
      rivals.map(({ sets }) => sets),
      keyOf,
    ),
  };
}

/** A group without machines that has several roles is on their machines, beside their own groups. */
export function isShared(pool: Pool, roles: Assignment['roles']): boolean {
  return pool.machines.length === 0 && pool.roles.length === 0 && (roles.get(pool) ?? []).length > 1;
}

function groupSetsOf(roles: Assignment['roles']): GroupSets {
  return new Map(
    unique([...roles.values()].flat()).map((role) => {
      const pools = [...roles.keys()].filter((pool) => roles.get(pool)?.includes(role));
      const sets = setsOfRole(pools, roles);
      return [role, uniqueBy(sets, keyOfSet)];
    }),
  );
}

function setsOfRole(pools: readonly Pool[], roles: Assignment['roles']): (readonly SecurityGroup[])[] {
  const [seen, unseen] = [true, false].map((wanted) => pools.filter(({ machines }) => machines.length > 0 === wanted));
  const groupsOf = (some: readonly Pool[]): SecurityGroup[] => some.flatMap(({ groups }) => groups);
  // What machines are seen to have is added to only if the files leave some of it open.
  const isOpen = ({ machines }: Pool): boolean =>
    machines.some(({ groups }) => groups.some((name) => !name.isResolved));
  if (seen.some(isOpen))
    return seen.flatMap((pool) =>
      isOpen(pool) ? [pool.groups, [...pool.groups, ...groupsOf(unseen)]] : [pool.groups],
    );

  const own = unseen.filter((pool) => !isShared(pool, roles));
  // A group that allows nothing only marks the machines that have the role's other groups.
  const withRules = own.filter(({ groups }) => groups.some((group) => inboundOf(group).length > 0));
  const apart = new Set(withRules.length > 0 ? withRules : own);
  const common = groupsOf(unseen.filter((pool) => !apart.has(pool)));
  const sets = [...seen.map(({ groups }) => groups), ...[...apart].map(({ groups }) => [...groups, ...common])];
  return sets.length > 0 ? sets : [common];
}

function choicesOf(name: string, pool: Pool, pools: readonly Pool[]): Choice[] {
  const { roles } = PLATFORMS[name];
  const only = (...some: readonly string[]): Choice[] => [{ roles: some, leaning: 0 }];
  const roleOf = (kind?: Kind): string | undefined => kind && ROLES_OF_KIND[kind]?.find((role) => roles.includes(role));
  const given = pool.roles.map(({ value }) => value).filter((role) => roles.includes(role));
  if (given.length > 0) return only(...unique(given));

  const [kind, hasMachines, isManaged] = [pool.kind?.value, pool.machines.length > 0, MANAGED_PLATFORMS.includes(name)];
  const { tags } = pool.groups[0];
  const isOnEveryNode = isManaged ? tags.has(EKS_GROUP_TAG) : tags.get(EVERY_NODE_TAG.key) === EVERY_NODE_TAG.value;
  if (isOnEveryNode && !hasMachines) return only(...roles);
  const others = pools.filter((other) => other !== pool);
  const isOneOfMany = kind === 'node' && !hasMachines && others.some((other) => other.kind?.value === 'node');
  const isTheRest = hasMachines && others.some((other) => other.machines.length > 0 && isControl(other.kind?.value));
  const named =
    roleOf(kind) ??
    roles.find((role) => ` ${pool.words} `.includes(` ${wordsOf(role)} `)) ??
    (isTheRest || isOneOfMany ? roleOf('worker') : undefined) ??
    (isManaged && kind && (kind === 'node' || !hasMachines) ? roleOf(MANAGED_KINDS[kind]) : undefined);
  if (named !== undefined) return only(named);
  if (others.length === 0 || roles.length === 1) return only(...roles);

  const hasAllRules = others.every(({ groups }) => groups.every((group) => inboundOf(group).length === 0));
  const soundsShared = !hasMachines && (hasAllRules || kind === 'shared' || (kind === 'node' && !pool.standsApart));
  return [
    ...roles.map((role) => ({ roles: [role], leaning: kind === 'node' && role === roleOf('worker') ? LEANING : 0 })),
    ...(kind || !pool.standsApart ? [{ roles, leaning: soundsShared ? 2 * LEANING : -LEANING }] : []),
  ];
}

function keyOfSet(groups: readonly SecurityGroup[]): string {
  return groups
    .map(({ name }) => name.key)
    .sort()
    .join();
}

function keyOf(sets: GroupSets): string {
  return [...sets]
    .flatMap(([role, some]) => some.map((set) => `${role} ${keyOfSet(set)}`))
    .sort()
    .join('\n');
}
