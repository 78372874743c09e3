import type { Edition, Erratum } from '../../../model/matrix';
import { Ports } from '../../../model/ports';
import {
  among,
  errata,
  ESP,
  ETCD,
  flags,
  GENEVE,
  IPSEC_KEYS,
  KUBELET_PORT,
  KUBERNETES_API,
  type UncitedRow,
  NODE_PORTS,
  OPTIONAL,
  sshRow,
  table,
  tcpAndUdp,
  VXLAN,
} from '../../common';
import {
  DNS_PORT,
  imagePulls,
  MACHINES,
  MASTER,
  NETWORK_PAGE,
  OUTBOUND_PAGE,
  OUTSIDE_PARTIES,
  ROUTER_STATISTICS,
  ROUTES,
  time,
  WORKER,
} from './common';

const INSTALLER = 'https://github.com/openshift/installer/blob/e71170dab28889c4b7b20468920daf5ba0134aa9';
const TEMPLATE = `${INSTALLER}/upi/aws/cloudformation/03_cluster_security.yaml`;
const LISTENERS =
  'https://github.com/openshift-kni/commatrix/blob/fdab21978264010f712b1d0da6799de5bd18ae57/docs/stable/raw/aws.csv';

const ALL = among(MACHINES);
const API = { ports: [KUBERNETES_API], purpose: 'Kubernetes API' };
const MACHINE_CONFIG = { ports: [Ports.tcp(22623)], purpose: 'Machines fetch their configuration' };

const TEMPLATE_IS_NARROWER: Erratum = {
  note: "The installer's CloudFormation template allows less than the table does here. We follow the table.",
  evidence: TEMPLATE,
};
const IPSEC = {
  ...ALL,
  when: { ipsec: true },
  erratum: {
    note: 'The table always lists these, but IPsec is off by default.',
    evidence: 'https://docs.okd.io/4.9/networking/ovn_kubernetes_network_provider/about-ipsec-ovn.html',
  },
};
const NO_OUTBOUND: Erratum = { note: 'No table lists the outbound flows.', evidence: OUTBOUND_PAGE };

const MACHINE_ROWS = table({ title: 'OpenShift 4.22 network connectivity requirements', url: NETWORK_PAGE }, [
  {
    ...ALL,
    ports: [Ports.icmp()],
    purpose: 'Reachability tests',
    erratum: {
      note: "The installer's CloudFormation template allows only echo replies. The table means every ICMP type, and we follow the table.",
      evidence: TEMPLATE,
    },
  },
  { ...ALL, ports: [ROUTER_STATISTICS], purpose: 'Router metrics', erratum: TEMPLATE_IS_NARROWER },
  { ...ALL, ports: tcpAndUdp(9000, 9999), purpose: 'Services on the host network' },
  {
    ...ALL,
    ports: [Ports.tcpRange(KUBELET_PORT, 10259)],
    purpose: 'Kubelet and other Kubernetes components',
    erratum: TEMPLATE_IS_NARROWER,
  },
  { ...ALL, ports: [GENEVE], purpose: 'Geneve pod network', oneWay: true },
  {
    ...ALL,
    ports: [VXLAN],
    purpose: 'VXLAN pod network',
    oneWay: true,
    when: { openShiftSdn: true },
    erratum: {
      note: 'The table no longer lists this port, which OpenShift SDN uses. The installer still opens it.',
      evidence: TEMPLATE,
    },
  },
  { ...IPSEC, ports: IPSEC_KEYS, purpose: 'IPsec key exchange and NAT traversal' },
  { ...IPSEC, ports: [ESP], purpose: 'IPsec between machines' },
  { ...ALL, ports: NODE_PORTS, purpose: 'NodePort services' },
  { ...API, from: MACHINES, to: MASTER },
  {
    ...MACHINE_CONFIG,
    from: MACHINES,
    to: MASTER,
    erratum: {
      note: 'The table lists this between all nodes, but only the control plane listens on it.',
      evidence: LISTENERS,
    },
  },
  { ...among(MASTER), ports: [ETCD], purpose: 'etcd clients and peers' },
  time({
    note: 'The table lists this among the flows between nodes, but its destination is an external time server.',
    evidence: NETWORK_PAGE,
  }),
  imagePulls(NO_OUTBOUND),
  { from: MACHINES, to: ['dnsServer'], ports: tcpAndUdp(DNS_PORT), purpose: 'Name resolution', erratum: NO_OUTBOUND },
]);

const BEHIND_BALANCER: Erratum = {
  note: "The table lists clients only as far as the load balancer. A Network Load Balancer preserves the client's IP address, so the nodes must allow the clients too.",
  evidence: 'https://docs.aws.amazon.com/elasticloadbalancing/latest/network/load-balancer-target-groups.html',
};

function workloadRows(to: readonly string[]): UncitedRow[] {
  return [
    { ...ROUTES, from: ['ingressLoadBalancer'], to },
    { ...ROUTES, from: ['ingressClients'], to, erratum: BEHIND_BALANCER },
    {
      from: ['nodePortClients'],
      to,
      ports: NODE_PORTS,
      purpose: 'NodePort services',
      erratum: { note: 'The table lists these ports only between nodes.', evidence: NETWORK_PAGE },
    },
  ];
}

const BALANCER_ROWS = table({ title: 'OpenShift 4.22 load balancing requirements', url: NETWORK_PAGE }, [
  { ...API, from: ['apiClients', ...MACHINES], to: ['apiLoadBalancer'] },
  { ...API, from: ['apiLoadBalancer'], to: MASTER },
  { ...API, from: ['apiClients'], to: MASTER, erratum: BEHIND_BALANCER },
  { ...MACHINE_CONFIG, from: MACHINES, to: ['apiLoadBalancer'] },
  { ...MACHINE_CONFIG, from: ['apiLoadBalancer'], to: MASTER },
  { ...ROUTES, from: ['ingressClients', ...MACHINES], to: ['ingressLoadBalancer'] },
  ...workloadRows(WORKER),
  ...workloadRows(MASTER).map((row) => ({ ...row, when: { mastersSchedulable: true } })),
]);

export const OPENSHIFT_4_22: Edition = {
  version: '4.22',
  outsideParties: { ...OUTSIDE_PARTIES, dnsServer: OPTIONAL },
  options: flags('ipsec', 'openShiftSdn', 'mastersSchedulable'),
  rows: [...MACHINE_ROWS, ...BALANCER_ROWS, sshRow(MACHINES)],
  errata: [
    ...errata(
      `${INSTALLER}/pkg/asset/manifests/aws/cluster.go`,
      'The installer opens two ports for the OVN databases, but nothing listens on them. They stay blocked.',
    ),
    ...errata(
      `${INSTALLER}/upi/aws/cloudformation/04_cluster_bootstrap.yaml`,
      "The table does not list SSH; use sshClients to allow it. The installer's CloudFormation template opens the bootstrap machine's journal port to 0.0.0.0/0, and we do not.",
    ),
    ...errata(
      LISTENERS,
      'Some services listen on ports outside every documented range. No table or template opens those ports, so they stay blocked.',
    ),
    ...errata(
      NETWORK_PAGE,
      "The rows assume that the routers listen on the nodes' host ports. A load balancer that the cluster creates for a Service uses node ports instead, so give it as nodePortClients.",
      'A cluster uses a public time server by default. If allowAllOutbound is false, set timeServer or configure the Amazon Time Sync Service.',
    ),
  ],
};
