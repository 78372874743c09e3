import { unique } from '../model/collections';
import { fail, quote, wrongType } from '../model/errors';
import type { Origin } from '../model/origin';
import { type Edition, type Platform, versionsOf } from '../model/matrix';
import type { CommonOptions } from '../model/props';
import type { Warning } from '../model/warnings';

export interface ChosenEditions {
  /** The edition for `version` and then, if it is another, the one for `upgradeFrom`. */
  readonly editions: readonly Edition[];
  /** Those of the two props that are set. */
  readonly versions: ReadonlyMap<string, string>;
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

export function chooseEditions(origin: Origin, platform: Platform, props: CommonOptions): ChosenEditions {
  const { version, upgradeFrom } = props;
  const target = version === undefined ? undefined : match(origin.at('version'), platform, version);
  const given = Object.entries({ version, upgradeFrom }).filter(([, text]) => text !== undefined);
  const versions = new Map(given as [string, string][]);
  if (upgradeFrom === undefined) {
    const { edition, warnings } = target ?? defaultEdition(platform);
    return { editions: [edition], versions, warnings };
  }

  const where = origin.at('upgradeFrom');
  const previous = match(where, platform, upgradeFrom);
  if (!target)
    fail('bad-version', where, `${quote(upgradeFrom)} needs the version that the upgrade leads to. Set version.`);
  if (compareVersions(previous.version, target.version) > 0) {
    fail(
      'bad-version',
      where,
      `${quote(upgradeFrom)} is newer than version ${quote(version)}. Swap the two, also for a rollback.`,
    );
  }
  return {
    editions: unique([target.edition, previous.edition]),
    versions,
    warnings: [...target.warnings, ...previous.warnings],
  };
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

function match(where: Origin, platform: Platform, text: unknown): Match {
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
      `${typeof text === 'string' ? `${quote(text)} is not a valid version.` : wrongType(text, 'a string')} Give major.minor as text, such as '${example}'. ${known}`,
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

/** Whether omitting `version` gives a table that is too old for today's clusters. */
export function hasOldDefault({ editions, hasUsableBase }: Platform): boolean {
  return !hasUsableBase && editions.length > 1;
}

function defaultEdition(platform: Platform): Omit<Match, 'version'> {
  const {
    name,
    editions: [edition, ...newer],
  } = platform;
  if (!hasOldDefault(platform)) return { edition, warnings: [] };
  const text =
    `version is not set, so the table of ${name} ${versionsOf(edition)} is used. ` +
    `Set it to your cluster's: there are newer tables for ${listVersions(newer)}.`;
  return { edition, warnings: [{ id: 'cluster-firewall:old-edition', text }] };
}
