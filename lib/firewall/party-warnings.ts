import { unique } from '../model/collections';
import type { ClusterFlow, Party } from '../model/cluster';
import type { ChosenTable } from '../model/table';
import type { Warning } from '../model/warnings';
import type { PartiesByName } from './parties';

/** Names the omitted parties whose flows a security group will block. */
export function missingPartyWarnings(
  flows: readonly ClusterFlow[],
  parties: PartiesByName,
  outsideParties: ChosenTable['outsideParties'],
  allowAllOutbound: boolean,
): Warning[] {
  const isMissing = (name: string): boolean => parties.get(name) === undefined && !outsideParties.get(name)?.optional;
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

/** Names the outside parties that are set but have no flow, mostly because the option that they serve is off. */
export function unusedPartyWarnings(flows: readonly ClusterFlow[], present: readonly Party[]): Warning[] {
  const ends = new Set(flows.flatMap(({ source, destination }) => [source, destination]));
  return present
    .filter(({ name, isRole }) => !isRole && !ends.has(name))
    .map(({ name }) => ({
      id: 'cluster-firewall:nothing-written',
      text: `${name} is set, but has no flow under these options. Turn on the option that it is for, or remove it.`,
    }));
}
