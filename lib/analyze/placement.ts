import type { Cidr } from '../model/cidr';
import { groupBy, unique } from '../model/collections';
import { GROUP_MARK, groupDescription, ROLE_TAG } from '../model/description';
import { fail, quote } from '../model/errors';
import { readCidr } from '../model/range-text';
import { type ChosenTable, partiesOf } from '../model/table';
import { listSome } from './finding';
import { Group, Name, type Inventory, type Resource, Subnet } from '../inventory/inventory';

/** A party that the user or a tag has placed. One that has nothing is nobody, on purpose. */
export interface Party {
  readonly name: string;
  readonly isRole: boolean;
  /** Each of its machines carries all of these. */
  readonly groups: readonly Group[];
  /** Prefix lists, values that are not resolved, and groups that no file has rules of. */
  readonly others: readonly Name[];
  readonly subnets: readonly Subnet[];
  readonly ranges: readonly Cidr[];
}

export type Parties = ReadonlyMap<string, Party>;

export const NOBODY = 'none';

const LIKE_A_RANGE = /^[\d.]+(\/.*)?$|^[\da-f:.]*:[\da-f:.]*(\/.*)?$/i;
export const AWS_ID = /^(sg|pl|subnet)-\w+$/;

/** `given` has the words of `--role`, by party. */
export function placeParties(
  table: ChosenTable,
  inventory: Inventory,
  given: ReadonlyMap<string, readonly string[]>,
): Parties {
  const tagged = groupBy(taggedGroups(table, inventory), (group) => group.role);
  const parties = partiesOf(table).flatMap((name): Party[] => {
    const words = given.get(name);
    const found = (words ?? [])
      .filter((word) => word !== NOBODY)
      .map((word) => lookUp(`--role ${name}`, word, inventory));
    const places = found.filter((place) => place !== undefined);
    if (places.length < found.length) return [];
    const named = places.filter((place) => place instanceof Group);
    const others = places.filter((place) => place instanceof Name);
    // Ranges and subnets say where the tagged group's machines live.
    const isByTag = named.length + others.length === 0 && !words?.includes(NOBODY);
    const groups = isByTag ? oneCluster(name, tagged.get(name) ?? []) : unique(named);
    if (!words && groups.length === 0) return [];
    const subnets = unique(places.filter((place) => place instanceof Subnet));
    const ranges = places.filter((place): place is Cidr => 'prefix' in place);
    return [{ name, isRole: table.platform.roles.includes(name), groups, others, subnets, ranges }];
  });
  return new Map(parties.map((party) => [party.name, party]));
}

export function isMadeByConstruct({ role, description }: Group): boolean {
  return role !== undefined && description?.endsWith(GROUP_MARK) === true;
}

export function isNobody({ groups, others, subnets, ranges }: Party): boolean {
  return [groups, others, subnets, ranges].every((list) => list.length === 0);
}

export function cidrsOfParty({ subnets, ranges }: Party): Cidr[] {
  return [...subnets.flatMap(({ cidrs }) => cidrs), ...ranges];
}

/** All that a rule can name it by, other than a range that is known. */
export function namesOfParty({ groups, others, subnets }: Party): Name[] {
  const unresolved = subnets.flatMap(({ ranges }) => ranges.filter(({ cidr }) => !cidr));
  return [...[...groups, ...unresolved].map(({ name }) => name), ...others];
}

export function describeParty(party: Party): string {
  const { groups, others, subnets, ranges } = party;
  const places = [...groups.map(({ name }) => name), ...others, ...subnets.map(({ name }) => name), ...ranges];
  return listSome(places.map(({ text }) => text)) || NOBODY;
}

/** Platforms share the names of roles. Where this one's groups are there, those that another's construct made are not. */
function taggedGroups(table: ChosenTable, inventory: Inventory): Group[] {
  const parties = partiesOf(table);
  const tagged = inventory.groups.all.filter(({ role }) => role !== undefined && parties.includes(role));
  const own = tagged.filter(
    (group) =>
      !isMadeByConstruct(group) || group.description === groupDescription(table.platform.name, String(group.role)),
  );
  return own.length > 0 ? own : tagged;
}

/** Judged together, one cluster's rule would cover up for the other's. */
function oneCluster(role: string, groups: readonly Group[]): readonly Group[] {
  const vpcs = unique(groups.flatMap(({ vpc }) => (vpc?.isResolved ? vpc.key : [])));
  if (vpcs.length <= 1 && groups.filter(isMadeByConstruct).length <= 1) return groups;
  return fail(
    'bad-placement',
    groups[1].at.where,
    `the groups tagged ${ROLE_TAG} = ${role} belong to several clusters: ${listSome(groups.map(fullName))}. ` +
      `Check one cluster at a time, with --role ${role}=GROUP.`,
  );
}

/** Gives nothing for a name that may be on a page that is missing. */
function lookUp(where: string, word: string, inventory: Inventory): Group | Subnet | Name | Cidr | undefined {
  if (LIKE_A_RANGE.test(word) && /[.:]/.test(word)) return readCidr(where, word);
  const all = [...inventory.groups.all, ...inventory.subnets.all];
  const ways: ((each: Resource) => boolean)[] = [
    (each) => each.name.key === word || each.name.text === word || fullName(each) === word,
    (each) => each instanceof Group && each.aliases.has(word),
    (each) => each.aliases.has(word),
  ];
  const [found, ...rivals] = ways.map((way) => all.filter(way)).find(({ length }) => length > 0) ?? [];
  if (rivals.length > 0)
    fail(
      'bad-placement',
      where,
      `${quote(word)} is ambiguous. Give one of: ${listSome([found, ...rivals].map(fullName))}.`,
    );

  const place = found ?? inventory.others.get(word);
  if (place) return place;
  if (AWS_ID.test(word) && !word.startsWith('subnet')) return Name.of(word);
  if (inventory.gaps.length > 0) return undefined;
  return fail(
    'bad-placement',
    where,
    `${quote(word)} is no security group or subnet of these files, and no range. ${groupsToChooseFrom(inventory)}`,
  );
}

export function groupsToChooseFrom({ groups }: Inventory): string {
  const names = groups.all.map(({ name }) => name.text);
  return names.length > 0 ? `Their groups are: ${listSome(names)}.` : 'They have no security group.';
}

/** Tells apart what two stacks call the same. */
function fullName({ name, at }: Resource): string {
  return AWS_ID.test(name.key) ? name.key : `${at.source.name}:${name.text}`;
}
