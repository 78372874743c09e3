import { groupBy, unique } from '../model/collections';
import type { ClusterFlow, Party } from '../model/cluster';
import { type ChosenTable, partiesOfKind } from '../model/table';
import type { Warning } from '../model/warnings';
import type { PartiesByName } from './parties';
import { isNobody } from './party';

/** Names the omitted parties whose flows a security group will block. */
export function missingPartyWarnings(
  flows: readonly ClusterFlow[],
  parties: PartiesByName,
  outsideParties: ChosenTable['outsideParties'],
  allowAllOutbound: boolean,
): Warning[] {
  const hasGateway = partiesOfKind({ outsideParties }, 'gateway').some((name) => {
    const party = parties.get(name);
    return party !== undefined && !isNobody(party);
  });
  const isMissing = (name: string): boolean => {
    const { optional, kind } = outsideParties.get(name) ?? {};
    return parties.get(name) === undefined && !optional && !(kind === 'registry' && hasGateway);
  };
  const groupsOf = (name: string): Party['groups'] => (parties.get(name)?.isRole && parties.get(name)?.groups) || [];
  const blocksOutbound = (name: string): boolean =>
    groupsOf(name).some(({ outbound }) => outbound === 'closed' || (outbound === 'unknown' && !allowAllOutbound));

  const missing = unique(
    flows.flatMap(({ source, destination }) => {
      if (isMissing(source) && groupsOf(destination).length > 0) return [source];
      return isMissing(destination) && blocksOutbound(source) ? [destination] : [];
    }),
  ).sort();
  const text =
    `The flows of these parties stay closed, since they are not set: ${missing.join(', ')}. ` +
    'Say where each is, or give it Hosts.none().';
  return missing.length > 0 ? [{ id: 'cluster-firewall:missing-party', text }] : [];
}

const ABOUT_PODS =
  'If it is there for the host firewalls, which do use it, acknowledge this warning. Otherwise choose a pod network ' +
  'without a tunnel, or remove it.';

/**
 * Names the outside parties that are set in vain: the option that they serve is off, or their flows lead to no role
 * that is there. `flows` includes those of the parties that are not `present`. A party with default ranges is present
 * without being set.
 */
export function unusedPartyWarnings(
  flows: readonly ClusterFlow[],
  present: readonly Party[],
  roles: readonly string[],
  isSet: (name: string) => boolean,
  podParties: readonly string[],
): Warning[] {
  const names = new Set(present.map(({ name }) => name));
  const neighbours = groupBy(
    flows.flatMap(({ source, destination }) => [
      { near: source, far: destination },
      { near: destination, far: source },
    ]),
    ({ near }) => near,
  );
  const farEndsOf = (name: string): string[] => unique((neighbours.get(name) ?? []).map(({ far }) => far));
  // A set's loop also visits what is added during it.
  const used = new Set([
    ...roles.filter((role) => names.has(role)),
    ...flows.flatMap((flow) => (flow.extraFlow ? [flow.source, flow.destination] : [])),
  ]);
  for (const name of used) for (const far of farEndsOf(name)) if (names.has(far)) used.add(far);

  return present
    .filter(({ name }) => isSet(name) && !used.has(name))
    .map(({ name }) => {
      const absent = farEndsOf(name).filter((far) => !names.has(far));
      const wanted = absent.some((far) => roles.includes(far)) ? absent.filter((far) => roles.includes(far)) : absent;
      const text =
        wanted.length > 0
          ? `${name} is set, but its flows are with parties that have no hosts here: ${wanted.join(', ')}. Set one of those, or give ${name} to the construct that has them.`
          : `${name} is set, but has no flow under these options. ${podParties.includes(name) ? ABOUT_PODS : 'Turn on the option or add-on that it is for, or remove it.'}`;
      return { id: 'cluster-firewall:nothing-written', text, unusedParty: name };
    });
}
