import { ANYWHERE } from '../model/cidr';
import { groupBy, unique } from '../model/collections';
import { ALL_TRAFFIC, byPort, describeTraffic, hasPorts, type Traffic } from '../model/traffic';
import type { Warning } from '../model/warnings';
import type { AddressBook } from './addresses';
import { ruleKey } from './group-draft';
import type { SurveyedGroup } from './groups';
import { isWorld } from './identity';
import { type Layout, type Link, nameOfGroup, type Site } from './layout';
import type { Survey } from './types';

export function defaultVpcWarning(survey: Survey): Warning {
  return {
    id: 'cluster-firewall:default-vpc',
    text: `The stack has no VPC, so the account's default VPC is used. Choose another with ${survey.vpcProp}.`,
  };
}

export function openToWorldWarnings({ links }: Layout): Warning[] {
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

/** Flows that a user's group may block, or closed outbound that it does not have, since its posture is left alone. */
export function outboundWarnings(layout: Layout, groups: ReadonlyMap<string, SurveyedGroup>): Warning[] {
  const texts = layout.links.flatMap(({ source, destination }) =>
    source.groups.flatMap(({ id }) => {
      const group = groups.get(id.key);
      if (group?.group.outbound !== 'open') return [];
      const name = `Security group ${nameOfGroup(group)}`;
      if (!layout.declaration.allowAllOutbound && source.party.isRole) {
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
export function nothingWrittenWarnings({ declaration, sites, links }: Layout, addresses: AddressBook): Warning[] {
  const isWritten = (site: Site): boolean =>
    site.groups.length > 0 || (declaration.networkAcls && addresses.subnetsOf(site).length > 0);
  const id = 'cluster-firewall:nothing-written';
  if (!sites.some(isWritten)) {
    return [{ id, text: 'No party has a security group here. Leave a role out, or give it Hosts.securityGroup.' }];
  }
  return [...groupBy(links, ({ flow }) => flow.extraFlow)]
    .filter(([name, parts]) => name && !parts.some((link) => isWritten(link.source) || isWritten(link.destination)))
    .map(([name]) => ({ id, text: `Neither end of ${name} has a security group here. Name one with Hosts.role.` }));
}

export function aclWarnings(layout: Layout, addresses: AddressBook): Warning[] {
  const hasAcl = (site: Site): boolean => site.party.isRole && addresses.subnetsOf(site).length > 0;
  const links = layout.links.filter((link) => hasAcl(link.source) || hasAcl(link.destination));
  const unplaced = unique(links.flatMap((link) => [link.source, link.destination])).filter((site) =>
    addresses.isPartlyUnplaced(site),
  );
  return [
    ...openRepliesWarnings(layout, links, hasAcl),
    ...unplaced.map(({ party }): Warning => ({
      id: 'cluster-firewall:acl-ranges-assumed',
      text:
        `Network ACLs cannot name the groups or prefix lists of ${party.name}, so they pass its ranges and subnets ` +
        'alone. Make sure that these hold all of its machines.',
    })),
  ];
}

/** An ACL cannot tell a reply from a request, so replies from anywhere expose whatever listens among their ports. */
function openRepliesWarnings(layout: Layout, links: readonly Link[], hasAcl: (site: Site) => boolean): Warning[] {
  const { allowAllOutbound, ephemeralPorts } = layout.declaration;
  const toWorld = links.filter((link) => hasAcl(link.source) && isAnywhere(link.destination) && !link.flow.oneWay);
  const isOpen = (protocol: string): boolean =>
    allowAllOutbound || toWorld.some((link) => [protocol, ALL_TRAFFIC.protocol].includes(link.traffic.protocol));
  const exposed = links
    .filter((link) => hasAcl(link.destination) && !isAnywhere(link.source))
    .map((link) => link.traffic)
    .filter(hasPorts)
    .filter(({ fromPort, toPort }) => fromPort <= ephemeralPorts.toPort && toPort >= ephemeralPorts.fromPort)
    .filter(({ protocol }) => isOpen(protocol));
  if (exposed.length === 0) return [];

  const parties = unique(toWorld.map(({ flow }) => flow.destination)).join(', ');
  const cure = allowAllOutbound ? 'Set allowAllOutbound: false' : `Give narrower ranges for ${parties}`;
  const text =
    `The network ACLs admit replies from anywhere to ports ${ephemeralPorts.fromPort}-${ephemeralPorts.toPort}, ` +
    `which leaves these listening ports to the security groups alone: ${listTraffic(exposed)}. ` +
    `${cure}, or a narrower ephemeralPorts.`;
  return [{ id: 'cluster-firewall:acl-replies-open', text }];
}

function allowsAllIpv6(group: SurveyedGroup): boolean {
  const key = ruleKey('out', ALL_TRAFFIC, ANYWHERE.ipv6.text);
  return group.group.allowsAllIpv6 === true || group.rules.has(key) || group.existing.has(key);
}

function isAnywhere(site: Site): boolean {
  return site.ranges.some(isWorld);
}

function listTraffic(traffics: readonly Traffic[]): string {
  return unique([...traffics].sort(byPort).map(describeTraffic)).join(', ');
}
