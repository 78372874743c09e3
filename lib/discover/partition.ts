// Sorts the groups that may be on nodes into clusters.
import { PLATFORMS } from '../catalog';
import { KUBELET } from '../catalog/common';
import type { Rule, SecurityGroup } from '../inventory/inventory';
import { groupBy, unique } from '../model/collections';
import { covers } from '../model/traffic';
import { API_TRAFFIC, hasOwnPortBesideApi, inboundOf, isAbout, NODE_TRAFFIC } from './ports';
import { isControl, type Survey } from './survey';

/** Groups that are known to belong together. */
interface Part {
  readonly groups: SecurityGroup[];
  name?: string;
  vpc?: string;
  /** The platform whose construct made some of them, and those groups' roles. */
  madeFor?: string;
  readonly madeRoles: Set<string>;
  hasControl: boolean;
  hasWorkers: boolean;
}

/** `strong` joins any two parts but whole clusters. `weak` only gives a part the side that it lacks. */
type Strength = 'certain' | 'strong' | 'weak';

/** The groups of each cluster, the surest links first. `together` are one cluster's, by the user's word. */
export function partition(survey: Survey, together: readonly SecurityGroup[]): SecurityGroup[][] {
  const found = survey.candidates();
  const relays = relaysAmong(survey, found);
  const groups = unique([...together, ...found.filter((group) => !relays.has(group))]);
  const parts = new Parts(survey, groups);
  const nodes = groups.filter((group) => survey.standingOf(group) === 'node');
  const placeOf = ({ vpc, at }: SecurityGroup): string => (vpc?.isResolved ? vpc.key : at.source.name);
  const joinBy = (some: readonly SecurityGroup[], keyOf: (group: SecurityGroup) => string, how: Strength): void => {
    for (const [key, same] of groupBy(some, keyOf)) if (key !== '') parts.joinAll(same, how);
  };
  const stemIn = (group: SecurityGroup): string => survey.stemOf(group) && `${placeOf(group)} ${survey.stemOf(group)}`;
  const joinByRules = (isLink: (rule: Rule, group: SecurityGroup) => boolean, how: Strength): void => {
    for (const group of groups)
      for (const rule of inboundOf(group)) {
        const peer = survey.inventory.groups.find(rule.peer.name);
        if (peer && isLink(rule, group) && (how === 'weak' || [group, peer].every((each) => parts.isNode(each))))
          parts.join(group, peer, how);
      }
  };

  parts.joinAll(together, 'certain');
  joinBy(groups, (group) => survey.clusterNameOf(group) ?? '', 'certain');
  for (const machine of unique(nodes.flatMap((group) => survey.nodesWith(group))))
    parts.joinAll(survey.groupsOf(machine), 'strong');
  joinByRules((rule) => isAbout(rule, ...NODE_TRAFFIC), 'strong');
  joinBy(nodes, stemIn, 'strong');
  joinByRules(({ traffic }, { role }) => role !== undefined || covers(traffic, KUBELET._traffic), 'strong');
  joinByRules(({ traffic }) => [API_TRAFFIC, KUBELET._traffic].some((each) => covers(traffic, each)), 'weak');
  joinBy(groups, stemIn, 'weak');
  // Rules that name only ranges link nothing. Two halves that are alone in a VPC are one cluster.
  for (const neighbours of groupBy(nodes, placeOf).values()) {
    const halves = parts.of(neighbours).filter(({ hasControl, hasWorkers }) => !hasControl || !hasWorkers);
    if (halves.length === 2) parts.join(halves[0].groups[0], halves[1].groups[0], 'weak');
  }
  for (const neighbours of groupBy(groups, placeOf).values()) joinHollowPart(survey, parts, neighbours);
  const all = parts.of(groups).map((part) => part.groups);
  const clusters = all.filter((some) => some.includes(together[0]) || looksLikeCluster(survey, some));
  const inhabited = new Set(
    clusters
      .flat()
      .filter((group) => survey.nodesWith(group).length > 0)
      .map(placeOf),
  );
  return clusters.filter(
    (some) => some.includes(together[0]) || !inhabited.has(placeOf(some[0])) || !isFaint(survey, some),
  );
}

/** Groups that allow nothing only mark roles. The cluster's rules are then in the one nameless part beside them. */
function joinHollowPart(survey: Survey, parts: Parts, neighbours: readonly SecurityGroup[]): void {
  const isHollow = ({ groups }: Part): boolean =>
    groups.every((group) => inboundOf(group).length === 0 && !survey.isCarried(group) && group.role === undefined);
  const all = parts.of(neighbours);
  const hollow = all.filter((part) => isHollow(part) && looksLikeCluster(survey, part.groups));
  const others = all.filter(
    (part) => !part.name && !isHollow(part) && part.groups.some((group) => parts.isNode(group)),
  );
  const cores = others.length > 1 ? others.filter(({ groups }) => groups.some(hasOwnPortBesideApi)) : others;
  if (hollow.length === 1 && cores.length === 1) parts.join(hollow[0].groups[0], cores[0].groups[0], 'certain');
}

/** No machine, tag, role or kubelet port. Beside a cluster whose machines the files show, that is one of its clients. */
function isFaint(survey: Survey, groups: readonly SecurityGroup[]): boolean {
  return groups.every((group) => {
    const { cluster, role, kind } = survey.cluesOf(group);
    const hasSign = cluster ?? role ?? (kind?.value === 'shared' ? undefined : kind);
    return (
      !hasSign &&
      survey.nodesWith(group).length === 0 &&
      !inboundOf(group).some((rule) => isAbout(rule, ...NODE_TRAFFIC))
    );
  });
}

/** A group that no machine explains, that takes only the API's traffic and passes it on, is a load balancer's. */
function relaysAmong(survey: Survey, groups: readonly SecurityGroup[]): Set<SecurityGroup> {
  const sources = groups.flatMap((group) =>
    inboundOf(group)
      .filter((rule) => isAbout(rule, API_TRAFFIC) && rule.peer.name.key !== group.name.key)
      .flatMap(({ peer }) => survey.inventory.groups.find(peer.name) ?? []),
  );
  const isNode = (group: SecurityGroup): boolean =>
    group.role !== undefined ||
    survey.nodesWith(group).length > 0 ||
    inboundOf(group).some((rule) => NODE_TRAFFIC.some((each) => covers(rule.traffic, each)));
  const takesApi = (group: SecurityGroup): boolean => inboundOf(group).some((rule) => isAbout(rule, API_TRAFFIC));
  return new Set(unique(sources).filter((group) => takesApi(group) && !isNode(group)));
}

function looksLikeCluster(survey: Survey, groups: readonly SecurityGroup[]): boolean {
  const clues = groups.flatMap((group) => survey.allCluesOf(group));
  const tagged = clues.flatMap(({ role }) => role?.value ?? []);
  // Other roles are those of a user's own matrix.
  if (tagged.length > 0)
    return Object.values(PLATFORMS).some(({ roles }) => tagged.every((role) => roles.includes(role)));
  if (clues.some(({ certain }) => certain.length > 0)) return true;
  const rules = groups.flatMap(inboundOf);
  if (rules.some((rule) => isAbout(rule, KUBELET._traffic, API_TRAFFIC))) return true;
  const kinds = clues.map(({ kind }) => kind?.value);
  const hasBothSides = kinds.some(isControl) && kinds.some((kind) => kind === 'worker' || kind === 'node');
  if (hasBothSides && groups.some(hasOwnPortBesideApi)) return true;
  return (
    clues.some(({ kubernetes }) => kubernetes) &&
    (hasBothSides || rules.some(({ traffic }) => covers(traffic, KUBELET._traffic)))
  );
}

class Parts {
  private readonly byGroup: Map<SecurityGroup, Part>;

  public constructor(
    private readonly survey: Survey,
    groups: readonly SecurityGroup[],
  ) {
    this.byGroup = new Map(groups.map((group) => [group, this.partOf(group)]));
  }

  public of(groups: readonly SecurityGroup[]): Part[] {
    return unique(groups.flatMap((group) => this.byGroup.get(group) ?? []));
  }

  public isNode(group: SecurityGroup): boolean {
    return this.byGroup.has(group) && this.survey.standingOf(group) === 'node';
  }

  public joinAll(groups: readonly SecurityGroup[], how: Strength): void {
    const [first, ...others] = groups.filter((group) => this.byGroup.has(group));
    for (const other of others) this.join(first, other, how);
  }

  public join(one: SecurityGroup, other: SecurityGroup, how: Strength): void {
    const [large, small] = this.of([one, other]).sort((a, b) => b.groups.length - a.groups.length);
    if (!small || !mayJoin(large, small, how)) return;
    for (const group of small.groups) this.byGroup.set(group, large);
    for (const role of small.madeRoles) large.madeRoles.add(role);
    large.groups.push(...small.groups);
    large.name ??= small.name;
    large.vpc ??= small.vpc;
    large.madeFor ??= small.madeFor;
    large.hasControl ||= small.hasControl;
    large.hasWorkers ||= small.hasWorkers;
  }

  private partOf(group: SecurityGroup): Part {
    const { survey } = this;
    const madeFor = survey.cluesOf(group).certain.at(0)?.value;
    const kinds = survey.allCluesOf(group).map(({ kind }) => kind?.value);
    const hasControl =
      kinds.some(isControl) ||
      survey.isManagedControlPlane(group) ||
      (!kinds[0] && inboundOf(group).some((rule) => isAbout(rule, API_TRAFFIC)));
    return {
      groups: [group],
      name: survey.clusterNameOf(group),
      vpc: group.vpc?.isResolved ? group.vpc.key : undefined,
      madeFor,
      madeRoles: new Set(madeFor === undefined ? [] : [String(group.role)]),
      hasControl,
      hasWorkers: !hasControl || kinds.some((kind) => kind === 'worker' || kind === 'node'),
    };
  }
}

function mayJoin(a: Part, b: Part, how: Strength): boolean {
  const differ = (key: 'name' | 'vpc' | 'madeFor'): boolean => !!a[key] && !!b[key] && a[key] !== b[key];
  if (differ('vpc') || differ('madeFor') || [...b.madeRoles].some((role) => a.madeRoles.has(role))) return false;
  if (how === 'certain') return true;
  if (differ('name')) return false;
  if (a.madeFor !== undefined && b.madeFor !== undefined) return true;
  const [haveControl, haveWorkers] = [a.hasControl && b.hasControl, a.hasWorkers && b.hasWorkers];
  return how === 'strong' ? !(haveControl && haveWorkers) : !haveControl && !haveWorkers;
}
