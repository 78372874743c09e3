import { groupBy, unique } from '../model/collections';
import { MOST_TAGS } from '../model/description';
import { fail, quote } from '../model/errors';
import { type ResolvedCluster, nameOfGroup } from './resolve';
import type { AppQueries, Tags } from './types';

/** Constructs that share a group or a subnet get one plan for it, so their settings have to agree. */
export function refuseDisagreement(clusters: readonly ResolvedCluster[], app: AppQueries): void {
  const uses = clusters.flatMap((resolved) =>
    resolved.parties.flatMap((party) => [
      ...party.groups.map((each) => ({ key: each.id.key, name: `security group ${nameOfGroup(each)}`, resolved })),
      // While a CDK lookup is pending, different subnets have the same placeholder ID.
      ...(party.declared.awaitsLookup ? [] : party.subnets).map((each) => ({
        key: each.id.key,
        name: `subnet ${each.name}`,
        resolved,
      })),
    ]),
  );

  for (const ofResource of groupBy(uses, (use) => use.key).values()) {
    const firstSeen = new Map<string, { path: string; value: unknown }>();
    for (const resolved of unique(ofResource.map((use) => use.resolved))) {
      const { path } = resolved.cluster;
      for (const [setting, value] of sharedSettings(resolved, app)) {
        const other = firstSeen.get(setting) ?? { path, value };
        firstSeen.set(setting, other);
        if (other.value === value) continue;
        fail(
          'constructs-disagree',
          path,
          `it shares ${ofResource[0].name} with ${other.path}, but ${setting} is ${quote(value)} here and ` +
            `${quote(other.value)} there. Give both the same value.`,
        );
      }
    }
  }
}

/** The tags of a resource that several constructs share. `refuseDisagreement` has ruled out conflicting values. */
export function tagsOf(clusters: readonly ResolvedCluster[]): Tags {
  const tags = Object.fromEntries(clusters.flatMap((resolved) => Object.entries(resolved.cluster.tags)));
  const { length } = Object.keys(tags);
  if (length <= MOST_TAGS) return tags;
  const [path, ...others] = clusters.map(({ cluster }) => cluster.path);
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
