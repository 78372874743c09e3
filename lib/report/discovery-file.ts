// The firewall file for the clusters that were found, with the evidence as comments.
import { fullNameOf } from '../analyze/placing/names';
import type { Discovery, FoundCluster, Guess, Hosts, PartialFlow } from '../discover/discovery';
import { loadYaml } from '../files/yaml';
import { AWS_ID, type Inventory, type Name, type Peer, type SecurityGroup, type Subnet } from '../inventory/inventory';
import { ANYWHERE } from '../model/cidr';
import { groupBy } from '../model/collections';
import { variableText } from '../model/firewall';
import { commentText } from '../model/plain-text';
import { describeTraffic } from '../model/traffic';
import { labelOfResource, reasonsOf } from './discovery-evidence';
import { aboutOtherGroups, aboutStandIn, aboutUnseenPlugin, aboutWorldRules } from './discovery-text';

const HEAD = [
  '# Guessed by "cluster-firewall init". Each comment gives the evidence for the line below it.',
  '# What this file allows, "check" does not report, so read it and correct it.',
  'formatVersion: 1',
  'clusters:',
];
const INDENT = '    ';
const KEYWORDS = new Map([
  [ANYWHERE.ipv4.text, 'anywhere'],
  [ANYWHERE.ipv6.text, 'anywhere-ipv6'],
]);

export function firewallFileOf(discovery: Discovery, inventory: Inventory): string {
  const writer = new HostsWriter(inventory);
  return [
    ...HEAD,
    ...discovery.clusters.flatMap((cluster) => [
      `  ${yamlOf(cluster.name)}:`,
      ...linesOf(cluster, writer).map((line) => INDENT + line),
    ]),
    ...aboutOtherGroups(discovery).map(comment),
  ].join('\n');
}

function linesOf(cluster: FoundCluster, writer: HostsWriter): string[] {
  const { platform, version, options, parties, partialFlows } = cluster;
  const entry = (key: string, { value, evidence }: Guess<unknown>, names: readonly string[] = []): string[] => [
    comment(`Evidence: ${reasonsOf(evidence)}.`),
    ...(names.length > 0 ? [comment(`Groups: ${names.join(', ')}.`)] : []),
    `${key}: ${yamlOf(value)}`,
  ];
  return [
    ...entry('platform', platform),
    ...aboutStandIn(cluster).map(comment),
    ...(version ? entry('version', version) : []),
    ...[...options].flatMap(([name, guess]) => entry(name, guess)),
    ...aboutUnseenPlugin(cluster).map(comment),
    ...[...parties].flatMap(([name, { value, evidence }]) =>
      entry(name, { value: writer.hosts(value), evidence }, writer.namesBesideIds(value)),
    ),
    ...aboutWorldRules(cluster).map(comment),
    ...(partialFlows.length > 0
      ? [
          comment('Evidence: a rule allows each of these, and its peer lacks the other flows of any party.'),
          'extraFlows:',
        ]
      : []),
    ...partialFlows.map((flow) => `  - ${yamlOf(writer.flow(flow))}`),
  ];
}

function comment(text: string): string {
  return `# ${commentText(text)}`;
}

function yamlOf(value: unknown): string {
  // Within a list, text is quoted wherever a line of its own would not hold it.
  return loadYaml().dump([value], { flowLevel: 0, lineWidth: -1, noRefs: true }).trim().slice(1, -1).trim();
}

class HostsWriter {
  private readonly byText: ReadonlyMap<string, readonly unknown[]>;

  public constructor(private readonly inventory: Inventory) {
    const { groups, subnets, prefixLists } = inventory;
    this.byText = groupBy([...groups.all, ...subnets.all, ...prefixLists.all], ({ name }) => name.text);
  }

  public hosts({ groupSets, subnets, peers }: Hosts): unknown {
    const all = [
      ...groupSets.map((set) => ({ group: oneOrAll(set.map((group) => this.group(group))) })),
      ...(subnets.every(({ name }) => this.isUnique(name)) ? subnets.map(subnetOf) : []),
      ...peers.map((peer) => this.peer(peer)),
    ];
    return all.length > 0 ? oneOrAll(all) : 'none';
  }

  public flow({ peer, isInbound, party, traffics, purpose }: PartialFlow): object {
    const [source, destination] = isInbound ? [this.peer(peer), party] : [party, this.peer(peer)];
    return { source, destination, ports: traffics.map(describeTraffic), purpose };
  }

  public namesBesideIds({ groupSets, peers }: Hosts): string[] {
    const groups = [...groupSets.flat(), ...peers.flatMap(({ name }) => this.inventory.groups.find(name) ?? [])];
    return [...new Set(groups)].filter((group) => labelOfResource(group) !== group.name.text).map(labelOfResource);
  }

  private peer({ kind, name, cidr }: Peer): unknown {
    if (cidr) return KEYWORDS.get(cidr.text) ?? cidr.text;
    if (kind === 'prefixList') {
      const cidrs = this.inventory.prefixLists.find(name)?.cidrs.map(({ text }) => text) ?? [];
      return { prefixList: idOf(name), maxEntries: Math.max(cidrs.length, 1), ...(cidrs.length > 0 && { cidrs }) };
    }
    const group = this.inventory.groups.find(name);
    return group && (group.isDescribed || !AWS_ID.test(name.key))
      ? { group: this.group(group) }
      : { peerGroup: name.key };
  }

  private group(group: SecurityGroup): string {
    // A text that starts with $ would be read as a variable.
    return this.isUnique(group.name) && !group.name.text.startsWith('$') ? group.name.text : fullNameOf(group);
  }

  private isUnique({ text }: Name): boolean {
    return this.byText.get(text)?.length === 1;
  }
}

function subnetOf({ name, cidrs }: Subnet): object {
  const [cidr, ipv6Cidr] = ['ipv4', 'ipv6'].map((wanted) => cidrs.find(({ family }) => family === wanted)?.text);
  return { subnet: idOf(name), cidr, ...(ipv6Cidr && { ipv6Cidr }) };
}

function idOf({ key, text }: Name): string {
  return AWS_ID.test(key) ? key : /^\w+$/.test(text) ? `$${text}` : variableText(text);
}

function oneOrAll<T>(items: readonly T[]): T | readonly T[] {
  return items.length === 1 ? items[0] : items;
}
