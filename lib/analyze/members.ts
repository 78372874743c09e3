import { ANYWHERE, type Cidr, contains, type Family } from '../model/cidr';
import { groupBy } from '../model/collections';
import { without } from '../model/spans';
import type { Cluster } from './cluster';
import { type Addresses, addressesOf, isPrivate } from './packets';
import type { Peer } from '../inventory/inventory';
import { namesOfParty, type Party } from './placement';

/** Machines of a party that rules admit in the same way: by the same names, or by address. */
export interface Member {
  readonly party: Party;
  readonly label: string;
  readonly family: Family;
  /** Of the groups and prefix lists that hold them. */
  readonly keys: ReadonlySet<string>;
  /** Absent where they are not known. */
  readonly addresses?: Addresses;
  /** Of those that have no name. */
  readonly ranges?: readonly Cidr[];
}

/**
 * Beside a group, subnets say where its machines live, and so do a role's ranges. An outside party's other ranges and
 * its prefix lists are further machines.
 */
export function membersOf(cluster: Cluster, party: Party): Member[] {
  const { groups, others, subnets, ranges, isRole } = party;
  const [together, apart] = [true, false].map((is) =>
    others.filter(({ key }) => (isRole || key.startsWith('sg-')) === is),
  );
  const names = [...groups.map(({ name }) => name), ...together];
  const networks = [...cluster.inventory.subnets.all, ...cluster.inventory.vpcs.all].flatMap(({ cidrs }) => cidrs);
  const locates = (cidr: Cidr): boolean =>
    names.length > 0 && (isRole || networks.some((each) => contains(each, cidr)));
  const inSubnets = subnets.flatMap(({ cidrs }) => cidrs);
  const homes = names.length > 0 ? [...inSubnets, ...ranges.filter(locates)] : [];
  const loose = [...(names.length > 0 ? [] : inSubnets), ...ranges.filter((cidr) => !locates(cidr))];
  const tokens = names.length > 0 ? [] : namesOfParty({ ...party, others: [] });

  const named = { party, label: names[0]?.text, keys: new Set(names.map(({ key }) => key)) };
  const located = [...groupBy(homes, ({ family }) => family)].map(([family, cidrs]) => ({
    ...named,
    family,
    addresses: addressesOf(cidrs),
  }));
  return [
    ...(names.length > 0 && homes.length === 0 ? [{ ...named, family: 'ipv4' as const }] : located),
    ...[...apart, ...tokens].map(({ key, text }) => ({
      party,
      label: text,
      family: 'ipv4' as const,
      keys: new Set([key]),
    })),
    ...[...groupBy(loose, ({ family }) => family)].map(([family, cidrs]) => ({
      party,
      label: party.name,
      family,
      keys: new Set<string>(),
      addresses: addressesOf(cidrs),
      ranges: cidrs,
    })),
  ];
}

/** The member's addresses, or a stand-in for them. */
export function addressesOfMember({ addresses, family }: Member): Addresses {
  return addresses ?? addressesOf([ANYWHERE[family]]);
}

/** Which of the member's addresses a rule's peer holds, and whether that is a guess. Nothing if it holds none. */
export function reachOf(
  cluster: Cluster,
  peer: Peer,
  member: Member,
): { addresses: Addresses; isGuess: boolean } | undefined {
  const all = (isGuess: boolean): ReturnType<typeof reachOf> => ({ addresses: addressesOfMember(member), isGuess });
  if (member.keys.has(peer.name.key)) return all(false);
  const { cidr } = peer;
  if (!cidr) {
    const mayBeAnything = peer.kind === 'group' ? !peer.name.isResolved && member.keys.size > 0 : true;
    return mayBeAnything && !cluster.namesAnyParty(peer) ? all(true) : undefined;
  }
  if (cidr.family !== member.family) return undefined;
  if (member.addresses || cidr.prefix === 0) return { addresses: addressesOf([cidr]), isGuess: false };

  const vpc = cluster.vpcRangesOf(member.party);
  if (vpc?.every((range) => contains(cidr, range))) return all(false);
  const mayHold = vpc
    ? vpc.some((range) => contains(cidr, range) || contains(range, cidr))
    : isPrivate(cidr) || !isSpokenFor(cluster, peer, cidr);
  return mayHold ? all(true) : undefined;
}

function isSpokenFor(cluster: Cluster, peer: Peer, cidr: Cidr): boolean {
  const addresses = addressesOf([cidr]);
  return (
    [...cluster.assumed.values()].some((peers) => peers.has(peer.name.key)) ||
    [...cluster.parties.keys()].some((party) => without(addresses, cluster.addressesOf(party)).length === 0)
  );
}
