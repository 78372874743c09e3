// `check` judges machines: each has all the groups that it carries, and a rule must be for everybody whom it lets in.
import { group, PLACED, QUERIES, resource, SHOP, tcp, template } from '../support/by-hand';
import { checked, command, fileOf, findingsOf } from '../support/command';

const ref = (name: string) => ({ Ref: name });
const udp = (port: number, peer: string) => ({ ...tcp(port, peer), IpProtocol: 'udp' });
const instance = (groups: string[], more = {}, outer = {}) =>
  resource('Instance', { SecurityGroupIds: groups.map(ref), ...more }, outer);
const balancer = (Properties: object) => ({ Type: 'AWS::ElasticLoadBalancingV2::LoadBalancer', Properties });
const subnet = (CidrBlock: string) => resource('Subnet', { CidrBlock, VpcId: ref('Vpc') });
const NETWORK = {
  Vpc: resource('VPC', { CidrBlock: '10.0.0.0/16' }),
  One: subnet('10.0.1.0/24'),
  Two: subnet('10.0.2.0/24'),
};

// From https://docs.k3s.io/installation/requirements: the API, the kubelet, Flannel's VXLAN, and etcd among servers.
const API = tcp(6443, 'Nodes');
const AMONG_NODES = [tcp(10250, 'Nodes'), udp(8472, 'Nodes')];
const etcd = (peer: string) => tcp([2379, 2380], peer);
const SHARED = '--platform k3s --role server=Servers,Nodes --role agent=Nodes';
const ALIKE = '--platform k3s --role server=Nodes --role agent=Nodes';

function k3s({ servers = [] as object[], nodes = [] as object[] }, resources = {}, sections = {}) {
  const groups = { Servers: group([API, ...servers]), Nodes: group([...AMONG_NODES, ...nodes]) };
  return [{ ...sections, Resources: { ...groups, ...resources } }];
}
const oneGroup = (rules: object[] = [], resources = {}) => [
  { Resources: { Nodes: group([API, ...AMONG_NODES, ...rules]), ...resources } },
];
const reportOf = (files: unknown[], ...flags: string[]) =>
  command('check', [fileOf(files[0])], ...flags).output.replace(/\s+/g, ' ');
const worldOpen = (files: unknown[], ...flags: string[]) =>
  command('check --fail-on world', [fileOf(files[0])], ...flags).status === 1;

describe('a group that several roles share', () => {
  const HA = `${SHARED} --set embeddedEtcd=true`;

  test('lets them all in, as a source', () => {
    expect(checked(k3s({ servers: [etcd('Servers')] }), HA)).toEqual([]);
    expect(checked(k3s({ servers: [etcd('Nodes')] }), HA)).toEqual(['excess Servers ingress tcp 2379-2380 Nodes']);
  });

  test('opens its ports on them all', () => {
    expect(checked(k3s({ nodes: [etcd('Servers')] }), HA)).toEqual(['excess Nodes ingress tcp 2379-2380 Servers']);
    // Nor does a guess at the clients excuse the API's port on the agents.
    expect(checked(k3s({ nodes: [tcp(6443, '192.0.2.0/24')] }), SHARED)).toEqual([
      'excess Nodes ingress tcp 6443 192.0.2.0/24',
    ]);
  });

  test('makes an outside party that has it no agent', () => {
    const files = k3s({ nodes: [tcp(22, 'Bastion')] }, { Bastion: group() });
    expect(checked(files, SHARED, '--role sshClients=Bastion')).toEqual([]);
    expect(checked(files, SHARED, '--role sshClients=Bastion,Nodes')).toContain('excess Nodes ingress tcp 10250 Nodes');
  });

  test('is one kind of machine if they have no other, and a note says so', () => {
    const { output, status } = command(
      'check',
      [fileOf(oneGroup([etcd('Nodes')])[0])],
      ALIKE,
      '--set embeddedEtcd=true',
    );
    expect(status).toBe(0);
    expect(output).toMatch(/server and agent have the same security groups/);
  });

  test('has one finding for a rule that it lacks', () => {
    const files = [{ Resources: { Servers: group([API]), Nodes: group([tcp(10250, 'Nodes')]) } }];
    expect(checked(files, SHARED)).toEqual(['missing Nodes ingress udp 8472 Nodes']);
  });

  test('is judged the same from a firewall file, where accepting a part leaves the rest', () => {
    const withFile = (accept: object[]) => [
      '--firewall',
      fileOf({
        formatVersion: 1,
        clusters: { prod: { platform: 'k3s', server: { group: ['Servers', 'Nodes'] }, agent: { group: 'Nodes' } } },
        accept,
      }),
    ];
    expect(checked(k3s({ servers: [tcp(2379, 'Nodes')] }), withFile([]))).toEqual([
      'excess Servers ingress tcp 2379 Nodes',
    ]);
    const files = [{ Resources: { Servers: group([API]), Nodes: group([tcp(10250, 'Nodes')]) } }];
    expect(checked(files, withFile([{ kind: 'missing', group: 'Servers', reason: 'Later' }]))).toEqual([
      'missing Nodes ingress udp 8472 Nodes',
    ]);
  });
});

describe('a further group of an instance', () => {
  const Debug = group([{ IpProtocol: '-1', CidrIp: '0.0.0.0/0' }]);
  const OPEN = ['excess Debug ingress -1 0.0.0.0/0'];

  test('is judged with the role', () => {
    expect(checked(oneGroup([], { Debug }), ALIKE)).toEqual([]);
    expect(checked(oneGroup([], { Debug, Server: instance(['Nodes', 'Debug']) }), ALIKE)).toEqual(OPEN);
  });

  test('counts on a second interface, and from a launch template', () => {
    const NetworkInterfaces = [['Nodes'], ['Debug']].map((names, DeviceIndex) => ({
      DeviceIndex,
      GroupSet: names.map(ref),
    }));
    expect(checked(oneGroup([], { Debug, Server: resource('Instance', { NetworkInterfaces }) }), ALIKE)).toEqual(OPEN);
    const Template = resource('LaunchTemplate', {
      LaunchTemplateData: { SecurityGroupIds: ['Nodes', 'Debug'].map(ref) },
    });
    expect(checked(oneGroup([], { Debug, Template }), ALIKE)).toEqual(OPEN);
  });

  test('may be what lets a flow pass, but only for the instances that have it', () => {
    const Common = group([QUERIES]);
    const db = { Common, First: instance(['Db', 'Common']) };
    expect(checked([template([], db)], PLACED)).toEqual([]);
    expect(checked([template([], { ...db, Second: instance(['Db']) })], PLACED)).toEqual([
      'missing Db ingress tcp 5432-5433 Web',
    ]);
  });

  test('may be what a rule names, unless others have it too', () => {
    const web = { Extra: group(), First: instance(['Web', 'Extra']) };
    const files = (more: object) => [template([tcp([5432, 5433], 'Extra')], { ...web, ...more })];
    expect(checked(files({}), PLACED)).toEqual([]);
    expect(checked(files({ Other: instance(['Extra']) }), PLACED)).toEqual(['excess Db ingress tcp 5432-5433 Extra']);
  });

  test('is unknown if the files lack it, or if the instance may not be deployed', () => {
    const Server = resource('Instance', { SecurityGroupIds: [ref('Nodes'), 'sg-0a1b'] });
    expect(checked(oneGroup([], { Server }), ALIKE)).toEqual(['unknown sg-0a1b']);
    expect(
      checked(
        k3s({ servers: [tcp(6443, undefined)].map((rule) => ({ ...rule, SourceSecurityGroupId: 'sg-0a1b' })) }),
        SHARED,
        '--role server=sg-0a1b',
      ),
    ).toEqual(['unknown sg-0a1b']);
    const sections = {
      Parameters: { On: { Type: 'String' } },
      Conditions: { IsOn: { 'Fn::Equals': [ref('On'), 'yes'] } },
    };
    const files = k3s({}, { Debug, Agent: instance(['Nodes', 'Debug'], {}, { Condition: 'IsOn' }) }, sections);
    expect(checked(files, SHARED)).toEqual(['unknown Debug ingress -1 0.0.0.0/0']);
  });
});

test("a flow is not missing while the files lack one of the role's groups", () => {
  const files = [template([], { Box: resource('Instance', { SecurityGroupIds: [ref('Db'), 'sg-1'] }) })];
  expect(checked(files, PLACED, '--role db=sg-1')).toEqual(['unknown Db ingress tcp 5432-5433 Web', 'unknown sg-1']);
});

describe('something that is no party', () => {
  test("and has a role's group is one finding", () => {
    const Lb = balancer({ Scheme: 'internal', SecurityGroups: [ref('Nodes')] });
    expect(checked(k3s({}, { Lb }), SHARED)).toEqual(['excess Nodes Lb']);
  });

  test('and has a group that only an outbound rule names is one finding too', () => {
    const Web = group([], { SecurityGroupEgress: [tcp([5432, 5433], 'Db', 'Destination')] });
    const Lb = balancer({ Scheme: 'internal', SecurityGroups: [ref('Db')] });
    const flags = [...SHOP, '--role=web=Web', '--role=db=Db,Storage'];
    expect(checked([template([QUERIES], { Web, Storage: group() })], flags)).toEqual([]);
    expect(checked([template([QUERIES], { Web, Storage: group(), Lb })], flags)).toEqual(['excess Db Lb']);
  });

  test("and has only some of a role's groups is unknown", () => {
    expect(checked(k3s({}, { Half: instance(['Servers']) }), SHARED)).toEqual(['unknown Servers Half']);
  });

  test("and has some of a role's groups is unknown while it may have the others", () => {
    const withGroups = (...more: object[]) => {
      const Half = resource('Instance', { SecurityGroupIds: [ref('Servers'), ...more] });
      const files = k3s({ servers: [etcd('Servers')] }, { Half, Lookup: { Type: 'Custom::Lookup' } });
      return checked(files, SHARED, '--set embeddedEtcd=true');
    };
    expect(withGroups()).toEqual(['excess Servers Half']);
    expect(withGroups({ 'Fn::GetAtt': ['Lookup', 'GroupId'] })).toEqual(['unknown Servers Half', 'unknown']);
  });

  test("is unknown if its groups are, and may be a role's", () => {
    const other = {
      Parameters: { Groups: { Type: 'CommaDelimitedList' } },
      Resources: { Vm: resource('Instance', { SecurityGroupIds: ref('Groups') }) },
    };
    expect(checked([...k3s({}), other], SHARED)).toEqual(['unknown']);
  });
});

describe("a rule for a role's subnet", () => {
  const inVpc = { VpcId: ref('Vpc') };
  const shop = (peer: string, machines: object) => [
    {
      Resources: {
        ...NETWORK,
        Web: group([], inVpc),
        Db: group([tcp([5432, 5433], peer)], inVpc),
        Other: group([], inVpc),
        ...machines,
      },
    },
  ];
  const at = (name: string, where: string, more = {}) => instance([name], { SubnetId: ref(where), ...more });
  const APART = { Server: at('Web', 'One'), Database: at('Db', 'Two') };
  const EXCESS = ['excess Db ingress tcp 5432-5433 10.0.1.0/24'];

  test('is explained by where its instances are', () => {
    expect(checked(shop('10.0.1.0/24', APART), PLACED)).toEqual([]);
    expect(checked(shop('10.0.1.0/24', { ...APART, Second: at('Web', 'Two') }), PLACED)).toEqual([
      'missing Db ingress tcp 5432-5433 Web',
    ]);
  });

  test('is excess if another role, or a stranger, lives there too', () => {
    expect(checked(shop('10.0.1.0/24', {}), PLACED, '--role web=One --role db=One')).toEqual(EXCESS);
    expect(checked(shop('10.0.1.0/24', { ...APART, Build: at('Other', 'One') }), PLACED)).toEqual(EXCESS);
    expect(checked(shop('10.0.1.0/24', { ...APART, Build: at('Other', 'Two') }), PLACED)).toEqual([]);
  });

  test("may be narrowed to an instance's own address, which no neighbour can have", () => {
    const machines = { Server: at('Web', 'One', { PrivateIpAddress: '10.0.1.5' }), Database: at('Db', 'One') };
    expect(checked(shop('10.0.1.5/32', machines), PLACED)).toEqual([]);
    // To name the subnet too says nothing new, but one where the files show no instance is for more of them.
    expect(checked(shop('10.0.1.5/32', machines), PLACED, '--role web=One')).toEqual([]);
    expect(checked(shop('10.0.1.5/32', machines), PLACED, '--role web=One,Two')).toEqual([
      'missing Db ingress tcp 5432-5433 Web',
    ]);
  });

  test('is unknown if an instance there may be of that role', () => {
    const Maybe = at('Other', 'One', { SecurityGroupIds: [{ 'Fn::GetAtt': ['Lookup', 'GroupId'] }] });
    expect(checked(shop('10.0.1.0/24', { ...APART, Maybe, Lookup: { Type: 'Custom::Lookup' } }), PLACED)).toEqual([
      'unknown Db ingress tcp 5432-5433 10.0.1.0/24',
      'unknown',
    ]);
    const Db = group([QUERIES, tcp([5432, 5433], '10.0.1.0/24')], inVpc);
    expect(checked(shop('Web', { Db, Maybe, Lookup: { Type: 'Custom::Lookup' } }), PLACED)).toEqual([
      'unknown Db ingress tcp 5432-5433 10.0.1.0/24',
      'unknown',
    ]);
  });

  test("does not stand for the role's other subnet, whose range is not known", () => {
    const withRules = (...more: object[]) => {
      const Db = group([tcp([5432, 5433], '10.0.1.0/24'), ...more], inVpc);
      const [file] = shop('Web', { Db, Three: resource('Subnet', { ...inVpc, CidrBlock: ref('Range') }) });
      return checked([{ ...file, Parameters: { Range: { Type: 'String' } } }], PLACED, '--role web=One,Three');
    };
    expect(withRules()).toEqual(['unknown Db ingress tcp 5432-5433 Web']);
    expect(withRules(tcp([5432, 5433], '10.0.3.0/24'))).toEqual(['unknown Db ingress tcp 5432-5433 Web']);
    expect(withRules(tcp([5432, 5433], ref('Range')))).toEqual([]);
  });

  test('may be outbound, for the calls of a party whose range holds the instances', () => {
    const Web = group([], {
      ...inVpc,
      SecurityGroupEgress: [5432, 5433, 8008].map((port) => tcp(port, 'Db', 'Destination')),
    });
    const withAdmins = (range: string) => {
      const Db = group([QUERIES, tcp(8008, range)], inVpc);
      return checked(shop('Web', { ...APART, Web, Db }), PLACED, `--role admins=${range}`);
    };
    expect(withAdmins('10.0.0.0/16')).toEqual([]);
    expect(withAdmins('10.0.2.0/24')).toEqual(['excess Web egress tcp 8008 Db']);
  });

  test("need not be the only one for a party that is the whole VPC, which holds any group's members", () => {
    const Db = group([QUERIES, tcp(8008, 'Other'), tcp(8008, '10.0.0.0/16')], inVpc);
    expect(checked(shop('Web', { Db }), PLACED, '--role admins=10.0.0.0/16')).toEqual([]);
    expect(checked(shop('Web', { Db }), PLACED, '--role admins=One')).toContain('excess Db ingress tcp 8008 Other');
  });

  test('is unknown while another role may live there', () => {
    const files = k3s({ servers: [etcd('10.0.1.0/24')] }, NETWORK);
    const flags = `${SHARED} --set embeddedEtcd=true --role server=One`;
    expect(checked(files, flags)).toEqual(['unknown Servers ingress tcp 2379-2380 10.0.1.0/24']);
    expect(checked(files, flags, '--role agent=Two')).toEqual([]);
  });

  test('is for whoever lives there if the party is only that range', () => {
    const files = shop('10.0.1.0/24', { Build: at('Other', 'One') });
    expect(checked(files, SHOP, '--role web=10.0.1.0/24 --role db=Db')).toEqual([]);
  });
});

describe('a load balancer', () => {
  const behind = (rule: object, Nlb?: object) => oneGroup([tcp(6443, 'Lb')], { Lb: group([rule]), Nlb });
  const withGroup = (Scheme: string) => balancer({ Type: 'network', Scheme, SecurityGroups: [ref('Lb')] });
  const WORLD = tcp(6443, '0.0.0.0/0');

  test.each([
    ['is in the files', withGroup('internet-facing'), ''],
    ['is known by its group alone', undefined, ''],
    ["is given as the API's clients", withGroup('internet-facing'), '--role apiClients=Lb'],
  ])('that %s opens the API to the world', (_, Nlb, flags) => {
    expect(checked(behind(WORLD, Nlb), ALIKE, flags)).toEqual(['excess Lb ingress tcp 6443 0.0.0.0/0']);
    expect(worldOpen(behind(WORLD, Nlb), ALIKE, flags)).toBe(true);
    expect(checked(behind(tcp(6443, '192.0.2.0/24'), Nlb), ALIKE, flags)).toEqual([]);
  });

  test('that the files show is unknown if they lack its group', () => {
    const rule = { IpProtocol: 'tcp', FromPort: 6443, ToPort: 6443, SourceSecurityGroupId: 'sg-1' };
    const withScheme = (Scheme: string) =>
      checked(
        oneGroup([rule], { Nlb: balancer({ Type: 'network', Scheme, SecurityGroups: ['sg-1'] }) }),
        ALIKE,
        '--role apiLoadBalancer=sg-1',
      );
    expect(withScheme('internet-facing')).toEqual(['unknown sg-1']);
    expect(withScheme('internal')).toEqual(['unknown sg-1']);
    expect(checked(oneGroup([rule]), ALIKE, '--role apiLoadBalancer=sg-1')).toEqual([]);
  });

  test('that is internal opens it only to what can be routed there', () => {
    expect(checked(behind(WORLD, withGroup('internal')), ALIKE)).toHaveLength(1);
    expect(worldOpen(behind(WORLD, withGroup('internal')), ALIKE)).toBe(false);
  });

  test('may be open to the world for ingress', () => {
    const Lb = group([tcp(443, '0.0.0.0/0')]);
    expect(checked(oneGroup([tcp(443, 'Lb')], { Lb, Nlb: withGroup('internet-facing') }), ALIKE)).toEqual([]);
  });

  test('may not be open to the world on a port of ingress that leads to the API', () => {
    const files = (InstancePort: number) =>
      oneGroup([tcp(6443, 'Lb'), tcp(443, 'Lb')], {
        Lb: group([tcp(443, '0.0.0.0/0'), tcp(6443, 'Nodes')]),
        Elb: {
          Type: 'AWS::ElasticLoadBalancing::LoadBalancer',
          Properties: { SecurityGroups: [ref('Lb')], Listeners: [{ LoadBalancerPort: 443, InstancePort }] },
        },
      });
    for (const flags of [
      '',
      '--role apiLoadBalancer=Lb --role ingressLoadBalancer=Lb --role ingressClients=0.0.0.0/0',
    ]) {
      const excessWith = (port: number) => checked(files(port), ALIKE, flags).filter((line) => /^excess/.test(line));
      expect(excessWith(443)).toEqual([]);
      expect(excessWith(6443)).toEqual(['excess Lb ingress tcp 443 0.0.0.0/0']);
      expect(reportOf(files(6443), ALIKE, flags)).toMatch(/Anyone reaches the Kubernetes API on servers through.*NAT/);
    }
  });

  test("with no group passes the world through a rule for its subnet, unless it keeps its clients' addresses", () => {
    const files = (TargetType: string, Scheme = 'internet-facing', rule = tcp(6443, '10.0.1.0/24')) =>
      oneGroup([rule], {
        ...NETWORK,
        Nlb: balancer({ Type: 'network', Scheme, Subnets: [ref('One')] }),
        Targets: {
          Type: 'AWS::ElasticLoadBalancingV2::TargetGroup',
          Properties: { Protocol: 'TCP', Port: 6443, TargetType },
        },
        Listener: {
          Type: 'AWS::ElasticLoadBalancingV2::Listener',
          Properties: {
            LoadBalancerArn: ref('Nlb'),
            Protocol: 'TCP',
            Port: 6443,
            DefaultActions: [{ Type: 'forward', TargetGroupArn: ref('Targets') }],
          },
        },
      });
    expect(checked(files('ip'), ALIKE)).toEqual(['excess Nodes ingress tcp 6443 10.0.1.0/24']);
    expect(worldOpen(files('ip'), ALIKE)).toBe(true);
    expect(checked(files('instance'), ALIKE)).toEqual([]);
    expect(checked(files('ip', 'internal'), ALIKE)).toEqual([]);

    const wide = (Scheme: string) => files('ip', Scheme, tcp([6000, 7000], '10.0.0.0/16'));
    expect(findingsOf(wide('internet-facing'), ALIKE)).toMatchObject([
      { openToWorld: true, fromPort: 6443 },
      { openToWorld: false, fromPort: 6000 },
    ]);
    expect(reportOf(wide('internal'), ALIKE)).toContain('The connections or health checks of Nlb come in through');
  });
});

describe('what is assumed', () => {
  test('excuses the world on 80 and 443 for ingress, and not for the API', () => {
    expect(checked(oneGroup([tcp(80, '0.0.0.0/0'), tcp(443, '::/0')]), ALIKE)).toEqual([]);
    const files = [{ Resources: { Nodes: group([tcp(443, '0.0.0.0/0'), ...AMONG_NODES]) } }];
    expect(checked(files, ALIKE, '--set apiPort=443')).toEqual(['excess Nodes ingress tcp 443 0.0.0.0/0']);
  });

  test("does not include what the vendor's own table opens to the world, of which a note warns", () => {
    const file = fileOf({ Resources: { Nodes: group([tcp(22, '0.0.0.0/0')]) } });
    const worldOf = (flags: string) =>
      command('check --fail-on world --platform rancher-nodes --role nodes=Nodes', [file], flags);
    expect(worldOf('')).toMatchObject({
      status: 0,
      output: expect.stringMatching(/allows adminClients .*from anywhere/),
    });
    expect(worldOf('--role adminClients=192.0.2.0/24').status).toBe(1);
  });

  test('does not cover a missing pod network', () => {
    const rules = [
      API,
      etcd('Nodes'),
      tcp(10250, 'Nodes'),
      tcp([30000, 32767], 'Nodes'),
      { ...tcp([30000, 32767], 'Nodes'), IpProtocol: 'udp' },
    ];
    const files = (...more: object[]) => [{ Resources: { Nodes: group([...rules, ...more]) } }];
    const flags = '--platform kubeadm --role controlPlane=Nodes --role worker=Nodes';
    expect(checked(files(), flags)).toEqual(['unknown Nodes']);
    expect(checked(files(), flags, '--set cni=none')).toEqual([]);
    expect(checked(files(udp(8472, 'Nodes')), flags)).toEqual(['excess Nodes ingress udp 8472 Nodes']);
  });
});

describe('a prefix list', () => {
  const files = (port: number, ...cidrs: string[]) =>
    k3s(
      { servers: [{ ...tcp(port, undefined), SourcePrefixListId: cidrs.length > 0 ? ref('List') : 'pl-0a1b' }] },
      { List: resource('PrefixList', { Entries: cidrs.map((Cidr) => ({ Cidr })) }) },
    );

  test('is judged by what it holds', () => {
    const clients = '--role apiClients=192.0.2.0/24';
    expect(checked(files(6443, '192.0.2.0/25', '192.0.2.128/25'), SHARED, clients)).toEqual([]);
    expect(checked(files(6443, '192.0.2.0/25'), SHARED, clients)).toEqual([
      'missing Servers ingress tcp 6443 192.0.2.128/25',
    ]);
    expect(checked(files(6443, '192.0.2.0/23'), SHARED, clients)).toEqual(['excess Servers ingress tcp 6443 List']);
  });

  test.each(['', '--role apiClients=List'])('that holds the world is open to the world: %j', (flags) => {
    expect(findingsOf(files(6443, '192.0.2.0/24'), SHARED, flags)).toEqual([]);
    expect(worldOpen(files(6443, '192.0.2.0/24', '0.0.0.0/0'), SHARED, flags)).toBe(true);
  });

  test('whose contents are not known is not guessed to be the clients', () => {
    expect(checked(files(6443), SHARED)).toEqual(['unknown Servers ingress tcp 6443 pl-0a1b']);
    expect(checked(files(6443), SHARED, '--role apiClients=pl-0a1b')).toEqual([]);
  });
});

test('a further group opens the instances that have it, and not the whole role', () => {
  const resources = {
    Ssh: group([tcp(22, '0.0.0.0/0')]),
    Node: instance(['Nodes']),
    Bastion: instance(['Nodes', 'Ssh']),
  };
  expect(reportOf(oneGroup([], resources), ALIKE)).toContain('Anyone reaches SSH on Bastion.');
  const hosts = [{ group: 'Nodes' }, { group: ['Nodes', 'Ssh'] }];
  const file = fileOf({ formatVersion: 1, clusters: { c: { platform: 'k3s', server: hosts, agent: hosts } } });
  expect(reportOf(oneGroup([], resources), `--firewall ${file}`)).toContain('Anyone reaches SSH on Bastion.');
});

test.each([
  { IpProtocol: 'icmp', FromPort: 3, ToPort: 4, CidrIp: '0.0.0.0/0' },
  { IpProtocol: 'icmpv6', FromPort: 2, ToPort: -1, CidrIpv6: '::/0' },
])('path MTU discovery over $IpProtocol is reported, with no advice to remove it', (rule) => {
  const report = reportOf(oneGroup([rule]), ALIKE);
  expect(report).toContain('This is path MTU discovery');
  expect(report).not.toMatch(/remove it/);
});

test("a parameter without a value is a known peer, if it is given as a party's group", () => {
  const Parameters = { Admins: { Type: 'AWS::EC2::SecurityGroup::Id' } };
  const files = k3s({ nodes: [tcp([22, 23], 'Admins')] }, {}, { Parameters });
  expect(checked(files, SHARED, '--role sshClients=Admins')).toEqual(['excess Nodes ingress tcp 22-23 Admins']);
});

test('the rules that EKS gives its own group are not reported while only the control plane has it', () => {
  const Cluster = { Type: 'AWS::EKS::Cluster', Properties: { ResourcesVpcConfig: { SecurityGroupIds: [ref('Api')] } } };
  const Resources = { Cluster, Api: group([tcp(443, 'Nodes')]), Nodes: group([tcp(10250, 'Api')]) };
  const own = { 'Fn::GetAtt': ['Cluster', 'ClusterSecurityGroupId'] };
  const excessWith = (SecurityGroupIds: object[]) =>
    checked(
      [{ Resources: { ...Resources, Node: resource('Instance', { SecurityGroupIds }) } }],
      '--platform eks --role controlPlane=Api --role worker=Nodes',
    ).filter((line) => line.startsWith('excess Cluster.'));
  expect(excessWith([ref('Nodes')])).toEqual([]);
  expect(excessWith([ref('Nodes'), own])).toHaveLength(1);
});

test("a role's further group that only rules name may have any rules", () => {
  const Made = { Type: 'Custom::Group', Properties: { ServiceToken: 'arn' } };
  const files = oneGroup([tcp(6443, 'Made')], { Made });
  expect(checked(files, '--platform k3s --role server=Nodes,Made --role agent=Nodes,Made')).toEqual(['unknown Made']);
});

test("a role's instances in another account are not judged", () => {
  const agent = [{ group: 'Nodes' }, { peerGroup: 'sg-0a1b', account: '111122223333' }];
  const file = fileOf({ formatVersion: 1, clusters: { c: { platform: 'k3s', server: { group: 'Nodes' }, agent } } });
  const rules = [tcp(6443, 'Nodes'), ...AMONG_NODES].map((rule) => ({ ...rule, SourceSecurityGroupId: 'sg-0a1b' }));
  expect(checked(oneGroup(rules), `--firewall ${file}`)).toEqual([]);
});
