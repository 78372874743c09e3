import { ANYWHERE } from '../model/cidr';
import { groupBy, unique } from '../model/collections';
import { describeOthers } from '../model/covering';
import { ALL_TRAFFIC, listTraffic, ruleKey } from '../model/traffic';
import type { Warning } from '../model/warnings';
import type { AddressBook } from './addresses';
import type { SurveyedGroup } from './groups/plan-group';
import { isWorld } from './identity';
import { isAnywhere, type ResolvedCluster, nameOfGroup, type ResolvedParty } from './resolve';
import type { AppQueries } from './types';

export function defaultVpcWarning(app: AppQueries): Warning {
  return {
    id: 'cluster-firewall:default-vpc',
    text: `The stack has no VPC, so the account's default VPC is used. Choose another with ${app.vpcProp}.`,
  };
}

export function openToWorldWarnings({ links }: ResolvedCluster): Warning[] {
  const open = links.filter((link) => link.destination.groups.length > 0 && isAnywhere(link.source));
  if (open.length === 0) return [];
  const lists = [...groupBy(open, ({ flow }) => `from ${flow.source} to ${flow.destination}`)].map(
    ([ends, between]) => `${listTraffic(between.map((link) => link.traffic))} ${ends}`,
  );
  const ranges = unique(open.flatMap(({ source }) => source.ranges.filter(isWorld).map((range) => range.text))).sort();
  const text =
    `Open to the world (${ranges.join(' and ')}): ${lists.join('; ')}. ` +
    'If that is not meant, give those parties narrower ranges.';
  return [{ id: 'cluster-firewall:open-to-world', text }];
}

export function extraAddressesWarnings({ sites }: ResolvedCluster): Warning[] {
  return sites.flatMap(({ party }): Warning[] => {
    const others = party.covers.flatMap((cover) => describeOthers(cover) ?? []);
    const text =
      `The Hosts.covering of ${party.name} admits ${others.join(', and another ')} besides those listed. ` +
      'If that is too many, allow it more ranges.';
    return others.length > 0 ? [{ id: 'cluster-firewall:extra-addresses', text }] : [];
  });
}

/** Flows that a user's group may block, or closed outbound that it does not have, since its posture is left alone. */
export function outboundWarnings(layout: ResolvedCluster, groups: ReadonlyMap<string, SurveyedGroup>): Warning[] {
  const texts = layout.links.flatMap(({ source, destination }) =>
    source.groups.flatMap(({ id }) => {
      const group = groups.get(id.key);
      if (group?.group.outbound !== 'open') return [];
      const name = `Security group ${nameOfGroup(group)}`;
      if (!layout.cluster.allowAllOutbound && source.party.isRole) {
        return (
          `${name} allows all outbound traffic, or was imported as if it did, so it gets no outbound rules. ` +
          'Create or import it with allowAllOutbound: false.'
        );
      }
      return destination.peers.some((peer) => peer.kind === 'ipv6') && !allowsAllIpv6(group)
        ? `${name} allows all outbound IPv4 only, so it blocks flows to IPv6 ranges. Give it allowAllIpv6Outbound.`
        : [];
    }),
  );
  return unique(texts).map((text) => ({ id: 'cluster-firewall:outbound-not-written', text }));
}

/** A construct or an extra flow that has no effect at all. */
export function nothingWrittenWarnings({ cluster, sites, links }: ResolvedCluster, addresses: AddressBook): Warning[] {
  const isWritten = (site: ResolvedParty): boolean =>
    site.groups.length > 0 || (cluster.networkAcls && addresses.subnetsOf(site).length > 0);
  const id = 'cluster-firewall:nothing-written';
  if (!sites.some(isWritten)) {
    return [{ id, text: 'No party has a security group here. Leave a role out, or give it Hosts.securityGroup.' }];
  }
  return [...groupBy(links, ({ flow }) => flow.extraFlow)]
    .filter(([name, parts]) => name && !parts.some((link) => isWritten(link.source) || isWritten(link.destination)))
    .map(([name]) => ({ id, text: `Neither end of ${name} has a security group here. Name one with Hosts.role.` }));
}

function allowsAllIpv6({ group, demands, existing }: SurveyedGroup): boolean {
  return (
    group.allowsAllIpv6 === true ||
    demands.some(({ isAllowAll, peers }) => isAllowAll && peers.some((peer) => peer.kind === 'ipv6')) ||
    existing.has(ruleKey('out', ALL_TRAFFIC, ANYWHERE.ipv6.text))
  );
}
