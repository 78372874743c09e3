import { createHash } from 'node:crypto';
import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { AcceptedFinding, Verdict } from '../analyze/check';
import { type Finding, SEVERITIES, severityOf } from '../analyze/finding';
import { positionsOf } from '../files/lines';
import { oneLine } from '../model/plain-text';
import { trafficKey } from '../model/traffic';
import { messageOf } from './finding-text';
import { Labels } from './labels';
import { DESCRIPTIONS, SARIF_RULES } from './sarif-rules';

export function sarifReport(verdict: Verdict): string {
  const all: (Pick<AcceptedFinding, 'finding'> & Partial<AcceptedFinding>)[] = [
    ...verdict.findings.map((finding) => ({ finding })),
    ...verdict.accepted,
  ];
  const labels = new Labels(verdict);
  const positions = positionsOf(all.map(({ finding }) => finding.at));
  const counts = new Map<string, number>();
  const results = all.map(({ finding, acceptance }, index) => {
    const severity = severityOf(finding);
    const uri = uriOf(finding.at.source.name);
    const { line, column, endColumn } = positions[index];
    const hash = createHash('sha256')
      .update(JSON.stringify([uri, ...identityOf(finding)]))
      .digest('hex')
      .slice(0, 16);
    counts.set(hash, (counts.get(hash) ?? 0) + 1);
    const region = { startLine: line, startColumn: column, endLine: line, endColumn };
    return {
      ruleId: severity,
      ruleIndex: SEVERITIES.indexOf(severity),
      level: DESCRIPTIONS[severity].level,
      // In a message, `[a](b)` would be a link and `{0}` a placeholder.
      message: { text: oneLine(messageOf(finding, labels)).replace(/\]\(/g, '] (').replace(/[{}]/g, '$&$&') },
      locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
      // GitHub reads no other key. Left to itself it hashes the line, and takes two findings on one line for one.
      partialFingerprints: { primaryLocationLineHash: `${hash}:${counts.get(hash)}` },
      suppressions: acceptance && [{ kind: 'external', justification: acceptance.reason }],
    };
  });
  const run = {
    tool: { driver: { name: 'cluster-firewall', rules: SARIF_RULES } },
    columnKind: 'utf16CodeUnits',
    results,
  };
  const $schema = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
  return JSON.stringify({ $schema, version: '2.1.0', runs: [run] }, undefined, 2);
}

/** What a finding is about, without its line or its wording. A change to this reopens every alert that was dismissed. */
function identityOf(finding: Finding): unknown[] {
  const { resources, direction, peer, traffic, parties, cause } = finding;
  const about = [severityOf(finding), resources.map(({ name }) => name.text).sort(), direction, peer];
  if (traffic) return [...about, trafficKey(traffic)];
  const gap = 'gap' in cause ? [cause.gap.kind, 'name' in cause.gap && cause.gap.name] : [];
  const names = ['subnet' in cause && cause.subnet, 'name' in cause && cause.name];
  return [...about, cause.type, ...gap, ...names, parties.map(({ cluster, name }) => `${cluster.path}.${name}`).sort()];
}

/** Code scanning finds a file by its path in the repository, which is mostly the working directory. */
function uriOf(path: string): string {
  const steps = relative('.', path).split(sep);
  return steps[0] === '..' || isAbsolute(relative('.', path))
    ? pathToFileURL(path).href
    : steps.map(encodeURIComponent).join('/');
}
