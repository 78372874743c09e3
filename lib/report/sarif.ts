import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { AcceptedFinding, Verdict } from '../analyze/check';
import { SEVERITIES, type Severity, severityOf } from '../analyze/finding';
import { linesOf } from '../files/lines';
import { HEADINGS, messageOf } from './finding-text';

const LEVELS: Record<Severity, string> = {
  'open-to-world': 'error',
  missing: 'error',
  excess: 'warning',
  unknown: 'note',
};

export function sarifReport({ findings, accepted }: Verdict): string {
  const all: (Pick<AcceptedFinding, 'finding'> & Partial<AcceptedFinding>)[] = [
    ...findings.map((finding) => ({ finding })),
    ...accepted,
  ];
  const lines = linesOf(all.map(({ finding }) => finding.at));
  const rules = SEVERITIES.map((id) => ({
    id,
    shortDescription: { text: `${HEADINGS[id]}.` },
    defaultConfiguration: { level: LEVELS[id] },
  }));
  const results = all.map(({ finding, acceptance }) => ({
    ruleId: severityOf(finding),
    level: LEVELS[severityOf(finding)],
    // In a message, `[a](b)` would be a link and `{0}` a placeholder.
    message: { text: messageOf(finding).replace(/\]\(/g, '] (').replace(/[{}]/g, '$&$&') },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: uriOf(finding.at.source.name) },
          region: { startLine: lines.get(finding.at) },
        },
      },
    ],
    suppressions: acceptance && [{ kind: 'external', justification: acceptance.reason }],
  }));
  const run = { tool: { driver: { name: 'cluster-firewall', rules } }, results };
  const $schema = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
  return JSON.stringify({ $schema, version: '2.1.0', runs: [run] }, undefined, 2);
}

/** Code scanning finds a file by its path in the repository, which is mostly the working directory. */
function uriOf(path: string): string {
  const steps = relative('.', path).split(sep);
  return steps[0] === '..' || isAbsolute(relative('.', path))
    ? pathToFileURL(path).href
    : steps.map(encodeURIComponent).join('/');
}
