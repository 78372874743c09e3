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
  type Line,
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
  note: "The installer's template opens less of this than the table does. The table counts.",
  evidence: TEMPLATE,
};
const IPSEC = {
  ...ALL,
  when: { ipsec: true },
  erratum: {
    note: 'The table has these at all times, but IPsec is off by default.',
    evidence: 'https://docs.okd.io/4.9/networking/ovn_kubernetes_network_provider/about-ipsec-ovn.html',
  },
};
const NO_OUTBOUND: Erratum = { note: 'No table has the outbound flows.', evidence: OUTBOUND_PAGE };

const MACHINE_ROWS = table({ title: 'OpenShift 4.22 network connectivity requirements', url: NETWORK_PAGE }, [
  {
    ...ALL,
    ports: [Ports.icmp()],
    purpose: 'Reachability tests',
    erratum: {
      note: "The installer's template admits echo replies alone. The table means every type.",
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
      note: 'The table has dropped this port of OpenShift SDN. The installer still opens it.',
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
    erratum: { note: 'The table has this between all machines. Only the control plane listens.', evidence: LISTENERS },
  },
  { ...among(MASTER), ports: [ETCD], purpose: 'etcd clients and peers' },
  time({ note: 'The table has this between all machines, but for an external time server.', evidence: NETWORK_PAGE }),
  imagePulls(NO_OUTBOUND),
  { from: MACHINES, to: ['dnsServer'], ports: tcpAndUdp(DNS_PORT), purpose: 'Name resolution', erratum: NO_OUTBOUND },
]);

const BEHIND_BALANCER: Erratum = {
  note: 'The table ends at the balancer, but a network load balancer passes on the address of its client.',
  evidence: 'https://docs.aws.amazon.com/elasticloadbalancing/latest/network/load-balancer-target-groups.html',
};

function workloadRows(to: readonly string[]): Line[] {
  return [
    { ...ROUTES, from: ['ingressLoadBalancer'], to },
    { ...ROUTES, from: ['ingressClients'], to, erratum: BEHIND_BALANCER },
    {
      from: ['nodePortClients'],
      to,
      ports: NODE_PORTS,
      purpose: 'NodePort services',
      erratum: { note: 'The table has these only between machines.', evidence: NETWORK_PAGE },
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
      'The installer opens two ports for the OVN databases, on which nothing listens. They stay closed.',
    ),
    ...errata(
      `${INSTALLER}/upi/aws/cloudformation/04_cluster_bootstrap.yaml`,
      "The table has no SSH, which is up to sshClients. The template opens the bootstrap machine's journal to the world, and we do not.",
    ),
    ...errata(
      LISTENERS,
      'Some ports listen outside every documented range. No table or template opens them, nor do we.',
    ),
    ...errata(
      NETWORK_PAGE,
      "The rows take the routers to be on the hosts' own ports. A balancer that the cluster makes for a Service uses node ports: give it as nodePortClients.",
      'A cluster uses a public time server unless told otherwise. With closed outbound, set timeServer or configure the Amazon Time Sync Service.',
    ),
  ],
};
