// The dummy values that CDK's lookups return on an app's first run. The `cdk` command then looks up the real values and
// runs the app again.
import { Stack } from 'aws-cdk-lib';
import type { ISecurityGroup, IVpc } from 'aws-cdk-lib/aws-ec2';
import type { IConstruct } from 'constructs';

const PLACEHOLDER_RANGE = '1.2.3.4/5';
const PLACEHOLDER_VPC = 'vpc-12345';
const PLACEHOLDER_GROUP = 'sg-12345678';
const PLACEHOLDER_PARAMETER = 'dummy-value-for-';

/** Checks the members, because imported and looked-up VPCs are not instances of `Vpc`. */
export function isVpc(construct: IConstruct): construct is IVpc {
  return 'vpcId' in construct && 'selectSubnets' in construct;
}

export function isVpcLookupPending(scope: IConstruct): boolean {
  return scope.node.root.node.findAll().some((each) => isVpc(each) && each.vpcId === PLACEHOLDER_VPC);
}

export function isPlaceholderText(text: string, scope: IConstruct): boolean {
  return text.startsWith(PLACEHOLDER_PARAMETER) || (text === PLACEHOLDER_RANGE && isVpcLookupPending(scope));
}

/** The ID alone is not enough, because people use the same ID in their tests. */
export function isPlaceholderGroup(group: ISecurityGroup): boolean {
  if (group.securityGroupId !== PLACEHOLDER_GROUP) return false;
  // CDK has no public way to read a stack's pending lookups.
  const { _missingContext: pending } = Stack.of(group) as unknown as { _missingContext?: { provider: string }[] };
  return pending?.some(({ provider }) => provider === 'security-group') ?? false;
}
