// Everybody who can send a packet in a world, and the parties that each belongs to.
import { edgesOf, holds } from '../../support/addresses';
import { type Cluster, isRange, type Machine, nodesOf, rolesOf, SUBNETS, unique, type World } from './world';

/** One network interface, or an address that no machine of the world has. */
export interface Host {
  name: string;
  address: string;
  subnet?: string;
  groups: string[];
  machine?: Machine;
  /** The flows do not use a machine's second interface, but whatever reaches it reaches the machine. */
  isSecondary?: boolean;
  /** Those that it is by its machine's groups. */
  members: string[];
  /** Those whose flows it may have: also the parties that are whoever has its address. */
  parties: string[];
}

/** An address on the internet that only the widest ranges hold. */
export const OUTSIDER = '198.18.7.7';

export const subnetOf = (address: string) => Object.keys(SUBNETS).find((name) => holds(SUBNETS[name], address));

/** A machine with the servers' two groups is no agent, although it has the agents' one group. */
export function partiesOf(cluster: Cluster, { groups, extraGroups = [] }: Machine) {
  const groupsOf = (party: string) => cluster.parties[party].groups ?? [];
  const hasAll = (carried: string[], party: string) => groupsOf(party).every((group) => carried.includes(group));
  const fitting = Object.keys(cluster.parties).filter(
    (party) => groupsOf(party).length > 0 && hasAll([...groups, ...extraGroups], party),
  );
  const isOutdone = (party: string) =>
    fitting.some((other) => groupsOf(other).length > groupsOf(party).length && hasAll(groupsOf(other), party));
  return fitting.filter((party) => !(rolesOf(cluster).includes(party) && isOutdone(party)));
}

/** The CIDRs of a party that is whoever has them. */
export function addressesOf({ parties }: Cluster, party: string): string[] {
  const { groups, ranges = [], subnets = [] } = parties[party];
  return groups ? [] : [...ranges, ...subnets.map((subnet) => SUBNETS[subnet])];
}

export function hostsOf(world: World): Host[] {
  const { cluster } = world;
  const names = Object.keys(cluster.parties);
  const host = (name: string, address: string, groups: string[], members: string[], more = {}): Host => {
    const byAddress = names.filter((party) => addressesOf(cluster, party).some((range) => holds(range, address)));
    return { name, address, subnet: subnetOf(address), groups, members, parties: [...members, ...byAddress], ...more };
  };
  const ofMachines = world.machines.flatMap((machine) => {
    const { name, groups, extraGroups } = machine;
    const members = partiesOf(cluster, machine);
    return nodesOf(world, machine).flatMap(({ address, extraAddress }) => [
      host(name, address, groups, members, { machine }),
      ...(extraGroups ? [host(name, extraAddress, extraGroups, members, { machine, isSecondary: true })] : []),
    ]);
  });

  // Nothing changes between two edges. A subnet's unused addresses are for more of those who live there.
  const ranges = [
    ...Object.values(SUBNETS),
    ...Object.values(world.lists).flat(),
    ...names.flatMap((party) => addressesOf(cluster, party)),
    ...world.rules.map(({ peer }) => peer).filter(isRange),
    ...world.entries.map(({ range }) => range),
  ];
  const unused = unique([OUTSIDER, ...unique(ranges).flatMap(edgesOf)])
    .filter((address) => !ofMachines.some((each) => each.address === address))
    .map((address) => {
      const spare = host('an address', address, [], []);
      const residents = ofMachines.filter(({ subnet }) => subnet === spare.subnet).flatMap(({ members }) => members);
      return { ...spare, parties: unique([...spare.parties, ...residents]) };
    });

  // Files never show that nobody has a group.
  const unseen = world.groups
    .filter((group) => !ofMachines.some(({ groups }) => groups.includes(group)))
    .map((group) => host(`a member of ${group}`, '10.0.200.1', [group], []));
  return [...ofMachines, ...unused, ...unseen];
}
