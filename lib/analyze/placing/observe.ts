// Adds what the inventory shows of a party to what the user said: its machines' further groups and subnets, and what
// its prefix lists hold.
import type { Attachment } from '../../inventory/carrier';
import type { Inventory, Name } from '../../inventory/inventory';
import type { Machine } from '../../inventory/machines';
import { groupBy, unique, uniqueBy } from '../../model/collections';
import { common, joined, without } from '../../model/spans';
import { rangesOfInterface } from '../addresses';
import { type Addresses, addressesOf, cidrsOf, isWorldwide } from '../packets';
import { type Claim, groupNamesOf, signatureOf } from './machine-kinds';
import { knownCidrsOf, namedMembers } from './members';
import { isIngress } from './ingress';
import type { Member, PlacedSubnet, Whereabouts } from './placed-firewall';

export function observe(claim: Claim, machines: readonly Machine[], inventory: Inventory): Whereabouts {
  return withUnknownHomes(withMachines(claim, machines, inventory), inventory);
}

/** The ranges of a party's other subnets must not pass for that of a subnet whose own is not known. */
function withUnknownHomes(where: Whereabouts, inventory: Inventory): Whereabouts {
  const unknown = where.subnets.flatMap(({ ranges }) => (ranges.some(({ cidr }) => cidr) ? [] : ranges.slice(0, 1)));
  if (unknown.length === 0) return where;
  const housed = where.members.filter((member) => member.addresses && groupNamesOf(member, inventory).length > 0);
  const further = uniqueBy(housed, ({ names }) => signatureOf(names)).flatMap(({ names }) =>
    unknown.flatMap(({ name }) => namedMembers([...names, name])),
  );
  return { ...where, members: [...where.members, ...further] };
}

function withMachines(claim: Claim, machines: readonly Machine[], inventory: Inventory): Whereabouts {
  const where = withListContents(claim, inventory);
  if (machines.length === 0) return where;
  const observed = [...groupBy(where.members, ({ names }) => signatureOf(names)).values()].map((ofSet) => {
    const groups = groupNamesOf(ofSet[0], inventory);
    const own = machines.filter((machine) => groups.length > 0 && hasAll(machine.groups, groups));
    const interfaces = own.map((machine) => interfaceWith(groups, machine));
    // A machine that may not be deployed cannot stand for all of them.
    const isSeen = own.some(({ carrier }) => !carrier.uncertainty);
    return { interfaces, isSeen, members: isSeen ? membersAt(interfaces, ofSet, where, inventory) : ofSet };
  });

  const interfaces = observed.flatMap((each) => each.interfaces);
  const subnets = interfaces.flatMap((each) => each.subnets).map((name) => inventory.subnets.find(name));
  // Some of a party's subnets must not pass for all of them.
  const areAll =
    !subnets.includes(undefined) &&
    interfaces.every((each) => each.subnets.length > 0) &&
    observed.every(({ isSeen, members }) => isSeen || groupNamesOf(members[0], inventory).length === 0);
  const given = new Set(where.subnets.map(({ subnet }) => subnet));
  const further = unique(areAll || given.size > 0 ? subnets : []).flatMap((subnet): PlacedSubnet[] =>
    subnet && !given.has(subnet) ? [{ name: subnet.name, subnet, ranges: subnet.ranges, isObserved: true }] : [],
  );
  return {
    ...where,
    machines,
    members: observed.flatMap(({ members }) => members),
    subnets: [...where.subnets, ...further],
  };
}

/** The party's traffic goes through the interface that has its groups. */
function interfaceWith(groups: readonly Name[], machine: Machine): Attachment {
  return (
    machine.interfaces.find((each) => hasAll(each.groups, groups)) ?? {
      ...machine.interfaces[0],
      groups: [...machine.groups],
    }
  );
}

/** `given` has one member for each address family. */
function membersAt(
  interfaces: readonly Attachment[],
  given: readonly Member[],
  where: Whereabouts,
  inventory: Inventory,
): Member[] {
  const givenHomes = given.flatMap(({ addresses }) => addresses ?? []);
  const otherHomes = cidrsOf(without(joined(givenHomes), homesShownBy(interfaces, where, inventory)));
  // An interface in a dual-stack subnet need not use IPv6.
  const families = given.map(({ family }) => family);
  return [...groupBy(interfaces, ({ groups }) => signatureOf(groups)).values()].flatMap((alike) => {
    const names = uniqueBy([...given[0].names, ...alike[0].groups], ({ key }) => key);
    const homes = alike.map((each) => rangesOfInterface(inventory, each));
    if (givenHomes.length === 0 && homes.includes(undefined)) return namedMembers(names);
    const seen = homes.flatMap((ranges) => ranges ?? []).filter(({ family }) => families.includes(family));
    return namedMembers(names, [...otherHomes, ...seen]);
  });
}

/** The given subnets and ranges that hold some of the interfaces. There, the inventory says more exactly where they are. */
function homesShownBy(interfaces: readonly Attachment[], where: Whereabouts, inventory: Inventory): Addresses {
  const homes = interfaces.map((each) => rangesOfInterface(inventory, each));
  if (homes.includes(undefined)) return [];
  const seen = addressesOf(homes.flatMap((ranges) => ranges ?? []));
  const given = [...knownCidrsOf(where.subnets), ...where.ranges];
  return addressesOf(given.filter((cidr) => common(addressesOf([cidr]), seen).length > 0));
}

/** A list that holds the whole world does not make the world a party, except for ingress. */
function withListContents(claim: Claim, inventory: Inventory): Whereabouts {
  const { where } = claim;
  const contentsOf = ({ names, addresses }: Member): ReturnType<typeof cidrsOf> => {
    const contents = names.length === 1 && !addresses ? inventory.prefixLists.find(names[0])?.contents : undefined;
    return (contents ?? []).filter((cidr) => !isWorldwide(cidr) || isIngress(claim));
  };
  return {
    ...where,
    listRanges: [...where.listRanges, ...where.members.flatMap(contentsOf)],
    members: where.members.flatMap((member) =>
      contentsOf(member).length > 0 ? namedMembers(member.names, contentsOf(member)) : member,
    ),
  };
}

function hasAll(names: readonly Name[], wanted: readonly Name[]): boolean {
  return wanted.every(({ key }) => names.some((name) => name.key === key));
}
