import { fail, quote } from '../model/errors';
import type { Origin } from '../model/origin';

/** Of matrix files and of firewall files. */
export const FORMAT_VERSION = 1;

export function checkFormatVersion(where: string | Origin, version: unknown, kindOfFile: string): void {
  if (String(version).trim() === String(FORMAT_VERSION)) return;
  const line = `A ${kindOfFile} has the line "formatVersion: ${FORMAT_VERSION}".`;
  if (version === undefined || version === null) fail('bad-content', where, `formatVersion is missing. ${line}`);
  const wayOut =
    Number.isInteger(Number(version)) && Number(version) > FORMAT_VERSION ? 'Upgrade cluster-firewall.' : line;
  fail('bad-content', where, `this release reads format ${FORMAT_VERSION}, not ${quote(version)}. ${wayOut}`);
}
