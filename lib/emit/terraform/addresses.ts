// The addresses of a module's resources, and the expressions that refer to them.
import { Expression, type Value } from '../../files/hcl';
import type { Direction } from '../../model/traffic';
import type { AclPlan, GroupRule } from '../../plan/types';
import type { GroupOutline } from '../stack/outline';
import type { ValueKind } from '../stack/references';
import type { Stack } from '../stack/rendering';

export const GROUP_TYPE = 'aws_security_group';
export const ACL_TYPE = 'aws_network_acl';
export const ASSOCIATION_TYPE = 'aws_network_acl_association';
export const RULE_TYPES: Record<Direction, string> = {
  in: 'aws_vpc_security_group_ingress_rule',
  out: 'aws_vpc_security_group_egress_rule',
};

export function groupAddress({ names }: Stack, group: GroupOutline): string {
  return `${GROUP_TYPE}.${names.ofGroup(group)}`;
}

export function ruleAddress({ names }: Stack, group: GroupOutline, rule: GroupRule): string {
  return `${RULE_TYPES[rule.direction]}.${names.ofRule(group, rule)}`;
}

export function aclAddress({ names }: Stack, acl: AclPlan): string {
  return `${ACL_TYPE}.${names.ofAcl(acl)}`;
}

export function associationAddress({ names }: Stack, acl: AclPlan): string {
  return `${ASSOCIATION_TYPE}.${names.ofAcl(acl)}`;
}

/** The first line of a resource's block. */
export function resourceHead(address: string): string {
  const [type, name] = address.split('.');
  return `resource "${type}" "${name}"`;
}

/** An ID or a range of the plan, as the module writes it. */
export function valueOf(stack: Stack, text: string, kind: ValueKind): Value {
  const reference = stack.references.to(text, kind);
  if (reference.to === 'text') return reference.text;
  if (reference.to === 'input') return new Expression(`var.${stack.names.spelling.ofInput(reference.input)}`);
  return new Expression(`${groupAddress(stack, reference.group)}.id`);
}
