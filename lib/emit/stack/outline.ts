// A plan, arranged for a reader: by cluster, then by role, then by port. Terraform and CloudFormation both follow it.
import type { Cluster, GroupSpec, Party } from '../../model/cluster';
import { byText, groupBy, unique } from '../../model/collections';
import { fail } from '../../model/errors';
import { fullPartyName } from '../../model/firewall';
import type { WritableGroup } from '../../model/host-set';
import { byPort, DIRECTIONS } from '../../model/traffic';
import type { AclPlan, GroupPlan, GroupRule, StackPlan } from '../../plan/types';

export interface Outline {
  readonly clusters: readonly ClusterOutline[];
  readonly groups: readonly GroupOutline[];
  readonly acls: readonly AclPlan[];
}

/** A group or an ACL that several clusters share is listed under one of them. */
export interface ClusterOutline {
  readonly cluster: Cluster;
  readonly groups: readonly GroupOutline[];
  readonly acls: readonly AclPlan[];
}

export interface GroupOutline {
  readonly plan: GroupPlan;
  readonly cluster: Cluster;
  /** The full names of the parties that have the group. */
  readonly parties: readonly string[];
  /** Absent for a group of the user's. */
  readonly spec?: GroupSpec;
  /** With those that allow all outbound traffic. */
  readonly rules: readonly GroupRule[];
}

export interface GroupUse {
  readonly cluster: Cluster;
  readonly party: Party;
  readonly group: WritableGroup;
}

const EXTRA_FLOW_END = /(?<=^extraFlows)\[.*/;

/** `prod.agent`. An extra flow's ends go without its index, so that a new flow changes no line about the others. */
export function partyLabel({ path }: Cluster, partyName: string): string {
  return fullPartyName(path, partyName.replace(EXTRA_FLOW_END, ''));
}

/** Each group once for each party that has it. */
export function groupUsesOf(clusters: readonly Cluster[]): GroupUse[] {
  return clusters.flatMap((cluster) =>
    cluster.parties.flatMap((party) => party.groups.map((group) => ({ cluster, party, group }))),
  );
}

export function outlineOf(unsorted: readonly Cluster[], plan: StackPlan): Outline {
  const sorted = [...unsorted].sort(byText(({ path }) => path));
  const plans = new Map(plan.groups.map((group) => [group.id.key, group]));
  const groups = [...groupBy(groupUsesOf(sorted), ({ group }) => plans.get(group.id()) as GroupPlan)]
    .map(([group, ofGroup]) => {
      const creation = ofGroup.find((use) => use.group === use.party.createdGroup);
      const home = creation ?? ofGroup.find(({ party }) => party.isRole) ?? ofGroup[0];
      return {
        plan: group,
        cluster: home.cluster,
        parties: unique([home, ...ofGroup].map(({ cluster, party }) => partyLabel(cluster, party.name))),
        spec: creation?.party.newGroup,
        rules: [...group.rules, ...group.allowAll].sort(inReadingOrder),
        position: EXTRA_FLOW_END.test(home.party.name)
          ? Number.MAX_SAFE_INTEGER
          : home.cluster.parties.indexOf(home.party),
      };
    })
    .filter(({ spec, rules }) => spec ?? rules.length > 0)
    .sort(byText(({ plan: { id } }) => id.key))
    .sort((a, b) => a.position - b.position);
  if (groups.length + plan.acls.length === 0) {
    const problem = 'there is nothing to render, because no party has a security group.';
    fail(
      'no-group',
      sorted[0].path,
      `${problem} Leave a role out to have a group created for it, or give it { group: ID }.`,
    );
  }

  const [groupsOf, aclsOf] = [groupBy(groups, ({ cluster }) => cluster), groupBy(plan.acls, ({ users }) => users[0])];
  const clusters = sorted.map((cluster) => ({
    cluster,
    groups: groupsOf.get(cluster) ?? [],
    acls: aclsOf.get(cluster.path) ?? [],
  }));
  return { clusters, groups: clusters.flatMap((each) => each.groups), acls: clusters.flatMap((each) => each.acls) };
}

function inReadingOrder(a: GroupRule, b: GroupRule): number {
  return DIRECTIONS.indexOf(a.direction) - DIRECTIONS.indexOf(b.direction) || byPort(a.traffic, b.traffic);
}
