// From PLATFORM, --set and --role to a table and its parties.
import { existsSync } from 'node:fs';
import { NOBODY } from '../analyze/placement';
import { outsidePartiesOf } from '../firewall/parties';
import { chooseEditions } from '../firewall/edition';
import { readMatrixFile } from '../firewall/matrix-file';
import { chooseRows } from '../firewall/options';
import { readEphemeralPorts } from '../firewall/settings';
import { flowsOfEditions } from '../firewall/vendor-flows';
import { unique } from '../model/collections';
import { fail, quote } from '../model/errors';
import { type Edition, type OptionValue, type Platform, type Row, titleOf } from '../model/matrix';
import { parsePorts } from '../model/port-text';
import type { Ports } from '../model/ports';
import { type ChosenTable, partiesOf } from '../model/table';
import { PLATFORMS } from '../catalog';
import { splitList } from './arguments';

export interface Subject {
  /** A key of `PLATFORMS`, or the path of a matrix file. */
  readonly name: string;
  readonly platform: Platform;
  readonly version?: string;
}

export const A_PLATFORM = `one of ${Object.keys(PLATFORMS).join(', ')}, or a matrix file`;

const TEXT_SETTINGS = ['version', 'upgradeFrom', 'ephemeralPorts'];

export function readSubject(word: string): Subject {
  const [, name = word, version] = (!existsSync(word) && /^(.+)@([^@/\\]*)$/.exec(word)) || [];
  const [key, platform] = Object.entries(PLATFORMS).find(([each]) => each === name.toLowerCase()) ?? [];
  if (key !== undefined && platform) return { name: key, platform, version };
  if (!existsSync(name)) fail('bad-argument', name, `there is no such platform or file. Give ${A_PLATFORM}.`);
  return { name, platform: readMatrixFile(name).platform, version };
}

/** Rancher has a second table, for its one group. The first of the lists that names a role says which is meant. */
export function forRoles(subject: Subject, ...lists: readonly (readonly (string | undefined)[])[]): Subject {
  const name = `${subject.name}-nodes`;
  const other = Object.keys(PLATFORMS).includes(name) ? [{ ...subject, name, platform: PLATFORMS[name] }] : [];
  const named = lists.flatMap((list) =>
    [subject, ...other].filter(({ platform }) => platform.roles.some((role) => list.includes(role))),
  );
  return named[0] ?? subject;
}

export function chooseTable({ name, platform, version }: Subject, typed: ReadonlyMap<string, string>): ChosenTable {
  const settings = new Map<string, OptionValue>([...typed].map(([key, text]) => [key, valueOf(key, text)]));
  if (version !== undefined && typed.has('version')) fail('bad-version', name, 'the version is given twice. Keep one.');
  if (version !== undefined) settings.set('version', version);
  const { editions, warnings } = chooseEditions(name, platform, Object.fromEntries(settings));
  const title = titleOf(platform, editions[0]);

  const options = unique(editions.flatMap((edition) => edition.options.map((option) => option.name)));
  const stranger = [...typed.keys()].find((key) => ![...options, ...TEXT_SETTINGS].includes(key));
  if (stranger !== undefined) {
    fail(
      'does-not-apply',
      '--set',
      `${quote(stranger)} is no option of ${title}. Give one of: ${[...options, ...TEXT_SETTINGS].join(', ')}.`,
    );
  }

  const chosen = editions.map((edition) => chooseRows('--set', edition, settings));
  return {
    platform,
    editions,
    title,
    settings,
    outsideParties: outsidePartiesOf(platform, editions),
    rows: chosen.flatMap(({ rows }) => rows),
    flows: flowsOfEditions(chosen.map(({ rows }) => rows)),
    idleFlows: idleFlowsOf(editions[0], chosen[0].unmet),
    ephemeralPorts: readEphemeralPorts('--set ephemeralPorts', portsOf(typed.get('ephemeralPorts'))),
    warnings: [...warnings, ...chosen.flatMap((each) => each.warnings)],
  };
}

export function warningsOf({ warnings }: ChosenTable): string[] {
  const ways: Record<string, string | undefined> = {
    'cluster-firewall:old-edition': ' Add @VERSION to the platform.',
    'cluster-firewall:undecided-option': ' Use --set NAME=VALUE.',
  };
  return warnings.map(({ id, text }) => `${text}${ways[id] ?? ''} [${id}]`);
}

/** The words of each `--role`, by party. */
export function readRoles(table: ChosenTable, pairs: ReadonlyMap<string, readonly string[]>): Map<string, string[]> {
  const parties = partiesOf(table);
  return new Map(
    [...pairs].map(([name, values]) => {
      if (!parties.includes(name))
        fail(
          'unknown-party',
          '--role',
          `${quote(name)} is no party of ${table.title}. Give one of: ${parties.join(', ')}.`,
        );
      const needs = table.outsideParties.get(name)?.needs;
      const words = splitList(`--role ${name}`, values);
      if (needs !== undefined && !table.settings.has(needs) && words.join() !== NOBODY) {
        fail('bad-option', `--role ${name}`, `the vendor gives no port for it. Give --set ${needs}=PORT too.`);
      }
      return [name, words];
    }),
  );
}

function valueOf(name: string, text: string): OptionValue {
  if (TEXT_SETTINGS.includes(name)) return text;
  const word = text.toLowerCase().replace(/_/g, '-');
  if (word === 'true' || word === 'false') return word === 'true';
  return /^\d+$/.test(word) ? Number(word) : word;
}

function portsOf(range: string | undefined): Ports | undefined {
  if (range === undefined) return undefined;
  return (
    parsePorts(`tcp ${range}`) ??
    fail('bad-ports', '--set ephemeralPorts', `${quote(range)} is no range of ports. Give FIRST-LAST.`)
  );
}

function idleFlowsOf({ rows }: Edition, unmet: (row: Row) => string[]): ChosenTable['idleFlows'] {
  return rows.flatMap((row) => {
    const needs = unmet(row)
      .map((name) => `--set ${name}=${row.when?.[name]}`)
      .join(' ');
    const ports = row.ports.filter((each): each is Ports => !('option' in each));
    return needs === '' ? [] : flowsOfEditions([[{ ...row, ports }]]).map((flow) => ({ ...flow, needs }));
  });
}
