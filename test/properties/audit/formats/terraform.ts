// A world as Terraform resources, and those as the cdk.tf.json that CDKTF would write.
import {
  aclsOf,
  DEFAULT_ACL,
  type Entry,
  hasPorts,
  ICMP,
  isBalancer,
  type Machine,
  nodesOf,
  type Rule,
  SUBNETS,
  VPC_RANGE,
  type World,
  zoneOf,
} from '../world';
import { type Choose, hasNumbers, IMAGE, kindOf, peerKindOf, protocolName, tagsOf, type Written } from './common';

export class Reference {
  public constructor(
    public readonly address: string,
    public readonly attribute = 'id',
  ) {}

  public toJSON() {
    return `\${${this.address}.${this.attribute}}`;
  }
}

export interface Resource {
  type: string;
  name: string;
  values: Record<string, any>;
}

export function addressOf(world: World, name: string) {
  const acl = name === DEFAULT_ACL ? 'aws_default_network_acl' : 'aws_network_acl';
  const types = { sg: 'aws_security_group', subnet: 'aws_subnet', pl: 'aws_ec2_managed_prefix_list', acl };
  return `${types[kindOf(world, name)]}.${name}`;
}

export const WAYS = { in: 'ingress', out: 'egress' };
const vpc_id = new Reference('aws_vpc.Vpc');
const referenceTo = (world: World, name: string) => new Reference(addressOf(world, name));

export function configuration(world: World, choose: Choose): Written {
  const resource = {};
  for (const { type, name, values } of resourcesOf(world, choose)) (resource[type] ??= {})[name] = values;
  const terraform = { required_providers: { aws: { source: 'aws' } } };
  return { files: [{ provider: { aws: [{}] }, resource, terraform }], nameOf: (name) => addressOf(world, name) };
}

export function resourcesOf(world: World, choose: Choose): Resource[] {
  return [
    { type: 'aws_vpc', name: 'Vpc', values: { cidr_block: VPC_RANGE } },
    ...Object.entries(SUBNETS).map(([name, cidr_block]) => ({
      type: 'aws_subnet',
      name,
      values: { vpc_id, cidr_block, availability_zone: zoneOf(name), tags: tagsOf(name) },
    })),
    ...Object.entries(world.lists).map(([name, cidrs]) => ({
      type: 'aws_ec2_managed_prefix_list',
      name,
      values: { name, address_family: 'IPv4', max_entries: 5, entry: cidrs.map((cidr) => ({ cidr })) },
    })),
    ...world.groups.flatMap((group) => groupResources(world, group, choose)),
    ...aclsOf(world).flatMap((acl) => aclResources(world, acl, choose)),
    ...(world.showsMachines ? world.machines : []).flatMap((machine) => machineResources(world, machine, choose)),
  ];
}

const portsOf = (rule: Rule) => ({
  protocol: protocolName(rule),
  from_port: hasNumbers(rule) ? rule.from : 0,
  to_port: hasNumbers(rule) ? rule.to : 0,
});

/** As an inline block has it. */
export function ruleBlock(world: World, rule: Rule) {
  const { peer, group } = rule;
  const peers = {
    ipv4: { cidr_blocks: [peer] },
    ipv6: { ipv6_cidr_blocks: [peer] },
    list: { prefix_list_ids: [referenceTo(world, peer)] },
    group: peer === group ? { self: true } : { security_groups: [referenceTo(world, peer)] },
  }[peerKindOf(world, rule)];
  const unset = { cidr_blocks: null, ipv6_cidr_blocks: null, prefix_list_ids: null, security_groups: null };
  return { ...unset, self: null, description: null, ...portsOf(rule), ...peers };
}

function groupResources(world: World, name: string, choose: Choose): Resource[] {
  const rules = world.rules.filter(({ group }) => group === name);
  const group = (more = {}) => ({
    type: 'aws_security_group',
    name,
    values: { name, description: name, vpc_id, tags: tagsOf(name), ...more },
  });
  const style = choose('inline', 'rule', 'vpcRule');
  // Inline rules that name each other's groups would be a cycle.
  const hasNoCycle = rules.every(({ peer }) => world.groups.indexOf(peer) <= world.groups.indexOf(name));
  if (style === 'inline' && hasNoCycle) {
    const blocks = (way: string) => rules.filter((rule) => rule.direction === way).map((r) => ruleBlock(world, r));
    return [group({ ingress: blocks('in'), egress: blocks('out') })];
  }
  const security_group_id = referenceTo(world, name);
  const ofRules = rules.map((rule, at): Resource => {
    const [way, kind] = [WAYS[rule.direction], peerKindOf(world, rule)];
    if (style === 'rule') {
      const { security_groups, ...block } = ruleBlock(world, rule) as Record<string, any>;
      const all = { ...block, source_security_group_id: security_groups?.[0], type: way, security_group_id };
      const values = Object.fromEntries(Object.entries(all).filter(([, value]) => (value ?? null) !== null));
      return { type: 'aws_security_group_rule', name: `${name}${at}`, values };
    }
    const key = { ipv4: 'cidr_ipv4', ipv6: 'cidr_ipv6', list: 'prefix_list_id', group: 'referenced_security_group_id' };
    const values = {
      security_group_id,
      ip_protocol: protocolName(rule),
      ...(hasNumbers(rule) && { from_port: rule.from, to_port: rule.to }),
      [key[kind]]: kind.startsWith('ip') ? rule.peer : referenceTo(world, rule.peer),
    };
    return { type: `aws_vpc_security_group_${way}_rule`, name: `${name}${at}`, values };
  });
  return [group(), ...ofRules];
}

/** As an inline block has it. */
export const entryBlock = (entry: Entry) => ({
  rule_no: entry.number,
  action: entry.action,
  protocol: String(entry.protocol),
  cidr_block: entry.range,
  ipv6_cidr_block: null,
  from_port: hasPorts(entry) ? entry.from : 0,
  to_port: hasPorts(entry) ? entry.to : 0,
  icmp_type: entry.protocol === ICMP ? entry.from : null,
  icmp_code: entry.protocol === ICMP ? entry.to : null,
});

function aclResources(world: World, name: string, choose: Choose): Resource[] {
  const entries = world.entries.filter(({ acl }) => acl === name);
  const blocks = (way: string) => entries.filter(({ direction }) => direction === way).map(entryBlock);
  const inline = { ingress: blocks('in'), egress: blocks('out') };
  if (name === DEFAULT_ACL) {
    const values = { default_network_acl_id: new Reference('aws_vpc.Vpc', 'default_network_acl_id'), ...inline };
    return entries.length > 2 || choose(false, true) ? [{ type: 'aws_default_network_acl', name, values }] : [];
  }
  const subnets = Object.keys(world.aclOf).filter((subnet) => world.aclOf[subnet] === name);
  if (choose(true, false)) {
    const subnet_ids = subnets.map((subnet) => referenceTo(world, subnet));
    return [{ type: 'aws_network_acl', name, values: { vpc_id, subnet_ids, ...inline } }];
  }
  const network_acl_id = referenceTo(world, name);
  return [
    { type: 'aws_network_acl', name, values: { vpc_id } },
    ...subnets.map((subnet) => ({
      type: 'aws_network_acl_association',
      name: subnet,
      values: { network_acl_id, subnet_id: referenceTo(world, subnet) },
    })),
    ...entries.map((entry, at) => {
      const { rule_no, action, ...rest } = entryBlock(entry);
      const values = { network_acl_id, rule_number: rule_no, rule_action: action, egress: entry.direction === 'out' };
      return { type: 'aws_network_acl_rule', name: `${name}${at}`, values: { ...values, ...rest } };
    }),
  ];
}

function machineResources(world: World, machine: Machine, choose: Choose): Resource[] {
  const { name, kind, extraGroups } = machine;
  const [groups, subnets, extra] = [machine.groups, machine.subnets, extraGroups ?? []].map((names) =>
    names.map((each) => referenceTo(world, each)),
  );
  const tags = tagsOf(name);
  if (isBalancer(machine)) {
    const load_balancer_type = kind.replace('Balancer', '');
    const values = { name, load_balancer_type, internal: !machine.isInternetFacing, security_groups: groups, subnets };
    return [{ type: 'aws_lb', name, values }];
  }
  if (kind === 'scalingGroup') {
    const interfaces = [groups, ...(extraGroups ? [extra] : [])];
    const network =
      extraGroups || choose(false, true)
        ? { network_interfaces: interfaces.map((security_groups, device_index) => ({ device_index, security_groups })) }
        : { vpc_security_group_ids: groups };
    const launch_template = [{ id: new Reference(`aws_launch_template.${name}`), version: '$Latest' }];
    const size = { min_size: subnets.length, max_size: 6 };
    return [
      { type: 'aws_launch_template', name, values: { name, image_id: IMAGE, instance_type: 't3.large', ...network } },
      { type: 'aws_autoscaling_group', name, values: { name, ...size, launch_template, vpc_zone_identifier: subnets } },
    ];
  }
  const [subnet_id] = subnets;
  const address = machine.keepsAddress && { private_ip: nodesOf(world, machine)[0].address };
  const values = { ami: IMAGE, instance_type: 't3.large', subnet_id, vpc_security_group_ids: groups, tags, ...address };
  const attachment = {
    instance_id: new Reference(`aws_instance.${name}`),
    network_interface_id: new Reference(`aws_network_interface.${name}`),
    device_index: 1,
  };
  const second = [
    { type: 'aws_network_interface', name, values: { subnet_id, security_groups: extra } },
    { type: 'aws_network_interface_attachment', name, values: attachment },
  ];
  return [{ type: 'aws_instance', name, values }, ...(extraGroups ? second : [])];
}
