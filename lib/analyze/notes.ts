// What placing took for granted, or left unjudged.
import { formatOf } from '../inventory/read-inventory';
import { groupBy, uniqueBy } from '../model/collections';
import { labelOf } from '../model/firewall';
import type { Note } from './finding';
import { isWorldwide } from './packets';
import { signatureOf } from './placing/machine-kinds';
import { defaultRangesOf, isOptional } from './placing/omitted';
import { flowEndsAt, isNobody, isPartial, judgedGroupsOf, type PlacedFirewall } from './placing/placed-firewall';

/** A firewall file says where every party is, so only flags leave anything to note. */
export function placementNotes(firewall: PlacedFirewall): Note[] {
  const parties = firewall.parties.filter(({ cluster }) => isPartial(cluster));
  const omitted = parties.filter(
    (party) => !party.isPlaced && !isOptional(party) && flowEndsAt(firewall, party).length > 0,
  );
  const guesses = [...firewall.guesses.peers].map(([party, peers]) => ({
    party,
    peers: peers.map(({ name }) => name.text),
  }));
  const elsewhere = parties.filter((party) => party.isRole && !isNobody(party) && judgedGroupsOf(party).length === 0);
  const notes: Note[] = [];
  if (omitted.length > 0) notes.push({ type: 'omittedParties', parties: omitted });
  const everywhere = omitted.filter((party) => defaultRangesOf(party).some(isWorldwide));
  if (everywhere.length > 0) notes.push({ type: 'worldByDefault', parties: everywhere });
  if (guesses.length > 0) notes.push({ type: 'guesses', guesses });
  if (elsewhere.length > 0) notes.push({ type: 'rolesWithoutGroup', parties: elsewhere });
  return notes;
}

export function planNotes({ inventory: { tracedPlans } }: PlacedFirewall): Note[] {
  return tracedPlans.length > 0 ? [{ type: 'tracedPlans', files: tracedPlans.map(({ source }) => source.name) }] : [];
}

export function machineNotes({ kinds, parties }: PlacedFirewall): Note[] {
  const alike = kinds.flatMap((kind) => {
    const roles = kind.parties.filter(({ isRole }) => isRole);
    return [
      ...groupBy(roles, ({ cluster, groups }) => cluster.path + signatureOf(groups.map(({ name }) => name))).values(),
    ];
  });
  const sameGroups = uniqueBy(
    alike.filter(({ length }) => length > 1),
    (roles) => roles.map(labelOf).join(),
  );
  // A template need not have the instances, but an account does.
  const unseen = parties.filter(
    (party) =>
      party.isRole &&
      party.machines.length === 0 &&
      judgedGroupsOf(party).some(({ at }) => formatOf(at.document) === 'dump'),
  );
  return [
    ...sameGroups.map((roles): Note => ({ type: 'sameGroups', parties: roles })),
    ...(unseen.length > 0 ? [{ type: 'rolesWithoutMachines', parties: unseen } as const] : []),
  ];
}
