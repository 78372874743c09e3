// What `prod.agent` stands for in a firewall file.
import type { FileValue } from '../../files/file-value';
import { fail, quote } from '../../model/errors';
import { fullPartyName } from '../../model/firewall';
import type { Place } from '../../model/host-set';
import { ownRolesOf } from '../../model/table';
import { getsNewGroup, standInGroup } from '../parties';
import { type Entry, valueOfParty } from './entry';
import type { PartyScope } from './hosts';

/** The parties of all entries, by their full names. `readDefinition` reads what an entry says of one. */
export function scopeOfEntries(
  entries: readonly Entry[],
  readDefinition: (value: FileValue) => readonly Place[],
): PartyScope {
  const parties = new Map(
    entries.flatMap((entry) => entry.partyNames.map((name) => [fullPartyName(entry.value.key, name), { entry, name }])),
  );
  return {
    names: () => [...parties.keys()],
    placesOf(text, at) {
      const { entry, name } = parties.get(text) ?? {};
      if (!entry || name === undefined) return undefined;
      const value = valueOfParty(entry, name);
      const isRole = ownRolesOf(entry.platform).includes(name);
      if (value.value === undefined && !isRole)
        fail('unknown-party', at, `${quote(text)} is not set. Give the entry ${entry.value.key} the key ${name}.`);
      const given = value.value === undefined ? undefined : readDefinition(value);
      return [
        ...placesOfParty(entry, name, isRole, given),
        { kind: 'sameAs', fullName: fullPartyName(entry.path, name) },
      ];
    },
  };
}

/** In `extraFlows`, the entry's own parties go by their bare names too. */
export function scopeOfExtraFlows({ value, partyNames }: Entry, fileScope: PartyScope): PartyScope {
  return {
    names: () => [...partyNames, ...fileScope.names()],
    placesOf(text, origin) {
      const name = partyNames.find((each) => text === each || text === fullPartyName(value.key, each));
      return name === undefined ? fileScope.placesOf(text, origin) : [{ kind: 'role', name, origin }];
    },
  };
}

/** The party's groups or, if it has none, whatever else says where it is. */
function placesOfParty(entry: Entry, name: string, isRole: boolean, given: readonly Place[] | undefined): Place[] {
  const groups = given?.filter(({ kind }) => kind === 'group') ?? [];
  const hasSubnets = given?.some(({ kind }) => kind === 'subnet') ?? false;
  if (isRole && getsNewGroup(entry.platform, given && { hasSubnets, hasGroups: groups.length > 0 }))
    groups.unshift({ kind: 'group', group: standInGroup(entry.path, name) });
  return groups.length > 0 ? groups : [...(given ?? [])];
}
