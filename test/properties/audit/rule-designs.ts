// The security group rules that a careful person writes for a cluster.
import type { Design } from './designs';
import { partiesOf } from './hosts';
import {
  ALL,
  type Direction,
  documentedFlows,
  nodesOf,
  OPEN,
  rolesOf,
  SUBNETS,
  trafficOf,
  unique,
  type World,
} from './world';

export function addRules(world: World, style: Design) {
  const { parties } = world.cluster;
  const roles = rolesOf(world.cluster);
  const flows = documentedFlows(world.cluster);
  const isListed = (party: string) => style.outbound !== 'open' && party !== 'sshClients';
  const ends = flows.flatMap((flow) => {
    const end = (direction: Direction, near: string, far: string) => ({ direction, near, far, ...trafficOf(flow) });
    const { source, destination } = flow;
    return [end('in', destination, source), ...(isListed(source) ? [end('out', source, destination)] : [])];
  });
  const written = new Set(ends.map((end) => JSON.stringify(end)));
  // What holds for every role is written once, with the group that they share.
  const isShared = (end: (typeof ends)[number], side: 'near' | 'far') =>
    world.groups.includes('Nodes') &&
    roles.includes(end[side]) &&
    roles.every((role) => written.has(JSON.stringify({ ...end, [side]: role })));

  const rules = ends
    .filter(({ near }) => parties[near].groups)
    .flatMap((end) => {
      const group = isShared(end, 'near') ? 'Nodes' : parties[end.near].groups![0];
      const peers = style.peers === 'group' && isShared(end, 'far') ? ['Nodes'] : peersFor(world, style, end.far);
      return peers.map((peer) => ({ group, direction: end.direction, ...trafficOf(end), peer }));
    });
  const open = Object.keys(parties)
    .filter((party) => !isListed(party))
    .flatMap((party) => parties[party].groups ?? [])
    .flatMap((group) => OPEN.map((peer) => ({ group, direction: 'out' as const, protocol: ALL, peer })));
  world.rules = unique([...world.rules, ...rules, ...open]);
}

function peersFor(world: World, style: Design, party: string) {
  const { groups, ranges } = world.cluster.parties[party];
  if (!groups) {
    const list = Object.keys(world.lists).find((name) => String(world.lists[name]) === String(ranges));
    return list ? [list] : rangesOf(world, party);
  }
  const machines = machinesOf(world, party);
  if (style.peers === 'address' && machines.every(({ keepsAddress }) => keepsAddress))
    return machines.map((machine) => `${nodesOf(world, machine)[0].address}/32`);
  const isAlone = world.machines.every(
    (other) => machines.includes(other) || !other.subnets.some((subnet) => machines[0].subnets.includes(subnet)),
  );
  return style.peers === 'subnet' && isAlone ? rangesOf(world, party) : [groups[0]];
}

const machinesOf = (world: World, party: string) =>
  world.machines.filter((machine) => partiesOf(world.cluster, machine).includes(party));

/** The party's CIDRs, or those of the subnets that it lives in. */
export function rangesOf(world: World, party: string) {
  const { ranges = [], subnets = [] } = world.cluster.parties[party];
  const homes = [...subnets, ...machinesOf(world, party).flatMap((machine) => machine.subnets)];
  return unique<string>([...ranges, ...homes.map((subnet) => SUBNETS[subnet])]);
}
