import type { InputSyntax, Party } from '../model/cluster';
import { fail } from '../model/errors';
import type { WritableGroup } from '../model/host-set';
import { CommonHosts, placesOf } from '../model/hosts';
import type { Edition, OutsideParty, Platform } from '../model/matrix';
import type { Inputs } from './inputs';
import { isNobody, readParty } from './party';

export interface CastContext {
  readonly path: string;
  readonly syntax: InputSyntax;
  readonly inputs: Inputs;
  /** The role whose group is the construct itself, and so exists wherever that role is said to be. */
  readonly selfRole?: string;
  readonly createGroup: (role: string) => WritableGroup;
}

export type OutsideParties = ReadonlyMap<string, OutsideParty>;

/**
 * The parties that are not the construct's own roles. A one-sided construct counts the other side among them. During an
 * upgrade, the old edition adds what the new one does not say.
 */
export function outsidePartiesOf(platform: Platform, editions: readonly Edition[]): OutsideParties {
  const otherSides = platform.roles.filter((role) => role !== (platform.onlyRole ?? role));
  const parties = new Map<string, OutsideParty>(otherSides.map((role) => [role, {}]));
  for (const [name, party] of editions.flatMap((edition) => Object.entries(edition.outsideParties))) {
    parties.set(name, { ...party, ...parties.get(name) });
  }
  return parties;
}

/** Fills each of the platform's parties from the props. An omitted outside party maps to nothing. */
export function castParties(
  platform: Platform,
  outsideParties: OutsideParties,
  context: CastContext,
): Map<string, Party | undefined> {
  const { path, inputs, syntax } = context;
  const read = (name: string, hosts: unknown): Party => readParty(path, name, placesOf(hosts), syntax);
  const parties = new Map<string, Party | undefined>();

  for (const role of platform.onlyRole === undefined ? platform.roles : [platform.onlyRole]) {
    const isOmitted = !inputs.has(role);
    const party = { ...read(role, isOmitted ? CommonHosts.none() : inputs.get(role)), isRole: true };
    const needsGroup =
      isOmitted || role === context.selfRole || (party.subnets.length > 0 && party.groups.length === 0);
    const createdGroup = needsGroup ? context.createGroup(role) : undefined;
    parties.set(role, createdGroup ? { ...party, createdGroup, groups: [createdGroup, ...party.groups] } : party);
  }

  for (const [name, { defaultRanges, needs }] of outsideParties) {
    const hosts = !inputs.has(name) && defaultRanges ? CommonHosts.cidrs(...defaultRanges) : inputs.get(name);
    const party = hosts === undefined ? undefined : read(name, hosts);
    if (party && !isNobody(party) && needs !== undefined && !inputs.has(needs)) {
      fail('bad-option', `${path}: ${name}`, `the vendor gives no port for it. Set ${needs} too.`);
    }
    parties.set(name, party && platform.roles.includes(name) ? onlyReferredTo(party) : party);
  }
  return parties;
}

function onlyReferredTo(party: Party): Party {
  return { ...party, groups: [], peerGroups: [...party.peerGroups, ...party.groups.map(({ id }) => ({ id }))] };
}
