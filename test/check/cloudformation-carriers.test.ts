import { DeployedResources } from '../../lib/inventory/deployed';
import { machinesOf } from '../../lib/inventory/machines';
import { describeTraffic } from '../../lib/model/traffic';
import { group, resource, tcp } from '../support/by-hand';
import { att, inventoryOf, ref, texts, typed } from '../support/templates';

const Parameters = { Open: { Type: 'String' } };
const Conditions = { Maybe: { 'Fn::Equals': [ref('Open'), 'yes'] } };
const BASE = {
  Vpc: resource('VPC', { CidrBlock: '10.0.0.0/16' }),
  Net: resource('Subnet', { VpcId: ref('Vpc'), CidrBlock: '10.0.1.0/24' }),
  A: group(),
  B: group([], { GroupName: 'b' }),
};
const read = (resources: object) => inventoryOf([{ Parameters, Conditions, Resources: { ...BASE, ...resources } }]);
const machines = (resources: object) =>
  machinesOf(read(resources)).map(({ carrier, groups }) => `${carrier.kind} ${carrier.name.text}: ${texts(groups)}`);
const launchTemplate = (LaunchTemplateData: object, more = {}) =>
  resource('LaunchTemplate', { LaunchTemplateData, ...more });
const rulesOf = (inventory, name: string) =>
  inventory.groups.all
    .find((each) => each.name.text === name)
    .rules.map(({ direction, traffic, peer }) => `${direction} ${describeTraffic(traffic)} ${peer.name.text}`);

describe('an instance', () => {
  const Card = resource('NetworkInterface', { GroupSet: [ref('B')], SubnetId: ref('Net') });
  const first = { DeviceIndex: 0, GroupSet: [ref('A')] };

  test.each([
    [{ SecurityGroupIds: [ref('A'), att('B.GroupId')] }, 'A,B'],
    [{ SecurityGroups: [ref('A'), 'b'] }, 'A,B'],
    [{ SecurityGroupIds: { 'Fn::Split': [',', { 'Fn::Sub': '${A},${B},sg-1' }] } }, 'A,B,sg-1'],
    [{ NetworkInterfaces: [{ DeviceIndex: 1, GroupSet: [ref('B')] }, first] }, 'A,B'],
    [{ NetworkInterfaces: [{ DeviceIndex: 0, NetworkInterfaceId: ref('Open') }] }, 'the security groups of Open'],
    [{ SecurityGroupIds: [ref('A'), ref('Open')] }, 'A,Open'],
    [{ SubnetId: ref('Net') }, 'Vpc.DefaultSecurityGroup'],
  ])('with %j has %s', (props, groups) => {
    expect(machines({ Box: resource('Instance', props) })).toEqual([`instance Box: ${groups}`]);
  });

  test('has the groups of the interfaces that it is given, or that are attached to it', () => {
    const NetworkInterfaces = [{ DeviceIndex: '0', NetworkInterfaceId: ref('Card') }];
    expect(machines({ Card, Box: resource('Instance', { NetworkInterfaces }) })).toEqual(['instance Box: B']);
    const Plug = resource('NetworkInterfaceAttachment', { InstanceId: ref('Box'), NetworkInterfaceId: ref('Card') });
    const Box = resource('Instance', { SecurityGroupIds: [ref('A')] });
    expect(machines({ Card, Plug, Box })).toEqual(['instance Box: A,B']);
  });

  test('has its address and its subnet', () => {
    const Box = resource('Instance', { SubnetId: ref('Net'), PrivateIpAddress: '10.0.1.5' });
    const inventory = read({ Box, A: group([tcp(22, { 'Fn::Sub': '${Box.PrivateIp}/32' })]) });
    const [{ subnets, addresses }] = machinesOf(inventory)[0].interfaces;
    expect([texts(subnets), texts(addresses)]).toEqual([['Net'], ['10.0.1.5/32']]);
    expect(rulesOf(inventory, 'A')).toContain('in tcp 22 10.0.1.5/32');
  });

  test('surely has the groups that both outcomes of a condition give it, and may have the others', () => {
    const SecurityGroupIds = { 'Fn::If': ['Maybe', [ref('A'), ref('B')], [ref('A')]] };
    const inventory = read({ C: group(), Box: resource('Instance', { SecurityGroupIds }) });
    const [sure, rest] = machinesOf(inventory)[0].groups;
    expect([sure.text, rest.isResolved]).toEqual(['A', false]);
    expect(texts(inventory.groups.all.map(({ name }) => name).filter((name) => rest.mayBe(name)))).toEqual(['A', 'B']);
  });
});

test.each([
  [{ LaunchTemplate: { LaunchTemplateId: ref('First'), Version: att('First.LatestVersionNumber') } }, ['A']],
  [{ LaunchTemplate: { LaunchTemplateName: 'second' } }, ['B']],
  [{ LaunchConfigurationName: ref('Old') }, ['A,B']],
  [{ LaunchTemplate: { LaunchTemplateId: 'lt-1' } }, ['the security groups of lt-1']],
  [
    {
      MixedInstancesPolicy: {
        LaunchTemplate: {
          LaunchTemplateSpecification: { LaunchTemplateId: att('First.LaunchTemplateId') },
          Overrides: [
            { InstanceType: 'm5.large' },
            { LaunchTemplateSpecification: { LaunchTemplateId: ref('Second') } },
          ],
        },
      },
    },
    ['A', 'B'],
  ],
])('an auto scaling group with %j starts machines with %j', (props, groups) => {
  const found = machines({
    First: launchTemplate({ SecurityGroupIds: [ref('A')] }),
    Second: launchTemplate({ NetworkInterfaces: [{ Groups: [ref('B')] }] }, { LaunchTemplateName: 'second' }),
    Old: typed('AWS::AutoScaling::LaunchConfiguration', { SecurityGroups: [ref('A'), ref('B')] }),
    Pool: typed('AWS::AutoScaling::AutoScalingGroup', props),
  });
  expect(found.filter((line) => line.includes('Pool'))).toEqual(groups.map((each) => `autoScalingGroup Pool: ${each}`));
});

describe('EKS', () => {
  const OWN = 'Eks.ClusterSecurityGroupId';
  const Eks = typed('AWS::EKS::Cluster', { ResourcesVpcConfig: { SecurityGroupIds: [ref('A')] } });
  const nodes = (props: object) => typed('AWS::EKS::Nodegroup', { ClusterName: ref('Eks'), ...props });

  test('gives its own group to the control plane, and to nodes whose template names none', () => {
    const Own = launchTemplate({ SecurityGroupIds: [ref('B')] });
    expect(machines({ Eks, Own, Plain: nodes({}), Custom: nodes({ LaunchTemplate: { Id: ref('Own') } }) })).toEqual([
      `eksCluster Eks: ${OWN},A`,
      `nodeGroup Plain: ${OWN}`,
      'nodeGroup Custom: B',
    ]);
  });

  test('its own group has its first rules, and those that the template adds', () => {
    const Rule = resource('SecurityGroupIngress', { GroupId: att(OWN), ...tcp(22, '0.0.0.0/0') });
    expect(rulesOf(read({ Eks, Rule }), OWN).sort()).toEqual([
      `in all traffic ${OWN}`,
      'in tcp 22 0.0.0.0/0',
      'out all traffic 0.0.0.0/0',
    ]);
  });

  test('remote access adds a group that is not known', () => {
    const [, { groups }] = machinesOf(read({ Eks, Nodes: nodes({ RemoteAccess: { Ec2SshKey: 'key' } }) }));
    expect(groups.map(({ isResolved }) => isResolved)).toEqual([true, false]);
  });
});

describe('a load balancer', () => {
  const elb = (type: string, props: object) => typed(`AWS::ElasticLoadBalancingV2::${type}`, props);
  const forward = [{ Type: 'forward', TargetGroupArn: ref('Targets') }];
  const balancerOf = (resources: object) => {
    const Lb = elb('LoadBalancer', { Type: 'network' });
    const Ear = elb('Listener', { LoadBalancerArn: ref('Lb'), DefaultActions: forward });
    const Targets = elb('TargetGroup', { Protocol: 'TCP', Port: 6443 });
    const [{ isInternetFacing, targets }] = read({ Lb, Ear, Targets, ...resources }).carriers.all;
    const lines = targets?.map((each) => `${describeTraffic(each.traffic)} ${each.keepsClientAddress}`);
    return { isInternetFacing, targets: lines };
  };
  const preserve = (Value: unknown) => ({ TargetGroupAttributes: [{ Key: 'preserve_client_ip.enabled', Value }] });

  test.each([
    [undefined, true],
    ['internet-facing', true],
    ['internal', false],
    [ref('Open'), undefined],
  ])('with the scheme %j faces the internet: %s', (Scheme, isInternetFacing) => {
    expect(balancerOf({ Lb: elb('LoadBalancer', { Scheme }) })).toMatchObject({ isInternetFacing });
  });

  test.each([
    [{}, ['tcp 6443 true']],
    [{ TargetType: 'ip' }, ['tcp 6443 false']],
    [{ TargetType: 'ip', ...preserve('true') }, ['tcp 6443 true']],
    [preserve(false), ['tcp 6443 false']],
    [{ TargetType: 'ip', Protocol: 'TCP_UDP' }, ['tcp 6443 true', 'udp 6443 true']],
    [{ Protocol: 'HTTPS' }, ['tcp 6443 false']],
    [{ Targets: [{ Id: 'i-1' }, { Id: 'i-2', Port: 22 }] }, ['tcp 6443 true', 'tcp 22 true']],
    [{ TargetType: 'lambda' }, []],
    [preserve(ref('Open')), undefined],
    [{ Port: ref('Open') }, undefined],
  ])('passes connections to a target group with %j as %j', (props, targets) => {
    const Targets = elb('TargetGroup', { Protocol: 'TCP', Port: 6443, ...props });
    expect(balancerOf({ Targets }).targets).toEqual(targets);
  });

  test("has its listeners' rules' targets, and none that are known if a listener or a target group is elsewhere", () => {
    const Actions = [{ ForwardConfig: { TargetGroups: [{ TargetGroupArn: ref('More') }] } }];
    const Rule = elb('ListenerRule', { ListenerArn: ref('Ear'), Actions });
    const More = elb('TargetGroup', { Protocol: 'HTTP', Port: 80 });
    expect(balancerOf({ Rule, More }).targets).toEqual(['tcp 6443 true', 'tcp 80 false']);
    expect(balancerOf({ Rule }).targets).toBeUndefined();
    expect(balancerOf({ Ear: undefined }).targets).toBeUndefined();
  });

  test('of the classic kind never keeps the address', () => {
    const Listeners = [{ LoadBalancerPort: 443, InstancePort: '6443', Protocol: 'TCP' }];
    const Lb = typed('AWS::ElasticLoadBalancing::LoadBalancer', { Listeners, SecurityGroups: [ref('A')] });
    expect(balancerOf({ Lb })).toEqual({ isInternetFacing: true, targets: ['tcp 6443 false'] });
    expect(machines({ Lb })).toEqual(['loadBalancer Lb: A']);
  });
});

test('a database or a function is a service, if it has groups', () => {
  expect(
    machines({
      Db: typed('AWS::RDS::DBInstance', { VPCSecurityGroups: [ref('A')] }),
      Inside: typed('AWS::Lambda::Function', { VpcConfig: { SecurityGroupIds: [ref('B')] } }),
      Outside: typed('AWS::Lambda::Function', {}),
    }),
  ).toEqual(['service Db: A', 'service Inside: B']);
});

test('a prefix list has contents only if every entry is known', () => {
  const contentsOf = (...Entries: object[]) =>
    read({ List: resource('PrefixList', { Entries }) }).prefixLists.all[0].contents;
  const office = { Cidr: '192.0.2.0/24' };
  expect(texts(contentsOf(office)!)).toEqual(['192.0.2.0/24']);
  expect(contentsOf(office, { Cidr: ref('Open') })).toBeUndefined();
  expect(contentsOf({ 'Fn::If': ['Maybe', office, ref('AWS::NoValue')] })).toBeUndefined();
});

test('a rule that is a resource has its logical ID', () => {
  const Ssh = resource('SecurityGroupIngress', { GroupId: ref('A'), ...tcp(22, 'B') });
  expect(read({ Ssh }).groups.all[0].rules.map(({ id }) => id)).toEqual([undefined, undefined, 'Ssh']);
});

test('a tag is recorded with its holes, and does not keep a group from being found where it is deployed', () => {
  const Tags = [
    { Key: { 'Fn::Join': ['', ['kubernetes.io/cluster/', ref('Open')]] }, Value: 'owned' },
    { Key: 'Name', Value: { 'Fn::Sub': '${Open}-master' } },
  ];
  const templates = read({ A: group([], { Tags, GroupDescription: 'Masters' }) });
  const [{ name, tags }] = templates.groups.all;
  expect(Object.fromEntries(tags)).toEqual({ 'kubernetes.io/cluster/${Open}': 'owned', Name: '${Open}-master' });
  const SecurityGroups = [{ GroupId: 'sg-1', Description: 'Masters', Tags: [{ Key: 'Name', Value: 'x-master' }] }];
  const deployed = new DeployedResources(templates, inventoryOf([{ SecurityGroups }]), []);
  expect(deployed.counterpartsOf(name).map(({ key }) => key)).toEqual(['sg-1']);
});
