import { groupBy } from '../model/collections';
import { asSent } from '../model/icmp';
import { hasPorts } from '../model/traffic';
import { type Cluster, type FlowEnd, touches, trafficsFor } from './cluster';
import { type Finding, listSome } from './finding';
import { leftoversOf } from './group-excess';
import { addressesOfMember, type Member, membersOf, reachOf } from './members';
import { type Box, EVERYWHERE, packetsOf, sift, stopped } from './packets';
import type { Group, Rule } from '../inventory/inventory';
import type { Party } from './placement';
import { CURE_FOR_DOUBT, CURE_FOR_GAPS, excessFinding, gapFindings, stopFindings } from './wording';

/** Judges the security groups of a cluster. */
export class GroupJudge {
  /** Groups that have rules and that cannot be told from a role's. */
  private readonly nameless: Group[];
  /** What each rule may be there for. The flow is reported as unknown, and the rule is not reported again. */
  private readonly mayServe = new Map<Rule, Box[]>();
  private readonly members = new Map<Party, Member[]>();

  public constructor(private readonly cluster: Cluster) {
    const placed = new Set([...cluster.parties.values()].flatMap(({ groups }) => groups));
    this.nameless = cluster.inventory.groups.all.filter(
      (group) => !group.name.isResolved && group.hasRules && !placed.has(group),
    );
    for (const party of cluster.parties.values()) this.members.set(party, membersOf(cluster, party));
  }

  public findings(): Finding[] {
    const { cluster } = this;
    const leftovers = leftoversOf(cluster);
    const stops = [...cluster.parties.values()].flatMap((party) => this.stopsAt(party));
    const excess = leftovers.flatMap(({ group, rule, nears, rest }) => {
      const left = rest.flatMap((box) => stopped(box, this.mayServe.get(rule) ?? []));
      return left.length > 0 ? excessFinding(cluster, group, group.name.text, rule, left, nears) : [];
    });
    const judged = cluster.ownGroups;
    return [
      ...stops,
      ...excess,
      ...judged.flatMap(gapFindings),
      ...(judged.length > 0 ? this.nameless.map(namelessFinding) : []),
    ];
  }

  private stopsAt(party: Party): Finding[] {
    const { cluster } = this;
    const groups = cluster.judgedGroupsOf(party);
    if (groups.length === 0) return [];
    const elsewhere = this.nameless.flatMap(({ name, rules }) =>
      rules.map((rule) => ({ ...rule, doubt: `is on ${name.text}, which is not resolved` })),
    );
    const rules = [...groups.flatMap((group) => group.rules), ...elsewhere].map((rule) => ({
      rule,
      packets: packetsOf(rule.traffic),
    }));
    const byDirection = groupBy(rules, ({ rule }) => rule.direction);

    return cluster.ends
      .filter(({ near }) => near === party.name)
      .flatMap((end) => {
        const far = cluster.parties.get(end.far);
        const own = byDirection.get(end.direction) ?? [];
        // The one finding for the group says that its rules are not all here.
        if (!far || (own.length === 0 && !groups.some(({ isDescribed }) => isDescribed))) return [];
        const related = own.filter(({ packets }) => touches(end, packets)).map(({ rule }) => rule);
        return (this.members.get(far) ?? []).flatMap((member) => this.stopsOf(end, party, member, related));
      });
  }

  private stopsOf(end: FlowEnd, party: Party, member: Member, rules: readonly Rule[]): Finding[] {
    const [traffic] = trafficsFor(end.flow, member.family);
    if (!traffic) return [];
    const gates = rules.flatMap((rule) => {
      const reach = reachOf(this.cluster, rule.peer, member);
      if (!reach) return [];
      const guess = `${rule.peer.name.text} may or may not hold those machines`;
      const doubt = rule.doubt === undefined ? (reach.isGuess ? guess : undefined) : `the rule ${rule.doubt}`;
      return { rule, packets: packetsOf(rule.traffic), addresses: reach.addresses, doubt };
    });
    const { closed, uncertain, causes } = sift(
      { packets: packetsOf(asSent(traffic)), addresses: addressesOfMember(member) },
      gates,
    );
    for (const { rule } of causes) {
      this.mayServe.set(rule, [
        ...(this.mayServe.get(rule) ?? []),
        { packets: packetsOf(traffic), addresses: EVERYWHERE },
      ]);
    }

    const { groups } = party;
    const subject =
      groups.length === 1 ? groups[0].name.text : `A machine with ${listSome(groups.map(({ name }) => name.text))}`;
    const stop = { filter: groups[0], subject, end, traffic, peer: member.label, ranges: member.ranges };
    const isComplete = groups.every(({ isDescribed, gaps }) => isDescribed && gaps.size === 0);
    const [cause] = causes;
    const isAboutPlace = cause?.rule.peer.cidr !== undefined && cause.rule.doubt === undefined;
    const cure = isAboutPlace
      ? `Say where they are: add their subnets or ranges to --role ${end.far}.`
      : CURE_FOR_DOUBT;
    return [
      ...stopFindings(
        stop,
        closed,
        isComplete ? undefined : { why: 'not all of its rules are known', cure: CURE_FOR_GAPS },
      ),
      // Of ICMP, the finding that a part is closed stands for the rest.
      ...(cause?.doubt && (hasPorts(traffic) || closed.length === 0)
        ? stopFindings(stop, uncertain, { why: cause.doubt, cure })
        : []),
    ];
  }
}

function namelessFinding({ name, at }: Group): Finding {
  const summary = `There are rules on ${name.text}, which is not resolved and may be a group of the cluster.`;
  return { kind: 'unknown', group: name.text, summary, detail: CURE_FOR_DOUBT, at };
}
