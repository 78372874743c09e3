// The network ACLs that a careful person writes for a cluster.
import { holds } from '../../support/addresses';
import type { Design } from './designs';
import { rangesOf } from './rule-designs';
import {
  ALL,
  ANYWHERE,
  DEFAULT_ACL,
  DEFAULT_ENTRY,
  type Direction,
  DIRECTIONS,
  documentedFlows,
  type Entry,
  EPHEMERAL,
  hasPorts,
  ICMP,
  rolesOf,
  SUBNETS,
  TCP,
  type Traffic,
  trafficOf,
  UDP,
  unique,
  type World,
} from './world';

type Opening = Omit<Entry, 'acl' | 'number' | 'action'>;

const allowAll = (acl: string): Entry[] =>
  DIRECTIONS.map((direction) => ({
    acl,
    direction,
    number: DEFAULT_ENTRY,
    action: 'allow',
    protocol: ALL,
    range: ANYWHERE,
  }));

/** Telnet and mail. */
const denyList = (acl: string): Entry[] => [
  { acl, direction: 'in', number: 80, action: 'deny', protocol: TCP, from: 23, to: 23, range: ANYWHERE },
  { acl, direction: 'out', number: 90, action: 'deny', protocol: TCP, from: 25, to: 25, range: ANYWHERE },
];

export function addAcls(world: World, { acls }: Design) {
  const roleRanges = rolesOf(world.cluster).flatMap((role) => rangesOf(world, role));
  const subnets = Object.keys(SUBNETS).filter((subnet) => roleRanges.includes(SUBNETS[subnet]));
  world.entries = allowAll(DEFAULT_ACL);
  if (acls === 'defaultDenyList') world.entries.push(...denyList(DEFAULT_ACL));
  if (acls === 'none' || acls === 'defaultDenyList') return;

  for (const subnet of subnets) world.aclOf[subnet] = acls === 'perSubnet' ? `${subnet}Acl` : 'ClusterAcl';
  for (const acl of new Set(Object.values(world.aclOf))) {
    const behind = subnets.filter((subnet) => world.aclOf[subnet] === acl);
    const openings = fewest(behind.flatMap((subnet) => openingsOf(world, SUBNETS[subnet])));
    const exact = openings.map((each, at): Entry => ({ ...each, acl, number: 100 + 10 * at, action: 'allow' }));
    world.entries.push(...(acls === 'denyList' ? [...denyList(acl), ...allowAll(acl)] : exact));
  }
}

function openingsOf(world: World, home: string): Opening[] {
  const opening = (direction: Direction, traffic: Traffic, range: string) => ({
    direction,
    ...trafficOf(traffic),
    range,
  });
  const ofFlows = documentedFlows(world.cluster).flatMap((flow) => {
    const reply = hasPorts(flow) ? { ...flow, ...EPHEMERAL } : flow.from === 8 ? { ...flow, from: 0 } : flow;
    const ofEnd = (near: string, far: string, [there, back]: Direction[]) =>
      (rangesOf(world, near).includes(home) ? rangesOf(world, far) : [])
        .filter((range) => range !== home)
        .flatMap((range) => [opening(there, flow, range), ...(flow.oneWay ? [] : [opening(back, reply, range)])]);
    return [
      ...ofEnd(flow.destination, flow.source, ['in', 'out']),
      ...ofEnd(flow.source, flow.destination, ['out', 'in']),
    ];
  });
  const ofOpenOutbound = [
    opening('out', { protocol: ALL }, ANYWHERE),
    ...[TCP, UDP].map((protocol) => opening('in', { protocol, ...EPHEMERAL }, ANYWHERE)),
  ];
  const pathMtu = opening('in', { protocol: ICMP, from: 3, to: 4 }, ANYWHERE);
  return [...ofFlows, pathMtu, ...(world.cluster.allowAllOutbound ? ofOpenOutbound : [])];
}

/** An ACL has room for few entries, so nobody writes one that another includes. */
function fewest(openings: Opening[]) {
  const includes = (wide: Opening, each: Opening) =>
    wide.direction === each.direction &&
    holds(wide.range, each.range) &&
    (wide.protocol === ALL ||
      (hasPorts(wide) && wide.protocol === each.protocol && wide.from! <= each.from! && each.to! <= wide.to!));
  return unique(openings).filter((each, _, all) => !all.some((wide) => wide !== each && includes(wide, each)));
}
