// A world as a CloudFormation template.
import {
  aclsOf,
  ALL,
  ANYWHERE,
  DEFAULT_ACL,
  DEFAULT_ENTRY,
  type Direction,
  hasPorts,
  ICMP,
  isBalancer,
  type Machine,
  nodesOf,
  OPEN,
  type Rule,
  SUBNETS,
  VPC_RANGE,
  type World,
  zoneOf,
} from '../world';
import { type Choose, hasNumbers, IMAGE, peerKindOf, protocolName, tagList, tagsOf, type Written } from './common';

const WAYS = { in: 'Ingress', out: 'Egress' };
const VpcId = { Ref: 'Vpc' };
const ADMIN_RANGE = '192.0.2.0/24';
/** A group with no outbound rule allows everything, so the CDK writes this one. */
const NO_TRAFFIC = { IpProtocol: 'icmp', FromPort: 252, ToPort: 86, CidrIp: '255.255.255.255/32' };
/** Only ever written behind a condition that is false. */
const DECOY = { IpProtocol: 'tcp', FromPort: 22, ToPort: 22, CidrIp: ANYWHERE };

const CONDITIONAL = {
  Parameters: {
    Stage: { Type: 'String', Default: 'prod', AllowedValues: ['dev', 'prod'] },
    AdminRange: { Type: 'String', Default: ADMIN_RANGE },
  },
  Conditions: {
    IsDev: { 'Fn::Equals': [{ Ref: 'Stage' }, 'dev'] },
    IsProd: { 'Fn::Not': [{ Condition: 'IsDev' }] },
  },
};

const resource = (type: string, Properties: object, more = {}) => ({ Type: `AWS::${type}`, ...more, Properties });
const refs = (names: string[]) => names.map((Ref) => ({ Ref }));
const Tags = (name: string) => tagList(tagsOf(name));

export function jsonTemplate(world: World, choose: Choose): Written {
  const hasConditions = choose(false, true);
  const Resources = Object.fromEntries([
    ['Vpc', resource('EC2::VPC', { CidrBlock: VPC_RANGE })],
    ...Object.entries(SUBNETS).map(([name, CidrBlock]) => [
      name,
      resource('EC2::Subnet', { VpcId, CidrBlock, AvailabilityZone: zoneOf(name) }),
    ]),
    ...Object.entries(world.lists).map(([name, cidrs]) => {
      const Entries = cidrs.map((Cidr) => ({ Cidr }));
      return [
        name,
        resource('EC2::PrefixList', { PrefixListName: name, AddressFamily: 'IPv4', MaxEntries: 5, Entries }),
      ];
    }),
    ...world.groups.flatMap((group) => groupResources(world, group, choose, hasConditions)),
    ...aclsOf(world).flatMap((acl) => aclResources(world, acl)),
    ...(world.showsMachines ? world.machines : []).flatMap((machine) => machineResources(world, machine, choose)),
  ]);
  return {
    files: [{ AWSTemplateFormatVersion: '2010-09-09', ...(hasConditions && CONDITIONAL), Resources }],
    nameOf: (name) => (name === DEFAULT_ACL ? 'Vpc.DefaultNetworkAcl' : name),
    isVague: world.groups.some((group) => mayLoseAllowAll(Resources, group)),
  };
}

export function yamlTemplate(world: World, choose: Choose): Written {
  const { files, ...rest } = jsonTemplate(world, choose);
  return { files: files.map((file) => `${yamlOf(file, '').trimStart()}\n`), ...rest };
}

/** Users report that a separate outbound rule removes an inline allow-all. AWS does not document it. */
function mayLoseAllowAll(resources: Record<string, any>, group: string) {
  const inline: any[] = resources[group].Properties.SecurityGroupEgress ?? [];
  return (
    Object.keys(resources).some((name) => name.startsWith(`${group}${WAYS.out}`)) &&
    inline
      .map((rule) => rule['Fn::If']?.[2] ?? rule)
      .some(({ IpProtocol, CidrIp, CidrIpv6 }) => IpProtocol === String(ALL) && OPEN.includes(CidrIp ?? CidrIpv6))
  );
}

/** Block style, with the functions' short forms. */
function yamlOf(value: any, indent: string): string {
  if (typeof value !== 'object') return ` ${/^[A-Za-z][\w:.]*$/.test(value) ? value : JSON.stringify(value)}`;
  const entries = Object.entries(value).filter(([, each]) => each !== undefined);
  const [name, argument] = entries[0] ?? [];
  const inner = `${indent}  `;
  if (name === 'Fn::GetAtt') return ` !GetAtt ${(argument as string[]).join('.')}`;
  if (entries.length === 1 && /^(Ref$|Condition$|Fn::)/.test(name))
    return ` !${name.replace('Fn::', '')}${yamlOf(argument, indent)}`;
  const lines = entries.map(
    ([key, each]) => `\n${indent}${Array.isArray(value) ? '-' : `${key}:`}${yamlOf(each, inner)}`,
  );
  return lines.join('') || ` ${JSON.stringify(value)}`;
}

function groupResources(world: World, name: string, choose: Choose, hasConditions: boolean) {
  const groupId = (group: string) => choose({ Ref: group }, { 'Fn::GetAtt': [group, 'GroupId'] });
  const propertiesOf = (rule: Rule) => {
    const { peer, direction } = rule;
    const side = direction === 'in' ? 'Source' : 'Destination';
    const peers = {
      ipv4: { CidrIp: hasConditions && peer === ADMIN_RANGE ? { Ref: 'AdminRange' } : peer },
      ipv6: { CidrIpv6: peer },
      list: { [`${side}PrefixListId`]: { Ref: peer } },
      group: { [`${side}SecurityGroupId`]: groupId(peer) },
    }[peerKindOf(world, rule)];
    const ports = hasNumbers(rule) && { FromPort: rule.from, ToPort: choose(rule.to, String(rule.to)) };
    return { IpProtocol: choose(protocolName(rule), String(rule.protocol)), ...ports, ...peers };
  };
  const standalone = (direction: Direction, properties: object, id: string | number, Condition?: string) => [
    `${name}${WAYS[direction]}${id}`,
    resource(`EC2::SecurityGroup${WAYS[direction]}`, { GroupId: groupId(name), ...properties }, { Condition }),
  ];

  const own = world.rules.filter(({ group }) => group === name);
  const outbound = own.filter(({ direction }) => direction === 'out');
  // A group that lists no outbound rule gets these two.
  const isDefault =
    String(outbound.map(({ protocol, peer }) => [protocol, peer])) === String(OPEN.map((to) => [ALL, to]));
  const rules = isDefault && choose(true, true, false) ? own.filter((rule) => !outbound.includes(rule)) : own;
  const inline: Record<Direction, object[]> = { in: [], out: outbound.length === 0 ? [NO_TRAFFIC] : [] };
  const apart: unknown[][] = [];
  const prefersInline = choose(true, true, false);
  rules.forEach((rule, at) => {
    const isConditional = hasConditions && choose(false, false, false, true);
    const properties = propertiesOf(rule);
    // An inline rule cannot name its own group, and two groups cannot name each other.
    if (prefersInline && world.groups.indexOf(rule.peer) < world.groups.indexOf(name))
      inline[rule.direction].push(isConditional ? { 'Fn::If': ['IsDev', DECOY, properties] } : properties);
    else apart.push(standalone(rule.direction, properties, at, isConditional ? 'IsProd' : undefined));
  });
  if (hasConditions && choose(true, false)) inline.in.push({ 'Fn::If': ['IsDev', DECOY, { Ref: 'AWS::NoValue' }] });
  else if (hasConditions) apart.push(standalone('in', DECOY, 'Dev', 'IsDev'));

  const properties = {
    GroupDescription: name,
    VpcId,
    ...(inline.in.length > 0 && { SecurityGroupIngress: inline.in }),
    ...(inline.out.length > 0 && { SecurityGroupEgress: inline.out }),
  };
  return [[name, resource('EC2::SecurityGroup', properties)], ...apart];
}

function aclResources(world: World, name: string) {
  const isDefault = name === DEFAULT_ACL;
  const NetworkAclId = isDefault ? { 'Fn::GetAtt': ['Vpc', 'DefaultNetworkAcl'] } : { Ref: name };
  const entries = world.entries
    .filter(({ acl, number }) => acl === name && !(isDefault && number === DEFAULT_ENTRY))
    .map((entry) => [
      `${name}${WAYS[entry.direction]}${entry.number}`,
      resource('EC2::NetworkAclEntry', {
        NetworkAclId,
        RuleNumber: entry.number,
        RuleAction: entry.action,
        Protocol: entry.protocol,
        CidrBlock: entry.range,
        ...(entry.direction === 'out' && { Egress: true }),
        ...(hasPorts(entry) && { PortRange: { From: entry.from, To: entry.to } }),
        ...(entry.protocol === ICMP && { Icmp: { Type: entry.from, Code: entry.to } }),
      }),
    ]);
  const associations = Object.keys(world.aclOf)
    .filter((subnet) => world.aclOf[subnet] === name)
    .map((subnet) => [
      `${subnet}Association`,
      resource('EC2::SubnetNetworkAclAssociation', { NetworkAclId, SubnetId: { Ref: subnet } }),
    ]);
  return [...(isDefault ? [] : [[name, resource('EC2::NetworkAcl', { VpcId })]]), ...entries, ...associations];
}

function machineResources(world: World, machine: Machine, choose: Choose) {
  const { name, kind, extraGroups } = machine;
  const [groups, subnets, extra] = [machine.groups, machine.subnets, extraGroups ?? []].map(refs);
  if (isBalancer(machine)) {
    const Scheme = machine.isInternetFacing ? choose('internet-facing', undefined) : 'internal';
    const properties = { Type: kind.replace('Balancer', ''), Scheme, SecurityGroups: groups, Subnets: subnets };
    return [[name, resource('ElasticLoadBalancingV2::LoadBalancer', properties)]];
  }
  const image = { ImageId: IMAGE, InstanceType: 't3.large' };
  const interfaces = [groups, ...(extraGroups ? [extra] : [])];
  if (kind === 'scalingGroup') {
    const template = `${name}Template`;
    const network =
      extraGroups || choose(false, true)
        ? { NetworkInterfaces: interfaces.map((Groups, DeviceIndex) => ({ DeviceIndex, Groups })) }
        : { SecurityGroupIds: groups };
    const Version = { 'Fn::GetAtt': [template, 'LatestVersionNumber'] };
    const LaunchTemplate = { LaunchTemplateId: { Ref: template }, Version };
    const size = { MinSize: String(subnets.length), MaxSize: '6' };
    return [
      [template, resource('EC2::LaunchTemplate', { LaunchTemplateData: { ...image, ...network } })],
      [name, resource('AutoScaling::AutoScalingGroup', { ...size, LaunchTemplate, VPCZoneIdentifier: subnets })],
    ];
  }

  const [SubnetId] = subnets;
  const address = machine.keepsAddress && { PrivateIpAddress: nodesOf(world, machine)[0].address };
  const instance = (network: object) => [name, resource('EC2::Instance', { ...image, ...network, Tags: Tags(name) })];
  if (choose(false, true)) {
    const NetworkInterfaces = interfaces.map((GroupSet, at) => ({
      DeviceIndex: String(at),
      SubnetId,
      GroupSet,
      ...(at === 0 && address),
    }));
    return [instance({ NetworkInterfaces })];
  }
  const attachment = { InstanceId: { Ref: name }, NetworkInterfaceId: { Ref: `${name}Interface` }, DeviceIndex: '1' };
  const second = [
    [`${name}Interface`, resource('EC2::NetworkInterface', { SubnetId, GroupSet: extra })],
    [`${name}Attachment`, resource('EC2::NetworkInterfaceAttachment', attachment)],
  ];
  return [instance({ SubnetId, SecurityGroupIds: groups, ...address }), ...(extraGroups ? second : [])];
}
