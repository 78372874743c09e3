import type { Verdict } from '../analyze/audit';
import { type Finding, SEVERITIES, type Severity, severityOf } from '../analyze/finding';
import { describeParty } from '../analyze/placement';
import { groupBy } from '../model/collections';
import { oneLine } from '../model/plain-text';

export const HEADINGS: Record<Severity, string> = {
  'open-to-world': 'Open to the world, and no flow explains it',
  missing: 'Documented, but closed',
  excess: 'Open, and no flow explains it',
  unknown: 'Cannot be told',
};

export function messageOf({ summary, detail }: Finding): string {
  return `${summary} ${detail}`;
}

export function textReport({ cluster, findings, notes }: Verdict): string {
  const placed = [...cluster.parties.values()].map((party) => `  ${party.name}: ${oneLine(describeParty(party))}`);
  const bySeverity = groupBy(findings, severityOf);
  const sections = SEVERITIES.flatMap((severity) => {
    const some = bySeverity.get(severity);
    if (!some) return [];
    const lines = [...groupBy(some, ({ detail }) => detail)].flatMap(([detail, alike]) => [
      ...alike.map(({ summary }) => `  ${oneLine(summary)}`),
      `      ${oneLine(detail)}`,
    ]);
    return [`${HEADINGS[severity]} (${some.length}):`, ...lines].join('\n');
  });
  const count = findings.length === 1 ? '1 finding.' : `${findings.length || 'No'} findings.`;
  return [
    [`Checked against ${oneLine(cluster.table.title)}, with:`, ...placed].join('\n'),
    ...sections,
    [count, ...notes.map(oneLine)].join('\n'),
  ].join('\n\n');
}

export function jsonReport({ findings }: Verdict): string {
  const fieldsOf = (finding: Finding): object => {
    const { kind, group = null, direction, peer = null, traffic } = finding;
    const { protocol = null, fromPort = null, toPort = null } = traffic ?? {};
    const way = direction === undefined ? null : { in: 'ingress', out: 'egress' }[direction];
    return { kind, group, direction: way, peer, protocol, fromPort, toPort, message: messageOf(finding) };
  };
  return JSON.stringify({ findings: findings.map(fieldsOf) }, undefined, 2);
}
