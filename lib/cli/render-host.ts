import { type HostFormat, hostFirewall } from '../emit/host/firewall';
import { FIREWALLD } from '../emit/host/firewalld';
import { NFTABLES } from '../emit/host/nftables';
import { NOBODY } from '../firewall/notation';
import { findParty, tablePartiesOf } from '../firewall/party-name';
import type { Cidr } from '../model/cidr';
import type { Cluster } from '../model/cluster';
import { fail, quote } from '../model/errors';
import { labelOf } from '../model/firewall';
import { readCidr } from '../model/range-text';
import { suggest } from '../model/suggest';
import { ownRolesOf, partiesOfKind } from '../model/table';
import { Arguments, type Outcome, splitList } from './arguments';
import { loadFirewall } from './firewall-files';
import { firewallFilesOf, firewallOfPlatform } from './firewall-options';
import { warningsOf, writtenByHand } from './warnings';

export const HOST_FLAGS = ['firewall', 'platform', 'for', 'role', 'trust', 'set', 'parameter'] as const;

export function renderFirewalldScript(words: readonly string[]): Outcome {
  return renderHost(words, FIREWALLD);
}

export function renderNftablesRuleset(words: readonly string[]): Outcome {
  return renderHost(words, NFTABLES);
}

function renderHost(words: readonly string[], format: HostFormat): Outcome {
  const args = new Arguments('render', words, HOST_FLAGS);
  const { clusters, warned } = clustersOf(args);
  const roles = tablePartiesOf(clusters).filter(({ cluster, name }) =>
    ownRolesOf(cluster.table.platform).includes(name),
  );
  const names = roles.map(labelOf);
  const word = args.required('for', `one of: ${names.join(', ')}`);
  const { cluster, name: role } =
    findParty('--for', word, roles) ??
    fail(
      'unknown-party',
      '--for',
      `${quote(word)} is not a role of ${clusters.map(({ table }) => table.title).join(' or ')}. ${suggest(word, names)}`,
    );

  const firewall = hostFirewall(clusters, { cluster, role, trusted: readTrusted(args.all('trust')) }, format);
  const warnings = [...warningsOf(warned.map(withPodsInUse)), ...firewall.warnings];
  return { output: format.write({ ...firewall, warnings }), warnings };
}

function readTrusted(values: readonly string[]): Cidr[] | undefined {
  if (values.length === 0) return undefined;
  return splitList('--trust', values)
    .filter((text) => text !== NOBODY)
    .map((text) => readCidr('--trust', text));
}

/** Behind a tunnel, the pods' ranges are of no use to a security group. A host firewall always has a use for them. */
function withPodsInUse(cluster: Cluster): Cluster {
  const pods = partiesOfKind(cluster.table, 'pods');
  const warnings = cluster.warnings.filter(
    ({ unusedParty }) => unusedParty === undefined || !pods.includes(unusedParty),
  );
  return { ...cluster, warnings };
}

/** A host firewall needs no plan, so AWS's quotas do not bind it. */
function clustersOf(args: Arguments<(typeof HOST_FLAGS)[number]>): {
  clusters: readonly Cluster[];
  warned: readonly Cluster[];
} {
  const platform = args.optional('platform');
  if (platform === undefined) {
    const loaded = loadFirewall(firewallFilesOf(args, []), [], args.settings('parameter'));
    return { clusters: loaded.firewall.clusters, warned: writtenByHand(loaded) };
  }
  args.refuse('parameter', 'it is for the variables of a firewall file');
  const { clusters } = firewallOfPlatform(args, platform, args.all('for'));
  return { clusters, warned: clusters };
}
