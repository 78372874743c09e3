// Which parties a machine is, by the security groups that it has.
import type { Inventory, Name, Peer } from '../../inventory/inventory';
import { canBeRole, type Machine, machinesOf } from '../../inventory/machines';
import type { Cluster } from '../../model/cluster';
import { groupBy, unique, uniqueBy } from '../../model/collections';
import { fullPartyName } from '../../model/firewall';
import { ownRolesOf } from '../../model/table';
import { common } from '../../model/spans';
import { addressesOfMachine } from '../addresses';
import type { MachineKind, Member, Whereabouts } from './placed-firewall';

/** Where the user, or a tag, says that a party is. */
export interface Claim {
  readonly cluster: Cluster;
  readonly name: string;
  readonly where: Whereabouts;
}

export interface SortedMachines {
  readonly kinds: readonly MachineKind<Claim>[];
  readonly strangers: readonly Machine[];
  readonly machinesOfClaims: ReadonlyMap<Claim, readonly Machine[]>;
}

/** A party's machines have at least these groups. */
interface GroupSet {
  readonly claim: Claim;
  readonly names: readonly Name[];
  readonly signature: string;
}

const GROUP_PEERS = new WeakMap<Inventory, ReadonlySet<string>>();

export function sortMachines(claims: readonly Claim[], inventory: Inventory): SortedMachines {
  const sets = claims.flatMap((claim) =>
    uniqueBy(
      claim.where.members
        .map((member) => groupNamesOf(member, inventory))
        .filter((names) => names.length > 0)
        .map((names): GroupSet => ({ claim, names, signature: signatureOf(names) })),
      ({ signature }) => signature,
    ),
  );
  const byFirstGroup = groupBy(sets, ({ names }) => names[0].key);
  const setsWithin = (names: readonly Name[]): GroupSet[] => {
    const keys = new Set(names.map(({ key }) => key));
    const candidates = [...keys].flatMap((key) => byFirstGroup.get(key) ?? []);
    return withoutDisplacedRoles(candidates.filter((set) => set.names.every(({ key }) => keys.has(key))));
  };

  const matches = machinesOf(inventory).map((machine) => ({
    machine,
    names: machine.groups,
    sets: setsWithin(machine.groups).filter(({ claim }) => canBeRole(machine) || !isKubernetesRole(claim)),
  }));
  const matched = matches.filter((match) => match.sets.length > 0);
  const seen = new Set(matched.flatMap(({ machine, sets: own }) => (machine.carrier.uncertainty ? [] : own)));
  const unseen = sets.filter((set) => !seen.has(set)).map(({ names }) => ({ names, sets: setsWithin(names) }));
  const all: { machine?: Machine; names: readonly Name[]; sets: readonly GroupSet[] }[] = [...unseen, ...matched];
  const homes = matched.flatMap(({ machine, sets: own }) =>
    atHome(machine, own, inventory).map(({ claim }) => ({ claim, machine })),
  );
  return {
    kinds: [...groupBy(all, ({ names }) => signatureOf(names)).values()].map((alike) => ({
      names: alike[0].names,
      parties: unique(alike.flatMap((each) => each.sets.map(({ claim }) => claim))),
      machines: alike.flatMap(({ machine }) => machine ?? []),
    })),
    strangers: matches.filter((match) => match.sets.length === 0).map(({ machine }) => machine),
    machinesOfClaims: new Map(
      [...groupBy(homes, ({ claim }) => claim)].map(([claim, own]) => [
        claim,
        unique(own.map(({ machine }) => machine)),
      ]),
    ),
  };
}

/** A member's other names are prefix lists and unresolved ranges. */
export function groupNamesOf({ names }: Member, inventory: Inventory): Name[] {
  const isCarried = ({ key }: Name): boolean =>
    machinesOf(inventory).some(({ groups }) => groups.some((group) => group.key === key));
  const isSourceGroup = (name: Name): boolean => !name.isResolved && groupPeersOf(inventory).has(name.key);
  return names.filter(
    (name) => name.key.startsWith('sg-') || inventory.groups.find(name) || isCarried(name) || isSourceGroup(name),
  );
}

function groupPeersOf(inventory: Inventory): ReadonlySet<string> {
  const peers = (): Peer[] => inventory.groups.all.flatMap(({ rules }) => rules.map(({ peer }) => peer));
  const keys =
    GROUP_PEERS.get(inventory) ?? new Set(peers().flatMap(({ kind, name }) => (kind === 'group' ? name.key : [])));
  GROUP_PEERS.set(inventory, keys);
  return keys;
}

export function signatureOf(names: readonly Name[]): string {
  return JSON.stringify(names.map(({ key }) => key).sort());
}

/** With server=Servers,Nodes and agent=Nodes, a server has all of the agents' groups and is still no agent. */
function withoutDisplacedRoles(sets: readonly GroupSet[]): GroupSet[] {
  const isInside = (inner: GroupSet, outer: GroupSet): boolean => {
    const keys = inner.names.length < outer.names.length && new Set(outer.names.map(({ key }) => key));
    return keys && inner.names.every(({ key }) => keys.has(key));
  };
  const displaced = sets.filter(
    (set) =>
      ownRolesOf(set.claim.cluster.table.platform).includes(set.claim.name) &&
      sets.some((other) => other.claim.cluster === set.claim.cluster && isInside(set, other)),
  );
  // Nor is it a party that a firewall file defines as those agents.
  const isSameAs = ({ claim, signature }: GroupSet, role: GroupSet): boolean =>
    signature === role.signature &&
    claim.cluster.parties.some(
      ({ name, sameAs }) =>
        name === claim.name && sameAs.includes(fullPartyName(role.claim.cluster.path, role.claim.name)),
    );
  return sets.filter((set) => !displaced.some((role) => role === set || isSameAs(set, role)));
}

/** Parties with the same groups may still have been given different subnets. */
function atHome(machine: Machine, sets: readonly GroupSet[], inventory: Inventory): GroupSet[] {
  const addresses = addressesOfMachine(inventory, machine)?.all ?? [];
  const homesOf = ({ claim }: GroupSet): Member['addresses'][] => claim.where.members.map((each) => each.addresses);
  const isHere = (set: GroupSet): boolean => homesOf(set).some((home) => home && common(addresses, home).length > 0);
  return sets.filter(
    (set) =>
      isHere(set) ||
      homesOf(set).includes(undefined) ||
      !sets.some(
        (other) => other.signature === set.signature && other.claim.cluster === set.claim.cluster && isHere(other),
      ),
  );
}

/** A balancer or a database cannot be one. It can be another role, such as ROSA's endpoint or one of a user's matrix. */
function isKubernetesRole({ cluster, name }: Claim): boolean {
  return (cluster.table.editions[0].clusters ?? []).some(({ nodes, apiServer, controlPlane = [], etcd = [] }) =>
    [nodes, apiServer, controlPlane, etcd].some((roles) => roles.includes(name)),
  );
}
