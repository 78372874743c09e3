import type { HostSet } from '../model/host-set';
import type { Platform, Row } from '../model/matrix';
import { Ports } from '../model/ports';
import type { CommonOptions } from '../model/props';
import { ETCD, HTTP, HTTPS, KUBELET, KUBERNETES_API, NODE_PORTS, OFF_BY_DEFAULT, SSH, sshRow, table } from './common';
import { DOCKER_TLS, FLANNEL_VXLAN, rancher20, REQUIREMENTS_PAGE } from './rancher-common';

/** The parties and options of a Rancher server and a cluster that it manages. */
export interface RancherClusterOptions extends CommonOptions {
  /**
   * The machines that run Rancher itself.
   *
   * @default - a new security group
   */
  readonly server?: HostSet;

  /**
   * The cluster's etcd nodes.
   *
   * @default - a new security group
   */
  readonly etcd?: HostSet;

  /**
   * The cluster's control plane nodes.
   *
   * @default - a new security group
   */
  readonly controlPlane?: HostSet;

  /**
   * The cluster's worker nodes.
   *
   * @default - a new security group
   */
  readonly worker?: HostSet;

  /**
   * Who may use Rancher's UI and API.
   *
   * @default - nobody, with a warning
   */
  readonly uiClients?: HostSet;

  /**
   * A load balancer or proxy that ends TLS in front of Rancher.
   *
   * @default - nobody
   */
  readonly tlsProxy?: HostSet;

  /**
   * Who may reach the ingress controller.
   *
   * @default - nobody, with a warning
   */
  readonly ingressClients?: HostSet;

  /**
   * Who may reach NodePort services.
   *
   * @default - nobody, with a warning
   */
  readonly nodePortClients?: HostSet;

  /**
   * Who may reach the cluster's Kubernetes API without going through Rancher.
   *
   * @default - nobody
   */
  readonly apiClients?: HostSet;

  /**
   * Hosted and imported clusters that this Rancher manages.
   *
   * @default - nobody
   */
  readonly hostedClusters?: HostSet;

  /**
   * Where Rancher fetches its chart catalogs.
   *
   * @default - the three addresses in the vendor's table, which it no longer publishes
   */
  readonly catalog?: HostSet;

  /**
   * Whether Rancher provisions the nodes with a node driver, over SSH and the Docker daemon's port.
   *
   * @default false
   */
  readonly nodeDriver?: boolean;

  /**
   * Whether each group admits its own health probes, which nodes with several interfaces need.
   *
   * @default false
   */
  readonly localNodeTraffic?: boolean;
}

const CURRENT_PORTS_PAGE =
  'https://ranchermanager.docs.rancher.com/getting-started/installation-and-upgrade/installation-requirements/port-requirements';

const SERVER = ['server'];
const CONTROL_PLANE = ['controlPlane'];
const INGRESS_NODES = ['controlPlane', 'worker'];
const NODES = ['etcd', ...INGRESS_NODES];
const ROLES = [...SERVER, ...NODES];

function probes(roles: readonly string[], ports: Ports, purpose: string): Omit<Row, 'citation'>[] {
  const when = { localNodeTraffic: true };
  return roles.map((role) => ({ from: [role], to: [role], ports: [ports], purpose, when, nodeLocal: true }));
}

const SERVER_ROWS = table(rancher20('Rancher nodes'), [
  { from: ['tlsProxy'], to: SERVER, ports: [HTTP], purpose: 'Rancher UI and API, behind a proxy that ends TLS' },
  { from: ['uiClients'], to: SERVER, ports: [HTTPS], purpose: 'Rancher UI and API' },
  { from: [...NODES, 'hostedClusters'], to: SERVER, ports: [HTTPS], purpose: 'Agents report to Rancher' },
  { from: SERVER, to: ['hostedClusters'], ports: [KUBERNETES_API], purpose: 'Kubernetes API of a hosted cluster' },
  {
    from: SERVER,
    to: NODES,
    ports: [DOCKER_TLS],
    purpose: 'Docker daemon, for the node driver',
    when: { nodeDriver: true },
  },
  {
    from: SERVER,
    to: NODES,
    ports: [SSH],
    purpose: 'SSH, for the node driver',
    when: { nodeDriver: true },
    erratum: {
      note: "The server's outbound table has this flow, but no node's inbound table does.",
      evidence: REQUIREMENTS_PAGE,
    },
  },
  {
    from: SERVER,
    to: ['catalog'],
    ports: [HTTPS],
    purpose: 'Chart catalogs at git.rancher.io',
    erratum: {
      note: "The table's three addresses are stale: the vendor now gives the host name alone. Set catalog.",
      evidence: CURRENT_PORTS_PAGE,
    },
  },
]);

const NODE_ROWS = table(rancher20('etcd, controlplane and worker nodes'), [
  { from: ['etcd', 'controlPlane'], to: ['etcd'], ports: [ETCD], purpose: 'etcd clients and peers' },
  { from: ['etcd', 'worker'], to: CONTROL_PLANE, ports: [KUBERNETES_API], purpose: 'Kubernetes API' },
  {
    from: CONTROL_PLANE,
    to: CONTROL_PLANE,
    ports: [KUBERNETES_API],
    purpose: 'Kubernetes API',
    erratum: {
      note: "The control plane's inbound table has this flow, but its outbound table does not.",
      evidence: REQUIREMENTS_PAGE,
    },
  },
  {
    from: ['apiClients'],
    to: CONTROL_PLANE,
    ports: [KUBERNETES_API],
    purpose: 'Kubernetes API, without going through Rancher',
    erratum: { note: 'The table has no row for direct API clients. Later editions do.', evidence: CURRENT_PORTS_PAGE },
  },
  { from: NODES, to: NODES, ports: [FLANNEL_VXLAN], purpose: 'VXLAN pod network', oneWay: true },
  { from: CONTROL_PLANE, to: NODES, ports: [KUBELET], purpose: 'Kubelet' },
  { from: ['ingressClients'], to: INGRESS_NODES, ports: [HTTP, HTTPS], purpose: 'Ingress controller' },
  { from: ['nodePortClients'], to: INGRESS_NODES, ports: NODE_PORTS, purpose: 'NodePort services' },
  ...probes(NODES, Ports.tcp(9099), 'A node probes its own network plugin'),
  ...probes(INGRESS_NODES, Ports.tcp(10254), 'A node probes its own ingress controller'),
]);

export const RANCHER: Platform = {
  name: 'Rancher',
  roles: ROLES,
  editions: [
    {
      version: '2.0',
      outsideParties: {
        uiClients: {},
        ingressClients: {},
        nodePortClients: {},
        tlsProxy: { optional: true },
        apiClients: { optional: true },
        hostedClusters: { optional: true },
        sshClients: { optional: true },
        catalog: { defaultRanges: ['35.160.43.145', '35.167.242.46', '52.33.59.17'] },
      },
      options: { nodeDriver: OFF_BY_DEFAULT, localNodeTraffic: OFF_BY_DEFAULT },
      rows: [...SERVER_ROWS, ...NODE_ROWS, sshRow(ROLES)],
    },
  ],
};
