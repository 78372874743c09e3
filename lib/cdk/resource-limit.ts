import { CfnResource, STACK_RESOURCE_LIMIT_CONTEXT, type Stack } from 'aws-cdk-lib';
import { withId } from '../model/errors';
import { inStack } from './app-queries';

const MAX_RESOURCES = 500;

/** CDK also rejects such a stack, but does not explain that each rule and ACL entry is a resource, or what to do. */
export function resourceLimitErrors(stack: Stack, plannedCount: number): string[] {
  if (stack.node.tryGetContext(STACK_RESOURCE_LIMIT_CONTEXT) !== undefined) return [];
  const count = inStack(stack).filter((each) => CfnResource.isCfnResource(each)).length;
  if (count <= MAX_RESOURCES) return [];
  const problem =
    `stack ${stack.node.path} has ${count} resources, and CloudFormation takes ${MAX_RESOURCES}. ${plannedCount} of ` +
    'them are rules, network ACLs and their entries. Move the constructs to a separate stack, use fewer subnets, ' +
    'or summarize long lists of CIDRs with Hosts.covering.';
  return [withId('too-many-resources', problem)];
}
