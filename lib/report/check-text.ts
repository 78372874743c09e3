import type { AcceptedFinding, Verdict } from '../analyze/check';
import { SEVERITIES, severityOf } from '../analyze/finding';
import { isNobody, type PlacedCluster, placesOf } from '../analyze/placing/placed-firewall';
import { groupBy } from '../model/collections';
import { oneLine } from '../model/plain-text';
import { listSome } from '../model/suggest';
import { describeFinding, type FindingText, HEADINGS } from './finding-text';
import { notesOf } from './notes';

export function textReport(verdict: Verdict): string {
  const { judgements, findings, accepted } = verdict;
  const bySeverity = groupBy(findings, severityOf);
  const sections = SEVERITIES.map((severity) =>
    section(HEADINGS[severity], (bySeverity.get(severity) ?? []).map(describeFinding)),
  );
  const count = findings.length === 1 ? '1 finding' : `${findings.length || 'No'} findings`;
  const total = accepted.length > 0 ? `${count}, and ${accepted.length} accepted.` : `${count}.`;
  return [
    // Of an app's templates and what is deployed, the second has the IDs.
    ...(judgements.at(-1)?.firewall.clusters ?? []).map(describeCluster),
    ...sections,
    section('Accepted', accepted.map(describeAccepted)),
    [total, ...notesOf(verdict).map(oneLine)].join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function describeCluster({ cluster, parties }: PlacedCluster): string {
  const subject = cluster.notation === 'flags' ? '' : ` ${cluster.path}`;
  const lines = parties
    .filter(({ isPlaced }) => isPlaced)
    .map((party) => {
      const nobody = party.absentGroups.length > 0 ? 'not found' : 'none';
      return `  ${party.name}: ${oneLine(isNobody(party) ? nobody : listSome(placesOf(party)))}`;
    });
  return [oneLine(`Checked${subject} against ${cluster.table.title}, with:`), ...lines].join('\n');
}

function describeAccepted({ finding, acceptance: { reason, until } }: AcceptedFinding): FindingText {
  return { summary: describeFinding(finding).summary, detail: `Reason: ${reason}${until ? ` (until ${until})` : ''}` };
}

/** Findings with the same advice are listed together, above it. */
function section(heading: string, texts: readonly FindingText[]): string {
  if (texts.length === 0) return '';
  const lines = [...groupBy(texts, ({ detail }) => detail)].flatMap(([detail, alike]) => [
    ...alike.map(({ summary }) => `  ${oneLine(summary)}`),
    `      ${oneLine(detail)}`,
  ]);
  return [`${heading} (${texts.length}):`, ...lines].join('\n');
}
