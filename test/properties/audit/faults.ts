// What happens to a firewall over the years. A change may do no harm: only the evaluator says whether it does.
import fc from 'fast-check';
import { OFFICE } from './designs';
import {
  ALL,
  ANYWHERE,
  DEFAULT_ACL,
  DEFAULT_ENTRY,
  DIRECTIONS,
  documentedFlows,
  hasPorts,
  ICMP,
  isBalancer,
  type Machine,
  nodesOf,
  OPEN,
  opensOutbound,
  SUBNETS,
  TCP,
  type Traffic,
  trafficOf,
  UDP,
  VPC_RANGE,
  type World,
} from './world';

/** Takes the next of a fault's choices. */
type Pick = <T>(items: readonly T[]) => T;

const tcp = (from: number, to = from) => ({ protocol: TCP, from, to });
const EVERYTHING = { protocol: ALL, from: undefined, to: undefined };
const WIDE_TRAFFIC = [EVERYTHING, tcp(0, 65535), tcp(1024, 65535), { protocol: UDP, from: 0, to: 65535 }];
const STRAY_TRAFFIC = [tcp(22), tcp(80), tcp(443), tcp(2379, 2380), tcp(8080), { protocol: ICMP, from: -1, to: -1 }];
const WIDE_RANGES = [ANYWHERE, ANYWHERE, VPC_RANGE, '10.0.0.0/8', '10.0.2.0/23', '192.0.0.0/16', '128.0.0.0/1'];
const RANGES = [...WIDE_RANGES, ...Object.values(SUBNETS), ...OFFICE, '192.0.2.128/25', '10.0.99.5/32'];

const anyTraffic = (world: World, pick: Pick): Traffic =>
  trafficOf(pick(pick<Traffic[]>([STRAY_TRAFFIC, documentedFlows(world.cluster), WIDE_TRAFFIC])));

function anyPeer(world: World, pick: Pick) {
  const kept = world.machines.filter(({ keepsAddress }) => keepsAddress);
  const addresses = kept.map((machine) => `${nodesOf(world, machine)[0].address}/32`);
  return pick(pick([WIDE_RANGES, world.groups, [...RANGES, ...addresses, ...Object.keys(world.lists), '::/0']]));
}

function addGroup(world: World, name: string) {
  if (!world.groups.includes(name)) world.groups.push(name);
  return name;
}

function addStranger(world: World, groups: string[], subnet: string) {
  if (!world.showsMachines) return;
  world.machines.push({ name: `Other${world.machines.length}`, kind: 'instance', groups, subnets: [subnet] });
}

function addDebugGroup(world: World, pick: Pick, attach: (machine: Machine, group: string) => void) {
  if (!world.showsMachines) return;
  const group = addGroup(world, `Debug${world.groups.length}`);
  attach(pick(world.machines), group);
  world.rules.push({ group, direction: 'in', ...anyTraffic(world, pick), peer: anyPeer(world, pick) });
}

function remove<T>(items: T[], item: T) {
  if (items.includes(item)) items.splice(items.indexOf(item), 1);
}

/** Does nothing if there is nothing to change. */
function change<T extends object>(item: T | undefined, changes: (item: T) => Partial<T>) {
  if (item) Object.assign(item, changes(item));
}

const listed = ({ rules }: World) => rules.filter((rule) => !opensOutbound(rule));
const ownEntries = ({ entries }: World) => entries.filter(({ acl }) => acl !== DEFAULT_ACL);
const isBesideSharedGroup = ({ machines }: World, group: string) =>
  group !== 'Nodes' && machines.some(({ groups }) => groups.includes(group) && groups.includes('Nodes'));
const homeOf = (world: World, pick: Pick) => pick(pick(world.machines).subnets);

const FAULTS = {
  dropRule: (world, pick) => remove(world.rules, pick(world.rules)),
  dropInboundRule: (world, pick) => remove(world.rules, pick(world.rules.filter((rule) => rule.direction === 'in'))),
  shiftPorts: (world, pick) =>
    change(pick(listed(world).filter(hasPorts)), ({ from, to }) =>
      pick([{ to: Math.min(to! + 1, 65535) }, { from: Math.max(from! - 1, 0) }, { to: from }, { from: to }]),
    ),
  swapProtocol: (world, pick) =>
    change(pick(listed(world).filter(hasPorts)), ({ protocol }) => ({ protocol: protocol === TCP ? UDP : TCP })),
  widenTraffic: (world, pick) => change(pick(listed(world)), () => pick(WIDE_TRAFFIC)),
  changePeer: (world, pick) => change(pick(listed(world)), () => ({ peer: anyPeer(world, pick) })),
  openToWorld: (world, pick) => change(pick(listed(world)), () => ({ peer: ANYWHERE })),
  publishBalancer(world, pick) {
    const balancer = pick(world.machines.filter(isBalancer));
    change(balancer, () => ({ isInternetFacing: true }));
    const inbound = world.rules.filter(
      ({ group, direction }) => direction === 'in' && balancer?.groups.includes(group),
    );
    change(pick(inbound), () => ({ peer: ANYWHERE }));
  },
  moveRule: (world, pick) => change(pick(listed(world)), () => ({ group: pick(world.groups) })),
  moveToSharedGroup: (world, pick) =>
    change(pick(listed(world).filter(({ group }) => isBesideSharedGroup(world, group))), () => ({ group: 'Nodes' })),
  trustSharedGroup: (world, pick) =>
    change(pick(listed(world).filter(({ peer }) => isBesideSharedGroup(world, peer))), () => ({ peer: 'Nodes' })),
  addRule(world, pick) {
    const [group, direction] = [pick(world.groups), pick(['in', 'in', 'out'] as const)];
    world.rules.push({ group, direction, ...anyTraffic(world, pick), peer: anyPeer(world, pick) });
  },
  trustUnusedGroup(world, pick) {
    const group = pick(world.groups);
    world.rules.push({ group, direction: 'in', ...anyTraffic(world, pick), peer: addGroup(world, 'Legacy') });
  },
  openOutbound(world, pick) {
    world.rules.push({ group: pick(world.groups), direction: 'out', protocol: ALL, peer: ANYWHERE });
  },
  forgetOutbound(world, pick) {
    const group = pick(world.groups);
    world.rules = [
      ...world.rules.filter((rule) => rule.group !== group || rule.direction === 'in'),
      ...OPEN.map((peer) => ({ group, direction: 'out' as const, protocol: ALL, peer })),
    ];
  },
  debugGroup: (world, pick) => addDebugGroup(world, pick, (machine, group) => machine.groups.push(group)),
  debugInterface: (world, pick) =>
    addDebugGroup(world, pick, (machine, group) =>
      (isBalancer(machine) ? machine.groups : (machine.extraGroups ??= [])).push(group),
    ),
  strangerInGroup: (world, pick) =>
    addStranger(
      world,
      [pick(world.groups), addGroup(world, 'Apps')].slice(0, pick([1, 2])),
      pick(['Tools', 'PrivateA']),
    ),
  strangerInSubnet: (world, pick) => addStranger(world, [addGroup(world, 'Apps')], homeOf(world, pick)),
  editPrefixList({ lists }, pick) {
    for (const name of Object.keys(lists))
      lists[name] = [...new Set(pick([lists[name].slice(-1), [...lists[name], pick(RANGES)]]))];
  },
  addEntry(world, pick) {
    const acl = world.aclOf[homeOf(world, pick)] ?? DEFAULT_ACL;
    const [action, direction] = [pick(['deny', 'deny', 'allow'] as const), pick(DIRECTIONS)];
    const taken = world.entries.filter((entry) => entry.acl === acl).map(({ number }) => number);
    const number = pick([10, 20, 30, 40, DEFAULT_ENTRY + 5, 2000].filter((each) => !taken.includes(each)));
    const range = pick(pick([RANGES, [ANYWHERE]]));
    world.entries.push({ acl, direction, number, action, ...anyTraffic(world, pick), range });
  },
  dropEntry: (world, pick) => remove(world.entries, pick(ownEntries(world))),
  widenEntry: (world, pick) =>
    change(pick(ownEntries(world)), () => pick([{ range: pick(WIDE_RANGES) }, pick(WIDE_TRAFFIC)])),
  narrowReplies: (world, pick) =>
    change(pick(ownEntries(world).filter(({ to }) => to === 65535)), () => ({ from: 32768 })),
  dropAssociation(world, pick) {
    const subnet = homeOf(world, pick);
    world.aclOf = Object.fromEntries(Object.entries(world.aclOf).filter(([name]) => name !== subnet));
  },
} satisfies Record<string, (world: World, pick: Pick) => void>;

/** These need a design that has a shared group, and often do no harm. */
const LIKELIER = ['moveToSharedGroup', 'trustSharedGroup'] as const;

export const fault = fc.record({
  kind: fc.constantFrom(...(Object.keys(FAULTS) as (keyof typeof FAULTS)[]), ...LIKELIER, ...LIKELIER),
  choices: fc.array(fc.nat(999), { minLength: 9, maxLength: 9 }),
});

export type Fault = typeof fault extends fc.Arbitrary<infer T> ? T : never;

export function withFaults(world: World, faults: Fault[]): World {
  for (const { kind, choices } of faults) {
    let next = 0;
    FAULTS[kind](world, (items) => items[choices[next++ % choices.length] % items.length]);
  }
  // EC2 refuses a rule that a group has already.
  const keyOf = ({ group, direction, protocol, from, to, peer }) =>
    String([group, direction, protocol, from, to, peer]);
  return { ...world, rules: [...new Map(world.rules.map((rule) => [keyOf(rule), rule])).values()] };
}
