import { Stack } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { checkedArguments, type Framework } from '../backend/constructor-arguments';

const FRAMEWORK: Framework = {
  isStack: (construct) => Stack.isStack(construct),
  stack: 'an AWS CDK Stack',
  otherImport: "In a CDKTF app, import from 'cluster-firewall/cdktf'.",
};

/** Checks a construct's arguments, and returns the scope. */
export function checkedScope(
  type: { readonly name: string },
  scope: unknown,
  id: unknown,
  args: ArrayLike<unknown>,
): Construct {
  return checkedArguments(FRAMEWORK, type, scope, id, args);
}
