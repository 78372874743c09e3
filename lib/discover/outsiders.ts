// Finds the outside parties: bastions, clients, and what the nodes call.
import { isWorldwide } from '../analyze/packets';
import { HTTP } from '../catalog/common';
import type { Peer, Rule } from '../inventory/inventory';
import { groupBy, unique, uniqueBy } from '../model/collections';
import { type ChosenTable, partyNamesOf } from '../model/table';
import { covers, describeTraffic, type Traffic, trafficOf } from '../model/traffic';
import { API_CLIENTS } from './balancers';
import type { FoundCluster, PartialFlow } from './discovery';
import type { GroupSets } from './fit';
import { isKnownToBeNarrow, type Link, linksOf, type Neighbour, neighboursOf } from './neighbours';
import { inboundOf, isAbout, NODE_TRAFFIC, WEB_TRAFFIC } from './ports';
import { ROLES_OF_KIND } from './signs';
import type { Survey } from './survey';

export interface Outsiders extends Pick<FoundCluster, 'partialFlows' | 'worldRules'> {
  readonly sightings: readonly Sighting[];
}

/** A peer that has all of a party's flows. */
export interface Sighting {
  readonly party: string;
  readonly peer: Peer;
  readonly rules: readonly Rule[];
}

const INGRESS_CLIENTS = 'ingressClients';
/** The only party that a load balancer may be without its group being judged: what it passes on is meant to be public. */
const SERVICE_BALANCER = 'serviceLoadBalancer';

/** `sets` has the roles and the load balancers. */
export function findOutsiders(survey: Survey, table: ChosenTable, sets: GroupSets): Outsiders {
  return new OutsiderSearch(survey, table, sets).search();
}

class OutsiderSearch {
  private readonly links: ReadonlyMap<string, readonly Link[]>;
  private readonly sightings: Sighting[] = [];
  private readonly partialFlows: PartialFlow[] = [];
  private readonly worldRules: { party: string; rule: Rule }[] = [];

  public constructor(
    private readonly survey: Survey,
    private readonly table: ChosenTable,
    private readonly sets: GroupSets,
  ) {
    const flows = table.flows.filter(({ through }) => through === undefined || sets.has(through));
    const parties = partyNamesOf(table).filter((party) => !sets.has(party));
    this.links = new Map(parties.map((party) => [party, linksOf(party, flows, sets)]));
  }

  public search(): Outsiders {
    for (const neighbour of neighboursOf(this.sets)) {
      const explained = new Set<Rule>();
      if (isKnownToBeNarrow(neighbour.peer, this.survey.inventory)) this.placeNarrow(neighbour, explained);
      else if (isWorldwide(neighbour.peer.cidr)) this.placeWorld(neighbour, explained);
    }
    const worldRules = [...groupBy(this.worldRules, ({ party }) => party)].map(([party, same]) => ({
      party,
      rules: same.map(({ rule }) => rule),
    }));
    return { sightings: this.sightings, partialFlows: this.partialFlows, worldRules };
  }

  private placeNarrow(neighbour: Neighbour, explained: Set<Rule>): void {
    const group = this.survey.inventory.groups.find(neighbour.peer.name);
    const isBalancer = group !== undefined && this.survey.asBalancer(group) !== undefined;
    const fitting = [...this.links]
      .map(([party, links]) => ({
        party,
        links,
        rules: unique(links.flatMap((link) => neighbour.rulesFor(link))),
        described: links.filter((link) => neighbour.isDescribedFor(link)).length,
      }))
      .filter(({ party, rules, described }) => {
        const isLikely = isBalancer ? party === SERVICE_BALANCER : this.isClient(party);
        return rules.length > 0 && (isLikely || described > 0);
      })
      .sort((a, b) => b.described - a.described || b.rules.length - a.rules.length);
    for (const { party, links, rules } of fitting) {
      const isWhole = links.every((link) => neighbour.has(link));
      if (!isWhole || rules.every((rule) => explained.has(rule))) continue;
      this.sightings.push({ party, peer: neighbour.peer, rules });
      for (const rule of rules) explained.add(rule);
    }
    const partial = fitting.filter(({ party }) => this.isClient(party) || party === SERVICE_BALANCER);
    const links = [...partial.flatMap((each) => each.links), ...this.ingressLinks(neighbour)];
    this.addPartialFlows(neighbour, links, explained);
  }

  private placeWorld(neighbour: Neighbour, explained: Set<Rule>): void {
    const allowed = this.ingressLinks(neighbour).filter((link) => neighbour.rulesFor(link).length > 0);
    const whole = this.links.get(INGRESS_CLIENTS) ?? [];
    const isAllowed = ({ near, flow }: Link): boolean =>
      allowed.some((link) => link.near === near && covers(link.flow, flow) && neighbour.has(link));
    if (whole.length > 0 && whole.every(isAllowed)) {
      const rules = unique(whole.flatMap((link) => neighbour.rulesFor(link)));
      this.sightings.push({ party: INGRESS_CLIENTS, peer: neighbour.peer, rules });
      for (const rule of rules) explained.add(rule);
    }
    this.addPartialFlows(neighbour, allowed, explained);
    for (const [party, links] of [...this.links].filter(([each]) => this.isClient(each))) {
      const rules = unique(links.flatMap((link) => neighbour.rulesFor(link))).filter((rule) => !explained.has(rule));
      for (const rule of rules) this.worldRules.push({ party, rule });
      for (const rule of rules) explained.add(rule);
    }
  }

  /** Roles, load balancers, pods and NAT addresses have much the same flows as clients, and are far rarer. */
  private isClient(party: string): boolean {
    const outside = this.table.outsideParties.get(party);
    const kind = outside?.kind;
    return !!outside && kind !== 'balancer' && kind !== 'pods' && kind !== 'nat' && party !== SERVICE_BALANCER;
  }

  /** HTTP and HTTPS to where an ingress controller runs, or would, unless the API may be on that port. */
  private ingressLinks(neighbour: Neighbour): Link[] {
    const { flows } = this.table;
    const ofTable = flows.filter(({ source }) => source === INGRESS_CLIENTS).map(({ destination }) => destination);
    const nears = unique([...ofTable, ...(ROLES_OF_KIND.worker ?? [])]).filter((near) => this.sets.has(near));
    const linkTo = (near: string, web: Traffic): Link => ({
      near,
      direction: 'in',
      flow: { ...web, source: INGRESS_CLIENTS, destination: near, purpose: 'Ingress', citation: '' },
    });
    const api = flows.filter(({ source, destination }) => source === API_CLIENTS && this.sets.has(destination));
    const groupsOf = (party: string): ReturnType<GroupSets['get']> & object => this.sets.get(party) ?? [];
    const showsApi = api.some((flow) =>
      groupsOf(flow.destination)
        .flat()
        .flatMap(inboundOf)
        .some((rule) => isAbout(rule, flow)),
    );
    const ofApi = new Set(api.flatMap(({ destination }) => groupsOf(destination).flat()));
    const mayBeApi = (link: Link): boolean => {
      const rules = neighbour.rulesFor(link);
      const isOnApi = [...ofApi].some((group) => group.rules.some((rule) => rules.includes(rule)));
      if (!isOnApi || covers(HTTP._traffic, link.flow)) return isOnApi && api.some((flow) => covers(flow, link.flow));
      const isElsewhere = showsApi || neighbour.has(linkTo(link.near, HTTP._traffic));
      return api.some((flow) => covers(flow, link.flow)) || !isElsewhere;
    };
    return nears.flatMap((near) => WEB_TRAFFIC.map((web) => linkTo(near, web))).filter((link) => !mayBeApi(link));
  }

  /** Just what the rules allow of these flows. */
  private addPartialFlows(neighbour: Neighbour, links: readonly Link[], explained: Set<Rule>): void {
    const parts = links.flatMap((link) =>
      neighbour
        .rulesFor(link)
        // A stray rule for the kubelet or etcd is worth a finding.
        .filter((rule) => !explained.has(rule) && !isAbout(rule, ...NODE_TRAFFIC))
        .map((rule) => {
          const { protocol, fromPort, toPort } = covers(link.flow, rule.traffic) ? rule.traffic : link.flow;
          return { link, rule, traffic: trafficOf(protocol, fromPort, toPort) };
        })
        .filter(({ traffic }) => neighbour.has(link, traffic)),
    );
    const once = uniqueBy(parts, ({ link, traffic }) => `${link.direction} ${link.near} ${describeTraffic(traffic)}`);
    for (const same of groupBy(once, ({ link }) => `${link.direction} ${link.near} ${link.flow.purpose}`).values()) {
      const { direction, near, flow } = same[0].link;
      const traffics = same.map(({ traffic }) => traffic);
      const isInbound = direction === 'in';
      this.partialFlows.push({ peer: neighbour.peer, isInbound, party: near, traffics, purpose: flow.purpose });
    }
    for (const { rule } of parts) explained.add(rule);
  }
}
