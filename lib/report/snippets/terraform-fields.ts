// The AWS provider's four ways to write a rule, and Terraform's two syntaxes.
import type { NewRule } from '../../analyze/finding';
import { type Attributes, Expression, type Value, withoutTemplates } from '../../files/hcl';
import { ruleArguments } from '../../files/terraform-rule';
import { AWS_DIRECTIONS, hasPorts, isIcmp, protocolNumber } from '../../model/traffic';
import { descriptionOf, isIpv6 } from './snippet';

/** Of `aws_vpc_security_group_ingress_rule` and its twin. */
export function newStyleRule(rule: NewRule, owner: Value, far: Value): Attributes {
  const { traffic, peer } = rule;
  const kind = peer.kind === 'range' ? (peer.cidr?.family ?? 'ipv4') : peer.kind;
  return { ...ruleArguments(owner, traffic, kind, far), description: descriptionOf(rule) };
}

/** Of an inline block or, with an `owner`, of `aws_security_group_rule`. */
export function oldStyleRule(rule: NewRule, far: Value, owner?: Value): Attributes {
  const { on, direction, traffic, peer } = rule;
  const isSelf = peer.name.key === on.name.key;
  const listIf = (fits: boolean): Value | undefined => (fits ? [far] : undefined);
  const isOtherGroup = peer.kind === 'group' && !isSelf;
  return {
    ...(owner === undefined ? {} : { security_group_id: owner, type: AWS_DIRECTIONS[direction] }),
    protocol: traffic.protocol,
    from_port: traffic.fromPort ?? 0,
    to_port: traffic.toPort ?? 0,
    cidr_blocks: listIf(peer.kind === 'range' && !isIpv6(rule)),
    ipv6_cidr_blocks: listIf(isIpv6(rule)),
    prefix_list_ids: listIf(peer.kind === 'prefixList'),
    ...(owner === undefined
      ? { security_groups: listIf(isOtherGroup) }
      : { source_security_group_id: isOtherGroup ? far : undefined }),
    self: isSelf || undefined,
    description: descriptionOf(rule),
  };
}

/** Of an ACL's inline block or, with an `owner`, of `aws_network_acl_rule`. */
export function aclEntry(rule: NewRule, far: Value, owner?: Value): Attributes {
  const { direction, traffic, ruleNumber } = rule;
  const noPort = owner === undefined ? 0 : undefined;
  return {
    ...(owner === undefined
      ? { rule_no: ruleNumber, action: 'allow' }
      : { network_acl_id: owner, egress: direction === 'out', rule_number: ruleNumber, rule_action: 'allow' }),
    protocol: String(protocolNumber(traffic)),
    from_port: hasPorts(traffic) ? traffic.fromPort : noPort,
    to_port: hasPorts(traffic) ? traffic.toPort : noPort,
    icmp_type: isIcmp(traffic) ? traffic.fromPort : undefined,
    icmp_code: isIcmp(traffic) ? traffic.toPort : undefined,
    cidr_block: isIpv6(rule) ? undefined : far,
    ipv6_cidr_block: isIpv6(rule) ? far : undefined,
  };
}

/** What is not set is left out, except in an inline block, which must have every attribute: give `null` for that. */
export function jsonAttributes(attributes: Attributes, unset?: null): object {
  return Object.fromEntries(
    Object.entries(attributes).map(([key, value]) => [key, value === undefined ? unset : jsonValue(value)]),
  );
}

function jsonValue(value: Value): unknown {
  if (value instanceof Expression) return `\${${value.code}}`;
  if (typeof value === 'object') return value.map(jsonValue);
  return typeof value === 'string' ? withoutTemplates(value) : value;
}
