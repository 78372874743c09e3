import type { CfnSecurityGroup, ISecurityGroup, IVpc, SecurityGroup, SecurityGroupProps } from 'aws-cdk-lib/aws-ec2';
import type { GroupSpec } from '../model/cluster';
import type { WritableGroup } from '../model/host-set';
import { isPlaceholderGroup } from './lookups';
import { setTags } from './resources';

/** `SecurityGroup` reads only the VPC's ID, which the plan fills in: the VPC may not be in the stack yet. */
const VPC_TO_BE_PLANNED = { vpcRef: {} } as unknown as IVpc;

export function groupProps(allowAllOutbound: boolean | undefined): SecurityGroupProps {
  // Allow-all has to be inline whatever the app's context says: a standalone egress rule takes it away.
  return { vpc: VPC_TO_BE_PLANNED, allowAllOutbound, disableInlineRules: false };
}

/** Makes a bare group one of ours. */
export function adoptGroup(group: SecurityGroup, spec: GroupSpec): WritableGroup {
  const resource = group.node.defaultChild as CfnSecurityGroup;
  resource.groupName = spec.name;
  resource.groupDescription = spec.description;
  setTags(resource.tags, spec.tags);
  return presentGroup(group);
}

export function presentGroup(group: ISecurityGroup): WritableGroup {
  // CDK gives no other sign of `mutable: false`.
  const isImmutable = group.constructor.name === 'ImmutableImport';
  return {
    id: () => group.securityGroupId,
    path: group.node.path,
    outbound: group.allowAllOutbound ? 'open' : 'closed',
    allowsAllIpv6: (group as Partial<SecurityGroup>).allowAllIpv6Outbound,
    isPlaceholder: isPlaceholderGroup(group),
    resource: group,
    problem: isImmutable
      ? `security group ${group.node.path} was imported with mutable: false, so no rule may be written on it. ` +
        'Import it as mutable, or only refer to it with Hosts.peerGroup.'
      : undefined,
  };
}
