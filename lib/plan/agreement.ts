import { groupBy, unique } from '../model/collections';
import { MOST_TAGS } from '../model/description';
import { fail, quote } from '../model/errors';
import { type ResolvedCluster, nameOfGroup } from './resolve';
import type { AppQueries, Tags } from './types';

/** Constructs that share a group or a subnet get one plan for it, so none of them may be overruled in silence. */
export function refuseDisagreement(layouts: readonly ResolvedCluster[], app: AppQueries): void {
  const uses = layouts.flatMap((layout) =>
    layout.sites.flatMap((site) => [
      ...site.groups.map((each) => ({ key: each.id.key, name: `security group ${nameOfGroup(each)}`, layout })),
      // A lookup's placeholders repeat the same IDs for different subnets.
      ...(site.party.awaitsLookup ? [] : site.subnets).map((each) => ({
        key: each.id.key,
        name: `subnet ${each.name}`,
        layout,
      })),
    ]),
  );

  for (const sharers of groupBy(uses, (use) => use.key).values()) {
    const firstSeen = new Map<string, { path: string; value: unknown }>();
    for (const layout of unique(sharers.map((use) => use.layout))) {
      const { path } = layout.cluster;
      for (const [setting, value] of sharedSettings(layout, app)) {
        const other = firstSeen.get(setting) ?? { path, value };
        firstSeen.set(setting, other);
        if (other.value === value) continue;
        fail(
          'constructs-disagree',
          path,
          `it shares ${sharers[0].name} with ${other.path}, but ${setting} is ${quote(value)} here and ` +
            `${quote(other.value)} there. Give both the same value.`,
        );
      }
    }
  }
}

/** The tags of a resource that several constructs ask for. They have been seen to agree. */
export function tagsOf(layouts: readonly ResolvedCluster[]): Tags {
  const tags = Object.fromEntries(layouts.flatMap((layout) => Object.entries(layout.cluster.tags)));
  const { length } = Object.keys(tags);
  if (length <= MOST_TAGS) return tags;
  const [path, ...others] = layouts.map(({ cluster }) => cluster.path);
  return fail(
    'constructs-disagree',
    path,
    `it shares rules or ACLs with ${others.join(', ')}, and their ${length} tags together are too many for EC2. ` +
      `Give at most ${MOST_TAGS}.`,
  );
}

function sharedSettings({ cluster }: ResolvedCluster, app: AppQueries): [string, unknown][] {
  return [
    ['networkAcls', cluster.networkAcls],
    ...Object.entries(cluster.quotas).map(([name, value]): [string, unknown] => [`quotas.${name}`, value]),
    ...Object.entries(cluster.tags).map(([key, value]): [string, unknown] => [
      `the tag ${quote(app.spell(key))}`,
      app.spell(value),
    ]),
  ];
}
