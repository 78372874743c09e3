import type { Edition, Erratum, Row, Section } from '../../../model/matrix';
import { Ports } from '../../../model/ports';
import { clusterEdition } from '../../cluster';
import {
  among,
  BALANCER,
  DNS_PORT,
  errata,
  ESP,
  ETCD,
  flags,
  GENEVE,
  IPSEC_KEYS,
  KUBELET_PORT,
  KUBERNETES_API,
  movable,
  type UncitedRow,
  NODE_PORTS,
  table,
  tcpAndUdp,
  VXLAN,
} from '../../common';
import {
  CLUSTER,
  HOST_SERVICES,
  imagePulls,
  installationPage,
  MACHINES,
  MASTER,
  OUTBOUND_PAGE,
  OUTSIDE_PARTIES,
  ROUTER_STATISTICS,
  ROUTES,
  time,
  withSurroundings,
  WORKER,
} from './common';

const INSTALLER = 'https://github.com/openshift/installer/blob/e71170dab28889c4b7b20468920daf5ba0134aa9';
const TEMPLATE = `${INSTALLER}/upi/aws/cloudformation/03_cluster_security.yaml`;
const LISTENERS =
  'https://github.com/openshift-kni/commatrix/blob/fdab21978264010f712b1d0da6799de5bd18ae57/docs/stable/raw/aws.csv';

const ALL = among(MACHINES);
const API = { ports: [KUBERNETES_API], purpose: 'Kubernetes API' };
export const MACHINE_CONFIG = {
  ports: [Ports.tcp(22623)],
  purpose: 'Machines fetch their configuration',
  isPrivate: true,
};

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

function machineRows(version: string): Row[] {
  const page = installationPage(version);
  return table({ title: `OpenShift ${version} network connectivity requirements`, url: page }, [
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
    { ...ALL, ...HOST_SERVICES },
    {
      ...ALL,
      ports: [Ports.tcpRange(KUBELET_PORT, 10259)],
      purpose: 'Kubelet and other Kubernetes components',
      erratum: TEMPLATE_IS_NARROWER,
    },
    { ...ALL, ports: [movable(GENEVE)], purpose: 'Geneve pod network', oneWay: true },
    {
      ...ALL,
      ports: [VXLAN],
      purpose: 'VXLAN pod network',
      oneWay: true,
      when: { openShiftSdn: true },
      erratum: {
        note: 'OpenShift SDN uses this port. The tables listed it until 4.17 removed that plugin, but it is not the default in any of these versions.',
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
      evidence: page,
    }),
    imagePulls(NO_OUTBOUND),
    { from: MACHINES, to: ['dnsServer'], ports: tcpAndUdp(DNS_PORT), purpose: 'Name resolution', erratum: NO_OUTBOUND },
  ]);
}

const BEHIND_BALANCER: Erratum = {
  note: "The table lists clients only as far as the load balancer. A Network Load Balancer preserves the client's IP address, so the nodes must allow the clients too.",
  evidence: 'https://docs.aws.amazon.com/elasticloadbalancing/latest/network/load-balancer-target-groups.html',
};

function workloadRows(to: readonly string[], page: string): UncitedRow[] {
  return [
    { ...ROUTES, from: ['ingressLoadBalancer'], to },
    { ...ROUTES, from: ['ingressClients'], to, erratum: BEHIND_BALANCER },
    { ...ROUTES, from: MACHINES, to, through: 'ingressLoadBalancer', erratum: BEHIND_BALANCER },
    {
      from: ['ingressLoadBalancer'],
      to,
      ports: [ROUTER_STATISTICS],
      purpose: 'Health check of the routers',
      erratum: {
        note: "The load balancer's table does not list this port, but the steps for preparing the infrastructure do.",
        evidence: page,
      },
    },
    {
      from: ['nodePortClients'],
      to,
      ports: NODE_PORTS,
      purpose: 'NodePort services',
      erratum: { note: 'The table lists these ports only between nodes.', evidence: page },
    },
  ];
}

function balancerRows(version: string): Row[] {
  const page = installationPage(version);
  const external = {
    ...API,
    erratum: {
      note: 'The table has one load balancer for the API. On AWS the installer creates two, and only the internal one serves the machines their configuration.',
      evidence: `${INSTALLER}/pkg/asset/manifests/aws/cluster.go`,
    },
  };
  return table({ title: `OpenShift ${version} load balancing requirements`, url: page }, [
    { ...API, from: ['apiClients', ...MACHINES], to: ['apiLoadBalancer'] },
    { ...API, from: ['apiLoadBalancer'], to: MASTER },
    { ...API, from: ['apiClients'], to: MASTER, erratum: BEHIND_BALANCER },
    { ...external, from: ['apiClients', ...MACHINES], to: ['externalApiLoadBalancer'] },
    { ...external, from: ['externalApiLoadBalancer'], to: MASTER },
    { ...MACHINE_CONFIG, from: MACHINES, to: ['apiLoadBalancer'] },
    { ...MACHINE_CONFIG, from: ['apiLoadBalancer'], to: MASTER },
    { ...ROUTES, from: ['ingressClients', ...MACHINES], to: ['ingressLoadBalancer'] },
    ...workloadRows(WORKER, page),
    ...workloadRows(MASTER, page).map((row) => ({ ...row, when: { mastersSchedulable: true } })),
  ]);
}

/** `version` is the one whose pages are cited. */
function openShift4Table(version: string, ...moreErrata: Erratum[]): Section {
  return {
    options: [...flags('ipsec', 'openShiftSdn', 'mastersSchedulable'), { name: 'tunnelPort' }],
    rows: withSurroundings([...machineRows(version), ...balancerRows(version)]),
    clusters: [
      { ...CLUSTER, when: { mastersSchedulable: false } },
      { ...CLUSTER, podNodes: MACHINES, when: { mastersSchedulable: true } },
    ],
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
        installationPage(version),
        "The rows assume that the routers listen on the nodes' host ports. A load balancer that the cluster creates for a Service uses node ports instead, so give it as nodePortClients.",
        'A cluster uses a public time server by default. If allowAllOutbound is false, set timeServer or configure the Amazon Time Sync Service.',
      ),
      ...errata(
        'https://github.com/harche/openshift-docs-md/tree/bd593c78eef4d9e074165a96338a551d7f852fd4/docs',
        "We read Red Hat's page in a third party's conversion to Markdown.",
      ),
      ...moreErrata,
    ],
  };
}

const outsideParties: Edition['outsideParties'] = { ...OUTSIDE_PARTIES, externalApiLoadBalancer: BALANCER };

export const OPENSHIFT_4_12 = clusterEdition(MACHINES, { version: '4.12', lastVersion: '4.21', outsideParties }, () =>
  openShift4Table('4.21', {
    note: "We read the tables of 4.20 and 4.21, which are the same as those of 4.22. For 4.12 to 4.19 we read only pull requests that changed the page's source. They show no port that this table lacks.",
    evidence: 'https://github.com/openshift/openshift-docs/commits/main/modules/installation-network-user-infra.adoc',
  }),
);

export const OPENSHIFT_4_22 = clusterEdition(MACHINES, { version: '4.22', outsideParties }, () =>
  openShift4Table('4.22'),
);
