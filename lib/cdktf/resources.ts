import type { Construct } from 'constructs';
import { textIf } from '../backend/fields';
import { type Direction, hasPorts, isIcmp, protocolNumber } from '../model/traffic';
import { TERRAFORM_NAMES } from '../plan/resource-ids';
import type { AclEntry, AclPlan, GroupPlan, GroupRule, Value } from '../plan/types';
import {
  loadAclClasses,
  type NetworkAclIngress,
  type SecurityGroup,
  type TerraformResource,
  TerraformStack,
  VpcSecurityGroupEgressRule,
  VpcSecurityGroupIngressRule,
} from './framework';
import { asLiteral, literalTags } from './tokens';

export function writeGroup(planner: Construct, plan: GroupPlan): TerraformResource[] {
  const group = plan.group.resource as SecurityGroup | undefined;
  const ours = plan.isOurs ? group : undefined;
  if (ours && plan.vpcId !== undefined) ours.vpcId = plan.vpcId;
  const provider = group?.cdktfStack === TerraformStack.of(planner) ? group.provider : undefined;
  return [...plan.rules, ...plan.allowAll].map((rule) => writeRule(ours ?? planner, plan.id, rule, provider));
}

/**
 * Entries are inline, so they exist before the association does and a number can pass from one to another. The
 * association stands alone, since dropping a subnet from an ACL's own list resets it even if another ACL has taken it.
 */
export function writeAcl(planner: Construct, plan: AclPlan): TerraformResource[] {
  const { NetworkAcl, NetworkAclAssociation } = loadAclClasses();
  const id = TERRAFORM_NAMES.acl(plan);
  const entries = (direction: Direction): NetworkAclIngress[] =>
    plan.entries.filter((entry) => entry.direction === direction).map(entryFields);
  const acl = pinned(
    new NetworkAcl(planner, id, {
      vpcId: plan.vpcId,
      ingress: entries('in'),
      egress: entries('out'),
      tags: literalTags(plan.tags),
    }),
  );
  const ids = { networkAclId: acl.id, subnetId: plan.subnetId.text };
  return [acl, pinned(new NetworkAclAssociation(planner, TERRAFORM_NAMES.aclAssociation(plan), ids))];
}

function writeRule(
  scope: Construct,
  groupId: Value,
  rule: GroupRule,
  provider: TerraformResource['provider'],
): TerraformResource {
  const { direction, traffic, peer, description, tags } = rule;
  const Rule = direction === 'in' ? VpcSecurityGroupIngressRule : VpcSecurityGroupEgressRule;
  // The provider reads another account's group back as `account/group`, and plans a change if we wrote less.
  const owner = peer.kind === 'group' && peer.ownerAccount !== undefined ? `${peer.ownerAccount}/` : '';
  return pinned(
    new Rule(scope, TERRAFORM_NAMES.rule(groupId, rule), {
      securityGroupId: groupId.text,
      ipProtocol: traffic.protocol,
      fromPort: traffic.fromPort,
      toPort: traffic.toPort,
      cidrIpv4: textIf(peer, 'ipv4'),
      cidrIpv6: textIf(peer, 'ipv6'),
      prefixListId: textIf(peer, 'prefixList'),
      referencedSecurityGroupId: peer.kind === 'group' ? owner + peer.text : undefined,
      description: description && asLiteral(description),
      tags: literalTags(tags),
      provider,
    }),
  );
}

function entryFields({ ruleNumber, traffic, range }: AclEntry): NetworkAclIngress {
  return {
    ruleNo: ruleNumber,
    action: 'allow',
    protocol: String(protocolNumber(traffic)),
    cidrBlock: textIf(range, 'ipv4'),
    ipv6CidrBlock: textIf(range, 'ipv6'),
    // The provider wants ports on every entry.
    fromPort: hasPorts(traffic) ? traffic.fromPort : 0,
    toPort: hasPorts(traffic) ? traffic.toPort : 0,
    ...(isIcmp(traffic) && { icmpType: traffic.fromPort, icmpCode: traffic.toPort }),
  };
}

/** Keeps the resource's place in the construct tree out of its address. */
function pinned<T extends TerraformResource>(resource: T): T {
  resource.overrideLogicalId(resource.node.id);
  return resource;
}
