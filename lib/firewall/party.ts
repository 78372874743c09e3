import { type PartyRange, type PartySubnet, type InputSyntax, isKnown, type Party } from '../model/cluster';
import { fail, quote } from '../model/errors';
import type { WritableGroup, Place } from '../model/host-set';
import { ACCOUNT_ID, type Fleet, GROUP_ID, LIST_ID, PlaceReader } from './place-reader';
import { readInteger } from './values';

/** AWS's largest prefix list. */
const MOST_LIST_ENTRIES = 1000;

/** Checks the places of one prop and sorts them by kind. The result is an outside party until it is made a role. */
export function readParty(path: string, name: string, places: readonly Place[], syntax: InputSyntax): Party {
  const reader = new PlaceReader(`${path}: ${name}`, syntax);
  const groups: WritableGroup[] = [];
  const peerGroups: Party['peerGroups'][number][] = [];
  const prefixLists: Party['prefixLists'][number][] = [];
  const ranges: PartyRange[] = [];
  const fleets: Fleet[] = [];
  const subnets: PartySubnet[] = [];

  for (const place of places) {
    switch (place.kind) {
      case 'range': {
        const range = reader.range(place.range);
        if (range) ranges.push(range);
        break;
      }
      case 'covering':
        fleets.push(reader.fleet(place.maxRanges, place.texts));
        break;
      case 'subnet':
        subnets.push(reader.subnet(place.subnet));
        break;
      case 'noSubnets':
        subnets.push(reader.subnetToBeLookedUp());
        break;
      case 'group':
        groups.push(reader.group(place.group));
        break;
      case 'peerGroup': {
        const id = reader.id(place.id, GROUP_ID);
        const ownerAccount = place.ownerAccount === undefined ? undefined : reader.id(place.ownerAccount, ACCOUNT_ID);
        peerGroups.push({ id: () => id, ownerAccount });
        break;
      }
      case 'prefixList': {
        const maxEntries = readInteger(`${reader.where}: maxEntries`, place.maxEntries, 1, MOST_LIST_ENTRIES);
        prefixLists.push({ id: reader.id(place.id, LIST_ID), maxEntries });
        break;
      }
      case 'role':
        return fail(
          'bad-hosts',
          reader.where,
          `Hosts.role(${quote(place.name)}) works in extraFlows only. Say where the party is.`,
        );
      case 'refused':
        return fail('bad-hosts', reader.where, place.problem);
    }
  }
  const covers = fleets.map(({ cover }) => cover);
  return {
    name,
    isRole: false,
    groups,
    peerGroups,
    prefixLists,
    ranges: ranges.concat(...covers.map((cover) => cover.ranges)),
    listedCidrs: ranges.filter(isKnown).concat(...fleets.map(({ listed }) => listed)),
    covers,
    subnets,
    awaitsLookup: reader.sawPlaceholder,
  };
}

export function isNobody(party: Party): boolean {
  const { groups, peerGroups, prefixLists, ranges, subnets } = party;
  return !party.awaitsLookup && [groups, peerGroups, prefixLists, ranges, subnets].every((list) => list.length === 0);
}
