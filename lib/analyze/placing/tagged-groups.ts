// A security group with the role tag says itself which role it is.
import type { Inventory, SecurityGroup } from '../../inventory/inventory';
import type { Cluster, Party } from '../../model/cluster';
import { unique } from '../../model/collections';
import { GROUP_MARK, groupDescription } from '../../model/description';
import { partyNamesOf } from '../../model/table';
import type { NameFinder } from './names';
import { type PlacedCluster, roleGroupsOf } from './placed-firewall';
import { refuse } from './problem';

export function isMadeByConstruct({ role, description }: SecurityGroup): boolean {
  return role !== undefined && description?.endsWith(GROUP_MARK) === true;
}

/** Whether a construct made all the roles' groups, and so was told where every party is. */
export function hasConstructsGroups(cluster: PlacedCluster): boolean {
  const groups = roleGroupsOf(cluster);
  return groups.length > 0 && groups.every(isMadeByConstruct);
}

/** For flags. Platforms share the names of roles, so another platform's groups count only if this one has none. */
export function groupsTaggedFor(cluster: Cluster, { groups }: Inventory): (role: string) => readonly SecurityGroup[] {
  const names = partyNamesOf(cluster.table);
  const tagged = groups.all.filter(({ role }) => role !== undefined && names.includes(role));
  const own = tagged.filter((group) => fitsPlatform(group, cluster));
  return (role) =>
    asOneCluster(
      cluster,
      role,
      (own.length > 0 ? own : tagged).filter((group) => group.role === role),
    );
}

/** For a role to which a firewall file gives a new group. The entry's VPC, tags and name tell clusters apart. */
export function groupsCreatedFor(cluster: Cluster, role: Party, finder: NameFinder): readonly SecurityGroup[] {
  const vpc = cluster.vpcId === undefined ? undefined : finder.nameOf(cluster.origin, cluster.vpcId);
  const isInOtherVpc = (group: SecurityGroup): boolean =>
    vpc?.isResolved === true && group.vpc?.isResolved === true && group.vpc.key !== vpc.key;
  const tagged = finder.inventory.groups.all.filter(
    (group) => group.role === role.name && fitsPlatform(group, cluster) && !isInOtherVpc(group),
  );
  const letters = (text: string): string => text.replace(/^aws_\w+\.|[^A-Za-z\d]/g, '').toLowerCase();
  const preferences: ((group: SecurityGroup) => boolean)[] = [
    ({ tags }) => Object.entries(cluster.tags).every(([key, value]) => tags.get(key) === value),
    ({ aliases }) => [...aliases].some((alias) => letters(alias).startsWith(letters(cluster.path + role.name))),
  ];
  const best = preferences.reduce((groups, fits) => (groups.some(fits) ? groups.filter(fits) : groups), tagged);
  return asOneCluster(cluster, role.name, best);
}

function fitsPlatform(group: SecurityGroup, { table }: Cluster): boolean {
  return !isMadeByConstruct(group) || group.description === groupDescription(table.platform.name, String(group.role));
}

/** If two clusters' groups were judged together, a rule of one would hide that the other lacks it. */
function asOneCluster(cluster: Cluster, role: string, matches: readonly SecurityGroup[]): readonly SecurityGroup[] {
  const vpcs = unique(matches.flatMap(({ vpc }) => (vpc?.isResolved ? vpc.key : [])));
  const isOne = vpcs.length <= 1 && matches.filter(isMadeByConstruct).length <= 1;
  return isOne ? matches : refuse({ kind: 'severalTagged', cluster, role, matches });
}
