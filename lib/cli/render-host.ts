import { FIREWALLD_WITHOUT_SSH, renderFirewalld } from '../emit/firewalld';
import { type HostFirewall, hostFirewall } from '../emit/host-firewall';
import { NFTABLES_WITHOUT_SSH, renderNftables } from '../emit/nftables';
import { NOBODY } from '../firewall/notation';
import { findParty, tablePartiesOf } from '../firewall/party-name';
import type { Cluster } from '../model/cluster';
import { fail, quote } from '../model/errors';
import { labelOf } from '../model/firewall';
import { readCidr } from '../model/range-text';
import { suggest } from '../model/suggest';
import { ownRolesOf } from '../model/table';
import { Arguments, type Outcome, splitList } from './arguments';
import { loadFirewall } from './firewall-files';
import { firewallFilesOf, firewallOfPlatform } from './firewall-options';
import { warningsOf, writtenByHand } from './warnings';

export const HOST_FLAGS = ['firewall', 'platform', 'for', 'role', 'trust', 'set', 'parameter'] as const;

export function renderFirewalldScript(words: readonly string[]): Outcome {
  return renderHost(words, renderFirewalld, FIREWALLD_WITHOUT_SSH);
}

export function renderNftablesRuleset(words: readonly string[]): Outcome {
  return renderHost(words, renderNftables, NFTABLES_WITHOUT_SSH);
}

function renderHost(words: readonly string[], write: (firewall: HostFirewall) => string, withoutSsh: string): Outcome {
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

  const trusted = splitList('--trust', args.all('trust'))
    .filter((text) => text !== NOBODY)
    .map((text) => readCidr('--trust', text));
  const firewall = hostFirewall(clusters, { cluster, role, trusted, withoutSsh });
  const warnings = [...warningsOf(warned), ...firewall.warnings];
  return { output: write({ ...firewall, warnings }), warnings };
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
