// Writes a stack's clusters as a firewall file, which reads back as the same clusters.
import { PLATFORMS } from '../../catalog';
import type { Family } from '../../model/cidr';
import { type Cluster, isKnown, type Party, type PartyRange } from '../../model/cluster';
import { fullPartyName } from '../../model/firewall';
import { partyNamesOf } from '../../model/table';
import { DEFAULT_EPHEMERAL_PORTS, portRangeOf } from '../../model/traffic';
import { hasOldDefault } from '../edition';
import { FORMAT_VERSION } from '../format-version';
import { propsOfInputs } from '../inputs';
import { describePorts, KEYWORDS, NOBODY, VARIABLE } from '../notation';
import { DEFAULT_QUOTAS } from '../settings';

/** What a back end knows of the stack. */
export interface SynthesizedStack {
  readonly path: string;
  /** CloudFormation's name for it. */
  readonly name?: string;
  /** The template's path from the firewall file. */
  readonly template: string;
  /** What an ID or a range stands for. */
  describe(text: string): { readonly literal: string } | StackValue;
}

/** A value that is known only at deployment. */
export interface StackValue {
  /** Equal keys are one value. */
  readonly key: string;
  readonly isIpv6: boolean;
  /** The value as a template writes it, and that template if it is another stack's. */
  reference(): { readonly value: unknown; readonly template?: string };
}

const LONGEST_NAME = 80;

export function writeFirewallFile(clusters: readonly Cluster[], stack: SynthesizedStack): object {
  return new FileWriter(stack).write(clusters);
}

class FileWriter {
  private readonly namesByKey = new Map<string, string>();
  private readonly references = new Map<string, object>();

  public constructor(private readonly stack: SynthesizedStack) {}

  public write(clusters: readonly Cluster[]): object {
    const { path, name, template } = this.stack;
    const nameOf = (cluster: Cluster): string => cluster.path.slice(path === '' ? 0 : path.length + 1);
    for (const cluster of clusters) {
      for (const { name: role, createdGroup } of cluster.parties) {
        const group = createdGroup && this.stack.describe(createdGroup.id());
        if (group && 'key' in group) this.addReference(fullPartyName(nameOf(cluster), role), group);
      }
    }
    const entries = Object.fromEntries(
      clusters.map((cluster) => [nameOf(cluster), this.entryOf(cluster, nameOf(cluster))]),
    );
    const references = Object.fromEntries(this.references);
    return { formatVersion: FORMAT_VERSION, clusters: entries, stack: { path, name, template, references } };
  }

  private entryOf(cluster: Cluster, entryName: string): object {
    const { table, vpcId, ephemeralPorts, quotas, acknowledged } = cluster;
    const { platform, editions, versions } = table;
    const byName = new Map(cluster.parties.map((party) => [party.name, party]));
    const tableNames = partyNamesOf(table);
    const given = tableNames.filter((name) => !cluster.omittedParties.includes(name));
    const parties = Object.fromEntries(given.map((name) => [name, this.propOf(byName.get(name))]));
    const options = Object.fromEntries(table.options);
    // A matrix may call a party `anywhere` or `none`.
    const referenceTo = (name: string): string =>
      KEYWORDS.has(name.toLowerCase()) ? fullPartyName(entryName, name) : name;
    const endOf = (names: readonly string[]): unknown[] =>
      names.flatMap((name) => (tableNames.includes(name) ? [referenceTo(name)] : this.hostsOf(byName.get(name))));
    const unless = <T>(isDefault: boolean, value: T): T | undefined => (isDefault ? undefined : value);
    const tags = Object.entries(cluster.tags).map((pair) => pair.map((text) => this.literalOf(text)));

    return {
      platform: Object.keys(PLATFORMS).find((name) => PLATFORMS[name] === platform),
      matrix: platform.matrixFields,
      version: unless(!hasOldDefault(platform), editions[0].version),
      ...Object.fromEntries(versions),
      vpc: vpcId && this.textOf(vpcId),
      ...propsOfInputs(platform, options, parties),
      extraFlows: unless(
        cluster.extraFlows.length === 0,
        cluster.extraFlows.map(({ sources, destinations, traffics, purpose }) => ({
          source: endOf(sources),
          destination: endOf(destinations),
          ports: traffics.map(describePorts),
          purpose,
        })),
      ),
      allowAllOutbound: unless(cluster.allowAllOutbound, false),
      networkAcls: unless(!cluster.networkAcls, true),
      openAclsWithinCluster: unless(!cluster.openAclsWithinCluster, true),
      ephemeralPorts: unless(
        portRangeOf(ephemeralPorts) === portRangeOf(DEFAULT_EPHEMERAL_PORTS),
        portRangeOf(ephemeralPorts),
      ),
      quotas: unless(JSON.stringify(quotas) === JSON.stringify(DEFAULT_QUOTAS), quotas),
      securityGroupName: this.literalOf(cluster.groupName),
      description: this.literalOf(cluster.groupDescription),
      tags: unless(tags.length === 0, Object.fromEntries(tags.filter((pair) => !pair.includes(undefined)))),
      acknowledge: unless(acknowledged.length === 0, acknowledged),
    };
  }

  /** A role that has only its new group is left out, as in the program. */
  private propOf(party: Party | undefined): unknown {
    const hosts = this.hostsOf(party);
    return hosts.length === 0 && party?.createdGroup ? undefined : oneOrList(hosts);
  }

  private hostsOf(party: Party | undefined): unknown[] {
    if (!party) return [];
    const covered = new Set<PartyRange>(party.covers.flatMap(({ ranges }) => ranges));
    const ranges = party.ranges.filter((range) => !covered.has(range)).map((range) => this.rangeOf(range));
    return [
      ...party.groups.filter((group) => group !== party.createdGroup).map(({ id }) => ({ group: this.textOf(id()) })),
      ...party.peerGroups.map(({ id, ownerAccount }) => ({
        peerGroup: this.textOf(id()),
        account: ownerAccount && this.textOf(ownerAccount),
      })),
      ...party.prefixLists.map(({ id, maxEntries, ranges: held }) => ({
        prefixList: this.textOf(id),
        maxEntries,
        cidrs: held.length > 0 ? held.map((range) => this.rangeOf(range).text) : undefined,
      })),
      ...party.subnets.map(({ id, ranges: own }) => {
        const textIn = (family: Family): string | undefined =>
          own.map((range) => this.rangeOf(range)).find((range) => range.family === family)?.text;
        return { subnet: this.textOf(id), cidr: textIn('ipv4'), ipv6Cidr: textIn('ipv6') };
      }),
      ...ranges.map(({ text, family }) => (family === 'ipv6' && text.startsWith('$') ? { ipv6Cidr: text } : text)),
      ...party.covers.map(({ maxRanges, listed }) => ({ covering: maxRanges, cidrs: listed.map(({ text }) => text) })),
    ];
  }

  private rangeOf(range: PartyRange): { text: string; family: Family } {
    if (isKnown(range)) return range;
    const value = this.stack.describe(range.text);
    const isIpv6 = 'literal' in value ? value.literal.includes(':') : value.isIpv6;
    return { text: this.textOf(range.text), family: range.family ?? (isIpv6 ? 'ipv6' : 'ipv4') };
  }

  /** The text itself, or `$name` for a value that is known only at deployment. */
  private textOf(text: string): string {
    const value = this.stack.describe(text);
    if ('literal' in value) return value.literal;
    const name = this.namesByKey.get(value.key);
    // A role's name has its construct's ID in it, which may be any text.
    const isUsable = name !== undefined && VARIABLE.exec(`$${name}`)?.[2] === name;
    return `$${isUsable ? name : this.addReference(this.freeNameFor(value.key), value)}`;
  }

  /** Names, descriptions and tags cannot be variables, so one that is known only at deployment is left out. */
  private literalOf(text: string | undefined): string | undefined {
    if (text === undefined) return undefined;
    const value = this.stack.describe(text);
    // Without a token in it, `${` is plain text here.
    return 'literal' in value ? value.literal : value.key === text ? text : undefined;
  }

  private addReference(name: string, value: StackValue): string {
    this.namesByKey.set(value.key, name);
    this.references.set(name, value.reference());
    return name;
  }

  private freeNameFor(key: string): string {
    const stem = (key.match(/[\w.-]+/g) ?? [])
      .join('_')
      .replace(/^(?![A-Za-z_])/, '_')
      .slice(0, LONGEST_NAME);
    let name = stem;
    for (let count = 2; this.references.has(name); count++) name = `${stem}_${count}`;
    return name;
  }
}

function oneOrList(hosts: readonly unknown[]): unknown {
  return hosts.length > 1 ? hosts : (hosts[0] ?? NOBODY);
}
