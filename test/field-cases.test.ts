// Faults that people have reported in public, each as the input that would have met it. Those of host firewalls
// take real packets, and are in integration/host-firewall-changes.test.ts.
import { checked, findingsOf } from './support/command';
import { core } from './support/core';
import { type Fixture, type Framework, type Output, synthOne } from './support/fixture';
import { FRAMEWORKS } from './support/frameworks';
import { type Machine, obstacle } from './support/packets';

const PAIRS = ['master', 'worker'].flatMap((group) => ['master', 'worker'].map((peer) => [group, peer]));

const portsOf = (rule: object, from: number, to: number) =>
  'FromPort' in rule ? { FromPort: from, ToPort: to } : { from_port: from, to_port: to };

/** The rules as the framework wrote them, whose field for the protocol has this value. */
const written = ({ raw }: Output, protocol: string) =>
  (raw.Resources
    ? Object.values<any>(raw.Resources).map(({ Properties }) => Properties)
    : Object.values<any>(raw.resource).flatMap((ofType) => Object.values<any>(ofType))
  ).filter((fields) => (fields?.IpProtocol ?? fields?.ip_protocol) === protocol);

const apart = ({ lib: { Hosts } }: Framework, fixture: Fixture) => ({
  server: Hosts.subnets(fixture.subnet('servers', '10.0.0.0/24')),
  agent: Hosts.subnets(fixture.subnet('agents', '10.0.2.0/24')),
  networkAcls: true,
});

describe('in the plan', () => {
  const { Cni, Hosts } = core.lib;
  const server: Machine = { address: '10.0.0.9', subnet: 'servers', groups: ['server'], names: ['server'] };
  const agent: Machine = { address: '10.0.2.9', subnet: 'agents', groups: ['agent'], names: ['agent'] };

  // https://github.com/rancher/machine/pull/96 and https://github.com/rancher/machine/pull/180
  test("Rancher's group has grown the ports of Calico and a webhook, and says so to those who give no version", () => {
    const grown = ['nodes in tcp 179 nodes', 'nodes in tcp 5473 nodes', 'nodes in tcp 8443 0.0.0.0/0'];
    expect(synthOne(core, 'RancherNodesSecurityGroup', { version: '2.12' }).lines).toEqual(
      expect.arrayContaining(grown),
    );
    const base = synthOne(core, 'RancherNodesSecurityGroup');
    expect(base.lines.filter((line) => / (179|5473|8443) /.test(line))).toEqual([]);
    expect(base.warning('old-edition')).toContain('newer tables for 2.6 to 2.11, 2.12 to 2.15');
  });

  // https://github.com/openshift/installer/pull/4552
  test('IPsec is open in all four directions, or in none', () => {
    const ipsecLines = (ipsec?: boolean) =>
      synthOne(core, 'OpenShiftClusterRules', { version: '4.22', ipsec }).lines.filter((line) =>
        / (udp 4?500|50) /.test(line),
      );
    const expected = PAIRS.flatMap(([group, peer]) =>
      ['udp 500', 'udp 4500', '50'].map((traffic) => `${group} in ${traffic} ${peer}`),
    );
    expect(ipsecLines(true)).toEqual(expected.sort());
    expect(ipsecLines()).toEqual([]);
  });

  // https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/1830
  test.each([
    ['group', (fixture: Fixture) => Hosts.securityGroup(fixture.group('lb')), 'lb'],
    ['subnet', (fixture: Fixture) => Hosts.subnets(fixture.subnet('lb', '10.0.9.0/24')), '10.0.9.0/24'],
  ])(
    'a balancer given by its %s gets its probes through beside narrowed clients, and nobody else does',
    (_, hosts, peer) => {
      const { lines } = synthOne(core, 'K3sRules', (fixture) => ({
        ingressClients: Hosts.cidrs('192.0.2.0/25'),
        ingressLoadBalancer: hosts(fixture),
      }));
      const expected = ['agent', 'server'].flatMap((role) =>
        [80, 443].flatMap((port) => [peer, '192.0.2.0/25'].map((from) => `${role} in tcp ${port} ${from}`)),
      );
      expect(lines.filter((line) => /^(agent|server) in tcp (80|443) /.test(line))).toEqual(expected.sort());
    },
  );

  // https://github.com/k3s-io/k3s/issues/6719 and https://github.com/aws/amazon-vpc-cni-k8s/pull/503
  test.each([true, false])(
    'replies reach the ports that masquerading picks, with allowAllOutbound: %s',
    (allowAllOutbound) => {
      const output = synthOne(core, 'K3sRules', (fixture) => ({ ...apart(core, fixture), allowAllOutbound }));
      const replies = [1024, 1025, 32767, 32768, 65535].map((port) => ({ protocol: 6, port }));
      expect(obstacle(output, agent, server, { protocol: 6, port: 6443 }, replies)).toBeUndefined();
      expect(obstacle(output, server, agent, { protocol: 6, port: 10250 }, replies)).toBeUndefined();
      expect(output.aclLines('agents')).toContainEqual(expect.stringMatching(/^in 6 1024-65535 /));
      expect(obstacle(output, agent, server, { protocol: 6, port: 6443 }, [{ protocol: 6, port: 1023 }])).toMatch(
        /on the way back/,
      );
    },
  );

  // https://github.com/kubernetes/kops/issues/11787 and
  // https://github.com/awslabs/landing-zone-accelerator-on-aws/issues/242
  test.each([true, false])("Cilium's pings and their replies pass, with allowAllOutbound: %s", (allowAllOutbound) => {
    const output = synthOne(core, 'Rke2Rules', (fixture) => ({
      ...apart(core, fixture),
      cni: Cni.CILIUM,
      allowAllOutbound,
    }));
    const [ping, pong] = [8, 0].map((port) => ({ protocol: 1, port, code: 0 }));
    const stops = [server, agent].flatMap((from) =>
      [server, agent].map((to) => obstacle(output, from, to, ping, [pong])),
    );
    expect(stops).toEqual([undefined, undefined, undefined, undefined]);
    const icmp = output.acls.flatMap(({ entries }) => entries).filter(({ protocol }) => protocol === 1);
    expect(new Set(icmp.map(({ from, to }) => `${from}/${to}`))).toEqual(new Set(['8/0', '0/0', '3/4']));
  });

  // https://github.com/binbashar/le-tf-infra-aws/issues/276
  describe('32 ranges of clients', () => {
    const withClients = (step: number) =>
      synthOne(core, 'K3sRules', (fixture) => ({
        ...apart(core, fixture),
        apiClients: Hosts.cidrs(...Array.from({ length: 32 }, (_, at) => `172.24.${at * step}.0/24`)),
        allowAllOutbound: false,
      }));

    test('merge into one entry if they are consecutive', () => {
      expect(
        withClients(1)
          .aclLines('servers')
          .filter((line) => line.includes('172.24.')),
      ).toEqual(['in 6 6443 172.24.0.0/19', 'out 6 1024-65535 172.24.0.0/19']);
    });

    test('are refused at synthesis if there are gaps', () => {
      expect(() => withClients(2)).toThrow(
        /network ACL of subnet Test\/servers needs 35 inbound entries, and the quota is 20.*Hosts\.covering\(.*quotas\.entriesPerAcl/,
      );
    });
  });
});

describe.each(FRAMEWORKS)('in what $name writes', (framework) => {
  const { Hosts } = framework.lib;

  // https://github.com/rancher/rke2/issues/618
  test('check finds two swapped digits: the port that is missing, and the one that no flow explains', () => {
    const output = synthOne(framework, 'Rke2Rules');
    const [etcd] = written(output, 'tcp').filter((rule) => (rule.FromPort ?? rule.from_port) === 2379);
    const rules = output.raw.Resources ?? output.raw.resource.aws_vpc_security_group_ingress_rule;
    const typo = { ...etcd, ...portsOf(etcd, 2397, 2397) };
    rules.Typo = output.raw.Resources ? { Type: 'AWS::EC2::SecurityGroupIngress', Properties: typo } : typo;
    Object.assign(etcd, portsOf(etcd, 2380, 2380));

    const group = expect.stringMatching(/server/);
    expect(findingsOf([output.raw], '--platform rke2')).toMatchObject([
      {
        kind: 'missing',
        group,
        peer: group,
        fromPort: 2379,
        toPort: 2379,
        message: expect.stringContaining('etcd clients'),
      },
      {
        kind: 'excess',
        group,
        peer: group,
        fromPort: 2397,
        toPort: 2397,
        message: expect.stringContaining('no flow explains'),
      },
    ]);
  });

  // https://github.com/openshift/installer/pull/1550
  test("OpenShift's ICMP rule admits every type, and not echo reply alone", () => {
    const rules = written(synthOne(framework, 'OpenShiftClusterRules', { version: '4.22' }), 'icmp');
    expect(rules.map((rule) => [rule.FromPort ?? rule.from_port, rule.ToPort ?? rule.to_port])).toEqual(
      PAIRS.map(() => [-1, -1]),
    );
  });

  test('check reads an ICMP rule of 0 to 0 as echo reply alone, and reports the rest missing', () => {
    const output = synthOne(framework, 'OpenShiftClusterRules', { version: '4.22' });
    for (const rule of written(output, 'icmp')) Object.assign(rule, portsOf(rule, 0, 0));
    expect(findingsOf([output.raw], '--platform openshift@4.22')).toMatchObject(
      PAIRS.map(() => ({
        kind: 'missing',
        protocol: 'icmp',
        fromPort: -1,
        message: expect.stringContaining('other than type 0 code 0'),
      })),
    );
  });

  // https://github.com/submariner-io/submariner-operator/issues/1501 and
  // https://github.com/hashicorp/terraform-provider-aws/issues/14756
  test("ESP is open beside Submariner's UDP ports, by its number and without ports", () => {
    const output = synthOne(framework, 'SubmarinerRules', { remoteGateways: Hosts.cidrs('172.20.4.0/24') });
    expect(output.lines).toEqual(
      expect.arrayContaining(['50', 'udp 4490', 'udp 4500'].map((traffic) => `gateway in ${traffic} 172.20.4.0/24`)),
    );
    expect(written(output, '50').map((rule) => Object.keys(rule).filter((field) => /port/i.test(field)))).toEqual([[]]);
  });

  // https://github.com/k3s-io/k3s/issues/6719
  test('check reports an ACL whose replies start at 32768', () => {
    const ephemeralPorts = framework.lib.Ports.tcpRange(32768, 65535);
    const { raw } = synthOne(framework, 'K3sRules', (fixture) => ({
      ...apart(framework, fixture),
      ephemeralPorts,
      allowAllOutbound: false,
    }));
    for (const homes of ['--role server=10.0.0.0/24 --role agent=10.0.2.0/24', '']) {
      const found = checked([raw], '--platform k3s', homes);
      expect(found).toContainEqual(expect.stringMatching(/^missing \S*agents\S* ingress tcp 1024-\d+ 10.0.0.0\/24$/i));
      expect(found).toContainEqual(expect.stringMatching(/^missing \S*servers\S* egress tcp \d+-32767 10.0.2.0\/24$/i));
      expect(checked([raw], '--platform k3s --set ephemeralPorts=32768-65535', homes)).toEqual([]);
    }
  });

  // https://github.com/projectcalico/calico/issues/9138 and https://github.com/projectcalico/calico/issues/4503
  test("Calico as its operator's quickstart installs it needs the pods' range within a subnet, and BGP", () => {
    const { Cni, Encapsulation } = framework.lib;
    const props = { cni: Cni.CALICO, encapsulation: Encapsulation.VXLAN_CROSS_SUBNET, bgp: true };
    const output = synthOne(framework, 'KubeadmRules', { ...props, pods: Hosts.cidrs('192.168.0.0/16') });
    for (const group of ['controlPlane', 'worker']) {
      const wanted = ['all 192.168.0.0/16', 'udp 4789 worker', 'tcp 179 worker'];
      expect(output.lines).toEqual(expect.arrayContaining(wanted.map((rule) => `${group} in ${rule}`)));
    }
    expect(output.warning('source-destination-check')).toContain('turn off the source/destination check');
    expect(() => synthOne(framework, 'KubeadmRules', props)).toThrow("Set pods to the pods' CIDRs");
  });

  // https://github.com/rancher/rancher/issues/19187
  test("Rancher's monitoring reaches the node exporter of every node", () => {
    const { lines } = synthOne(framework, 'Rke2Rules', { addOns: [framework.lib.AddOn.RANCHER_MONITORING] });
    expect(lines.filter((line) => line.includes(' 9796 '))).toEqual(
      ['agent', 'server'].flatMap((group) => ['agent', 'server'].map((peer) => `${group} in tcp 9796 ${peer}`)),
    );
  });

  // https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1828
  test("check finds that EKS cannot call the load balancer controller's webhook", () => {
    const { raw } = synthOne(framework, 'EksRules');
    expect(checked([raw], '--platform eks')).toEqual([]);
    expect(findingsOf([raw], '--platform eks --set addOns=aws-load-balancer-controller')).toMatchObject([
      { kind: 'missing', fromPort: 9443, message: expect.stringContaining('AWS Load Balancer Controller') },
    ]);
  });
});
