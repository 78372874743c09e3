import type { HostSet } from '../model/host-set';
import type { Erratum, Platform, Row } from '../model/matrix';
import { Ports } from '../model/ports';
import type { CommonOptions } from '../model/props';
import {
  ETCD,
  HTTP,
  HTTPS,
  HTTPS_PORT,
  KUBELET,
  KUBERNETES_API_PORT,
  NODE_PORTS,
  NTP,
  OFF_BY_DEFAULT,
  sshRow,
  table,
  tcpAndUdp,
  VXLAN,
} from './common';

/** The parties and options of an OpenShift cluster. */
export interface OpenShiftOptions extends CommonOptions {
  /**
   * The masters.
   *
   * @default - a new security group; in `OpenShiftWorkerRules` nobody, with a warning
   */
  readonly master?: HostSet;

  /**
   * The other machines, which Origin calls nodes.
   *
   * @default - a new security group; in `OpenShiftMasterRules` nobody, with a warning
   */
  readonly worker?: HostSet;

  /**
   * Who may reach the API and the web console.
   *
   * @default - nobody, with a warning
   */
  readonly apiClients?: HostSet;

  /**
   * Who may reach application routes.
   *
   * @default - nobody, with a warning
   */
  readonly ingressClients?: HostSet;

  /**
   * Who may reach NodePort services on the workers.
   *
   * @default - nobody
   */
  readonly nodePortClients?: HostSet;

  /**
   * A load balancer in front of the API. Its clients stay admitted at the masters too.
   *
   * @default - none
   */
  readonly apiLoadBalancer?: HostSet;

  /**
   * A load balancer in front of the routers. Its clients stay admitted at the workers too.
   *
   * @default - none
   */
  readonly ingressLoadBalancer?: HostSet;

  /**
   * Where images are pulled from.
   *
   * @default - nobody, with a warning if outbound is closed
   */
  readonly imageRegistry?: HostSet;

  /**
   * An NTP server. The Amazon Time Sync Service needs no rule.
   *
   * @default - none
   */
  readonly timeServer?: HostSet;

  /**
   * The port of the API: 443, 6443 or 8443.
   *
   * @default - all three, with a warning
   */
  readonly apiPort?: number;

  /**
   * The port of cluster DNS: 8053, or 53 on a cluster that was first installed before Origin 1.2.
   *
   * @default 8053
   */
  readonly dnsPort?: number;

  /**
   * Whether etcd is embedded in the master, where it has a port of its own.
   *
   * @default false
   */
  readonly embeddedEtcd?: boolean;

  /**
   * Whether the installer sets up NFS on the masters.
   *
   * @default false
   */
  readonly nfs?: boolean;
}

const ORIGIN_1_5 = {
  title: 'OpenShift Origin 1.5 prerequisites, required ports',
  url: 'https://docs.openshift.org/1.5/install_config/install/prerequisites.html',
};
const LATER_EDITION =
  'https://github.com/openshift/openshift-docs/blob/3a838f09097369918ffe1f66919f1a45b7be0f7c/install_config/install/prerequisites.adoc';
const INSTALLER = 'https://github.com/openshift/openshift-ansible/tree/ffc08b95e3cdc9490ed599558dfc9fcbd0f791d1/roles';
const OUTBOUND_PAGE =
  'https://docs.openshift.com/container-platform/4.17/installing/install_config/configuring-firewall.html';
const NETWORK_PAGE =
  'https://github.com/harche/openshift-docs-md/blob/bd593c78eef4d9e074165a96338a551d7f852fd4/docs/4.22/installing/installing_platform_agnostic/installing-platform-agnostic.md';

const MASTER = ['master'];
const WORKER = ['worker'];
const MACHINES = [...MASTER, ...WORKER];

const INSTALLER_API_PORT = 8443;
const API_PORTS = [HTTPS_PORT, KUBERNETES_API_PORT, INSTALLER_API_PORT];
const DNS_PORTS = [8053, 53];
const [NFS_TCP, NFS_UDP] = tcpAndUdp(2049);

const MISPRINTED_API: Erratum = {
  note: 'The table prints "443 or 6443". The editions before and after it, and the installer, have 8443.',
  evidence: LATER_EDITION,
};
const MASTERS_ARE_NODES: Erratum = {
  note: 'The master-to-master table lacks this, but every master is a node too.',
  evidence: INSTALLER,
};
const FROM_OUTSIDE: Erratum = { note: 'The table stops at traffic inside the cluster.', evidence: LATER_EDITION };
const NO_BALANCER_ROW: Erratum = { note: 'The table has no row for a load balancer.', evidence: INSTALLER };

function apiRows(apiPort: number): Omit<Row, 'citation'>[] {
  const api = { ports: [Ports.tcp(apiPort)], when: { apiPort }, purpose: 'OpenShift API' };
  return [
    { ...api, from: WORKER, to: MASTER, erratum: apiPort === INSTALLER_API_PORT ? MISPRINTED_API : undefined },
    { ...api, from: MASTER, to: MASTER, erratum: MASTERS_ARE_NODES },
    { ...api, from: ['apiClients'], to: MASTER, erratum: FROM_OUTSIDE },
    { ...api, from: ['apiClients', ...MACHINES], to: ['apiLoadBalancer'], erratum: NO_BALANCER_ROW },
    { ...api, from: ['apiLoadBalancer'], to: MASTER, erratum: NO_BALANCER_ROW },
  ];
}

const ROUTES = { ports: [HTTP, HTTPS], purpose: 'Application routes' };

const ORIGIN_ROWS = table(ORIGIN_1_5, [
  { from: MACHINES, to: MACHINES, ports: [VXLAN], purpose: 'VXLAN pod network', oneWay: true },
  ...DNS_PORTS.map((dnsPort) => ({
    from: MACHINES,
    to: MASTER,
    ports: tcpAndUdp(dnsPort),
    purpose: 'Cluster DNS',
    when: { dnsPort },
  })),
  ...API_PORTS.flatMap(apiRows),
  { from: MASTER, to: WORKER, ports: [KUBELET], purpose: 'Kubelet' },
  { from: MASTER, to: MASTER, ports: [KUBELET], purpose: 'Kubelet', erratum: MASTERS_ARE_NODES },
  { from: MASTER, to: MASTER, ports: [ETCD], purpose: 'etcd clients and peers' },
  { from: MASTER, to: MASTER, ports: [Ports.tcp(4001)], purpose: 'Embedded etcd', when: { embeddedEtcd: true } },
  { from: MASTER, to: MASTER, ports: [NFS_TCP, NFS_UDP], purpose: 'NFS', when: { nfs: true } },
  {
    from: WORKER,
    to: MASTER,
    ports: [NFS_TCP],
    purpose: 'NFS',
    when: { nfs: true },
    erratum: { note: 'No row lets the nodes mount what the masters serve. Inferred.', evidence: INSTALLER },
  },
  { ...ROUTES, from: ['ingressClients'], to: WORKER, erratum: FROM_OUTSIDE },
  { ...ROUTES, from: ['ingressClients'], to: ['ingressLoadBalancer'], erratum: NO_BALANCER_ROW },
  { ...ROUTES, from: ['ingressLoadBalancer'], to: WORKER, erratum: NO_BALANCER_ROW },
  {
    from: ['nodePortClients'],
    to: WORKER,
    ports: NODE_PORTS,
    purpose: 'NodePort services',
    erratum: {
      note: "No table has these. The installer opens them; the range is Kubernetes' own.",
      evidence: INSTALLER,
    },
  },
  {
    from: MACHINES,
    to: ['imageRegistry'],
    ports: [HTTPS],
    purpose: 'Image pulls',
    erratum: { note: 'The table has no outbound rows. The port is that of later editions.', evidence: OUTBOUND_PAGE },
  },
  {
    from: MACHINES,
    to: ['timeServer'],
    ports: [NTP],
    purpose: 'Time',
    erratum: { note: 'The table has no outbound rows. The port is that of later editions.', evidence: NETWORK_PAGE },
  },
]);

export const OPENSHIFT: Platform = {
  name: 'OpenShift',
  roles: MACHINES,
  editions: [
    {
      version: '1.5',
      outsideParties: {
        apiClients: {},
        ingressClients: {},
        imageRegistry: {},
        nodePortClients: { optional: true },
        apiLoadBalancer: { optional: true },
        ingressLoadBalancer: { optional: true },
        timeServer: { optional: true },
        sshClients: { optional: true },
      },
      options: {
        apiPort: { choices: API_PORTS },
        dnsPort: { choices: DNS_PORTS, defaultChoice: DNS_PORTS[0] },
        embeddedEtcd: OFF_BY_DEFAULT,
        nfs: OFF_BY_DEFAULT,
      },
      rows: [...ORIGIN_ROWS, sshRow(MACHINES)],
    },
  ],
};

export const OPENSHIFT_MASTERS: Platform = { ...OPENSHIFT, onlyRole: 'master' };
export const OPENSHIFT_WORKERS: Platform = { ...OPENSHIFT, onlyRole: 'worker' };
