// What a construct's network ACL has to allow beside the flows.
import { type AclNeed, needsOfOpenOutbound, needsOfPathMtu } from '../../model/acl-needs';
import { ANYWHERE, type Cidr, type Family } from '../../model/cidr';
import type { Cluster } from '../../model/cluster';
import { unique } from '../../model/collections';
import { hasPorts, type Traffic } from '../../model/traffic';
import { openFamiliesOf } from '../basics';
import type { BlockedBasics } from '../finding';
import { addressesOf } from '../packets';
import { isByConstruct, isForReplies, matchesEverything } from './entries';
import type { Requirement } from './needs';
import type { JudgedAcl } from './subnets';

/** Finding them goes through all of a cluster's ranges, and each of its ACLs asks. */
const OPEN_FAMILIES = new WeakMap<Cluster, readonly Family[]>();

/** For an ACL that a construct wrote: one that a firewall file asks for, or else one that has a construct's rule numbers. */
export function basicsOf(judged: JudgedAcl): Requirement[] {
  const { acl, parties, owners, hasRole } = judged;
  if (owners.length === 0 && !isByConstruct(acl)) return [];
  const { ephemeralPorts } = parties[0].cluster;
  const families = unique(['ipv4' as const, ...acl.rules.flatMap(({ peer }) => peer.cidr?.family ?? [])]);
  // Where the flows cannot be judged, each entry for replies at least has to hold all ephemeral ports.
  const replies = hasRole
    ? []
    : acl.rules.filter((entry) => entry.allows && hasPorts(entry.traffic) && isForReplies(entry, ephemeralPorts));
  return [
    ...families.flatMap((family) => needsOfPathMtu(family).map((need) => basic(need, ANYWHERE[family], 'pathMtu'))),
    ...openOutboundOf(judged),
    ...replies.flatMap(({ direction, traffic: { protocol }, peer: { cidr } }) =>
      cidr ? basic({ direction, traffic: { ...ephemeralPorts, protocol }, isReply: true }, cidr, 'replies') : [],
    ),
  ];
}

/** All outbound traffic and its replies, if a firewall file asks for that, or else if an entry lets it out. */
export function openOutboundOf({ acl, parties, owners }: JudgedAcl): Requirement[] {
  const open = (cidr: Cidr, ephemeralPorts: Traffic): Requirement[] =>
    needsOfOpenOutbound(ephemeralPorts).map((need) =>
      basic(need, cidr, need.isReply ? 'openOutboundReplies' : 'openOutbound'),
    );
  if (owners.length > 0)
    return owners
      .filter(({ allowAllOutbound }) => allowAllOutbound)
      .flatMap((owner) => familiesOf(owner).flatMap((family) => open(ANYWHERE[family], owner.ephemeralPorts)));
  return acl.rules
    .filter((entry) => entry.direction === 'out' && entry.allows && matchesEverything(entry))
    .flatMap(({ peer }) => open(peer.cidr as Cidr, parties[0].cluster.ephemeralPorts));
}

function familiesOf(cluster: Cluster): readonly Family[] {
  const families = OPEN_FAMILIES.get(cluster) ?? openFamiliesOf(cluster);
  OPEN_FAMILIES.set(cluster, families);
  return families;
}

function basic(need: AclNeed, cidr: Cidr, purpose: BlockedBasics['need']): Requirement {
  return { ...need, basic: purpose, far: { family: cidr.family, addresses: addressesOf([cidr]) } };
}
