// Parts of a cluster that nothing shows, and whose flows would else pass unseen.
import { fieldOf } from '../files/file-value';
import { variableIn } from '../model/firewall';
import { getsAcls } from './acls/subnets';
import type { Finding } from './finding';
import {
  isPartial,
  judgedGroupsOf,
  type PlacedCluster,
  type PlacedFirewall,
  type PlacedParty,
} from './placing/placed-firewall';
import { hasConstructsGroups } from './placing/tagged-groups';

const CNI_OPTION = 'cni';

/** Without a role, half of the table would pass unseen. Among groups that this library made, a missing role is deliberate. */
export function unplacedRoles({ inventory }: PlacedFirewall, placed: PlacedCluster): Finding[] {
  const roles = placed.parties.filter(({ isRole }) => isRole);
  const at = [...roles.flatMap(({ groups }) => groups), ...inventory.acls.all].at(0)?.at;
  if (!at || hasConstructsGroups(placed)) return [];
  return roles
    .filter(({ isPlaced }) => !isPlaced)
    .map((role) => ({
      kind: 'unknown',
      resources: [],
      parties: [role],
      peer: role.name,
      cause: { type: 'unplacedRole' },
      at,
    }));
}

/** A table that has no default plugin has no rows for the pod network either, so its absence would pass unseen. */
export function absentPodNetwork({ cluster, parties }: PlacedCluster, ofGroups: readonly Finding[]): Finding[] {
  const { editions, options } = cluster.table;
  const option = editions[0].options.find(({ name, ifUnset }) => name === CNI_OPTION && ifUnset && !options.has(name));
  const roles = parties.filter(({ isRole }) => isRole);
  const [group] = roles.flatMap(judgedGroupsOf);
  if (!option || !group || cluster.acknowledged.includes('cluster-firewall:undecided-option')) return [];
  const isRole = (name: string): boolean => roles.some((role) => role.name === name);
  const hasOwnTunnel = cluster.flows.some(
    (flow) => flow.extraFlow && isRole(flow.source) && isRole(flow.destination) && flow.protocol !== 'tcp',
  );
  const hasPluginRule = ofGroups.some(
    ({ cause, parties: [party] }) =>
      cause.type === 'unexplainedRule' &&
      party.cluster === cluster &&
      cause.options.some((needs) => option.name in needs),
  );
  const cause = { type: 'noPodNetwork', option: option.name } as const;
  return hasOwnTunnel || hasPluginRule
    ? []
    : [{ kind: 'unknown', resources: [group], parties: roles, cause, at: group.at }];
}

/** The groups and ACLs that a firewall file promises, and that the inventory lacks. */
export function absentResources(party: PlacedParty): Finding[] {
  const { given, absentGroups, subnets } = party;
  if (!given || isPartial(party.cluster)) return [];
  const about = { kind: 'unknown', resources: [], parties: [party], at: fieldOf(given.origin) } as const;
  const created = given.createdGroup && variableIn(given.createdGroup.id());
  const withoutAcl = getsAcls(party) ? subnets.filter(({ subnet }) => !subnet?.acl) : [];
  return [
    ...absentGroups.map((name): Finding => ({
      ...about,
      cause: { type: 'absentGroup', name, isCreated: name === created },
    })),
    ...withoutAcl.map(({ name }): Finding => ({ ...about, cause: { type: 'absentAcl', subnet: name.text } })),
  ];
}
