// From --platform, --set and --role to a firewall of one cluster.
import { PLATFORMS } from '../catalog';
import { fail, quote } from '../model/errors';
import type { Firewall } from '../model/firewall';
import { HostSet, type Place } from '../model/host-set';
import { GROUP_ID } from '../model/id-shapes';
import { titleOf } from '../model/matrix';
import type { Origin } from '../model/origin';
import { suggest } from '../model/suggest';
import { chooseEditions } from './edition';
import { isListOption, optionsIn, partiesIn, propsOfInputs } from './inputs';
import { LOOKS_LIKE_A_RANGE, NOBODY, parseOptionValue, parsePortRange, parseWords, textSyntax } from './notation';
import type { NamedPlatform } from './platform-name';
import { readCluster } from './read-cluster';

export interface ClusterFlags {
  readonly platform: NamedPlatform;
  /** The values of `--set`, by name. */
  readonly settings: ReadonlyMap<string, string>;
  /** The words of each `--role`, by party. */
  readonly roles?: ReadonlyMap<string, readonly string[]>;
  /** Whether the flags describe all of the cluster, as an entry of a firewall file does. Rules can then be written. */
  readonly isWhole?: boolean;
}

/** What `--set` takes beside the platform's options. */
const COMMON_SETTINGS = ['version', 'upgradeFrom', 'ephemeralPorts'];

export function firewallOfFlags(flags: ClusterFlags): Firewall {
  const { platform: named, settings, roles = new Map<string, readonly string[]>(), isWhole } = flags;
  const { name, platform } = named;
  if (named.version !== undefined && settings.has('version'))
    fail('bad-version', name, 'the version is given twice. Keep one.');
  const versions = { version: named.version ?? settings.get('version'), upgradeFrom: settings.get('upgradeFrom') };
  const origin = originOfFlags(name, roles);
  const { editions } = chooseEditions(origin, platform, versions);
  const title = titleOf(platform, editions[0]);

  const settingNames = [...optionsIn(editions), ...COMMON_SETTINGS];
  const setting = [...settings.keys()].find((key) => !settingNames.includes(key));
  if (setting !== undefined)
    fail(
      'does-not-apply',
      '--set',
      `${quote(setting)} is not an option of ${title}. ${suggest(setting, settingNames)}`,
    );
  const partyNames = partiesIn(platform, editions);
  const party = [...roles.keys()].find((key) => !partyNames.includes(key));
  if (party !== undefined)
    fail('unknown-party', '--role', `${quote(party)} is not a party of ${title}. ${suggest(party, partyNames)}`);

  const typedOptions = [...settings].filter(([key]) => !COMMON_SETTINGS.includes(key));
  const options = Object.fromEntries(
    typedOptions.map(([key, text]) => [key, isListOption(platform, key) ? parseWords(text) : parseOptionValue(text)]),
  );
  const parties = Object.fromEntries(
    [...roles].map(([key, words]) => [key, isWhole ? writableHostsOf(key, words) : hostsOf(words)]),
  );
  const props = {
    ...versions,
    ...propsOfInputs(platform, options, parties),
    ephemeralPorts: parsePortRange(origin.at('ephemeralPorts'), settings.get('ephemeralPorts')),
  };
  // The name goes into resource IDs, which must not depend on where a matrix file is.
  const path = isWhole && PLATFORMS[name] !== platform ? platform.name : name;
  const syntax = textSyntax(isWhole ? 'file' : 'flags');
  return { clusters: [readCluster(platform, props, { path, origin, syntax })], acceptances: [] };
}

/**
 * `rancher` also stands for `rancher-nodes`, Rancher's table for a single group. The first of the lists that has a role
 * of either table decides.
 */
export function platformForRoles(
  named: NamedPlatform,
  ...lists: readonly (readonly (string | undefined)[])[]
): NamedPlatform {
  const name = `${named.name}-nodes`;
  const other = Object.keys(PLATFORMS).includes(name) ? [{ ...named, name, platform: PLATFORMS[name] }] : [];
  const fitting = lists.flatMap((list) =>
    [named, ...other].filter(({ platform }) => platform.roles.some((role) => list.includes(role))),
  );
  return fitting[0] ?? named;
}

function hostsOf(words: readonly string[]): HostSet {
  const given = words.filter((word) => word !== NOBODY);
  const ranges = given.filter((word) => LOOKS_LIKE_A_RANGE.test(word));
  const lookup = {
    names: given.filter((word) => !LOOKS_LIKE_A_RANGE.test(word)),
    usesRoleTag: !words.includes(NOBODY),
  };
  const places: Place[] = [
    ...ranges.map((text): Place => ({ kind: 'range', range: { text } })),
    { kind: 'lookup', lookup },
  ];
  return HostSet._of(given.length > 0 ? places : []);
}

/** With no files to look in, a name could be anything, so only ranges and IDs of groups count. */
function writableHostsOf(party: string, words: readonly string[]): HostSet {
  const placeOf = (text: string): Place => {
    if (LOOKS_LIKE_A_RANGE.test(text)) return { kind: 'range', range: { text } };
    if (GROUP_ID.pattern.test(text)) return { kind: 'group', group: { id: () => text, outbound: 'unknown' } };
    const wayOut = 'For subnets, prefix lists, names and variables, write a firewall file.';
    return fail('bad-hosts', `--role ${party}`, `${quote(text)} is not a range or a security group's ID. ${wayOut}`);
  };
  return HostSet._of(words.filter((word) => word !== NOBODY).map(placeOf));
}

function originOfFlags(platformName: string, roles: ReadonlyMap<string, unknown>): Origin {
  const flag = (text: string): Origin => ({ at: () => flag(text), toString: () => text });
  // A matrix has its parties and options one level down.
  const origin = (text: string): Origin => ({
    toString: () => text,
    at(key) {
      const name = String(key);
      if (name === 'version') return flag(`${platformName}: version`);
      if (roles.has(name)) return flag(`--role ${name}`);
      return name === 'parties' || name === 'options' ? origin(`--set ${name}`) : flag(`--set ${name}`);
    },
  });
  return origin(platformName);
}
