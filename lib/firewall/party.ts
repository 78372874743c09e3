import {
  type Covering,
  type InputSyntax,
  isKnown,
  type Party,
  type PartyRange,
  type PartySubnet,
} from '../model/cluster';
import { fail, quote } from '../model/errors';
import type { NameLookup, Place, WritableGroup } from '../model/host-set';
import { ACCOUNT_ID, GROUP_ID, LIST_ID } from '../model/id-shapes';
import type { Origin } from '../model/origin';
import { PlaceReader } from './place-reader';
import { readInteger } from './values';

/** AWS's largest prefix list. */
const MOST_LIST_ENTRIES = 1000;

/** Checks the parts of one `HostSet`, and sorts them by kind. The result is an outside party until it is made a role. */
export function readParty(origin: Origin, name: string, places: readonly Place[], syntax: InputSyntax): Party {
  const reader = new PlaceReader(syntax);
  const groups: WritableGroup[] = [];
  const peerGroups: Party['peerGroups'][number][] = [];
  const prefixLists: Party['prefixLists'][number][] = [];
  const ranges: PartyRange[] = [];
  const covers: Covering[] = [];
  const subnets: PartySubnet[] = [];
  const sameAs: string[] = [];
  let lookup: NameLookup | undefined;

  for (const place of places) {
    const where = place.origin ?? origin;
    switch (place.kind) {
      case 'range': {
        const range = reader.range(where, place.range);
        if (range) ranges.push(range);
        break;
      }
      case 'covering':
        covers.push(reader.covering(where, place.maxRanges, place.texts));
        break;
      case 'subnet':
        subnets.push(reader.subnet(where, place.subnet));
        break;
      case 'noSubnets':
        subnets.push(reader.subnetToBeLookedUp(where));
        break;
      case 'group':
        groups.push(reader.group(where, place.group));
        break;
      case 'peerGroup': {
        const id = reader.id(where, place.id, GROUP_ID);
        const { ownerAccount: account } = place;
        peerGroups.push({
          id: () => id,
          ownerAccount: account === undefined ? undefined : reader.id(where, account, ACCOUNT_ID),
        });
        break;
      }
      case 'prefixList': {
        const maxEntries = readInteger(where.at('maxEntries'), place.maxEntries, 1, MOST_LIST_ENTRIES);
        const held = (place.cidrs ?? []).flatMap((text) => reader.range(where, { text }) ?? []);
        prefixLists.push({ id: reader.id(where, place.id, LIST_ID), maxEntries, ranges: held });
        break;
      }
      case 'sameAs':
        sameAs.push(place.fullName);
        break;
      case 'lookup':
        ({ lookup } = place);
        break;
      case 'role':
        return fail(
          'bad-hosts',
          where,
          `Hosts.role(${quote(place.name)}) works in extraFlows only. Say where the party is.`,
        );
      case 'refused':
        return fail('bad-hosts', where, place.problem);
    }
  }
  return {
    name,
    origin,
    isRole: false,
    groups,
    peerGroups,
    prefixLists,
    ranges: ranges.concat(...covers.map((cover) => cover.ranges)),
    listedCidrs: ranges.filter(isKnown).concat(...covers.map(({ listed }) => listed)),
    covers,
    subnets,
    sameAs,
    lookup,
    awaitsLookup: reader.sawPlaceholder,
  };
}

export function isNobody({ groups, peerGroups, prefixLists, ranges, subnets, lookup, awaitsLookup }: Party): boolean {
  return (
    !awaitsLookup && !lookup && [groups, peerGroups, prefixLists, ranges, subnets].every((list) => list.length === 0)
  );
}
