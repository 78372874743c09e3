// Places the parties of a cluster that flags describe.
import { AWS_ID, type Inventory, Name, SecurityGroup, Subnet } from '../../inventory/inventory';
import { type Cidr, contains } from '../../model/cidr';
import { type Cluster, isKnown, type Party } from '../../model/cluster';
import { unique } from '../../model/collections';
import type { Origin } from '../../model/origin';
import { ownRolesOf, partyNamesOf } from '../../model/table';
import { addressedMembers, knownCidrsOf, namedMembers } from './members';
import type { NameFinder } from './names';
import { type Member, NOWHERE, type Whereabouts } from './placed-firewall';
import { refuse } from './problem';
import { groupsTaggedFor } from './tagged-groups';

/** A party that is not placed has no entry. */
export function locateFromFlags(cluster: Cluster, finder: NameFinder): Map<string, Whereabouts> {
  const taggedAs = groupsTaggedFor(cluster, finder.inventory);
  const located = partyNamesOf(cluster.table).flatMap((name): [string, Whereabouts][] => {
    const given = cluster.parties.find((party) => party.name === name);
    if (!given && !cluster.omittedParties.includes(name)) return [[name, NOWHERE]];
    const found = (given?.lookup?.names ?? []).map((word) => lookUp((given as Party).origin, word, finder));
    if (found.includes(undefined)) return [];

    const named = unique(found.filter((each) => each instanceof SecurityGroup));
    const others = found.filter((each) => each instanceof Name);
    // Ranges and subnets say where the tagged group's machines live.
    const groups = named.length + others.length === 0 && given?.lookup?.usesRoleTag !== false ? taggedAs(name) : named;
    if (!given && groups.length === 0) return [];
    const subnets = unique(found.filter((each) => each instanceof Subnet));
    const whereabouts = {
      ...NOWHERE,
      groupSets: groups.length > 0 ? [groups] : [],
      others,
      subnets: subnets.map((subnet) => ({ name: subnet.name, subnet, ranges: subnet.ranges })),
      ranges: given?.ranges.filter(isKnown) ?? [],
    };
    const isRole = ownRolesOf(cluster.table.platform).includes(name);
    return [[name, { ...whereabouts, members: membersOf(name, isRole, whereabouts, finder.inventory) }]];
  });
  return new Map(located);
}

/** Gives nothing for a name that may be in a part of a file that is missing. */
function lookUp(origin: Origin, word: string, finder: NameFinder): SecurityGroup | Subnet | Name | undefined {
  const { inventory } = finder;
  const resources = [...inventory.groups.all, ...inventory.subnets.all];
  const found = finder.resourceCalled(origin, word, resources) ?? inventory.others.get(word);
  if (found) return found;
  if (AWS_ID.test(word) && !word.startsWith('subnet')) return Name.of(word);
  return inventory.gaps.length > 0 ? undefined : refuse({ kind: 'unknownName', origin, name: word, inventory });
}

/**
 * Beside a group, subnets say where its machines live, and so do a role's ranges. An outside party's prefix lists are
 * further machines, and so are those of its ranges that lie in no known subnet or VPC.
 */
function membersOf(label: string, isRole: boolean, where: Whereabouts, inventory: Inventory): Member[] {
  const { groupSets, others, subnets, ranges } = where;
  const isOnSameMachines = ({ key }: Name): boolean => isRole || key.startsWith('sg-');
  const names = [...groupSets.flat().map(({ name }) => name), ...others.filter(isOnSameMachines)];
  const separate = others.filter((name) => !isOnSameMachines(name));
  if (names.length === 0) {
    const unresolved = subnets.flatMap((subnet) => subnet.ranges.filter(({ cidr }) => !cidr).map(({ name }) => name));
    return [
      ...[...separate, ...unresolved].flatMap((name) => namedMembers([name])),
      ...addressedMembers(label, [...knownCidrsOf(subnets), ...ranges]),
    ];
  }
  const networks = knownCidrsOf([...inventory.subnets.all, ...inventory.vpcs.all]);
  const isHome = (cidr: Cidr): boolean => isRole || networks.some((each) => contains(each, cidr));
  return [
    ...namedMembers(names, [...knownCidrsOf(subnets), ...ranges.filter(isHome)]),
    ...separate.flatMap((name) => namedMembers([name])),
    ...addressedMembers(
      label,
      ranges.filter((cidr) => !isHome(cidr)),
    ),
  ];
}
