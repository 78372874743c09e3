import { unique } from '../model/collections';
import { fail, quote } from '../model/errors';
import { type Edition, type Platform, versionsOf } from '../model/matrix';
import type { CommonOptions } from '../model/props';
import type { Warning } from '../model/warnings';

export interface ChosenEditions {
  /** That of `version` and then, if it is another, that of `upgradeFrom`. */
  readonly editions: readonly Edition[];
  readonly warnings: Warning[];
}

interface Version {
  readonly major: number;
  readonly minor: number;
}

interface Match {
  readonly edition: Edition;
  readonly version: Version;
  readonly warnings: Warning[];
}

const VERSION = /^v?(\d+)\.(\d+)(\.\d+([-+][\w.+-]+)?)?$/;

export function chooseEditions(path: string, platform: Platform, props: CommonOptions): ChosenEditions {
  const { version, upgradeFrom } = props;
  const target = version === undefined ? undefined : match(`${path}: version`, platform, version);
  if (upgradeFrom === undefined) return target ? { ...target, editions: [target.edition] } : baseEdition(platform);

  const where = `${path}: upgradeFrom`;
  const origin = match(where, platform, upgradeFrom);
  if (!target)
    fail('bad-version', where, `${quote(upgradeFrom)} needs the version that the upgrade leads to. Set version.`);
  if (compareVersions(origin.version, target.version) > 0) {
    fail(
      'bad-version',
      where,
      `${quote(upgradeFrom)} is newer than version ${quote(version)}. Swap the two, also for a rollback.`,
    );
  }
  return { editions: unique([target.edition, origin.edition]), warnings: [...target.warnings, ...origin.warnings] };
}

export function parseVersion(text: unknown): Version | undefined {
  const parts = typeof text === 'string' ? VERSION.exec(text.trim()) : null;
  return parts ? { major: Number(parts[1]), minor: Number(parts[2]) } : undefined;
}

export function compareVersions(a: Version, b: Version): number {
  return a.major - b.major || a.minor - b.minor;
}

export function listVersions(editions: readonly Edition[]): string {
  return editions.map(versionsOf).join(', ');
}

function match(where: string, platform: Platform, text: unknown): Match {
  const { name, editions, versionHint } = platform;
  const example =
    editions.at(-1)?.version ??
    fail('bad-version', where, `${quote(text)} does not apply: ${name} has no versions. Remove it.`);
  const known = [`There are tables for ${name} ${listVersions(editions)}.`, versionHint ?? []].flat().join(' ');
  const version = parseVersion(text);
  if (!version)
    fail(
      'bad-version',
      where,
      `${quote(text)} is no version. Give major.minor as text, such as '${example}'. ${known}`,
    );

  const sameMajor = editions.filter((each) => parseVersion(each.version)?.major === version.major);
  const minorOf = (each?: string): number => Number(parseVersion(each)?.minor);
  const older = sameMajor.filter((each) => minorOf(each.version) <= version.minor).at(-1);
  const edition = older ?? sameMajor.at(0);
  if (!edition) fail('bad-version', where, `no table serves ${name} ${quote(text)}. ${known} Give one of those.`);
  if (older && version.minor <= minorOf(older.lastVersion ?? older.version)) return { edition, version, warnings: [] };

  const warning =
    `${name} ${quote(text)} has no table of its own, so that of ${versionsOf(edition)} is used. ` +
    "Compare it with your version's documentation, and add what it lacks with extraFlows.";
  return { edition, version, warnings: [{ id: 'cluster-firewall:nearest-edition', text: warning }] };
}

function baseEdition({ name, editions: [edition, ...newer], hasUsableBase }: Platform): ChosenEditions {
  if (hasUsableBase || newer.length === 0) return { editions: [edition], warnings: [] };
  const text =
    `version is not set, so the table of ${name} ${versionsOf(edition)} is used. ` +
    `Set it to your cluster's: there are newer tables for ${listVersions(newer)}.`;
  return { editions: [edition], warnings: [{ id: 'cluster-firewall:old-edition', text }] };
}
