// Finds the groups of a cluster's load balancers.
import { isPrivate } from '../analyze/packets';
import type { SecurityGroup } from '../inventory/inventory';
import { unique } from '../model/collections';
import { type ChosenTable, partiesOfKind } from '../model/table';
import { covers } from '../model/traffic';
import type { Evidence } from './discovery';
import type { GroupSets } from './fit';
import { type Link, linksOf, neighboursOf } from './neighbours';
import { inboundOf, isAbout, WEB_TRAFFIC } from './ports';
import type { Survey } from './survey';

export interface Balancer {
  readonly party: string;
  readonly groups: readonly SecurityGroup[];
  readonly evidence: readonly Evidence[];
}

export const API_CLIENTS = 'apiClients';

/** Whether the API's clients come through it. Such a balancer is always judged, however its rules fall short. */
export function isInFrontOfApi({ flows }: ChosenTable, party: string): boolean {
  return flows.some(({ source, destination }) => source === API_CLIENTS && destination === party);
}

/** `unnamed` are load balancers' groups that no cluster's rule names. */
export function findBalancers(
  survey: Survey,
  table: ChosenTable,
  sets: GroupSets,
  unnamed: readonly SecurityGroup[],
): Balancer[] {
  const parties = partiesOfKind(table, 'balancer');
  const onwardOf = (party: string): Link[] =>
    linksOf(party, table.flows, sets).filter(({ direction }) => direction === 'in');
  const takes = (group: SecurityGroup, { flow }: Link): boolean => inboundOf(group).some((rule) => isAbout(rule, flow));

  const named = neighboursOf(sets).flatMap((neighbour) => {
    const group = survey.inventory.groups.find(neighbour.peer.name);
    if (!group?.name.isResolved || survey.nodesWith(group).length > 0) return [];
    const sign = survey.asBalancer(group);
    const fits = parties.flatMap((party) => {
      const links = onwardOf(party);
      const seen = links.filter(
        (link) => neighbour.rulesFor(link).length > 0 || (takes(group, link) && neighbour.has(link)),
      );
      const lacking = links.filter((link) => !neighbour.has(link)).length;
      const isRelay = seen.some((link) => takes(group, link) || neighbour.isDescribedFor(link));
      if (seen.length === 0 || !(sign ?? isRelay) || (lacking > 0 && !isInFrontOfApi(table, party))) return [];
      // A balancer that takes HTTPS and may reach every port is more likely a Service's than the API's.
      if (isInFrontOfApi(table, party) && !seen.some((link) => neighbour.rulesFor(link).length > 0 || !isWeb(link)))
        return [];
      const described = seen.filter((link) => neighbour.isDescribedFor(link)).length;
      const traffics = seen.map(({ flow }) => flow);
      const evidence: Evidence[] = [...(sign ? [sign] : []), { type: 'ports', traffics }];
      return { party, groups: [group], evidence, seen, rank: seen.length + described - lacking };
    });
    // One group may serve the API and ingress, but not the same flows twice.
    const keysOf = (links: readonly Link[]): string[] => links.map(({ near, flow }) => `${near} ${flow.fromPort}`);
    return fits
      .sort((a, b) => b.rank - a.rank)
      .filter(({ seen }, at, all) => {
        const earlier = keysOf(all.slice(0, at).flatMap((each) => each.seen));
        return keysOf(seen).every((key) => !earlier.includes(key));
      });
  });

  const api = parties.find((party) => isInFrontOfApi(table, party));
  if (api === undefined) return named;
  const own = unique([...sets.values()].flat(2));
  const isAdmitted = ({ near, flow }: Link): boolean =>
    (sets.get(near) ?? [])
      .flat()
      .flatMap(inboundOf)
      .some(
        ({ traffic, peer }) => covers(traffic, flow) && peer.kind === 'range' && (!peer.cidr || isPrivate(peer.cidr)),
      );
  const byAddress = unnamed.flatMap((group) => {
    const links = onwardOf(api).filter((link) => takes(group, link) && isAdmitted(link));
    // Many balancers take HTTPS, so there its name has to agree too.
    const isOwn =
      links.some((link) => !isWeb(link)) ||
      own.some((each) => survey.stemOf(group).includes(survey.stemOf(each) || ' '));
    const evidence = [
      survey.asBalancer(group) ?? [],
      { type: 'ports', traffics: links.map(({ flow }) => flow) } as const,
    ];
    return links.length > 0 && isOwn ? { party: api, groups: [group], evidence: evidence.flat() } : [];
  });
  const inside = withNodesGroups(survey, own, onwardOf(api)).map((found) => ({ ...found, party: api }));
  const placed = new Set(inside.flatMap(({ groups }) => groups));
  return [...[...named, ...byAddress].filter(({ groups }) => !placed.has(groups[0])), ...inside];
}

/** Those that reach the API by having a group of the nodes, beside one of their own. */
function withNodesGroups(
  survey: Survey,
  own: readonly SecurityGroup[],
  links: readonly Link[],
): Omit<Balancer, 'party'>[] {
  return unique(own.flatMap((group) => survey.balancersWith(group))).flatMap((machine) => {
    const { carrier } = machine;
    const groups = survey.groupsOf(machine).filter(({ name }) => name.isResolved);
    const others = groups.filter((group) => !own.includes(group));
    const passesOn = ({ flow }: Link): boolean =>
      carrier.targets?.some(({ traffic }) => covers(traffic, flow)) ??
      others.flatMap(inboundOf).some((rule) => isAbout(rule, flow));
    const traffics = links.filter(passesOn).map(({ flow }) => flow);
    const evidence: Evidence[] = [
      { type: 'carrier', on: carrier },
      { type: 'ports', traffics },
    ];
    return others.length > 0 && traffics.length > 0 ? { groups, evidence } : [];
  });
}

function isWeb({ flow }: Link): boolean {
  return WEB_TRAFFIC.some((web) => covers(web, flow));
}
