// What the report says of a finding. No advice may expose a cluster, or break one.
import { COLOURED, paintFor, PLAIN } from '../../lib/report/colour';
import { runCommand } from '../../lib/cli/run';
import { dump, group, PLACED, QUERIES, resource, SHOP, tcp, template } from '../support/by-hand';
import { command, fileOf, findingsOf } from '../support/command';

const K3S = '--platform k3s --role server=Servers,Nodes --role agent=Nodes';
const KUBEADM = '--platform kubeadm --role controlPlane=Servers,Nodes --role worker=Nodes';
const VXLAN = { ...tcp(8472, 'Nodes'), IpProtocol: 'udp' };
const allFrom = (CidrIp: string) => ({ IpProtocol: '-1', CidrIp });
const cluster = (ofServers: object[] = [], ofNodes: object[] = [tcp(10250, 'Nodes'), VXLAN], more = {}) => ({
  Resources: { Servers: group([tcp(6443, 'Nodes'), ...ofServers]), Nodes: group(ofNodes), ...more },
});
const textOf = (content: object, ...flags: (string | string[])[]) =>
  command('check', [fileOf(content)], ...flags).output;
const messagesOf = (content: object, ...flags: (string | string[])[]): string[] =>
  findingsOf([content], ...flags).map(({ message }) => message);

describe('who reaches what', () => {
  test('is told in the words of the table', () => {
    expect(messagesOf(cluster([tcp([2379, 2380], 'Nodes')]), K3S, '--set embeddedEtcd=true')).toEqual([
      expect.stringMatching(/^Agents reach etcd on servers\..*First add a rule for inbound tcp 2379-2380 from Servers/),
    ]);
  });

  test('leaves out what is documented', () => {
    const content = cluster([], [{ IpProtocol: '-1', SourceSecurityGroupId: { Ref: 'Nodes' } }]);
    expect(messagesOf(content, K3S, '--set embeddedEtcd=true')).toEqual([
      expect.stringMatching(/^Agents reach every port on servers and agents, including etcd and SSH\./),
    ]);
  });

  test('has etcd before SSH, and SSH before a port that nothing listens on', () => {
    const rules = [tcp(1, '0.0.0.0/0'), tcp(22, '0.0.0.0/0'), tcp(2379, '0.0.0.0/0')];
    expect(textOf(cluster(rules), K3S).match(/(?<=allows inbound tcp )\d+/g)).toEqual(['2379', '22', '1']);
  });

  test('names every party that one missing rule cuts off', () => {
    expect(messagesOf(cluster([], [VXLAN]), K3S)).toEqual([
      expect.stringMatching(/^Servers and agents cannot reach the kubelet\..* from server and agent \(Nodes\)/),
    ]);
  });

  test("does not take the other ports of the kubelet's row for the kubelet", () => {
    const messages = messagesOf(
      cluster(),
      '--platform openshift --set version=4.22 --role master=Servers,Nodes --role worker=Nodes',
    );
    expect(messages.filter((text) => text.includes('10251-10259'))).toEqual([expect.stringMatching(/^Nodes does not/)]);
  });

  test("does not take a port of the user's own matrix for Kubernetes", () => {
    const rules = [QUERIES, tcp(2379, '0.0.0.0/0'), tcp(22, '0.0.0.0/0')];
    expect(messagesOf(template(rules), PLACED).map((text) => /^Anyone reaches (.*?) on/.exec(text)?.[1])).toEqual([
      undefined,
      'SSH',
    ]);
  });

  test('names no service that does not listen there', () => {
    const rules = [
      tcp(443, 'Nodes'),
      tcp([4003, 9000], 'Nodes'),
      { ...tcp([51820, 51821], 'Nodes'), IpProtocol: 'udp' },
    ];
    expect(messagesOf(cluster(rules), K3S, '--set apiPort=443')).toEqual(
      Array(3).fill(expect.stringMatching(/^Servers allows inbound/)),
    );
  });

  test('has names beside IDs', () => {
    expect(textOf(dump([]), PLACED)).toContain('sg-2 "Db" does not allow inbound tcp 5432-5433 from web (sg-1 "Web")');
  });
});

describe('advice', () => {
  test.each([22, 2379, 6443])('for tcp %d from anywhere is to narrow it, and nothing else', (port) => {
    const text = textOf(cluster([tcp(port, '0.0.0.0/0')]), K3S);
    expect(text).toMatch(/Anyone reaches .*(SSH|etcd|API).*\n.*\n +Narrow the rule to the addresses/);
    expect(text).not.toMatch(/--set|=0\.0\.0\.0\/0|'0\.0\.0\.0\/0'/);
  });

  test('for a rule that carries the cluster has what depends on it', () => {
    const content = { Resources: { Servers: group(), Nodes: group([allFrom('10.0.0.0/16')]) } };
    const [{ message, rulesToAdd }] = findingsOf([content], K3S);
    expect(message).toContain('reach every port on servers and agents, including');
    expect(message).toContain('depend on the rule: Kubernetes API and supervisor; Kubelet; VXLAN pod network.');
    expect(message).toMatch(/without a tunnel.*First add 3 exact rules.*allow their addresses first\.$/);
    expect(message).not.toContain('--set');
    expect(rulesToAdd.map(({ fromPort }) => fromPort)).toEqual([6443, 10250, 8472]);
  });

  test("for a balancer that passes anyone on is to narrow the balancer's group", () => {
    const more = {
      Open: group([tcp(6443, '0.0.0.0/0')]),
      Subnet: resource('Subnet', { CidrBlock: '10.0.0.0/24' }),
      Balancer: {
        Type: 'AWS::ElasticLoadBalancingV2::LoadBalancer',
        Properties: { SecurityGroups: [{ Ref: 'Open' }], Subnets: [{ Ref: 'Subnet' }] },
      },
    };
    const flags = '--role apiClients=10.0.0.0/16 --role apiLoadBalancer=none';
    expect(messagesOf(cluster([tcp(6443, '10.0.0.0/16')], undefined, more), K3S, flags)).toEqual([
      expect.stringMatching(/allows anyone with its groups \(Open\).*Narrow the rules of the balancer's groups/),
    ]);
  });

  test('for an open API that the nodes use warns that no group matches them behind a public balancer', () => {
    const content = cluster([], undefined, { Servers: group([tcp(6443, '0.0.0.0/0')]) });
    expect(messagesOf(content, K3S)).toEqual([expect.stringMatching(/First add.*apiClients.*public or NAT addresses/)]);
  });

  test('warns that the pod network may depend on a rule until a plugin is chosen', () => {
    const content = cluster([], [{ ...tcp([0, 65535], 'Nodes'), IpProtocol: 'udp' }]);
    expect(textOf(content, KUBEADM)).not.toContain('Narrow it to them');
    expect(textOf(content, KUBEADM, '--set cni=flannel')).toContain('Narrow it to them');
    const warning = 'the pod network may depend on this rule';
    expect(textOf(content, KUBEADM)).toContain(warning);
    expect(textOf(content, KUBEADM, '--set cni=flannel')).not.toContain(warning);
  });
});

describe('the construct call', () => {
  test('says which reported rules it leaves as they are', () => {
    const SecurityGroupIds = ['Servers', 'Nodes', 'Debug'].map((Ref) => ({ Ref }));
    const more = { Debug: group([allFrom('0.0.0.0/0')]), Server: resource('Instance', { SecurityGroupIds }) };
    expect(textOf(cluster([], undefined, more), K3S)).toMatch(/\}\);\n\nThat removes no rule from Debug\./);
  });

  test('closes outbound traffic only if that is known to be closed', () => {
    const closed = (SecurityGroupEgress: unknown) => {
      const Db = group([QUERIES], { SecurityGroupEgress: [tcp(1, '192.0.2.0/24')] });
      const Parameters = { Range: { Type: 'String' } };
      const content = template([], { Db, Web: group([], { SecurityGroupEgress }) }, { Parameters });
      return textOf(content, PLACED).includes('allowAllOutbound: false');
    };
    expect(closed([tcp([5432, 5433], 'Db', 'Destination')])).toBe(true);
    expect(closed([{ IpProtocol: '-1', CidrIp: { Ref: 'Range' } }])).toBe(false);
  });

  test('does not take the world for a client', () => {
    const content = template([QUERIES], { Web: group([tcp(443, '0.0.0.0/0')]) });
    expect(textOf(content, PLACED)).toContain("clients: Hosts.cidrs('<who may connect");
  });
});

describe('colour', () => {
  test.each([
    [true, { TERM: 'xterm-256color' }, COLOURED],
    [true, { TERM: 'xterm-256color', NO_COLOR: '1' }, PLAIN],
    [true, { TERM: 'dumb' }, PLAIN],
    [false, { TERM: 'xterm-256color' }, PLAIN],
    [false, { FORCE_COLOR: '1' }, COLOURED],
    [true, { TERM: 'xterm-256color', FORCE_COLOR: '0' }, PLAIN],
  ])('with a terminal: %s, and %j', (isTTY, env, paint) => {
    expect(paintFor({ isTTY }, env)).toBe(paint);
  });

  test('is only in the text', () => {
    const args = ['check', fileOf(template([])), ...SHOP, '--role=web=Web', '--role=db=Db'];
    const isColoured = (format: string) =>
      runCommand([...args, '--format', format], COLOURED).output.includes('\u001b');
    expect(['text', 'json', 'sarif'].map(isColoured)).toEqual([true, false, false]);
  });
});
