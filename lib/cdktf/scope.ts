import type { Construct } from 'constructs';
import { checkedArguments, type Framework } from '../backend/constructor-arguments';
import { TerraformStack } from './framework';

const FRAMEWORK: Framework = {
  isStack: (construct) => TerraformStack.isStack(construct),
  stack: 'a TerraformStack',
  otherImport: "In an AWS CDK app, import from 'cluster-firewall'.",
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
