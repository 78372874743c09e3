import { unique } from '../../model/collections';
import { ALL_TRAFFIC, hasPorts, listTraffic, type Traffic } from '../../model/traffic';
import type { Warning } from '../../model/warnings';
import type { AclDraft, OpenReply } from './draft';
import type { AddressBook } from '../addresses';
import { isAnywhere, type ResolvedCluster, type ResolvedParty } from '../resolve';

export function aclWarnings(layout: ResolvedCluster, acls: readonly AclDraft[], addresses: AddressBook): Warning[] {
  return [...openRepliesWarnings(layout, acls), ...assumedRangesWarnings(layout, addresses)];
}

/**
 * An ACL cannot tell a reply from a request, so replies from anywhere expose whatever listens among their ports. The
 * construct whose ports they are is warned, though another one in the subnet may be the cause.
 */
function openRepliesWarnings(layout: ResolvedCluster, acls: readonly AclDraft[]): Warning[] {
  const exposures = acls.flatMap(({ residents, openReplies }) =>
    layout.links
      .filter(({ source, destination }) => residents.has(destination) && !isAnywhere(source))
      .flatMap(({ traffic }) =>
        openReplies.filter((reply) => sharePorts(reply.traffic, traffic)).map((reply) => ({ traffic, reply })),
      ),
  );
  if (exposures.length === 0) return [];

  const replies = unique(exposures.map(({ reply }) => reply));
  const cures = unique(replies.map((reply) => cureOf(reply, layout))).sort();
  const text =
    `The network ACLs admit replies from anywhere (${listTraffic(replies.map(({ traffic }) => traffic))}), which ` +
    `leaves these listening ports to the security groups alone: ${listTraffic(exposures.map(({ traffic }) => traffic))}. ` +
    `${cures.join('. ')}${replies.every(({ traffic }) => hasPorts(traffic)) ? ', or a narrower ephemeralPorts' : ''}.`;
  return [{ id: 'cluster-firewall:acl-replies-open', text }];
}

function sharePorts(reply: Traffic, listening: Traffic): boolean {
  if (!hasPorts(listening)) return false;
  if (!hasPorts(reply)) return reply.protocol === ALL_TRAFFIC.protocol;
  return (
    reply.protocol === listening.protocol && listening.fromPort <= reply.toPort && listening.toPort >= reply.fromPort
  );
}

function cureOf({ layout, party }: OpenReply, warned: ResolvedCluster): string {
  const elsewhere = layout === warned ? '' : ` in ${layout.cluster.path}`;
  return `${party === undefined ? 'Set allowAllOutbound: false' : `Give narrower ranges for ${party}`}${elsewhere}`;
}

function assumedRangesWarnings({ links }: ResolvedCluster, addresses: AddressBook): Warning[] {
  const hasAcl = (site: ResolvedParty): boolean => site.party.isRole && addresses.subnetsOf(site).length > 0;
  const ends = links.map((link) => [link.source, link.destination]).filter((both) => both.some(hasAcl));
  return unique(ends.flat())
    .filter((site) => addresses.isPartlyUnplaced(site))
    .map(({ party }) => ({
      id: 'cluster-firewall:acl-ranges-assumed',
      text:
        `Network ACLs cannot name the groups or prefix lists of ${party.name}, so they pass its ranges and subnets ` +
        'alone. Make sure that these hold all of its machines.',
    }));
}
