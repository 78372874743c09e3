// A group that a role lets in may be a load balancer's. Its own rules then decide who reaches the role.
import type { Peer, Rule, SecurityGroup } from '../../inventory/inventory';
import type { Machine } from '../../inventory/machines';
import { groupBy, unique, uniqueBy } from '../../model/collections';
import { covers } from '../../model/traffic';
import { relatedEnds } from '../groups/explain';
import { Population } from '../groups/population';
import { isLoadBalancer, rulesToExplain } from '../groups/unexplained';
import { isOnWebPorts } from './ingress';
import { signatureOf } from './machine-kinds';
import { flowEndsAt, type MachineKind, type PlacedFirewall, type PlacedParty } from './placed-firewall';

interface Sighting {
  readonly party: PlacedParty;
  readonly peer: Peer;
  readonly group: SecurityGroup;
}

/** Adds a kind of machine for each balancer that the flags leave out and the rules show. */
export function guessBalancers(firewall: PlacedFirewall): PlacedFirewall {
  const omitted = firewall.parties.filter((party) => !party.isPlaced && isLoadBalancer(firewall, party));
  if (omitted.length === 0) return firewall;
  const sightings = rulesToExplain(firewall).flatMap(({ rules, holders }) =>
    rules.flatMap((rule): Sighting[] => {
      const { direction, peer, traffic } = rule;
      const isOpen = direction === 'in' && peer.kind === 'group' && !firewall.partyKeys.has(peer.name.key);
      const group = isOpen ? firewall.inventory.groups.find(peer.name) : undefined;
      if (!group) return [];
      const ends = holders.flatMap((near) => relatedEnds(near.ends, rule));
      const party = ends.find(({ far, flow }) => omitted.includes(far) && covers(flow, traffic))?.far;
      return party && looksLikeBalancer(firewall, group, party) ? [{ party, peer, group }] : [];
    }),
  );
  if (sightings.length === 0) return firewall;

  const population = Population.of(firewall);
  const members = sightings.flatMap(({ party, group }) => {
    const machines = population.strangersWith(group.name).flatMap((each) => each.machines.filter(isBalancer));
    return machines.length > 0
      ? machines.map((machine) => ({ party, names: machine.groups, machines: [machine] }))
      : [{ party, names: [group.name], machines: [] }];
  });
  const kinds = [...groupBy(members, ({ names }) => signatureOf(names)).values()].map((alike): MachineKind => ({
    names: alike[0].names,
    parties: unique(alike.map(({ party }) => party)),
    machines: unique(alike.flatMap(({ machines }) => machines)),
    isGuessed: true,
  }));
  const peersOf = (own: readonly Sighting[]): Peer[] =>
    uniqueBy(
      own.map(({ peer }) => peer),
      ({ name }) => name.key,
    );
  const peers = [...groupBy(sightings, ({ party }) => party)].map(([party, own]) => [party, peersOf(own)] as const);
  return {
    ...firewall,
    kinds: [...firewall.kinds, ...kinds],
    strangers: firewall.strangers.filter((machine) => !kinds.some(({ machines }) => machines.includes(machine))),
    partyKeys: new Set([...firewall.partyKeys, ...kinds.flatMap(({ names }) => names.map(({ key }) => key))]),
    guesses: { ...firewall.guesses, peers: new Map(peers) },
  };
}

/** If the files do not show who has the group, it is enough that it takes connections as a balancer would. */
function looksLikeBalancer(firewall: PlacedFirewall, group: SecurityGroup, party: PlacedParty): boolean {
  const machines = Population.of(firewall)
    .strangersWith(group.name)
    .flatMap((each) => each.machines);
  const listens = (rule: Rule): boolean =>
    rule.direction === 'in' && (isOnWebPorts(rule) || relatedEnds(flowEndsAt(firewall, party), rule).length > 0);
  return machines.length > 0 ? machines.some(isBalancer) : group.rules.some(listens);
}

function isBalancer({ carrier }: Machine): boolean {
  return carrier.kind === 'loadBalancer';
}
