import type { Cluster } from '../../model/cluster';
import { groupBy } from '../../model/collections';
import { fail, quote } from '../../model/errors';
import type { Firewall } from '../../model/firewall';
import { textSyntax } from '../notation';
import { readParty } from '../party';
import { tablePartiesOf } from '../party-name';
import { readAcceptance } from './accept';
import { openEntry, readEntry } from './entry';
import { scopeOfEntries, scopeOfExtraFlows } from './entry-references';
import { HostsReader } from './hosts';
import type { FirewallFile } from './open';
import { Variables, type VariableValues } from './variables';

/** Makes one firewall of all the files. */
export function readFirewallFiles(files: readonly FirewallFile[], valuesOf: VariableValues): Firewall {
  const read = files.map((file) => ({ file, ...readClusters(file, valuesOf) }));
  const clusters = read.flatMap((each) => each.clusters);
  if (clusters.length === 0)
    fail('bad-content', files[0].root, 'it has no cluster. Add one under "clusters:", with at least its platform.');
  refuseRepeatedNames(clusters);

  const parties = tablePartiesOf(clusters);
  const acceptances = read.flatMap(({ file, hosts }) =>
    file.root
      .at('accept')
      .items()
      .map((entry) => readAcceptance(entry, hosts, parties)),
  );
  return { clusters, acceptances };
}

function readClusters(file: FirewallFile, valuesOf: VariableValues): { clusters: Cluster[]; hosts: HostsReader } {
  const entries = file.clusters.map((value) => openEntry(file, value));
  const scope = scopeOfEntries(entries, (value) => hosts.readDefinition(value));
  const hosts: HostsReader = new HostsReader(file, new Variables(file, valuesOf), scope);
  // A mistake in hosts that nothing uses yet would otherwise wait for the day when something does.
  for (const value of hosts.definitions) readParty(value, value.key, hosts.readDefinition(value), textSyntax('file'));
  return { hosts, clusters: entries.map((entry) => readEntry(entry, file, hosts, scopeOfExtraFlows(entry, scope))) };
}

function refuseRepeatedNames(clusters: readonly Cluster[]): void {
  for (const [first, second] of groupBy(clusters, ({ path }) => path).values()) {
    if (!second) continue;
    const problem = `${quote(first.path)} is also the name of the cluster at ${first.origin}.`;
    fail('duplicate-name', second.origin, `${problem} Rename one, or give one file at a time.`);
  }
}
