import type { CfnResource, TagManager } from 'aws-cdk-lib';
import {
  CfnNetworkAcl,
  CfnNetworkAclEntry,
  type CfnSecurityGroup,
  CfnSecurityGroupEgress,
  CfnSecurityGroupIngress,
  CfnSubnetNetworkAclAssociation,
} from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';
import { textIf } from '../backend/fields';
import { hasPorts, isIcmp, protocolNumber } from '../model/traffic';
import { aclEntryLogicalId, LOGICAL_IDS } from '../plan/resource-ids';
import type { AclEntry, AclPlan, GroupPlan, GroupRule, Tags, Value } from '../plan/types';
import { editInlineRules } from './inline-rules';

/** Just above that of `Tags.of(scope).add`, so that the construct's own tags win over the stack's. */
const TAG_PRIORITY = 101;

export function writeGroup(planner: Construct, plan: GroupPlan): CfnResource[] {
  const ownGroup = plan.isOurs ? (plan.group.resource as Construct) : undefined;
  if (ownGroup) finishGroup(ownGroup.node.defaultChild as CfnSecurityGroup, plan);
  return plan.rules.map((rule) => writeRule(ownGroup ?? planner, plan.id, rule));
}

export function writeAcl(planner: Construct, plan: AclPlan): CfnResource[] {
  const id = LOGICAL_IDS.acl(plan);
  const acl = withStableId(new CfnNetworkAcl(planner, id, { vpcId: plan.vpcId }));
  setTags(acl.tags, plan.tags);
  const entries = plan.entries.map((entry) => writeEntry(planner, acl, entry));
  const association = withStableId(
    new CfnSubnetNetworkAclAssociation(planner, LOGICAL_IDS.aclAssociation(plan), {
      networkAclId: acl.ref,
      subnetId: plan.subnetId.text,
    }),
  );
  // An ACL without its entries denies everything.
  association.node.addDependency(...entries);
  return [acl, ...entries, association];
}

export function setTags(manager: TagManager, tags: Tags): void {
  for (const [key, value] of Object.entries(tags)) manager.setTag(key, value, TAG_PRIORITY);
}

function finishGroup(group: CfnSecurityGroup, { vpcId, allowAll }: GroupPlan): void {
  group.vpcId = vpcId;
  // CloudFormation rejects an egress list on a group without a VPC. With no list, all outbound traffic is allowed.
  if (vpcId === undefined) group.securityGroupEgress = undefined;
  else if (allowAll.length > 0) editInlineRules(group, 'out', (rules) => [...allowAll.map(ruleFields), ...rules]);
}

function writeRule(scope: Construct, groupId: Value, rule: GroupRule): CfnResource {
  const id = LOGICAL_IDS.rule(groupId, rule);
  const { peer } = rule;
  const fields = { groupId: groupId.text, ...ruleFields(rule) };
  return withStableId(
    rule.direction === 'in'
      ? new CfnSecurityGroupIngress(scope, id, {
          ...fields,
          sourcePrefixListId: textIf(peer, 'prefixList'),
          sourceSecurityGroupId: textIf(peer, 'group'),
          sourceSecurityGroupOwnerId: peer.kind === 'group' ? peer.ownerAccount : undefined,
        })
      : new CfnSecurityGroupEgress(scope, id, {
          ...fields,
          destinationPrefixListId: textIf(peer, 'prefixList'),
          destinationSecurityGroupId: textIf(peer, 'group'),
        }),
  );
}

function ruleFields({ traffic, peer, description }: GroupRule): CfnSecurityGroup.EgressProperty {
  return {
    ipProtocol: traffic.protocol,
    fromPort: traffic.fromPort,
    toPort: traffic.toPort,
    cidrIp: textIf(peer, 'ipv4'),
    cidrIpv6: textIf(peer, 'ipv6'),
    description,
  };
}

function writeEntry(scope: Construct, acl: CfnNetworkAcl, entry: AclEntry): CfnResource {
  const { direction, ruleNumber, traffic, range } = entry;
  return withStableId(
    new CfnNetworkAclEntry(scope, aclEntryLogicalId(acl.node.id, entry), {
      networkAclId: acl.ref,
      egress: direction === 'out',
      ruleNumber,
      ruleAction: 'allow',
      protocol: protocolNumber(traffic),
      cidrBlock: textIf(range, 'ipv4'),
      ipv6CidrBlock: textIf(range, 'ipv6'),
      icmp: isIcmp(traffic) ? { type: traffic.fromPort, code: traffic.toPort } : undefined,
      portRange: hasPorts(traffic) ? { from: traffic.fromPort, to: traffic.toPort } : undefined,
    }),
  );
}

/** Uses the construct ID alone as the logical ID, so that moving the construct does not replace the resource. */
function withStableId<T extends CfnResource>(resource: T): T {
  resource.overrideLogicalId(resource.node.id);
  return resource;
}
