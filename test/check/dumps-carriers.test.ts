import { parseDocuments } from '../../lib/files/documents';
import { machinesOf } from '../../lib/inventory/machines';
import { readInventory } from '../../lib/inventory/read-inventory';
import { describeTraffic } from '../../lib/model/traffic';

const read = (...outputs: unknown[]) =>
  readInventory(
    outputs.flatMap((each, at) => parseDocuments({ name: `${at}.json`, text: JSON.stringify(each) })),
    new Map(),
  );
/** `instance i-1: sg-1,sg-2 | sg-3`, with a bar between interfaces. */
const machines = (...outputs: unknown[]) =>
  machinesOf(read(...outputs)).map(
    ({ carrier, interfaces }) =>
      `${carrier.kind} ${carrier.name.text}: ${interfaces.map(({ groups }) => groups.map(({ text }) => text)).join(' | ')}`,
  );

const eni = (NetworkInterfaceId: string, groups: string[], more = {}) => ({
  NetworkInterfaceId,
  Groups: groups.map((GroupId) => ({ GroupId })),
  SubnetId: 'subnet-1',
  VpcId: 'vpc-1',
  Description: '',
  InterfaceType: 'interface',
  Status: 'in-use',
  ...more,
});
const on = (InstanceId: string, DeviceIndex: number) => ({ Attachment: { InstanceId, DeviceIndex } });
const ofService = (Description: string, more = {}) => ({ Description, Attachment: { InstanceOwnerId: '1' }, ...more });
const instance = (InstanceId: string, NetworkInterfaces: any[], state = 'running', more = {}) => ({
  InstanceId,
  State: { Name: state },
  NetworkInterfaces,
  SecurityGroups: NetworkInterfaces.at(-1)?.Groups ?? [],
  ...more,
});
const instances = (...Instances: object[]) => ({ Reservations: [{ ReservationId: 'r-1', Instances }] });
const interfaces = (...NetworkInterfaces: object[]) => ({ NetworkInterfaces });

describe('an instance', () => {
  const trunk = eni('eni-2', ['sg-3'], { ...on('i-1', 1), InterfaceType: 'trunk', Description: 'aws-k8s-trunk-eni' });
  const own = [trunk, eni('eni-1', ['sg-1', 'sg-2'], on('i-1', 0))];
  const one = instance('i-1', own);

  test.each<[string, unknown[]]>([
    ['describe-instances', [instances(one)]],
    ['describe-network-interfaces', [interfaces(...own)]],
    ['both', [interfaces(...own), instances(one)]],
    ['--query Reservations', [instances(one).Reservations]],
    ['--query Reservations[].Instances[]', [[one]]],
    ['--query Reservations[*].Instances', [[[one], []]]],
    ['--query NetworkInterfaces', [own]],
    ['two dumps that agree', [instances(one), [instance('i-1', [...own].reverse(), 'stopped')]]],
  ])('has all its interfaces, from %s', (_, outputs) => {
    expect(machines(...outputs)).toEqual(['instance i-1: sg-1,sg-2 | sg-3']);
  });

  test('counts if it is stopped, and not once it is terminated', () => {
    expect(machines([instance('i-1', own, 'stopped'), instance('i-2', [], 'terminated')])).toHaveLength(1);
    expect(machines([instance('i-1', own, 'shutting-down')], own)).toEqual([]);
  });

  test('has its addresses and tags', () => {
    const addresses = { PrivateIpAddress: '10.0.0.5', Ipv4Prefixes: [{ Ipv4Prefix: '10.0.0.16/28' }] };
    const Tags = [{ Key: 'Name', Value: 'server' }];
    const [carrier] = read([instance('i-1', [{ ...own[1], ...addresses }], 'running', { Tags })]).carriers.all;
    expect(carrier.primary.addresses.map(({ text }) => text)).toEqual(['10.0.0.5/32', '10.0.0.16/28']);
    expect(carrier.tags.get('Name')).toBe('server');
  });

  test.each<[unknown[], RegExp]>([
    [[[{ ...one, NetworkInterfaces: undefined }]], /has no NetworkInterfaces/],
    [[[instance('i-1', [{ ...own[1], Groups: null }])]], /has no Groups/],
    [[[eni('eni-1', ['sg-1'])]], /has no Attachment/],
    [[[one], [instance('i-1', [own[1]])]], /0\.json.* disagrees with 1\.json.* about i-1: .* sg-3/],
    [[[one], [{ ...trunk, Groups: [{ GroupId: 'sg-4' }] }]], /0\.json.* disagrees with 1\.json.* about eni-2/],
  ])('is refused if its groups are in doubt (%#)', (outputs, message) => {
    expect(() => read(...outputs)).toThrow(message);
  });
});

test.each<[object, string | undefined]>([
  [ofService('ELB app/web/0a1b'), 'loadBalancer web'],
  [ofService('ELB old', { RequesterId: 'amazon-elb' }), 'loadBalancer old'],
  [ofService('Amazon EKS prod'), 'eksCluster prod'],
  [ofService('RDSNetworkInterface', { RequesterId: 'amazon-rds' }), 'service eni-1'],
  [{ InterfaceType: 'branch', Description: 'aws-k8s-branch-eni' }, 'service eni-1'],
  [{ Description: 'ELB app/web/0a1b', ...on('i-1', 0) }, 'instance i-1'],
  [{ Description: 'ELB test', Status: 'available' }, 'networkInterface eni-1'],
  [{ Description: 'aws-K8S-i-0a1b', Status: 'available' }, undefined],
])('the interface %j is that of %s', (fields, owner) => {
  expect(machines(interfaces(eni('eni-1', ['sg-1'], fields)))).toEqual(owner ? [`${owner}: sg-1`] : []);
});

describe('a load balancer', () => {
  const LoadBalancerArn = 'arn:aws:elasticloadbalancing:eu-west-1:1:loadbalancer/net/api/0a1b';
  const balancer = {
    LoadBalancerArn,
    LoadBalancerName: 'api',
    Scheme: 'internal',
    SecurityGroups: ['sg-1'],
    AvailabilityZones: [{ SubnetId: 'subnet-1' }],
  };
  const own = ['1', '2'].map((n) =>
    eni(`eni-${n}`, ['sg-1'], ofService('ELB net/api/0a1b', { SubnetId: `subnet-${n}` })),
  );
  const targets = (group: object, more = {}) => {
    const TargetGroups = [{ TargetGroupArn: 'arn:1', LoadBalancerArns: [LoadBalancerArn], Port: 53, ...group }];
    return read([balancer], { TargetGroups, ...more }).carriers.all[0].targets?.map(
      ({ traffic, keepsClientAddress }) => `${describeTraffic(traffic)} ${keepsClientAddress}`,
    );
  };

  test('is one with its interfaces', () => {
    expect(machines(own)).toEqual(['loadBalancer api: sg-1']);
    expect(read(own, { LoadBalancers: [balancer] }).carriers.all).toMatchObject([
      { isInternetFacing: false, primary: { subnets: [{ text: 'subnet-1' }, { text: 'subnet-2' }] } },
    ]);
    expect(() => read(own, [{ ...balancer, SecurityGroups: undefined }])).toThrow(/disagrees .* sg-1/);
  });

  test("has its listeners' ports, if they are given", () => {
    const TargetGroups = [
      { TargetGroupArn: 'arn:1', LoadBalancerArns: [LoadBalancerArn], Port: 6443, Protocol: 'TCP', TargetType: 'ip' },
    ];
    const Listeners = [{ ListenerArn: 'arn:2', Port: 443, DefaultActions: [{ TargetGroupArn: 'arn:1' }] }];
    expect(read([balancer], { TargetGroups }, { Listeners }).carriers.all[0].targets).toMatchObject([
      { listenerPort: 443, traffic: { fromPort: 6443 } },
    ]);
  });

  test('is internet-facing if an interface has a public address', () => {
    const schemeOf = (more: object) => read([{ ...own[0], ...more }]).carriers.all[0].isInternetFacing;
    expect([{}, { Association: { PublicIp: '192.0.2.1' } }].map(schemeOf)).toEqual([undefined, true]);
  });

  test.each([
    ['TCP', 'instance', ['tcp 53 true']],
    ['TLS', 'ip', ['tcp 53 false']],
    ['TCP_UDP', 'ip', ['tcp 53 true', 'udp 53 true']],
    ['HTTPS', 'instance', ['tcp 53 false']],
    [undefined, 'lambda', []],
    ['SCTP', 'ip', undefined],
  ])('passes %s on to targets of the type %s', (Protocol, TargetType, expected) => {
    expect(targets({ Protocol, TargetType })).toEqual(expected);
  });

  test('has no known targets if some may be missing', () => {
    const group = { Protocol: 'TCP', TargetType: 'ip' };
    expect(targets(group, { NextMarker: 'abc' })).toBeUndefined();
    expect(targets({ ...group, LoadBalancerArns: [] })).toBeUndefined();
    expect(targets({ ...group, Port: 1 })).toBeUndefined();
  });

  test('of the classic kind has its listeners for targets', () => {
    const classic = {
      LoadBalancerName: 'old',
      VPCId: 'vpc-1',
      Scheme: 'internet-facing',
      SecurityGroups: ['sg-1'],
      Subnets: ['subnet-1'],
      ListenerDescriptions: [{ Listener: { LoadBalancerPort: 443, InstancePort: 6443 } }],
    };
    expect(read([classic], [eni('eni-1', ['sg-1'], ofService('ELB old'))]).carriers.all).toMatchObject([
      { isInternetFacing: true, targets: [{ traffic: { fromPort: 6443 }, keepsClientAddress: false }] },
    ]);
  });
});

const version = (VersionNumber: number, LaunchTemplateData: object) => ({
  LaunchTemplateId: 'lt-1',
  LaunchTemplateName: 'agents',
  VersionNumber,
  DefaultVersion: VersionNumber === 2,
  LaunchTemplateData,
});
const VERSIONS = { LaunchTemplateVersions: [1, 2, 3].map((n) => version(n, { SecurityGroupIds: [`sg-${n}`] })) };
const group = (GroupId: string, GroupName: string, Tags: object[] = []) => ({
  GroupId,
  GroupName,
  VpcId: 'vpc-1',
  Tags,
});
const MEMBER = instances(
  instance('i-1', [eni('eni-9', ['sg-9'], on('i-1', 0))], 'running', {
    Tags: [{ Key: 'aws:autoscaling:groupName', Value: 'pool' }],
  }),
);

describe('an auto scaling group', () => {
  const pool = (source: object) => ({
    AutoScalingGroups: [{ AutoScalingGroupName: 'pool', VPCZoneIdentifier: 'subnet-1,subnet-2', ...source }],
  });
  const at = (Version?: string) => ({ LaunchTemplate: { LaunchTemplateId: 'lt-1', Version } });

  test.each([
    ['1', 'sg-1'],
    ['$Default', 'sg-2'],
    [undefined, 'sg-2'],
    ['$Latest', 'sg-3'],
    ['4', 'the security groups of version 4 of the launch template lt-1'],
  ])('at version %s has %s, and no other version counts', (Version, groups) => {
    expect(machines(pool(at(Version)), VERSIONS)).toEqual([`autoScalingGroup pool: ${groups}`]);
  });

  test('is not needed for the latest and the default version to count', () => {
    expect(machines(VERSIONS)).toEqual(['launchTemplate agents: sg-3', 'launchTemplate agents: sg-2']);
  });

  test('has each template of a mixed policy', () => {
    const of = (Version: string) => ({ LaunchTemplateSpecification: { LaunchTemplateName: 'agents', Version } });
    const MixedInstancesPolicy = { LaunchTemplate: { ...of('1'), Overrides: [{}, of('3')] } };
    expect(machines(pool({ MixedInstancesPolicy }), VERSIONS)).toEqual([
      'autoScalingGroup pool: sg-1',
      'autoScalingGroup pool: sg-3',
    ]);
  });

  test("has its template's interfaces, and the default group where one names none", () => {
    const NetworkInterfaces = [{ DeviceIndex: 1 }, { DeviceIndex: 0, Groups: ['sg-1'] }];
    expect(machines(pool(at('1')), [version(1, { NetworkInterfaces })], [group('sg-0', 'default')])).toEqual([
      'autoScalingGroup pool: sg-1 | sg-0',
    ]);
  });

  test("has its launch configuration's groups, also by name", () => {
    const LaunchConfigurations = ['new', 'old'].map((name) => ({
      LaunchConfigurationName: name,
      SecurityGroups: ['sg-1', name],
    }));
    expect(
      machines(pool({ LaunchConfigurationName: 'new' }), { LaunchConfigurations }, [group('sg-2', 'new')]),
    ).toEqual(['autoScalingGroup pool: sg-1,sg-2']);
  });

  test('whose template is not given has its instances stand for it', () => {
    expect(machines(pool(at('1')), MEMBER)).toEqual(['instance i-1: sg-9']);
  });
});

describe('in EKS', () => {
  const ARN = 'arn:aws:eks:eu-west-1:1';
  const resourcesVpcConfig = {
    vpcId: 'vpc-1',
    subnetIds: ['subnet-1'],
    securityGroupIds: ['sg-7'],
    clusterSecurityGroupId: 'sg-8',
  };
  const CLUSTER = { cluster: { name: 'prod', arn: `${ARN}:cluster/prod`, resourcesVpcConfig } };
  const own = ['eni-1', 'eni-2'].map((id) => eni(id, ['sg-7', 'sg-8'], ofService('Amazon EKS prod')));
  const nodes = (more = {}, resources = {}) => ({
    nodegroup: {
      nodegroupName: 'blue',
      nodegroupArn: `${ARN}:nodegroup/prod/blue/0a1b`,
      clusterName: 'prod',
      subnets: ['subnet-1'],
      resources: { autoScalingGroups: [{ name: 'pool' }], ...resources },
      ...more,
    },
  });
  const launchTemplate = { id: 'lt-1', version: '1' };

  test('a cluster is one with its interfaces', () => {
    expect(machines(own, CLUSTER)).toEqual(['eksCluster prod: sg-8,sg-7']);
  });

  test("the cluster's own group is known by its tag", () => {
    const groups = [group('sg-7', 'a'), group('sg-8', 'b', [{ Key: 'aws:eks:cluster-name', Value: 'prod' }])];
    expect(machines(own, groups, nodes())).toEqual(['eksCluster prod: sg-7,sg-8', 'nodeGroup blue: sg-8']);
  });

  test.each<[unknown[], string]>([
    [[nodes()], 'sg-8'],
    [[nodes({}, { remoteAccessSecurityGroup: 'sg-6' })], 'sg-8,sg-6'],
    [[nodes({ launchTemplate }), VERSIONS], 'sg-1'],
    [[nodes({ launchTemplate }), [version(1, {})]], 'sg-8'],
    [[nodes({ launchTemplate })], 'the security groups of version 1 of the launch template lt-1'],
  ])('a node group has the groups that EKS gives it (%#)', (outputs, groups) => {
    expect(machines(CLUSTER, ...outputs).slice(1)).toEqual([`nodeGroup blue: ${groups}`]);
  });

  test('instances stand for a node group whose template or cluster is not given', () => {
    expect(machines(nodes({ launchTemplate }), MEMBER)).toEqual(['instance i-1: sg-9']);
    expect(machines(nodes(), MEMBER)).toEqual(['instance i-1: sg-9']);
  });
});
