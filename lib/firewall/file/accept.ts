// The `accept` section: findings that the user has decided to live with.
import type { FileValue } from '../../files/file-value';
import { fail, quote } from '../../model/errors';
import { type Acceptance, FINDING_KINDS, type NamedHosts } from '../../model/firewall';
import type { Place } from '../../model/host-set';
import { suggest } from '../../model/suggest';
import type { Direction } from '../../model/traffic';
import { readPortTexts } from '../matrix-file';
import { textSyntax } from '../notation';
import { readParty } from '../party';
import { findParty, type TableParty } from '../party-name';
import { refuseUnknownKeys } from '../values';
import type { HostsReader, PartyScope } from './hosts';
import { textOf } from './open';

const KEYS = ['group', 'peer', 'ports', 'reason', 'until', 'kind', 'direction'];
const DIRECTIONS: Readonly<Record<string, Direction>> = { ingress: 'in', egress: 'out' };
const IF_MISSING: Readonly<Record<string, string>> = {
  reason: 'Say why the finding is accepted.',
  group: 'Give the role, such as prod.server, or the security group or ACL that the finding names.',
  peer: "Give the rule's source or destination, such as 192.0.2.7/32.",
  ports: "Give the rule's ports, such as [tcp 1234].",
};

/** `parties` are those of all firewall files, so that one file can accept the findings of an app's. */
export function readAcceptance(entry: FileValue, hosts: HostsReader, parties: readonly TableParty[]): Acceptance {
  refuseUnknownKeys(entry, entry.value, KEYS);
  const kind = choiceAt(entry.at('kind'), FINDING_KINDS) ?? 'excess';
  // An entry for a rule says exactly what may be open. Otherwise it would cover the rule however far that is widened.
  for (const key of ['reason', 'group', ...(kind === 'excess' ? ['peer', 'ports'] : [])]) {
    const value = entry.at(key);
    if (value.items().every((item) => String(item.value).trim() === ''))
      fail('bad-value', value, `it is missing. ${IF_MISSING[key]}`);
  }

  const scope = scopeOf(parties);
  const [group, peer, ports, until] = ['group', 'peer', 'ports', 'until'].map((key) => entry.at(key));
  const direction = choiceAt(entry.at('direction'), Object.keys(DIRECTIONS));
  return {
    origin: entry,
    kind,
    reason: textOf(entry.at('reason')),
    until: until.value === undefined ? undefined : readDate(until),
    groups: namedHosts(
      group,
      group.items().flatMap((item) => groupPlaces(item, hosts, scope, parties)),
      parties,
    ),
    direction: direction === undefined ? undefined : DIRECTIONS[direction],
    peer: peer.isSet ? namedHosts(peer, hosts.read(peer, scope), parties) : undefined,
    traffics: ports.isSet ? readPortTexts(ports).map((each) => each._traffic) : undefined,
  };
}

function scopeOf(parties: readonly TableParty[]): PartyScope {
  return {
    names: () => parties.flatMap(({ name, fullName }) => [fullName, name]),
    placesOf(text, at) {
      const party = findParty(at, text, parties);
      return party && [{ kind: 'role', name: party.fullName, origin: at }];
    },
  };
}

/** A word that names no party names a security group or an ACL of the files that are checked. */
function groupPlaces(
  item: FileValue,
  hosts: HostsReader,
  scope: PartyScope,
  parties: readonly TableParty[],
): readonly Place[] {
  if (typeof item.value !== 'string') return hosts.read(item, scope);
  const text = textOf(item);
  const asParty = scope.placesOf(text, item);
  if (asParty) return asParty;
  const siblings = parties.filter(({ cluster }) => text.startsWith(`${cluster.path}.`)).map(({ fullName }) => fullName);
  if (siblings.length > 0) fail('unknown-party', item, `${quote(text)} is not a party. ${suggest(text, siblings)}`);
  if (hosts.definitions.some(({ key }) => key === text)) return hosts.read(item, scope);
  const name = hosts.variables.text(item);
  return [{ kind: 'group', group: { id: () => name, path: name, outbound: 'unknown' } }];
}

function namedHosts(at: FileValue, places: readonly Place[], all: readonly TableParty[]): NamedHosts {
  const parties = places.flatMap((place) => {
    if (place.kind !== 'role') return [];
    const { cluster, name } = findParty(at, place.name, all) ?? {};
    return (
      cluster?.parties.find((party) => party.name === name) ??
      fail('unknown-party', place.origin ?? at, `${quote(place.name)} is nobody. Give the range or the group itself.`)
    );
  });
  const others = places.filter(({ kind }) => kind !== 'role');
  return { parties, others: readParty(at, at.key, others, textSyntax('file')) };
}

function choiceAt<T extends string>(value: FileValue, choices: readonly T[]): T | undefined {
  if (!value.isSet) return undefined;
  const text = textOf(value);
  return (
    choices.find((choice) => choice === text.toLowerCase()) ??
    fail('bad-value', value, `${quote(text)} is not a valid choice. ${suggest(text, choices)}`)
  );
}

function readDate(value: FileValue): string {
  const text = typeof value.value === 'string' ? value.value.trim() : '';
  // The 30th of February would come back as a day of March.
  if (/^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text)) return text;
  return fail(
    'bad-value',
    value,
    `${quote(value.value)} is not a valid date. Give year, month and day, such as 2027-03-31.`,
  );
}
