import { ACM } from '../catalog/platforms/acm';
import { ACM_NAMESPACES } from '../catalog/platforms/acm/namespaces';
import { FIREWALLD_WITHOUT_SSH, renderFirewalld } from '../emit/firewalld';
import { type HostFirewall, hostFirewall } from '../emit/host-firewall';
import { renderNetworkPolicy } from '../emit/network-policy';
import { NFTABLES_WITHOUT_SSH, renderNftables } from '../emit/nftables';
import { firewallOfFlags } from '../firewall/flags';
import { NOBODY } from '../firewall/notation';
import { findParty, tablePartiesOf } from '../firewall/party-name';
import { readPlatformName } from '../firewall/platform-name';
import type { Cluster } from '../model/cluster';
import { fail, quote } from '../model/errors';
import { labelOf } from '../model/firewall';
import { readCidr } from '../model/range-text';
import { suggest } from '../model/suggest';
import { ownRolesOf } from '../model/table';
import { Arguments, choose, type Outcome, splitList } from './arguments';
import { loadFirewall } from './firewall-files';
import { firewallFilesOf, firewallOfPlatform } from './firewall-options';
import { warningsOf, writtenByHand } from './warnings';

const HOST_FLAGS = ['firewall', 'platform', 'for', 'role', 'trust', 'set', 'parameter'] as const;
const POLICY_FLAGS = ['platform', 'for', 'namespace'] as const;
const NAMESPACE = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/;

const TARGETS: Record<string, (words: readonly string[]) => Outcome> = {
  firewalld: (words) => renderHost(words, renderFirewalld, FIREWALLD_WITHOUT_SSH),
  nftables: (words) => renderHost(words, renderNftables, NFTABLES_WITHOUT_SSH),
  'network-policy': renderPolicy,
};

export function render(words: readonly string[]): Outcome {
  const args = new Arguments('render', words, [...new Set([...HOST_FLAGS, ...POLICY_FLAGS])]);
  return choose('render', args.subject(`one of: ${Object.keys(TARGETS).join(', ')}`), TARGETS)(words);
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

function renderPolicy(words: readonly string[]): Outcome {
  const args = new Arguments('render network-policy', words, POLICY_FLAGS);
  const subject = readPlatformName('--platform', args.required('platform', 'acm'));
  if (subject.platform !== ACM)
    fail('bad-argument', '--platform', `${quote(subject.name)} has no table of namespaces. Only acm has.`);
  // The table is the same in every edition, but a version that there is none for is refused as elsewhere.
  firewallOfFlags({ platform: subject, settings: new Map() });
  const role = args.required('for', `one of: ${ACM.roles.join(', ')}`);
  const table = choose('--for', role, ACM_NAMESPACES);
  const namespace = args.optional('namespace') ?? table.namespace;
  if (!NAMESPACE.test(namespace)) {
    fail(
      'bad-argument',
      '--namespace',
      `${quote(namespace)} is not a valid namespace name. Give up to 63 lower-case letters, digits and -.`,
    );
  }
  return { output: renderNetworkPolicy(`${ACM.name}, ${role}`, { ...table, namespace }) };
}
