import type { Cluster } from '../../model/cluster';
import { byText, groupBy } from '../../model/collections';
import { fail } from '../../model/errors';
import { fullPartyName } from '../../model/firewall';
import { describeTraffic } from '../../model/traffic';
import { planStack } from '../../plan/plan';
import type { AppQueries, GroupRule, PlannedWarning, Tags } from '../../plan/types';
import { inFile } from './comments';
import { Names, type Spelling } from './names';
import { type GroupOutline, groupUsesOf, type Outline, outlineOf } from './outline';
import { References } from './references';

/** What `render terraform` or `render cloudformation` writes. */
export interface RenderedFiles {
  /** Each file's text, by its name. */
  readonly files: ReadonlyMap<string, string>;
  readonly stack: Stack;
  readonly warnings: readonly PlannedWarning[];
}

/** The plan of a firewall file, ready to be written in one language. */
export interface Stack {
  readonly outline: Outline;
  readonly references: References;
  readonly names: Names;
  readonly warnings: readonly PlannedWarning[];
}

export function stackOf(clusters: readonly Cluster[], app: AppQueries, spelling: Spelling): Stack {
  refuseContradictoryOutbound(clusters);
  const plan = planStack(clusters, app);
  const outline = outlineOf(clusters, plan);
  const references = new References(outline);
  return { outline, references, names: new Names(references, spelling), warnings: plan.warnings };
}

/** The planner would take the group to be open, and write none of the outbound rules that it may need. */
function refuseContradictoryOutbound(clusters: readonly Cluster[]): void {
  const stated = groupUsesOf(clusters).filter(({ group }) => group.outbound !== 'unknown');
  for (const [id, [first, ...others]] of groupBy(stated, ({ group }) => group.id())) {
    const other = others.find(({ group }) => group.outbound !== first.group.outbound);
    if (!other) continue;
    const values = [first, other].map(
      ({ cluster, party, group }) => `${group.outbound === 'open'} in ${fullPartyName(cluster.path, party.name)}`,
    );
    const problem = `allowAllOutbound of security group ${inFile(id)} is ${values.join(', and ')}.`;
    fail('constructs-disagree', other.cluster.path, `${problem} Give both the same value.`);
  }
}

/** For the error that two things have one name. */
export function describeRule({ parties }: GroupOutline, { direction, traffic, peer }: GroupRule): string {
  return `the rule of ${parties[0]} for ${describeTraffic(traffic)} ${direction === 'in' ? 'from' : 'to'} ${inFile(peer.text)}`;
}

export function sortedTags(tags: Tags): [string, string][] {
  return Object.entries(tags).sort(byText(([key]) => key));
}

export function fileText(lines: readonly string[]): string {
  return `${lines.join('\n')}\n`;
}
