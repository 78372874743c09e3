import { unique } from '../../model/collections';
import { ALL_TRAFFIC, hasPorts, listTraffic, type Traffic } from '../../model/traffic';
import type { Warning } from '../../model/warnings';
import type { AclDraft, OpenReply } from './draft';
import type { PartyAddresses } from '../addresses';
import { isAnywhere, type ResolvedCluster, type ResolvedParty } from '../resolve';

export function aclWarnings(
  resolved: ResolvedCluster,
  acls: readonly AclDraft[],
  addresses: PartyAddresses,
): Warning[] {
  return [...openRepliesWarnings(resolved, acls), ...assumedRangesWarnings(resolved, addresses)];
}

/**
 * An ACL cannot tell a reply from a request. If it allows replies from 0.0.0.0/0 to ports 1024-65535, it also allows
 * requests to a service on port 6443. The warning goes to the construct with that service, even if another construct
 * in the subnet needs the replies.
 */
function openRepliesWarnings(resolved: ResolvedCluster, acls: readonly AclDraft[]): Warning[] {
  const exposures = acls.flatMap(({ partiesInSubnet, openReplies }) =>
    resolved.flows
      .filter(({ source, destination }) => partiesInSubnet.has(destination) && !isAnywhere(source))
      .flatMap(({ traffic }) =>
        openReplies.filter((reply) => sharePorts(reply.traffic, traffic)).map((reply) => ({ traffic, reply })),
      ),
  );
  if (exposures.length === 0) return [];

  const replies = unique(exposures.map(({ reply }) => reply));
  const fixes = unique(replies.map((reply) => fixFor(reply, resolved))).sort();
  const text =
    `The network ACLs allow replies from anywhere (${listTraffic(replies.map(({ traffic }) => traffic))}), so ` +
    `only the security groups protect these listening ports: ${listTraffic(exposures.map(({ traffic }) => traffic))}. ` +
    `${fixes.join('. ')}${replies.every(({ traffic }) => hasPorts(traffic)) ? ', or narrow ephemeralPorts' : ''}.`;
  return [{ id: 'cluster-firewall:acl-replies-open', text }];
}

function sharePorts(reply: Traffic, listening: Traffic): boolean {
  if (!hasPorts(listening)) return false;
  if (!hasPorts(reply)) return reply.protocol === ALL_TRAFFIC.protocol;
  return (
    reply.protocol === listening.protocol && listening.fromPort <= reply.toPort && listening.toPort >= reply.fromPort
  );
}

function fixFor({ requestedBy, party }: OpenReply, warned: ResolvedCluster): string {
  const elsewhere = requestedBy === warned ? '' : ` in ${requestedBy.cluster.path}`;
  return `${party === undefined ? 'Set allowAllOutbound: false' : `Give narrower ranges for ${party}`}${elsewhere}`;
}

function assumedRangesWarnings({ flows }: ResolvedCluster, addresses: PartyAddresses): Warning[] {
  const hasAcl = (party: ResolvedParty): boolean => party.declared.isRole && addresses.subnetsOf(party).length > 0;
  const ends = flows.map((flow) => [flow.source, flow.destination]).filter((both) => both.some(hasAcl));
  return unique(ends.flat())
    .filter((party) => addresses.hasUnknownAddresses(party))
    .map(({ declared: party }) => ({
      id: 'cluster-firewall:acl-ranges-assumed',
      text:
        `Network ACLs cannot refer to the security groups or prefix lists of ${party.name}, so they allow only its ` +
        'ranges and subnets. Make sure that all of its machines are in those.',
    }));
}
