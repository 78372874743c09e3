// One entry of `clusters`. Its keys are a construct's props, so it only has to be turned from text into those.
import { dirname } from 'node:path';
import type { FileValue } from '../../files/file-value';
import { ADD_ONS_OPTION } from '../../model/add-on';
import type { Cluster } from '../../model/cluster';
import { fail, quote } from '../../model/errors';
import { HostSet } from '../../model/host-set';
import { VPC_ID } from '../../model/id-shapes';
import type { Platform } from '../../model/matrix';
import { closestTo } from '../../model/suggest';
import { hasOldDefault, listVersions } from '../edition';
import { EXTRA_FLOW_FIELDS } from '../extra-flows';
import { hasInputMaps, optionsIn, partiesIn, SSH_CLIENTS } from '../inputs';
import { readMatrixValue, readPortTexts } from '../matrix-file';
import { parsePortRange, parseTyped, parseWords, textSyntax } from '../notation';
import { PlaceReader } from '../place-reader';
import { A_PLATFORM, readPlatformName } from '../platform-name';
import { readCluster } from '../read-cluster';
import { readEntries, refuseUnknownKeys } from '../values';
import type { HostsReader, PartyScope } from './hosts';
import { type FirewallFile, membersOf, qualified, textOf } from './open';

export interface Entry {
  readonly value: FileValue;
  readonly path: string;
  readonly platform: Platform;
  /** From `platform: NAME@VERSION`. */
  readonly version?: string;
  /** Those of every edition. The validator refuses one that the chosen edition lacks. */
  readonly partyNames: readonly string[];
}

type Readers = ReadonlyMap<string, (value: FileValue) => unknown>;

const SYNTAX = textSyntax('file');
/** Commenting out the last item of one of these leaves it empty. */
const COLLECTIONS = ['extraFlows', 'tags', 'quotas', 'acknowledge', 'parties', 'options', ADD_ONS_OPTION];

export function openEntry(file: FirewallFile, value: FileValue): Entry {
  const keys = readEntries(value, value.value).map(([key]) => key);
  const [named, inline] = [value.at('platform'), value.at('matrix')];
  if (named.isSet && inline.isSet) fail('bad-matrix', inline, 'the entry has a platform too. Keep one of the two.');
  if (!named.isSet && !inline.isSet) {
    const mistyped = keys.find((key) => key !== 'platform' && closestTo(key, ['platform']));
    if (mistyped)
      fail('does-not-apply', value.at(mistyped), `unknown key ${quote(mistyped)}. Did you mean "platform"?`);
    fail('bad-value', named, `it is missing. Give ${A_PLATFORM}.`);
  }
  const { platform, version } = inline.isSet
    ? { ...readMatrixValue(inline), version: undefined }
    : readPlatformName(named, textOf(named), dirname(value.field.source.name));
  return {
    value,
    path: qualified(file, value.key),
    platform,
    version,
    partyNames: partiesIn(platform, platform.editions),
  };
}

/** Where the entry says, or would say, where one of its parties is. */
export function valueOfParty({ value, platform }: Entry, name: string): FileValue {
  return (hasInputMaps(platform) && name !== SSH_CLIENTS ? value.at('parties') : value).at(name);
}

export function readEntry(entry: Entry, file: FirewallFile, hosts: HostsReader, flowScope: PartyScope): Cluster {
  const { value, path, platform } = entry;
  const vpc = value.at('vpc').value === undefined ? file.root.at('vpc') : value.at('vpc');
  const vpcId = vpc.isSet ? hosts.variables.text(vpc) : undefined;
  // A construct takes any text as the VPC's ID.
  if (vpcId !== undefined && !file.stack) new PlaceReader(SYNTAX).id(vpc, vpcId, VPC_ID);
  const props = { ...convert(value, readersOf(entry, hosts, flowScope)), version: versionOf(entry) };
  return readCluster(platform, props, { path, origin: value, syntax: SYNTAX, vpcId });
}

function readersOf({ platform, partyNames }: Entry, hosts: HostsReader, flowScope: PartyScope): Readers {
  const typed = ({ value }: FileValue): unknown => parseTyped(value);
  const each = (names: readonly string[], read: (value: FileValue) => unknown): Readers =>
    new Map(names.map((name) => [name, read]));
  const party = (value: FileValue): HostSet => HostSet._of(hosts.readDefinition(value));
  const [parties, options] = [each(partyNames, party), each(optionsIn(platform.editions), typed)];
  const inputs: Readers = hasInputMaps(platform)
    ? new Map([
        ['parties', (value) => convert(value, parties)],
        ['options', (value) => convert(value, options)],
        [SSH_CLIENTS, party],
      ])
    : new Map([
        ...parties,
        ...options,
        [ADD_ONS_OPTION, (value) => value.items().flatMap((item) => parseWords(item.value))],
      ]);
  const extraFlow = (flow: FileValue): unknown => {
    const ends = each(['source', 'destination'], (end) => HostSet._of(hosts.read(end, flowScope)));
    const fields = convert(flow, new Map([...ends, ['ports', readPortTexts]]));
    refuseUnknownKeys(flow, fields, EXTRA_FLOW_FIELDS);
    // An end that is left out would reach the validator as undefined, and be explained in TypeScript.
    for (const [key, read] of ends) if (!(key in fields)) read(flow.at(key));
    return fields;
  };

  return new Map([
    ...inputs,
    ...each(['platform', 'matrix', 'vpc'], () => undefined),
    ...each(['allowAllOutbound', 'networkAcls', 'openAclsWithinCluster'], typed),
    ['ephemeralPorts', (value) => parsePortRange(value, value.value)],
    [
      'quotas',
      (value) =>
        convert(
          value,
          each(
            membersOf(value).map(({ key }) => key),
            typed,
          ),
        ),
    ],
    ['acknowledge', (value) => value.items().map((item) => item.value)],
    ['extraFlows', (value) => value.items().map(extraFlow)],
  ]);
}

/** A key without a reader keeps its value, and the validator refuses it if it is unknown. */
function convert(mapping: FileValue, readers: Readers): object {
  readEntries(mapping, mapping.value);
  const given = membersOf(mapping).filter(({ key, isSet }) => isSet || !COLLECTIONS.includes(key));
  return Object.fromEntries(
    given.map((member) => [member.key, readers.has(member.key) ? readers.get(member.key)?.(member) : member.value]),
  );
}

/** A construct only warns of an old default, since programs already rely on it. */
function versionOf({ value, platform, version }: Entry): string | undefined {
  const key = value.at('version');
  if (version !== undefined && key.isSet) fail('bad-version', key, 'platform has a version too. Keep one.');
  if (version === undefined && !key.isSet && hasOldDefault(platform)) {
    const mistyped = membersOf(value).find((member) => member.key !== 'version' && closestTo(member.key, ['version']));
    if (mistyped) fail('does-not-apply', mistyped, `unknown key ${quote(mistyped.key)}. Did you mean "version"?`);
    const tables = `There are tables for ${platform.name} ${listVersions(platform.editions)}.`;
    fail('bad-version', key, `it is missing. Give your cluster's version. ${tables}`);
  }
  return version ?? (key.value as string | undefined) ?? undefined;
}
