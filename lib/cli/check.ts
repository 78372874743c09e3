import { audit } from '../analyze/audit';
import { placeParties } from '../analyze/placement';
import { readInventory } from '../inventory/read-inventory';
import { parseDocuments } from '../files/documents';
import { readSource } from '../files/source';
import { unique } from '../model/collections';
import { fail } from '../model/errors';
import { Arguments, choose, type Outcome } from './arguments';
import { constructCall } from '../report/construct-call';
import { jsonReport, textReport } from '../report/check-text';
import { sarifReport } from '../report/sarif';
import { A_PLATFORM, chooseTable, forRoles, readRoles, readSubject, warningsOf } from './table';

const REPORTS = { text: textReport, json: jsonReport, sarif: sarifReport };

export function check(words: readonly string[]): Outcome {
  const args = new Arguments('check', words, ['platform', 'role', 'set', 'parameter', 'format']);
  const report = choose('--format', args.optional('format'), REPORTS);
  const given = readSubject(args.required('platform', A_PLATFORM));
  if (args.words.length === 0) fail('bad-argument', 'check', 'no file is named. Name some, or - for standard input.');
  const pairs = args.pairs('role');

  const documents = unique(args.words).flatMap((path) => parseDocuments(readSource(path)));
  const inventory = readInventory(documents, args.settings('parameter'));
  const tags = inventory.groups.all.map(({ role }) => role);
  const subject = forRoles(given, [...pairs.keys()], tags);
  const table = chooseTable(subject, args.settings('set'));
  const verdict = audit(table, inventory, placeParties(table, inventory, readRoles(table, pairs)));

  const isProse = report === textReport;
  return {
    output: isProse ? `${report(verdict)}\n\n${constructCall(subject, verdict)}` : report(verdict),
    warnings: [...warningsOf(table), ...(isProse ? [] : verdict.notes)],
    status: Number(verdict.findings.length > 0),
  };
}
