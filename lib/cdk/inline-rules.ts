import type { IResolvable } from 'aws-cdk-lib';
import type { CfnSecurityGroup } from 'aws-cdk-lib/aws-ec2';
import type { Direction } from '../model/traffic';

export const INLINE_LISTS = { in: 'securityGroupIngress', out: 'securityGroupEgress' } as const;

/** Alters a group's inline list as it is resolved. Until then it belongs to CDK, and may hold other stacks' tokens. */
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

/** Makes a function that removes inline rules by their places in the list as it is now. */
export function inlineRuleRemover(group: CfnSecurityGroup, direction: Direction): (index: number) => void {
  const removed = new Set<number>();
  return (index) => {
    if (removed.size === 0) editInlineRules(group, direction, (rules) => rules.filter((_, at) => !removed.has(at)));
    removed.add(index);
  };
}
