// A world as the AWS CLI's `describe-...` commands print it.
import {
  aclsOf,
  ALL,
  ANYWHERE,
  DEFAULT_ACL,
  DIRECTIONS,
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
import {
  ACCOUNT,
  awsId,
  type Choose,
  hasNumbers,
  idOf,
  IMAGE,
  peerKindOf,
  protocolName,
  tagList,
  tagsOf,
  type Written,
} from './common';

const VpcId = awsId('vpc', 'Vpc');
const OWNED = { OwnerId: ACCOUNT, VpcId };
const Tags = (name: string) => tagList(tagsOf(name));

export function groupDump(world: World, choose: Choose): Written {
  return { files: [groupsOf(world), ...rest(world, choose)], nameOf: (name) => idOf(world, name) };
}

/** `describe-security-group-rules` says nothing of a group with no rule, which then needs the other dump too. */
export function ruleDump(world: World, choose: Choose): Written {
  const keys = { ipv4: 'CidrIpv4', ipv6: 'CidrIpv6', list: 'PrefixListId', group: 'ReferencedGroupInfo' };
  const SecurityGroupRules = world.rules.map((rule, at) => {
    const [kind, id] = [peerKindOf(world, rule), idOf(world, rule.peer)];
    return {
      SecurityGroupRuleId: awsId('sgr', String(at)),
      GroupId: idOf(world, rule.group),
      GroupOwnerId: ACCOUNT,
      IsEgress: rule.direction === 'out',
      IpProtocol: protocolName(rule),
      FromPort: hasNumbers(rule) ? rule.from : -1,
      ToPort: hasNumbers(rule) ? rule.to : -1,
      [keys[kind]]: { list: id, group: { GroupId: id, UserId: ACCOUNT } }[kind] ?? rule.peer,
      Tags: [],
    };
  });
  const hasAll = world.groups.every((name) => world.rules.some(({ group }) => group === name));
  const files = [{ SecurityGroupRules }, ...(hasAll ? [] : [groupsOf(world)]), ...rest(world, choose)];
  return { files, nameOf: (name) => idOf(world, name) };
}

function groupsOf(world: World) {
  const SecurityGroups = world.groups.map((name) => {
    const [IpPermissions, IpPermissionsEgress] = DIRECTIONS.map((way) =>
      permissionsOf(
        world,
        world.rules.filter(({ group, direction }) => group === name && direction === way),
      ),
    );
    const names = { GroupId: idOf(world, name), GroupName: name, Description: name, Tags: Tags(name) };
    return { ...names, ...OWNED, IpPermissions, IpPermissionsEgress };
  });
  return { SecurityGroups };
}

/** EC2 lists the peers of the same ports together. */
function permissionsOf(world: World, rules: Rule[]) {
  const permissions: Record<string, any> = {};
  for (const rule of rules) {
    const permission = (permissions[`${rule.protocol} ${rule.from} ${rule.to}`] ??= {
      IpProtocol: protocolName(rule),
      ...(hasNumbers(rule) && { FromPort: rule.from, ToPort: rule.to }),
      ...{ UserIdGroupPairs: [], IpRanges: [], Ipv6Ranges: [], PrefixListIds: [] },
    });
    const kind = peerKindOf(world, rule);
    if (kind === 'ipv4') permission.IpRanges.push({ CidrIp: rule.peer });
    if (kind === 'ipv6') permission.Ipv6Ranges.push({ CidrIpv6: rule.peer });
    if (kind === 'list') permission.PrefixListIds.push({ PrefixListId: idOf(world, rule.peer) });
    if (kind === 'group') permission.UserIdGroupPairs.push({ UserId: ACCOUNT, GroupId: idOf(world, rule.peer) });
  }
  return Object.values(permissions);
}

function rest(world: World, choose: Choose) {
  const CidrBlockAssociationSet = [
    { AssociationId: awsId('vpc-cidr-assoc', 'Vpc'), CidrBlock: VPC_RANGE, CidrBlockState: { State: 'associated' } },
  ];
  const Subnets = Object.entries(SUBNETS).map(([name, CidrBlock]) => ({
    SubnetId: idOf(world, name),
    ...OWNED,
    CidrBlock,
    Ipv6CidrBlockAssociationSet: [],
    AvailabilityZone: zoneOf(name),
    State: 'available',
    Tags: Tags(name),
  }));
  return [
    { Vpcs: [{ ...OWNED, CidrBlock: VPC_RANGE, CidrBlockAssociationSet, State: 'available', IsDefault: false }] },
    { Subnets },
    { NetworkAcls: aclsOf(world).map((acl) => aclOf(world, acl)) },
    ...listsOf(world),
    ...(world.showsMachines ? machinesOf(world, choose) : []),
  ];
}

function aclOf(world: World, name: string) {
  const NetworkAclId = idOf(world, name);
  const last = DIRECTIONS.map((direction): Entry => ({
    acl: name,
    direction,
    number: 32767,
    action: 'deny',
    protocol: ALL,
    range: ANYWHERE,
  }));
  const Entries = [...world.entries.filter(({ acl }) => acl === name), ...last].map((entry) => ({
    CidrBlock: entry.range,
    Egress: entry.direction === 'out',
    ...(hasPorts(entry) && { PortRange: { From: entry.from, To: entry.to } }),
    ...(entry.protocol === ICMP && { IcmpTypeCode: { Code: entry.to, Type: entry.from } }),
    Protocol: String(entry.protocol),
    RuleAction: entry.action,
    RuleNumber: entry.number,
  }));
  const Associations = Object.keys(SUBNETS)
    .filter((subnet) => (world.aclOf[subnet] ?? DEFAULT_ACL) === name)
    .map((subnet) => ({
      NetworkAclAssociationId: awsId('aclassoc', subnet),
      NetworkAclId,
      SubnetId: idOf(world, subnet),
    }));
  return { Associations, Entries, IsDefault: name === DEFAULT_ACL, NetworkAclId, Tags: [], ...OWNED };
}

/** `get-managed-prefix-list-entries` does not print the list's ID, so the manual's command adds it. */
function listsOf(world: World) {
  return Object.entries(world.lists).flatMap(([PrefixListName, cidrs]) => {
    const PrefixListId = idOf(world, PrefixListName);
    const about = { AddressFamily: 'IPv4', State: 'create-complete', MaxEntries: 5, Version: 1, OwnerId: ACCOUNT };
    return [
      { PrefixLists: [{ PrefixListId, PrefixListName, ...about, Tags: [] }] },
      { PrefixListId, Entries: cidrs.map((Cidr) => ({ Cidr })) },
    ];
  });
}

function machinesOf(world: World, choose: Choose) {
  const [balancers, others] = [true, false].map((is) => world.machines.filter((each) => isBalancer(each) === is));
  const Instances = others.flatMap((machine) => instancesOf(world, machine));
  const LoadBalancers = balancers.map(({ name, kind, groups, subnets, isInternetFacing }) => ({
    LoadBalancerArn: `arn:aws:elasticloadbalancing:us-east-1:${ACCOUNT}:loadbalancer/${balancerPath(name, kind)}`,
    LoadBalancerName: name,
    Scheme: isInternetFacing ? 'internet-facing' : 'internal',
    VpcId,
    State: { Code: 'active' },
    Type: kind.replace('Balancer', ''),
    AvailabilityZones: subnets.map((subnet) => ({ ZoneName: zoneOf(subnet), SubnetId: idOf(world, subnet) })),
    SecurityGroups: groups.map((group) => idOf(world, group)),
    IpAddressType: 'ipv4',
  }));
  const ofBalancers = balancers.flatMap(({ name, kind, groups }, at) =>
    nodesOf(world, balancers[at]).map(({ subnet, address }) => ({
      ...interfaceOf(world, groups, subnet, address),
      Description: `ELB ${balancerPath(name, kind)}`,
      InterfaceType: kind === 'networkBalancer' ? 'network_load_balancer' : 'interface',
      RequesterManaged: true,
      Attachment: { DeviceIndex: 1, InstanceOwnerId: 'amazon-elb', Status: 'attached' },
      TagSet: [],
    })),
  );
  const ofInstances = Instances.flatMap(({ InstanceId, NetworkInterfaces }) =>
    NetworkInterfaces.map((each) => ({ ...each, Attachment: { ...each.Attachment, InstanceId }, TagSet: [] })),
  );
  return [
    { Reservations: Instances.map((each) => ({ OwnerId: ACCOUNT, Groups: [], Instances: [each] })) },
    { LoadBalancers },
    ...choose([], [{ NetworkInterfaces: [...ofInstances, ...ofBalancers] }]),
  ];
}

const balancerPath = (name: string, kind: string) => `${kind.slice(0, 3)}/${name}/${awsId('', name).slice(2)}`;

function interfaceOf(world: World, groups: string[], subnet: string, PrivateIpAddress: string) {
  return {
    NetworkInterfaceId: awsId('eni', PrivateIpAddress),
    Description: '',
    Groups: groups.map((GroupName) => ({ GroupId: idOf(world, GroupName), GroupName })),
    InterfaceType: 'interface',
    Ipv6Addresses: [],
    PrivateIpAddress,
    PrivateIpAddresses: [{ Primary: true, PrivateIpAddress }],
    Status: 'in-use',
    SubnetId: idOf(world, subnet),
    ...OWNED,
  };
}

function instancesOf(world: World, machine: Machine) {
  const { name, kind, groups, extraGroups } = machine;
  return nodesOf(world, machine).map(({ subnet, address, extraAddress }) => {
    const NetworkInterfaces = [
      interfaceOf(world, groups, subnet, address),
      ...(extraGroups ? [interfaceOf(world, extraGroups, subnet, extraAddress)] : []),
    ].map((each, DeviceIndex) => ({ ...each, Attachment: { DeviceIndex, Status: 'attached' } }));
    return {
      InstanceId: awsId('i', address),
      ImageId: IMAGE,
      InstanceType: 't3.large',
      State: { Code: 16, Name: 'running' },
      PrivateIpAddress: address,
      SubnetId: idOf(world, subnet),
      VpcId,
      SecurityGroups: NetworkInterfaces[0].Groups,
      NetworkInterfaces,
      Tags: tagList(kind === 'scalingGroup' ? { 'aws:autoscaling:groupName': name } : tagsOf(name)),
    };
  });
}
