import { CfnResource, STACK_RESOURCE_LIMIT_CONTEXT, type Stack } from 'aws-cdk-lib';
import { withId } from '../model/errors';
import { inStack } from './app-queries';

const MOST_RESOURCES = 500;

/** CDK refuses such a stack too, but does not say that each rule and entry is a resource, nor what to do. */
export function resourceLimitErrors(stack: Stack, plannedCount: number): string[] {
  if (stack.node.tryGetContext(STACK_RESOURCE_LIMIT_CONTEXT) !== undefined) return [];
  const count = inStack(stack).filter((each) => CfnResource.isCfnResource(each)).length;
  if (count <= MOST_RESOURCES) return [];
  const problem =
    `stack ${stack.node.path} has ${count} resources, and CloudFormation takes ${MOST_RESOURCES}. ${plannedCount} of ` +
    'them are rules, network ACLs and their entries. Give the constructs a stack of their own, or fewer subnets, ' +
    'or fewer ranges with Hosts.covering.';
  return [withId('too-many-resources', problem)];
}
