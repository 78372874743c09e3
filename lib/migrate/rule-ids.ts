// Terraform imports a rule by its `sgr-` ID. A state lacks that for inline rules, and for a resource with several peers.
import { Expression, hclBlock, hclValue, type Value } from '../files/hcl';
import { AWS_DIRECTIONS } from '../model/traffic';
import type { DeployedRule } from './rules';

const RULE_ID = /^sgr-\w+$/;

/** Gives each rule's ID, or an expression that has Terraform look it up when it plans. */
export class RuleIds {
  private readonly groupsToLookIn = new Set<string>();

  /** `prefix` starts the names of the data sources. */
  public constructor(private readonly prefix: string) {}

  public of({ group, rule }: DeployedRule): Value {
    const { id, at, direction, traffic, peer } = rule;
    const known = id === undefined ? undefined : at.get('values').get('security_group_rule_id').textIfAny();
    // The provider gives an outbound aws_security_group_rule the ID of an inbound rule with the same ports and peer.
    const isReliable = direction === 'in' || at.get('type').value !== 'aws_security_group_rule';
    if (known !== undefined && isReliable && RULE_ID.test(known)) return known;

    this.groupsToLookIn.add(group.name.key);
    const ports = traffic.fromPort === undefined ? [] : [traffic.fromPort, traffic.toPort];
    const key = [group.name.key, AWS_DIRECTIONS[direction], traffic.protocol, ...ports, peer.name.key];
    return new Expression(`local.${this.prefix}_rule_ids[${hclValue(key.join(' '))}]`);
  }

  /** The blocks that those expressions need. */
  public get lookups(): string[][] {
    if (this.groupsToLookIn.size === 0) return [];
    const { prefix } = this;
    const filter = hclBlock('filter', { name: 'group-id', values: [...this.groupsToLookIn] });
    const locals = String.raw`# The state has no ID for some of the rules, so Terraform asks EC2.
locals {
  ${prefix}_protocols_with_ports = { "1" = "icmp", "6" = "tcp", "17" = "udp", "58" = "icmpv6", icmp = "icmp", tcp = "tcp", udp = "udp", icmpv6 = "icmpv6" }

  ${prefix}_rule_ids = {
    for id, rule in data.aws_vpc_security_group_rule.${prefix} : join(" ", [
      rule.security_group_id,
      rule.is_egress ? "egress" : "ingress",
      # Any other protocol has no ports, whatever it was written with.
      try(join(" ", [local.${prefix}_protocols_with_ports[rule.ip_protocol], coalesce(rule.from_port, -1), coalesce(rule.to_port, -1)]), rule.ip_protocol),
      replace(coalesce(rule.cidr_ipv4, rule.cidr_ipv6, rule.prefix_list_id, rule.referenced_security_group_id), "/^\\d+\\//", ""),
    ]) => id
  }
}`;
    return [
      locals.split('\n'),
      hclBlock(`data "aws_vpc_security_group_rules" "${prefix}"`, {}, filter),
      hclBlock(`data "aws_vpc_security_group_rule" "${prefix}"`, {
        for_each: new Expression(`toset(data.aws_vpc_security_group_rules.${prefix}.ids)`),
        security_group_rule_id: new Expression('each.key'),
      }),
    ];
  }
}
