// How well a table and an assignment of roles explain a cluster's inbound rules.
import { isPrivate } from '../analyze/packets';
import { SSH } from '../catalog/common';
import type { Rule, SecurityGroup } from '../inventory/inventory';
import type { ClusterFlow } from '../model/cluster';
import { groupBy, unique } from '../model/collections';
import type { ChosenTable } from '../model/table';
import { isIcmp, trafficKey } from '../model/traffic';
import {
  allowAll,
  inboundOf,
  isAbout,
  isDescribedAs,
  isOpenToWorld,
  likeness,
  NODE_TRAFFIC,
  WEB_TRAFFIC,
} from './ports';

/** By role. Each of its machines has all the groups of one set. */
export type GroupSets = ReadonlyMap<string, readonly (readonly SecurityGroup[])[]>;

export interface Fit {
  /** About one for each port that the table explains, less half for each of its flows that is blocked. */
  readonly score: number;
  /** The rules whose ports the table has. */
  readonly known: ReadonlySet<Rule>;
  /** Those of them that a construct wrote for one of its flows. */
  readonly described: ReadonlySet<Rule>;
}

/** Less than a port that is explained, since the faults that the check is to find are blocked flows too. */
const BLOCKED_COST = 0.5;

/** A rule, with the roles that have it and those that it names. It names none if its peer is no group of a role. */
interface Opening {
  readonly rule: Rule;
  readonly to: readonly string[];
  readonly from: readonly string[];
}

export class Fitter {
  private readonly openings: readonly (readonly Opening[])[];
  private readonly passing = new Map<string, boolean>();

  /** A rule that is open to the world may show the platform, but never an option. */
  public constructor(
    private readonly sets: GroupSets,
    countsWorld: boolean,
  ) {
    const memberships = [...sets].flatMap(([role, some]) => unique(some.flat()).map((group) => ({ role, group })));
    const byKey = groupBy(memberships, ({ group }) => group.name.key);
    const rolesOf = (key: string): string[] => (byKey.get(key) ?? []).map(({ role }) => role);
    const openings = unique(memberships.map(({ group }) => group))
      .flatMap((group) =>
        inboundOf(group).map((rule) => ({ rule, to: rolesOf(group.name.key), from: rolesOf(rule.peer.name.key) })),
      )
      .filter(({ rule }) => (countsWorld || !isOpenToWorld(rule)) && !isIcmp(rule.traffic))
      // Nodes have private addresses, so this is a hole and no sign.
      .filter(
        ({ rule }) => countsWorld || !rule.peer.cidr || isPrivate(rule.peer.cidr) || !isAbout(rule, ...NODE_TRAFFIC),
      )
      // Anything may have clients on these.
      .filter(({ rule, from }) => from.length > 0 || !isAbout(rule, SSH._traffic, ...WEB_TRAFFIC));
    this.openings = [...groupBy(openings, ({ rule }) => trafficKey(rule.traffic)).values()];
  }

  public fit({ flows }: ChosenTable): Fit {
    const inbound = flows.filter(({ destination }) => this.sets.has(destination));
    const [known, described] = [new Set<Rule>(), new Set<Rule>()];
    const worthOf = (same: readonly Opening[]): number => {
      const related = inbound.filter((flow) => same.some(({ rule }) => likeness(rule, flow) > 0));
      return mean(same, (opening) => {
        const { rule } = opening;
        const alike = related.filter((flow) => likeness(rule, flow) > 0);
        const worth = explainedShare(opening, alike);
        if (alike.length > 0) known.add(rule);
        if (alike.some((flow) => isDescribedAs(rule, flow) && joins(opening, flow))) described.add(rule);
        return worth;
      });
    };
    const internal = inbound.filter(({ source, nodeLocal }) => this.sets.has(source) && !nodeLocal);
    const blocked = [...groupBy(internal, ({ purpose }) => purpose).values()].map((same) =>
      mean(same, (flow) => Number(!this.passes(flow))),
    );
    return { score: sum(this.openings.map(worthOf)) - BLOCKED_COST * sum(blocked), known, described };
  }

  /** A range is taken to hold the nodes if it can. A wide rule for the world is a fault, and would fit any table. */
  public passes(flow: ClusterFlow): boolean {
    const key = `${flow.source} ${flow.destination} ${trafficKey(flow)}`;
    const allows = (to: readonly SecurityGroup[], from: readonly SecurityGroup[]): boolean => {
      const holds = ({ peer: { kind, name, cidr } }: Rule): boolean =>
        kind === 'group' ? from.some((group) => name.mayBe(group.name)) : !cidr || isPrivate(cidr);
      const rules = to.flatMap(inboundOf).filter((rule) => !isOpenToWorld(rule) || isAbout(rule, flow));
      return allowAll(rules.filter(holds), flow);
    };
    const setsOf = (role: string): readonly (readonly SecurityGroup[])[] => this.sets.get(role) ?? [];
    const passes =
      this.passing.get(key) ??
      setsOf(flow.destination).every((to) => setsOf(flow.source).every((from) => allows(to, from)));
    this.passing.set(key, passes);
    return passes;
  }
}

function joins({ to, from }: Opening, { source, destination }: ClusterFlow): boolean {
  return to.includes(destination) && (from.length === 0 || from.includes(source));
}

/** Half is for the rule having a use, and half for the share of the pairs of roles that need it. */
function explainedShare(opening: Opening, alike: readonly ClusterFlow[]): number {
  const { rule, to, from } = opening;
  const uses = alike.filter((flow) => joins(opening, flow));
  if (uses.length === 0) return 0;
  const pairs = unique(uses.map(({ source, destination }) => `${from.length > 0 ? source : ''} ${destination}`));
  const share = pairs.length / (to.length * Math.max(from.length, 1));
  return (Math.max(...uses.map((flow) => likeness(rule, flow))) * (1 + share)) / 2;
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

function mean<T>(items: readonly T[], valueOf: (item: T) => number): number {
  return sum(items.map(valueOf)) / items.length;
}
