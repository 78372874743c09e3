// The program that would take the place of the rules that were checked.
import type { Verdict } from '../analyze/audit';
import type { Cluster } from '../analyze/cluster';
import { opensOutbound } from '../analyze/group-excess';
import type { Name, Peer, Subnet } from '../inventory/inventory';
import { AWS_ID, type Party } from '../analyze/placement';
import { type Cidr, contains } from '../model/cidr';
import { unique } from '../model/collections';
import type { OptionValue } from '../model/matrix';
import { partiesOf } from '../model/table';
import { oneLine } from '../model/plain-text';
import type { Subject } from '../cli/table';

type Prop = readonly [name: string, code: string];

export function constructCall({ name, platform }: Subject, { cluster, acls }: Verdict): string {
  const { table } = cluster;
  const hasAcls = acls.length > 0;
  const settings = [...table.settings].map(([key, value]): Prop => [key, valueCode(cluster, key, value)]);
  const parties = partiesOf(table).flatMap((party): Prop[] => {
    const code = hostsCode(cluster, party, hasAcls);
    return code === undefined ? [] : [[party, code]];
  });
  const groups = cluster.roleGroups;
  const isClosed =
    groups.length > 0 && groups.every(({ isDescribed, rules }) => isDescribed && !rules.some(opensOutbound));
  const common: Prop[] = [
    ...(isClosed ? [['allowAllOutbound', 'false'] as const] : []),
    ...(hasAcls ? [['networkAcls', 'true'] as const] : []),
  ];

  const isOption = ([key]: Prop): boolean =>
    table.editions.some(({ options }) => options.some((option) => option.name === key));
  const isSsh = ([key]: Prop): boolean => key === 'sshClients';
  const props = platform.construct
    ? [...settings, ...parties]
    : [
        ['matrix', `MatrixFile.read(${literal(name)})`] as const,
        ...settings.filter((prop) => !isOption(prop)),
        ...nested('options', settings.filter(isOption)),
        ...nested(
          'parties',
          parties.filter((prop) => !isSsh(prop)),
        ),
        ...parties.filter(isSsh),
      ];
  return [
    'This writes the documented rules, on new groups for the roles. Any other rule that you need goes in extraFlows:',
    '',
    `new ${platform.construct ?? 'MatrixRules'}(stack, 'Cluster', {`,
    '  vpc, // in CDKTF: vpcId',
    ...[...props, ...common].map(([key, code]) => `  ${keyCode(key)}: ${code},`),
    '});',
  ].join('\n');
}

function nested(name: string, props: readonly Prop[]): Prop[] {
  return props.length > 0
    ? [[name, `{\n${props.map(([key, code]) => `    ${keyCode(key)}: ${code},\n`).join('')}  }`]]
    : [];
}

function valueCode({ table }: Cluster, name: string, value: OptionValue): string {
  if (name === 'ephemeralPorts')
    return `Ports.tcpRange(${table.ephemeralPorts.fromPort}, ${table.ephemeralPorts.toPort})`;
  if (typeof value !== 'string') return String(value);
  if (name === 'version' || name === 'upgradeFrom') return literal(value);
  // Each enum is named after its option.
  return `${name[0].toUpperCase()}${name.slice(1)}.${value.toUpperCase().replace(/-/g, '_')}`;
}

/** Gives nothing for a party that is best left out. */
function hostsCode(cluster: Cluster, name: string, hasAcls: boolean): string | undefined {
  const party = cluster.parties.get(name);
  if (!party) {
    const peers = [...(cluster.assumed.get(name)?.values() ?? [])];
    const isAbsentRole = cluster.isConstructed && cluster.table.platform.roles.includes(name);
    const home = hasAcls ? missingHomeCode(cluster, name, peers) : [];
    return peers.length > 0 || isAbsentRole ? union([...peersCode(peers), ...home]) : undefined;
  }
  const homes = hasAcls && party.isRole ? homesOf(cluster, party) : party.subnets;
  const subnets = homes.map(subnetCode);
  const isNew = party.isRole && (cluster.judgedGroupsOf(party).length > 0 || (hasAcls && homes.length > 0));
  if (isNew && hasAcls) return subnets.length > 0 ? union(subnets) : 'Hosts.subnets(/* where its machines live */)';
  if (isNew) return undefined;

  const peers: Peer[] = [
    ...party.groups.map(({ name: group }) => ({ kind: 'group' as const, name: group })),
    ...party.others.map((other) => ({
      kind: other.key.startsWith('sg-') ? ('group' as const) : ('prefixList' as const),
      name: other,
    })),
  ];
  // Given subnets, a role that lives elsewhere would get a group here.
  const ranges = [...(party.isRole ? homes.flatMap(({ cidrs }) => cidrs) : []), ...party.ranges];
  const home = [...(party.isRole ? [] : subnets), ...cidrsCode(ranges)];
  return union([...peersCode(peers), ...(hasAcls && home.length === 0 ? missingHomeCode(cluster, name, peers) : home)]);
}

/** An ACL can name neither groups nor prefix lists, so a party that has only those needs a placeholder for its range. */
function missingHomeCode({ table }: Cluster, party: string, peers: readonly Peer[]): string[] {
  const isRange = ({ cidr, kind, name }: Peer): boolean => cidr !== undefined || (kind !== 'group' && !name.isResolved);
  if (peers.length === 0 || peers.some(isRange)) return [];
  // Beside an outside party's group a subnet opens no more in the security groups, and a range would.
  const takesSubnet = table.outsideParties.has(party) && peers.some(({ kind }) => kind === 'group');
  return [takesSubnet ? "Hosts.subnet('<the ID of its subnet>', '<its range>')" : "Hosts.cidrs('<its range>')"];
}

function homesOf({ inventory }: Cluster, { subnets, ranges, groups }: Party): Subnet[] {
  const isHome = ({ cidrs, vpc }: Subnet): boolean =>
    groups.every((group) => !group.vpc || !vpc || group.vpc.key === vpc.key) &&
    cidrs.some((own) => ranges.some((range) => contains(own, range) || contains(range, own)));
  return unique([...subnets, ...inventory.subnets.all.filter((subnet) => subnet.acl && isHome(subnet))]);
}

function subnetCode({ name, cidrs }: Subnet): string {
  const ranges = unique(cidrs.map(({ text }) => text));
  return `Hosts.subnet(${[idCode(name), ...(ranges.length > 0 ? ranges : ['<its range>']).slice(0, 2).map(literal)].join(', ')})`;
}

function peersCode(peers: readonly Peer[]): string[] {
  const named = peers
    .filter(({ cidr }) => !cidr)
    .map(({ kind, name }) => {
      if (kind === 'group') return `Hosts.peerGroup(${idCode(name)})`;
      return name.isResolved
        ? `Hosts.prefixList(${idCode(name)}, maxEntries)`
        : `Hosts.cidrs(${literal(`<the value of ${name.text}>`)})`;
    });
  return [...named, ...cidrsCode(peers.flatMap(({ cidr }) => cidr ?? []))];
}

function cidrsCode(cidrs: readonly Cidr[]): string[] {
  return cidrs.length > 0 ? [`Hosts.cidrs(${unique(cidrs.map(({ text }) => literal(text))).join(', ')})`] : [];
}

function union(sets: readonly string[]): string {
  return sets.length > 1 ? `Hosts.union(${sets.join(', ')})` : (sets[0] ?? 'Hosts.none()');
}

/** What has no ID yet gets a placeholder, which a construct refuses until it is filled in. */
function idCode({ key, text }: Name): string {
  return literal(AWS_ID.test(key) ? key : `<the ID of ${text}>`);
}

function keyCode(name: string): string {
  return /^\w+$/.test(name) ? name : literal(name);
}

function literal(text: string): string {
  return `'${oneLine(text).replace(/[\\']/g, '\\$&')}'`;
}
