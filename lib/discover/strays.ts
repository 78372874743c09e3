// Groups that no rule ties to a cluster, and that its tag, its name or its VPC does.
import type { SecurityGroup } from '../inventory/inventory';
import { groupBy, unique } from '../model/collections';
import { isOpenBeyondWeb } from './ports';
import { isOutside, type Survey } from './survey';

export interface Strays {
  /** They may be in front of the cluster. */
  readonly balancers: readonly SecurityGroup[];
  /** They are open to the world, and the files do not show who has them or what the cluster's nodes have. */
  readonly exposed: readonly SecurityGroup[];
}

type Part = readonly SecurityGroup[];

/** For each of the parts. */
export function straysOf(survey: Survey, parts: readonly Part[]): Strays[] {
  const vpcOf = ({ vpc }: SecurityGroup): string => (vpc?.isResolved ? vpc.key : '');
  const keyOf = (group: SecurityGroup, how: string, text = ''): string => JSON.stringify([vpcOf(group), how, text]);
  const keys = parts.flatMap((part) =>
    unique(
      part.flatMap((group) => [
        keyOf(group, 'vpc'),
        keyOf(group, 'tag', survey.clusterNameOf(group)),
        keyOf(group, 'stem', survey.stemOf(group)),
        ...survey.cluesOf(group).named.map(({ value }) => keyOf(group, 'platform', value)),
      ]),
    ).map((key) => ({ key, part })),
  );
  const byKey = groupBy(keys, ({ key }) => key);
  const only = (key: string): Part | undefined => (byKey.get(key)?.length === 1 ? byKey.get(key)?.[0].part : undefined);
  // As in a stack that gets the cluster's own group by a parameter.
  const isOnUntracedNode = (group: SecurityGroup): boolean =>
    survey.nodesWith(group).some((machine) => {
      const kind = survey.kindOf(machine);
      return (kind === 'control' || kind === 'worker') && machine.groups.some(({ isResolved }) => !isResolved);
    });
  const ownerOf = (group: SecurityGroup): Part | undefined => {
    const name = survey.clusterNameOf(group);
    if (name !== undefined) return only(keyOf(group, 'tag', name));
    const words = survey.stemOf(group).split('-').filter(Boolean);
    return [
      ...words.map((_, at) => keyOf(group, 'stem', words.slice(0, words.length - at).join('-'))),
      ...survey.cluesOf(group).named.map(({ value }) => keyOf(group, 'platform', value)),
      ...(survey.asBalancer(group) || isOnUntracedNode(group) ? [keyOf(group, 'vpc')] : []),
    ]
      .map(only)
      .find(Boolean);
  };

  const tied = new Set(parts.flat().flatMap((group) => [group, ...survey.sourcesOf(group)]));
  const loose = survey.inventory.groups.all.filter((group) => group.isDescribed && !tied.has(group));
  const isExposed = (group: SecurityGroup): boolean =>
    (!survey.isCarried(group) || isOnUntracedNode(group)) && !isOutside(survey.kindOf(group)) && isOpenBeyondWeb(group);
  const balancers = groupBy(
    loose.filter((group) => survey.asBalancer(group)),
    ownerOf,
  );
  const exposed = groupBy(loose.filter(isExposed), ownerOf);
  return parts.map((part) => ({
    balancers: balancers.get(part) ?? [],
    exposed: part.some((group) => survey.isCarried(group)) ? [] : (exposed.get(part) ?? []),
  }));
}
