import { audit } from '../audit/audit';
import { placeParties } from '../audit/placement';
import { readPicture } from '../audit/read';
import { parseDocuments } from '../files/documents';
import { readSource } from '../files/source';
import { unique } from '../model/collections';
import { fail } from '../model/errors';
import { Arguments, choose, type Outcome } from './arguments';
import { constructCall } from './construct-call';
import { jsonReport, textReport } from './reports';
import { sarifReport } from './sarif';
import { A_PLATFORM, chooseTable, forRoles, readRoles, readSubject, warningsOf } from './table';

const REPORTS = { text: textReport, json: jsonReport, sarif: sarifReport };

export function check(words: readonly string[]): Outcome {
  const args = new Arguments('check', words, ['platform', 'role', 'set', 'parameter', 'format']);
  const report = choose('--format', args.optional('format'), REPORTS);
  const given = readSubject(args.required('platform', A_PLATFORM));
  if (args.words.length === 0) fail('bad-argument', 'check', 'no file is named. Name some, or - for standard input.');
  const pairs = args.pairs('role');

  const documents = unique(args.words).flatMap((path) => parseDocuments(readSource(path)));
  const picture = readPicture(documents, args.settings('parameter'));
  const tags = picture.groups.all.map(({ role }) => role);
  const subject = forRoles(given, [...pairs.keys()], tags);
  const table = chooseTable(subject, args.settings('set'));
  const verdict = audit(table, picture, placeParties(table, picture, readRoles(table, pairs)));

  const isProse = report === textReport;
  return {
    output: isProse ? `${report(verdict)}\n\n${constructCall(subject, verdict)}` : report(verdict),
    warnings: [...warningsOf(table), ...(isProse ? [] : verdict.notes)],
    status: Number(verdict.findings.length > 0),
  };
}
