// The warnings, and the planner's errors, that constructs with the same props would give.
import { inNotation } from '../firewall/notation';
import type { Cluster } from '../model/cluster';
import type { Origin } from '../model/origin';
import { listSome } from '../model/suggest';
import type { Warning } from '../model/warnings';
import { planStack } from '../plan/plan';
import { NO_APP } from '../plan/no-app';
import type { PlannedWarning } from '../plan/types';
import type { LoadedFirewall } from './firewall-files';

const FLAG_ADVICE: Partial<Record<Warning['id'], string>> = {
  'cluster-firewall:old-edition': ' Add @VERSION to the platform.',
  'cluster-firewall:undecided-option': ' Use --set NAME=VALUE.',
};

export function aboutSkippedFiles(skipped: readonly string[]): string[] {
  const why = 'because they are not templates, plans, AWS CLI output or firewall files';
  return skipped.length > 0 ? [`These files were skipped, ${why}: ${listSome(skipped)}.`] : [];
}

/** Those that follow from a cluster's own props. */
export function warningsOf(clusters: readonly Cluster[]): string[] {
  return clusters.flatMap((cluster) =>
    cluster.warnings
      .filter(({ id }) => !cluster.acknowledged.includes(id))
      .map((warning) => describe(cluster, warning)),
  );
}

/** An app's clusters are left out: synthesis has planned them, and has shown their warnings. */
export function writtenByHand({ firewall, stacks }: LoadedFirewall): Cluster[] {
  return firewall.clusters.filter(({ path }) => !stacks.some((stack) => path.startsWith(`${stack.path}/`)));
}

/** Plans the clusters as one stack, and gives all its warnings. */
export function plannedWarningsOf(clusters: readonly Cluster[]): string[] {
  return describeWarnings(inWordsOfFile(clusters, () => planStack(clusters, NO_APP)).warnings);
}

export function describeWarnings(warnings: readonly PlannedWarning[]): string[] {
  return warnings.map((warning) => describe(warning.cluster, warning));
}

/** Runs a step that plans the clusters, and gives its error the file and line. */
export function inWordsOfFile<T>(clusters: readonly Cluster[], step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new Error(withOrigin(clusters, (error as Error).message), { cause: error });
  }
}

function describe({ notation, path }: Cluster, { id, text }: Warning): string {
  const words = inNotation(notation, text);
  return notation === 'flags' ? `${words}${FLAG_ADVICE[id] ?? ''} [${id}]` : `${path}: ${words} [${id}]`;
}

/** The planner's errors start with a cluster's path and perhaps a party. A file has a line for each. */
function withOrigin(clusters: readonly Cluster[], message: string): string {
  const starts = clusters.flatMap(({ path, origin, parties }): [string, Origin][] => [
    ...parties.map((party): [string, Origin] => [`${path}: ${party.name}: `, party.origin]),
    [`${path}: `, origin],
  ]);
  const [start, origin] = starts.find(([text]) => message.startsWith(text)) ?? [];
  return start === undefined ? message : `${origin}: ${inNotation('file', message.slice(start.length))}`;
}
