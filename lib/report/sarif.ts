import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Verdict } from '../analyze/audit';
import { SEVERITIES, type Severity, severityOf } from '../analyze/finding';
import { linesOf } from '../files/lines';
import { HEADINGS, messageOf } from './check-text';

const LEVELS: Record<Severity, string> = {
  'open-to-world': 'error',
  missing: 'error',
  excess: 'warning',
  unknown: 'note',
};

export function sarifReport({ findings }: Verdict): string {
  const lines = linesOf(findings.map(({ at }) => at));
  const rules = SEVERITIES.map((id) => ({
    id,
    shortDescription: { text: `${HEADINGS[id]}.` },
    defaultConfiguration: { level: LEVELS[id] },
  }));
  const results = findings.map((finding) => ({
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
