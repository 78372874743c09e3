// test/integration has real packets, a running firewalld and kube-apiserver.
import { load } from 'js-yaml';
import { command, fileOf, refusal } from '../support/command';

const WORKER =
  '--platform rancher --for worker --role etcd=10.0.0.0/24 --role controlPlane=10.0.1.0/24 --role worker=10.0.2.0/24';
/** What a shell function of the firewalld script prints, without the comments. */
const listIn = (name: string, ...flags: (string | string[])[]) =>
  new RegExp(`^${name}\\(\\) {\n.*\n([^]*?)^END$`, 'm')
    .exec(command('render firewalld', ...flags).output)![1]
    .split('\n')
    .filter((line) => /^[^#]/.test(line));
const richRules = (...flags: string[]) =>
  listIn('rich_rules', ...flags).map((rule) => rule.replace(/ priority="\d+"/, ''));
const rich = (range: string, port: number, protocol = 'tcp') =>
  `rule family="ipv4" source address="${range}" port port="${port}" protocol="${protocol}" accept`;

describe("a host's firewall", () => {
  test("admits what the vendor's table has for the role, its own probes included, and nothing for a party that is not placed", () => {
    expect(richRules(WORKER).sort()).toEqual(
      [
        ...['10.0.0.0/24', '10.0.1.0/24', '10.0.2.0/24'].map((range) => rich(range, 8472, 'udp')),
        rich('10.0.1.0/24', 10250),
        rich('10.0.2.0/24', 9099),
        rich('10.0.2.0/24', 10254),
      ].sort(),
    );
    expect(command('render firewalld --platform k3s --for server').messages).toContain(
      'not set: agent, server, apiClients.',
    );
  });

  test("has the probes from loopback where the role's own range is not given, and never from the world", () => {
    expect(richRules('--platform rancher --for etcd')).toEqual([rich('127.0.0.0/8', 9099)]);
  });

  test("has the Origin table's two rich rules with --trust", () => {
    expect(richRules('--platform openshift --for master --trust 10.1.0.0/16 --trust 10.254.0.0/16')).toEqual([
      'rule family="ipv4" source address="10.1.0.0/16" accept',
      'rule family="ipv4" source address="10.254.0.0/16" accept',
    ]);
  });

  test.each(['firewalld', 'nftables'])('warns in %s when it would shut out SSH', (target) => {
    const warns = (flags: string) =>
      /block SSH|SSH .* blocked/.test(command(`render ${target}`, WORKER, flags).messages);
    expect(['', '--trust 10.42.0.0/16', '--set nodeDriver=true --role server=10.0.3.0/24'].map(warns)).toEqual([
      true,
      true,
      true,
    ]);
    expect(['--role sshClients=192.0.2.0/24', '--role sshClients=none'].map(warns)).toEqual([false, false]);
    expect(command(`render ${target}`, WORKER).output).toMatch(/^# .*(block SSH|SSH .* blocked)/m);
  });

  test("announces the world, which rancher-nodes has from the vendor's table", () => {
    const { output, messages } = command('render nftables --platform rancher --for nodes');
    expect(output).toContain('ip saddr 0.0.0.0/0 tcp dport 22 accept');
    expect(messages).toMatch(/Open to the world: tcp 22, /);
    expect(messages).not.toContain('SSH');
  });

  const icmp = fileOf({
    formatVersion: 1,
    name: 'A',
    roles: 'a',
    flows: [{ sources: 'a', destinations: 'a', ports: 'icmp type 13', purpose: 'Time' }],
  });
  test.each([
    ['render', 'give one of: firewalld, nftables, network-policy'],
    ['render iptables', '"iptables" is not a valid choice'],
    ['render nftables --platform k3s', '--for is missing. Give one of: server, agent.'],
    ['render nftables --platform k3s --for worker', '"worker" is not a role of K3s'],
    [
      'render nftables --platform k3s --for agent --role server=sg-1',
      `"sg-1" is not an address range, and a host's firewall knows no groups`,
    ],
    ['render nftables --platform k3s --for agent --trust 10.0.0.1/8', '--trust: "10.0.0.1/8" has host bits set'],
    ['render firewalld --platform k3s --for agent --trust 10.0.0.0/8;reboot', 'is not a valid address range'],
    [`render firewalld --platform ${icmp} --for a --role a=10.0.0.0/8`, 'no rich rule can be written for icmp type 13'],
    [`render nftables --platform ${icmp} --for a --role a=fd00::/8`, 'has no counterpart for the IPv6 range'],
    ['render network-policy --platform rke2 --for hub', 'Only acm has.'],
    ['render network-policy --platform acm --for spoke', 'Give one of: hub, spokes.'],
    ['render network-policy --platform acm --for hub --namespace A:b', 'is not a valid namespace name'],
    ['render network-policy --platform acm --for hub --trust 10.0.0.0/8', "Unknown option '--trust'"],
  ])('"%s" is refused', (words, message) => {
    expect(refusal(words)).toContain(message);
  });
});

const said = (...flags: (string | string[])[]) => {
  const { status, messages } = command('render', ...flags);
  expect(status).toBe(0);
  return messages;
};
const fileWith = (entry: string) => ['--firewall', fileOf(`formatVersion: 1\nclusters:\n  prod: { ${entry} }`)];

describe("the pods behind a host's firewall", () => {
  const NO_PODS = "The pods' CIDRs are not known";
  const EKS = '--platform eks --for worker --role worker=10.0.1.0/24 --role controlPlane=10.0.0.0/28';

  test.each([
    ['--platform k3s --for server', 'Give --role pods=RANGES, or give --trust RANGES.'],
    ['--platform openshift@4.22 --for master', 'Give --trust RANGES.'],
    ['--platform rancher --for etcd', 'Give --trust RANGES.'],
    [`${EKS} --set cni=cilium`, NO_PODS],
    ['--platform eks --for worker', NO_PODS],
  ])('draw a warning with %s', (flags, warning) => {
    for (const target of ['nftables', 'firewalld']) expect(said(target, flags)).toContain(warning);
  });

  test.each([
    '--platform k3s --for server --trust 10.42.0.0/16',
    '--platform k3s --for server --trust none',
    '--platform k3s --for server --role pods=10.42.0.0/16',
    '--platform k3s --for server --role pods=none',
    '--platform k0s --for worker',
    '--platform k0s --for controller',
    '--platform eks --for controlPlane',
    '--platform acm --for hub',
    EKS,
  ])('draw none with %s', (flags) => {
    expect(said('nftables', flags)).not.toContain(NO_PODS);
  });

  test('are trusted by `pods` in a file, with no word that it is set in vain', () => {
    const file = fileWith('platform: k3s, pods: [10.42.0.0/16, "fd00:42::/56"]');
    expect(listIn('trusted_sources', '--for agent', file)).toEqual(['10.42.0.0/16', 'fd00:42::/56']);
    expect(said('firewalld --for agent', file)).not.toMatch(/pods is set|pods' CIDRs/);
    expect(said('firewalld --for agent', fileWith('platform: k3s'))).toContain('Give prod the key pods, or');
  });

  test.each([
    ['--platform k0s --for controller --role pods=10.42.0.0/16', []],
    ['--platform k0s --for worker', ['10.244.0.0/16']],
    [
      '--platform kubeadm --for worker --set cni=flannel --role worker=10.0.1.0/24 --trust 10.8.0.0/16',
      ['10.8.0.0/16'],
    ],
    [
      '--platform kubeadm --for worker --set cni=calico --set encapsulation=none --role worker=10.0.1.0/24 --role pods=10.8.0.0/16',
      ['10.0.1.0/24', '10.8.0.0/16'],
    ],
    [EKS, ['10.0.1.0/24']],
  ])('with %s, firewalld forwards for %j', (flags, sources) => {
    expect(listIn('trusted_sources', flags)).toEqual(sources);
  });

  test('an extra flow of all traffic opens the machine, and does not make it a router', () => {
    const file = fileWith(
      'platform: k3s, extraFlows: [{ source: 192.0.2.0/24, destination: agent, ports: all, purpose: Backup }]',
    );
    expect(listIn('rich_rules', '--for agent', file)).toEqual([expect.stringContaining('"192.0.2.0/24" accept')]);
    expect(listIn('trusted_sources', '--for agent', file)).toEqual([]);
  });

  test('with the VPC plugin, firewalld names who cannot call them', () => {
    expect(said('firewalld', EKS)).toContain('these parties are outside them: controlPlane.');
    expect(said('firewalld', EKS, '--trust 10.0.0.0/16') + said('nftables', EKS)).not.toContain('outside them');
  });

  test.each([
    ['rke2 --for agent', ['RKE2', 'Calico']],
    ['rke2 --for agent --set cni=cilium', ['RKE2']],
    ['k3s --for agent', ['K3s']],
    ['kubeadm --for worker --set cni=calico', ['Calico']],
    ['kubeadm --for worker --set cni=flannel', []],
    ['eks --for controlPlane --set cni=calico', []],
    ['rancher@2.12 --for worker --set distribution=rke2 --set cni=cilium --set serverDistribution=k3s', ['RKE2']],
    ['rancher@2.12 --for server --set distribution=rke2 --set cni=cilium --set serverDistribution=k3s', ['K3s']],
  ])('for %s, the script says that %j advise against firewalld', (flags, vendors) => {
    const { output } = command('render firewalld --platform', flags);
    expect([...output.matchAll(/^# (\w+).* advises turning firewalld off/gm)].map(([, name]) => name)).toEqual(vendors);
    expect(said('nftables --platform', flags)).not.toContain('advises');
  });
});

describe("ingress and NodePorts behind a host's firewall", () => {
  const [INGRESS, NODE_PORTS] = [
    ['tcp 80', 'tcp 443'],
    ['tcp 30000-32767', 'udp 30000-32767'],
  ];
  const restricted = (...flags: (string | string[])[]) =>
    [...command('render nftables', ...flags).output.matchAll(/(\w+) dport (\S+) fib/g)].map(([, ...words]) =>
      words.join(' '),
    );

  test.each([
    ['k3s --for agent', []],
    ['k3s --for agent --role ingressClients=192.0.2.0/28', INGRESS],
    ['k3s --for agent --role nodePortClients=none', NODE_PORTS],
    ['kubeadm --for controlPlane --role nodePortClients=192.0.2.0/28', NODE_PORTS],
    ['kubeadm --for worker --role ingressClients=192.0.2.0/28', []],
    ['k0s --for controller --role nodePortClients=192.0.2.0/28', []],
    ['rancher@2.12 --for server --role ingressClients=192.0.2.0/28', []],
    ['rancher@2.12 --for server --role uiClients=192.0.2.0/28', INGRESS],
    ['rancher-nodes --for nodes', []],
    ['rancher-nodes --for nodes --role workloadClients=192.0.2.0/28', [...INGRESS, ...NODE_PORTS]],
  ])('with %s, these are restricted: %j', (flags, ports) => {
    expect(restricted('--platform', flags)).toEqual(ports);
  });

  test('a warning names each party that is left out, and its ports', () => {
    const messages = said('nftables --platform k3s --for agent --role nodePortClients=none');
    expect(messages).toMatch(/ingressClients is not set, so its ports are not restricted: .* on tcp 80, tcp 443\./);
    expect(messages).not.toContain('nodePortClients');
    expect(restricted('--for nodes', fileWith('platform: rancher-nodes'))).toEqual([]);
  });

  test('with balancerOnly, the load balancer alone gets through', () => {
    const { output } = command(
      'render nftables --platform k3s --for agent --set balancerOnly=true',
      '--role ingressClients=192.0.2.0/28 --role ingressLoadBalancer=10.0.9.0/24',
    );
    expect(output.split('chain clients')[1].match(/ip saddr .*|drop/g)).toEqual([
      'ip saddr 10.0.9.0/24 tcp dport 80 accept',
      'ip saddr 10.0.9.0/24 tcp dport 443 accept',
      'drop',
    ]);
  });

  test('a load balancer whose addresses are not known is not cut off', () => {
    const file = fileWith(
      'platform: k3s, ingressClients: 192.0.2.0/28, ingressLoadBalancer: { peerGroup: sg-0a1b2c3d }',
    );
    expect(restricted('--for agent', file)).toEqual([]);
    expect(said('nftables --for agent', file)).toContain('The addresses of prod.ingressLoadBalancer are not known');
  });

  test("a warning says that Calico's eBPF data plane gets round the rules", () => {
    const flags = 'nftables --platform kubeadm --for worker --set cni=calico --role nodePortClients=none';
    expect([said(flags), said(flags, '--set ebpf=true')].map((text) => text.includes('eBPF'))).toEqual([false, true]);
  });
});

describe('the NetworkPolicy', () => {
  const textOf = (flags: string) => command('render network-policy --platform acm', flags).output;
  const named = (name: string) => [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } }];
  const both = (port: number) => ['TCP', 'UDP'].map((protocol) => ({ protocol, port }));

  test.each([
    ['hub', 'open-cluster-management', [3001, 4000, 5353, 6443]],
    ['spokes', 'open-cluster-management-agent-addon', [6443]],
  ])("for %s has the safe shape, and marks the vendor's rows", (role, namespace, vendors) => {
    const text = textOf(`--for ${role}`);
    const { metadata, spec } = load(text) as any;
    expect([metadata.namespace, spec.podSelector, spec.policyTypes]).toEqual([namespace, {}, ['Ingress', 'Egress']]);
    expect(spec.egress).toEqual(
      expect.arrayContaining([
        { to: [{ podSelector: {} }] },
        ...[443, 6443].map((port) => ({ ports: [{ protocol: 'TCP', port }] })),
        ...[53, 5353].map((port) => ({ to: named('openshift-dns'), ports: both(port) })),
      ]),
    );
    expect(spec.ingress).toEqual(
      expect.arrayContaining([
        { from: [{ podSelector: {} }] },
        ...['host-network', 'ingress'].map((group) => ({
          from: [{ namespaceSelector: { matchLabels: { [`policy-group.network.openshift.io/${group}`]: '' } } }],
        })),
        ...['openshift-console', 'openshift-monitoring'].map((name) => ({ from: named(name) })),
      ]),
    );

    const marked = text.split(/^ {4}# /m).slice(1);
    expect(marked).toHaveLength(spec.ingress.length + spec.egress.length);
    expect(
      marked
        .filter((rule) => !rule.startsWith('Ours: '))
        .map((rule) => Number(/^Vendor's: .*?port: (\d+)/s.exec(rule)![1])),
    ).toEqual(vendors);
  });

  // The ports that the header of console-networkpolicy.yaml lists, in the chart that the table cites.
  test("lets the hub's console reach its back ends in other namespaces", () => {
    const { egress } = (load(textOf('--for hub')) as any).spec;
    for (const port of [4010, 8443, 9091, 9092, 9443])
      expect(egress).toContainEqual({ ports: [{ protocol: 'TCP', port }] });
  });

  test('may be for another namespace, whose name stays text', () => {
    expect((load(textOf('--for hub --namespace 123')) as any).metadata.namespace).toBe('123');
  });
});

describe("a host's firewall from a firewall file", () => {
  const FILE = `
formatVersion: 1
clusters:
  prod:
    platform: k3s
    server: { subnet: subnet-0a, cidr: 10.0.0.0/24 }
    agent: { subnet: subnet-0b, cidr: $agents }
    apiClients: { prefixList: pl-0a1b, maxEntries: 2 }
    ingressClients: none
    sshClients: 192.0.2.0/24
    extraFlows: [{ source: 10.8.0.0/24, destination: agent, ports: tcp 9100, purpose: Metrics }]
  fleet: { platform: acm@2.12, hub: prod.agent, spokes: 10.20.0.0/22 }`;
  const render = (role: string, text = FILE) =>
    command('render nftables --parameter agents=10.0.1.0/24 --for', role, '--firewall', [fileOf(text)]);
  const rulesOf = ({ output }: { output: string }) =>
    [...output.split('chain prerouting')[0].matchAll(/ip saddr (.*) accept/g)].map(([, rule]) => rule).sort();

  test('has the flows of every entry that ends at its machines, and the extra flows', () => {
    expect(rulesOf(render('prod.agent'))).toEqual([
      '10.20.0.0/22 tcp dport 443',
      '10.20.0.0/22 tcp dport 6443',
      '10.8.0.0/24 tcp dport 9100',
      '192.0.2.0/24 tcp dport 22',
      '{ 10.0.0.0/24, 10.0.1.0/24 } tcp dport 10250',
      '{ 10.0.0.0/24, 10.0.1.0/24 } udp dport 8472',
    ]);
    expect(rulesOf(render('hub'))).toEqual(rulesOf(render('agent')));
    expect(rulesOf(render('agent', FILE.replace('{ subnet: subnet-0b, cidr: $agents }', '$agents')))).toEqual(
      rulesOf(render('agent')),
    );
  });

  test('warns of a party that has no addresses, and refuses a variable that has no value', () => {
    expect(render('server').messages).toContain('those of these parties get no rule: prod.apiClients.');
    expect(refusal('render firewalld --for server --firewall', [fileOf(FILE)])).toMatch(
      /line 7: clusters.prod.agent: \$agents has no value/,
    );
  });
});
