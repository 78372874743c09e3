import type { Dialect, Party } from '../model/declaration';
import type { Group } from '../model/host-set';
import { CommonHosts, placesOf } from '../model/hosts';
import type { Edition, Platform } from '../model/matrix';
import { readParty } from './party';

export interface CastContext {
  readonly path: string;
  readonly dialect: Dialect;
  readonly props: Readonly<Record<string, unknown>>;
  /** The role whose group is the construct itself, and so exists wherever that role is said to be. */
  readonly selfRole?: string;
  readonly createGroup: (role: string) => Group;
}

/** The parties that are not the construct's own roles. A one-sided construct counts the other side among them. */
export function outsidePartiesOf(platform: Platform, edition: Edition): Edition['outsideParties'] {
  const otherSides = platform.roles.filter((role) => role !== (platform.onlyRole ?? role));
  return { ...Object.fromEntries(otherSides.map((role) => [role, {}])), ...edition.outsideParties };
}

/** Fills each of the platform's parties from the props. An omitted outside party maps to nothing. */
export function castParties(
  platform: Platform,
  edition: Edition,
  context: CastContext,
): Map<string, Party | undefined> {
  const { path, props, dialect } = context;
  const read = (name: string, hosts: unknown): Party => readParty(path, name, placesOf(hosts), dialect);
  const parties = new Map<string, Party | undefined>();

  for (const role of platform.onlyRole === undefined ? platform.roles : [platform.onlyRole]) {
    const isOmitted = props[role] === undefined;
    const party = { ...read(role, isOmitted ? CommonHosts.none() : props[role]), isRole: true };
    const needsGroup =
      isOmitted || role === context.selfRole || (party.subnets.length > 0 && party.groups.length === 0);
    const createdGroup = needsGroup ? context.createGroup(role) : undefined;
    parties.set(role, createdGroup ? { ...party, createdGroup, groups: [createdGroup, ...party.groups] } : party);
  }

  for (const [name, { defaultRanges }] of Object.entries(outsidePartiesOf(platform, edition))) {
    const hosts = props[name] === undefined && defaultRanges ? CommonHosts.cidrs(...defaultRanges) : props[name];
    const party = hosts === undefined ? undefined : read(name, hosts);
    parties.set(name, party && platform.roles.includes(name) ? onlyReferredTo(party) : party);
  }
  return parties;
}

function onlyReferredTo(party: Party): Party {
  return { ...party, groups: [], peerGroups: [...party.peerGroups, ...party.groups.map(({ id }) => ({ id }))] };
}
