// Real packets through each platform's host firewall, on a node with pods.
import { PLATFORMS } from '../../lib/catalog';
import { isIpv6 } from '../support/addresses';
import { command, roleFlags, tableFlags } from '../support/command';
import { wholeCluster } from '../support/whole-cluster';
import { TABLE_NAMES, VENDOR_TABLES } from '../vendors';
import { Firewalld } from './support/firewalld';
import { AT, KubernetesNode, type NodeProbe, POD_RANGES, REMOTE_NODE_PORT } from './support/node';
import { podProbes, probes, TCP, UDP } from './support/node-trial';
import { trialOf } from './support/trial';

type Table = (typeof TABLE_NAMES)[number];

/** For each platform of the registry: a table, and the role that is tried behind firewalld too. */
const SAMPLES: Record<string, [Table, string]> = {
  rancher: ['RANCHER_2_12', 'worker'],
  'rancher-nodes': ['RANCHER_NODES_2_12', 'nodes'],
  openshift: ['OPENSHIFT_3', 'worker'],
  'openshift-master': ['OPENSHIFT_4', 'master'],
  'openshift-worker': ['OPENSHIFT_4', 'worker'],
  acm: ['ACM_2_8', 'hub'],
  submariner: ['SUBMARINER', 'gateway'],
  rke2: ['RKE2', 'server'],
  k3s: ['K3S', 'agent'],
  kubeadm: ['KUBEADM_ADD_ONS', 'worker'],
  eks: ['EKS', 'worker'],
  rosa: ['ROSA', 'worker'],
  talos: ['TALOS', 'controlPlane'],
  k0s: ['K0S', 'worker'],
};

/** The roles that run a kubelet, by cluster, where that is not all the roles in one. */
const NODES: Record<string, string[][] | undefined> = {
  RancherClusterRules: [['server'], ['etcd', 'controlPlane', 'worker']],
  EksRules: [['worker']],
  RosaRules: [['worker']],
  K0sRules: [['worker']],
  AcmHubSpokeRules: [],
  SubmarinerRules: [],
  MatrixRules: [],
};

const isNodePort = ({ port = 0 }: NodeProbe) => port >= 30000 && port <= 32767;
const isIngress = ({ protocol, port }: NodeProbe) => protocol === TCP && (port === 80 || port === 443);

/** A role's firewall, and what the vendor's table says of each probe of it. */
function trial(target: string, table: Table, role: string, platform?: string) {
  const program = wholeCluster(table, true);
  const [call] = program.constructs;
  // A host firewall allows a node's probes of itself, whatever this option says.
  if ('localNodeTraffic' in call.options) call.options.localNodeTraffic = true;
  // firewalld takes its time over each rule, and a second subnet for each role would nearly double them.
  if (target === 'firewalld') for (const place of Object.values(call.parties)) place?.subnets?.splice(1);
  const { construct, roles } = VENDOR_TABLES[table];
  const flags = [...tableFlags(call).map((word, at) => (at === 1 ? (platform ?? word) : word)), ...roleFlags(program)];
  const render = (...more: string[]) => command(`render ${target} --for ${role}`, flags, ...more);
  const withPods = render(`--role pods=${POD_RANGES}`);
  const nodes = (NODES[construct] ?? [roles]).find((cluster) => cluster.includes(role)) ?? [];
  const { output, status, messages } =
    withPods.status === 0 && nodes.length > 0 ? withPods : render(`--trust ${POD_RANGES}`);
  if (status !== 0) throw new Error(messages);

  const { hosts, probes: all, expected } = trialOf(program);
  const machine = hosts.find(({ party }) => party === role);
  const inbound = all.flatMap(({ from, to, address, protocol, port }, id) => {
    const source = from.addresses.find((each) => isIpv6(each) === isIpv6(address));
    const probe = { from: source!, address: AT.host[Number(isIpv6(address))], protocol, port, expected: expected[id] };
    const isNode = nodes.includes(hosts.find((host) => host === from)!.party!);
    return to === machine && source ? { ...probe, isNode } : [];
  });
  // firewalld answers every ping, and its stock zone has the ssh service.
  const isStock = ({ protocol, port }: NodeProbe) => protocol === 1 || (protocol === TCP && port === 22);
  const toHost = inbound.filter((probe) => target === 'nftables' || probe.expected !== 'lost' || !isStock(probe));

  const hasIngress = ['ingressClients', 'workloadClients'].some((party) => party in call.parties);
  const restricted = (probe: NodeProbe) => nodes.length > 0 && (isNodePort(probe) || (hasIngress && isIngress(probe)));
  const translated = [
    ...inbound.map((probe): NodeProbe => ({
      ...probe,
      address: AT.translated[Number(isIpv6(probe.address))],
      expected: probe.isNode ? 'answered' : probe.expected,
    })),
    ...probes(AT.stranger, AT.translated, [80, 443, 30000, REMOTE_NODE_PORT, 32767], 'lost'),
  ].filter(restricted);
  const strangers = probes(AT.stranger, AT.host, [443, 6443, 10250], 'lost', [TCP, UDP]);
  expect(toHost.map((probe) => probe.expected)).toEqual(expect.arrayContaining(['lost', 'answered']));
  return { output, probes: [...toHost, ...strangers, ...translated, ...podProbes()] };
}

test('every platform has a sample', () => {
  expect(Object.keys(SAMPLES)).toEqual(Object.keys(PLATFORMS));
});

// Each firewall is applied over the one before it, so whatever that one left behind would show too.
describe('documented flows and pods get through, and nobody else, on host ports and on translated ones', () => {
  describe('with nftables', () => {
    const node = new KubernetesNode();
    beforeAll(() => node.wire());
    afterAll(() => node.remove());

    test.each(TABLE_NAMES)('for every role of %s', async (table) => {
      for (const role of VENDOR_TABLES[table].roles) {
        const { output, probes } = trial('nftables', table, role);
        node.nft(['-f', '-'], output);
        expect({ role, surprises: await node.surprises(probes) }).toEqual({ role, surprises: [] });
      }
    });
  });

  describe('with firewalld', () => {
    const node = new KubernetesNode();
    const firewalld = new Firewalld(node, 'dash');
    beforeAll(() => (node.wire(), firewalld.start()));
    afterAll(() => firewalld.stop().finally(() => node.remove()));

    test.each(Object.entries(SAMPLES))('for %s', async (platform, [table, role]) => {
      const { output, probes } = trial('firewalld', table, role, platform);
      await firewalld.apply(output);
      expect(await node.surprises(probes)).toEqual([]);
    });
  });
});
