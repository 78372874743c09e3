import { fail, quote } from '../model/errors';
import type { Edition, OptionValue, Platform, Row } from '../model/matrix';
import type { Warning } from '../model/warnings';

export interface ChosenEdition {
  readonly edition: Edition;
  readonly warnings: Warning[];
}

export interface ChosenRows {
  readonly rows: Row[];
  readonly warnings: Warning[];
}

const VERSION = /^v?(\d+)\.(\d+)(\.\d+([-+][\w.+-]+)?)?$/;

export function chooseEdition(where: string, platform: Platform, version: unknown): ChosenEdition {
  if (version === undefined) return baseEdition(platform);
  const known = `There are tables for ${platform.name} ${versionsOf(platform.editions)}.`;
  const wanted = typeof version === 'string' ? parseVersion(version.trim()) : undefined;
  if (!wanted) {
    fail(
      where,
      `${quote(version)} is no version. Give it as text, such as '${platform.editions[0].version}'. ${known}`,
    );
  }

  const sameMajor = platform.editions.filter((each) => parseVersion(each.version)?.major === wanted.major);
  const minorOf = (each: Edition): number => Number(parseVersion(each.version)?.minor);
  const edition = sameMajor.filter((each) => minorOf(each) <= wanted.minor).at(-1) ?? sameMajor.at(0);
  if (!edition) fail(where, `no table serves ${platform.name} ${quote(version)}. ${known} Give one of those.`);
  if (minorOf(edition) === wanted.minor) return { edition, warnings: [] };

  const text =
    `${platform.name} ${quote(version)} has no table of its own, so that of ${edition.version} is used. ` +
    "Compare it with your version's documentation, and add what it lacks with extraFlows.";
  return { edition, warnings: [{ id: 'cluster-firewall:nearest-edition', text }] };
}

/** The rows that hold under the options in `props`. */
export function chooseRows(path: string, edition: Edition, props: Readonly<Record<string, unknown>>): ChosenRows {
  const chosen = new Map<string, OptionValue>();
  const warnings: Warning[] = [];
  for (const [name, { choices, defaultChoice }] of Object.entries(edition.options)) {
    const value = props[name] === undefined ? defaultChoice : props[name];
    const choice = choices.find((each) => each === value);
    const listed = choices.map(quote).join(', ');
    if (choice !== undefined) chosen.set(name, choice);
    else if (value !== undefined) fail(`${path}: ${name}`, `${quote(value)} is no choice. Give one of ${listed}.`);
    else {
      const text = `${name} is not set, so the flows of all its choices are open: ${listed}. Set it to your cluster's.`;
      warnings.push({ id: 'cluster-firewall:undecided-option', text });
    }
  }
  const holds = ([name, value]: [string, OptionValue]): boolean => (chosen.get(name) ?? value) === value;
  return { rows: edition.rows.filter((row) => Object.entries(row.when ?? {}).every(holds)), warnings };
}

function baseEdition(platform: Platform): ChosenEdition {
  const [edition, ...newer] = platform.editions;
  const text =
    `version is not set, so the table of ${platform.name} ${edition.version} is used. ` +
    `Set it to your cluster's: there are newer tables for ${versionsOf(newer)}.`;
  return { edition, warnings: newer.length > 0 ? [{ id: 'cluster-firewall:old-edition', text }] : [] };
}

function parseVersion(text: string): { major: number; minor: number } | undefined {
  const match = VERSION.exec(text);
  return match ? { major: Number(match[1]), minor: Number(match[2]) } : undefined;
}

function versionsOf(editions: readonly Edition[]): string {
  return editions.map((edition) => edition.version).join(', ');
}
