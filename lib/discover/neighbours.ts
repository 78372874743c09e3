// The peers that a cluster's rules name, and that are not its own groups.
import { isWorldwide } from '../analyze/packets';
import { AWS_ID, type Inventory, type Peer, type Rule, type SecurityGroup } from '../inventory/inventory';
import type { ClusterFlow } from '../model/cluster';
import { groupBy, unique } from '../model/collections';
import type { Direction } from '../model/traffic';
import type { GroupSets } from './fit';
import { allowAll, isDescribedAs, likeness } from './ports';

/** A flow between some party and one whose groups are known. */
export interface Link {
  readonly flow: ClusterFlow;
  /** As the known party sees it. */
  readonly direction: Direction;
  readonly near: string;
}

export function linksOf(party: string, flows: readonly ClusterFlow[], sets: GroupSets): Link[] {
  return flows.flatMap((flow): Link[] => {
    if (flow.source === party && sets.has(flow.destination)) return [{ flow, direction: 'in', near: flow.destination }];
    return flow.destination === party && sets.has(flow.source) ? [{ flow, direction: 'out', near: flow.source }] : [];
  });
}

export class Neighbour {
  public constructor(
    public readonly peer: Peer,
    private readonly sets: GroupSets,
    private readonly byGroup: ReadonlyMap<SecurityGroup, readonly { readonly rule: Rule }[]>,
  ) {}

  /** Its rules that look written for the flow. */
  public rulesFor(link: Link): Rule[] {
    return unique(this.rulesBySet(link).flat()).filter((rule) => likeness(rule, link.flow) > 0);
  }

  public isDescribedFor(link: Link): boolean {
    return this.rulesFor(link).some((rule) => isDescribedAs(rule, link.flow));
  }

  /** Whether every machine at the near end allows it the flow, or that part of it. */
  public has(link: Link, traffic = link.flow as Rule['traffic']): boolean {
    const { direction, near } = link;
    const isOpen = (set: readonly SecurityGroup[]): Rule[] =>
      set.flatMap(({ rules }) => rules.filter((rule) => rule.direction === 'out' && rule.peer.cidr?.prefix === 0));
    const sets = this.sets.get(near) ?? [];
    return this.rulesBySet(link).every((rules, at) =>
      allowAll(direction === 'out' ? [...rules, ...isOpen(sets[at])] : rules, traffic),
    );
  }

  private rulesBySet({ near, direction }: Link): Rule[][] {
    return (this.sets.get(near) ?? []).map((set) =>
      set
        .flatMap((group) => this.byGroup.get(group) ?? [])
        .flatMap(({ rule }) => (rule.direction === direction ? rule : [])),
    );
  }
}

export function neighboursOf(sets: GroupSets): Neighbour[] {
  const groups = unique([...sets.values()].flat(2));
  const own = new Set(groups.map(({ name }) => name.key));
  const mentions = groups
    .flatMap((group) => group.rules.map((rule) => ({ group, rule })))
    .filter(({ rule }) => !own.has(rule.peer.name.key));
  return [...groupBy(mentions, ({ rule }) => rule.peer.name.key).values()].map(
    (same) =>
      new Neighbour(
        same[0].rule.peer,
        sets,
        groupBy(same, ({ group }) => group),
      ),
  );
}

/** A parameter without a value, or a prefix list that the files lack, may turn out to be the whole world. */
export function isKnownToBeNarrow({ kind, name, cidr }: Peer, inventory: Inventory): boolean {
  if (kind === 'range') return cidr !== undefined && !isWorldwide(cidr);
  if (kind === 'group') return name.isResolved && (AWS_ID.test(name.key) || !!inventory.groups.find(name));
  return inventory.prefixLists.find(name)?.contents?.some(isWorldwide) === false;
}
