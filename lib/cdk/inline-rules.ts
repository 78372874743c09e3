import type { IResolvable } from 'aws-cdk-lib';
import type { CfnSecurityGroup } from 'aws-cdk-lib/aws-ec2';
import type { Direction } from '../model/traffic';

export const INLINE_LISTS = { in: 'securityGroupIngress', out: 'securityGroupEgress' } as const;

/**
 * Edits a security group's inline rules when they are resolved. They cannot be edited earlier: CDK still owns the list,
 * and it may contain other stacks' tokens.
 */
export function editInlineRules(
  group: CfnSecurityGroup,
  direction: Direction,
  edit: (rules: unknown[]) => unknown[],
): void {
  const original = group[INLINE_LISTS[direction]];
  const edited: IResolvable = {
    creationStack: [],
    resolve(context) {
      const rules = edit((context.resolve(original) as unknown[] | undefined) ?? []);
      return rules.length > 0 ? rules : undefined;
    },
  };
  group[INLINE_LISTS[direction]] = edited;
}

/** Returns a function that removes an inline rule by its index. Indexes refer to the list before any removal. */
export function inlineRuleRemover(group: CfnSecurityGroup, direction: Direction): (index: number) => void {
  const removed = new Set<number>();
  return (index) => {
    if (removed.size === 0) editInlineRules(group, direction, (rules) => rules.filter((_, at) => !removed.has(at)));
    removed.add(index);
  };
}
