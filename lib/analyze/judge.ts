// Judges a placed firewall. It changes nothing, and gives findings and notes as data.
import { fieldOf } from '../files/file-value';
import type { Acl } from '../inventory/inventory';
import { formatOf } from '../inventory/read-inventory';
import { groupBy, uniqueBy } from '../model/collections';
import { labelOf, variableIn } from '../model/firewall';
import { judgeAcls } from './acls/judge-acls';
import { getsAcls } from './acls/subnets';
import { distinct, type Finding, type Note } from './finding';
import { judgeGroups } from './groups/judge-groups';
import { signatureOf } from './placing/machine-kinds';
import { isOptional } from './placing/omitted';
import {
  flowEndsAt,
  isNobody,
  isPartial,
  judgedGroupsOf,
  type PlacedCluster,
  type PlacedFirewall,
  type PlacedParty,
} from './placing/placed-firewall';
import { hasConstructsGroups } from './placing/tagged-groups';

const CNI_OPTION = 'cni';

export interface Judgement {
  readonly firewall: PlacedFirewall;
  readonly findings: readonly Finding[];
  readonly notes: readonly Note[];
  /** The ACLs that filter a role's traffic. */
  readonly acls: readonly Acl[];
}

export function judge(firewall: PlacedFirewall): Judgement {
  const acls = judgeAcls(firewall);
  const ofGroups = judgeGroups(firewall);
  const findings = distinct([
    ...ofGroups,
    ...firewall.clusters.flatMap((cluster) => absentPodNetwork(cluster, ofGroups)),
    ...acls.findings,
    ...firewall.clusters.flatMap((cluster) => unplacedRoles(firewall, cluster)),
    ...firewall.parties.flatMap(absentResources),
    ...firewall.inventory.gaps.map((gap): Finding => ({
      kind: 'unknown',
      resources: [],
      parties: [],
      cause: { type: 'incompleteFile', gap },
      at: gap.at,
    })),
  ]);
  const notes: Note[] = [
    ...placementNotes(firewall),
    ...machineNotes(firewall),
    ...(acls.skipped.length > 0 ? [{ type: 'skippedAcls', acls: acls.skipped } as const] : []),
  ];
  return { firewall, findings, notes, acls: [...acls.judged, ...acls.skipped] };
}

/** Without a role, half of the table would pass unseen. Among groups that this library made, a missing role is deliberate. */
function unplacedRoles({ inventory }: PlacedFirewall, placed: PlacedCluster): Finding[] {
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
function absentPodNetwork({ cluster, parties }: PlacedCluster, ofGroups: readonly Finding[]): Finding[] {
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

function machineNotes({ kinds, parties }: PlacedFirewall): Note[] {
  const alike = kinds.flatMap((kind) => {
    const roles = kind.parties.filter(({ isRole }) => isRole);
    return [
      ...groupBy(roles, ({ cluster, groups }) => cluster.path + signatureOf(groups.map(({ name }) => name))).values(),
    ];
  });
  const sameGroups = uniqueBy(
    alike.filter(({ length }) => length > 1),
    (roles) => roles.map(labelOf).join(),
  );
  // A template need not have the instances, but an account does.
  const unseen = parties.filter(
    (party) =>
      party.isRole &&
      party.machines.length === 0 &&
      judgedGroupsOf(party).some(({ at }) => formatOf(at.document) === 'dump'),
  );
  return [
    ...sameGroups.map((roles): Note => ({ type: 'sameGroups', parties: roles })),
    ...(unseen.length > 0 ? [{ type: 'rolesWithoutMachines', parties: unseen } as const] : []),
  ];
}

/** The groups and ACLs that a firewall file promises, and that the inventory lacks. */
function absentResources(party: PlacedParty): Finding[] {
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

/** A firewall file says where every party is, so only flags leave anything to note. */
function placementNotes(firewall: PlacedFirewall): Note[] {
  const parties = firewall.parties.filter(({ cluster }) => isPartial(cluster));
  const omitted = parties.filter(
    (party) => !party.isPlaced && !isOptional(party) && flowEndsAt(firewall, party).length > 0,
  );
  const guesses = [...firewall.guesses.peers].map(([party, peers]) => ({
    party,
    peers: peers.map(({ name }) => name.text),
  }));
  const elsewhere = parties.filter((party) => party.isRole && !isNobody(party) && judgedGroupsOf(party).length === 0);
  const notes: Note[] = [];
  if (omitted.length > 0) notes.push({ type: 'omittedParties', parties: omitted });
  if (guesses.length > 0) notes.push({ type: 'guesses', guesses });
  if (elsewhere.length > 0) notes.push({ type: 'rolesWithoutGroup', parties: elsewhere });
  return notes;
}
