import { aclEntryLogicalId, LOGICAL_IDS } from '../../lib/plan/resource-ids';
import type { AclPlan, ExistingRule, GroupPlan, StackPlan } from '../../lib/plan/types';
import type { GroupSettings, Resource } from './core-stack';
import type { Acl, Firewall, Rule } from './firewall';
import { protocolNumber } from './packets';

/** What a stack holds beside its plan. */
interface StackContents {
  groups: (Resource & GroupSettings)[];
  rules: ExistingRule[];
  /** The name in the output of whatever a token refers to. */
  nameOf(text: string): string;
}

/** A plan in the form that templates are read into. Resources have the IDs that CloudFormation would give them. */
export function readPlan(plan: StackPlan, { groups, rules, nameOf }: StackContents): Firewall {
  const rulesOf = (group: GroupPlan) =>
    [...group.rules, ...group.allowAll].map((rule): Rule => ({
      id: LOGICAL_IDS.rule(group.id, rule),
      group: nameOf(group.id.text),
      direction: rule.direction,
      protocol: rule.traffic.protocol,
      from: rule.traffic.fromPort,
      to: rule.traffic.toPort,
      peer: nameOf(rule.peer.text),
      owner: rule.peer.kind === 'group' ? rule.peer.ownerAccount : undefined,
      description: rule.description,
    }));
  const replaced = plan.groups.flatMap((group) => group.displaced.map(({ path }) => path));
  const usersRules = rules
    .filter(({ path }) => !replaced.includes(path))
    .map(({ path, groupId, direction, traffic: { protocol, fromPort: from, toPort: to }, peer }): Rule => {
      return { id: path.split('/').at(-1), group: nameOf(groupId), direction, protocol, from, to, peer };
    });
  const aclOf = (acl: AclPlan): Acl => {
    const id = LOGICAL_IDS.acl(acl);
    const entries = acl.entries.map((entry) => ({
      id: aclEntryLogicalId(id, entry),
      direction: entry.direction,
      number: entry.ruleNumber,
      action: 'allow',
      protocol: protocolNumber(entry.traffic),
      from: entry.traffic.fromPort,
      to: entry.traffic.toPort,
      range: nameOf(entry.range.text),
    }));
    const associationId = LOGICAL_IDS.aclAssociation(acl);
    return { id, associationId, subnet: nameOf(acl.subnetId.text), tags: acl.tags, entries };
  };

  return {
    groups: groups
      .map(({ id, path, name, description, tags, vpcId }) => {
        const vpc = vpcId ?? plan.groups.find((group) => group.id.text === id)?.vpcId;
        return { id: path, name: nameOf(id), groupName: name, description, vpc: vpc && nameOf(vpc), tags };
      })
      .sort((a, b) => a.id.localeCompare(b.id)),
    rules: [...plan.groups.flatMap(rulesOf), ...usersRules],
    acls: plan.acls.map(aclOf),
  };
}
