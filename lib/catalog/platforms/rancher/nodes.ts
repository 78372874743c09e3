import { ANYWHERE, type Family } from '../../../model/cidr';
import type { HostSet } from '../../../model/host-set';
import type { Edition, Platform } from '../../../model/matrix';
import { Ports } from '../../../model/ports';
import type { CommonOptions } from '../../../model/props';
import { BGP, TYPHA } from '../../plugins/calico';
import {
  among,
  errata,
  ETCD,
  HTTP,
  HTTPS,
  KUBE_PROXY_HEALTH,
  KUBELET_PORT,
  KUBERNETES_API,
  type UncitedRow,
  LINUX_VXLAN,
  NODE_PORTS,
  OPTIONAL,
  SSH,
  sshRow,
  table,
  VXLAN,
} from '../../common';
import { RKE2_PAGE, SUPERVISOR } from '../rke2';
import {
  CURRENT_PORTS_PAGE,
  CURRENT_VERSIONS,
  DOCKER_TLS,
  DRIVER_CODE,
  INGRESS_WEBHOOK,
  rancher20,
  rancher215,
  REQUIREMENTS_PAGE,
} from './common';

/** The parties and options of Rancher's `rancher-nodes` group. */
export interface RancherNodesOptions extends CommonOptions {
  /**
   * The subnets that the nodes are in, for `networkAcls`. You do not have to list instances that have this security
   * group.
   *
   * @default - the members of this security group, whose subnets are then unknown
   */
  readonly nodes?: HostSet;

  /**
   * Clients that may connect to SSH, the Docker daemon, the Kubernetes API and, from 2.12, the ingress controller's
   * webhook. Include the Rancher server.
   *
   * @default - anywhere, as in the vendor's table
   */
  readonly adminClients?: HostSet;

  /**
   * Clients that may connect to ingress and NodePort services.
   *
   * @default - anywhere, as in the vendor's table
   */
  readonly workloadClients?: HostSet;

  /**
   * The group's name. Changing it replaces the group.
   *
   * @default - a generated name
   */
  readonly securityGroupName?: string;

  /**
   * The group's description. Changing it replaces the group.
   *
   * @default 'Rancher nodes (cluster-firewall)'
   */
  readonly description?: string;
}

/** Rancher's node driver adds its own rules to a security group that has this as both its name and a tag key. */
export const NODE_DRIVER_MARK = 'rancher-nodes';

const SECTION = 'security group rancher-nodes';
const NODES = ['nodes'];
const FROM_ADMINS = { from: ['adminClients'], to: NODES };
const FROM_CLIENTS = { from: ['workloadClients'], to: NODES };

function clientsFromAnywhere(...families: Family[]): Edition['outsideParties'] {
  const anywhere = { defaultRanges: families.map((family) => ANYWHERE[family].text) };
  return { adminClients: anywhere, workloadClients: anywhere, sshClients: OPTIONAL };
}

/** Returns a row for clients, and a copy of it with the nodes as the source. */
function alsoForNodes(evidence: string, row: UncitedRow): UncitedRow[] {
  const note =
    'The table allows the nodes on these ports only because it allows 0.0.0.0/0. Without this row, restricting the clients would block the nodes too.';
  return [row, { ...row, from: NODES, admittedAs: row.from[0], erratum: { note, evidence } }];
}

function rowsOfBothEditions(page: string): UncitedRow[] {
  return [
    { ...FROM_ADMINS, ports: [SSH], purpose: 'SSH' },
    { ...FROM_ADMINS, ports: [DOCKER_TLS], purpose: 'Docker daemon, for the node driver' },
    ...alsoForNodes(page, { ...FROM_ADMINS, ports: [KUBERNETES_API], purpose: 'Kubernetes API' }),
    ...alsoForNodes(page, { ...FROM_CLIENTS, ports: [HTTP, HTTPS], purpose: 'Ingress controller' }),
    ...alsoForNodes(page, { ...FROM_CLIENTS, ports: NODE_PORTS, purpose: 'NodePort services' }),
    { ...among(NODES), ports: [ETCD], purpose: 'etcd clients and peers' },
    { ...among(NODES), ports: [VXLAN, LINUX_VXLAN], purpose: 'VXLAN pod network', oneWay: true },
    {
      ...among(NODES),
      ports: [Ports.tcpRange(KUBELET_PORT, 10252)],
      purpose: 'Kubelet, scheduler and controller manager',
    },
    { ...among(NODES), ports: [KUBE_PROXY_HEALTH], purpose: 'kube-proxy health check' },
  ];
}

const ROWS_SINCE_2_12: UncitedRow[] = [
  ...alsoForNodes(CURRENT_PORTS_PAGE, {
    ...FROM_ADMINS,
    ports: [INGRESS_WEBHOOK],
    purpose: 'Admission webhook of the ingress controller',
    erratum: {
      note: "Only the cluster's own API server calls this webhook, and the vendor gives no reason for allowing 0.0.0.0/0. Restrict adminClients.",
      evidence: 'https://github.com/rancher/machine/pull/180',
    },
  }),
  { ...among(NODES), ports: [BGP], purpose: 'Calico exchanges routes by BGP' },
  { ...among(NODES), ports: [TYPHA], purpose: 'Calico agents follow the datastore through Typha' },
  { ...among(NODES), ports: [SUPERVISOR], purpose: 'Nodes join through the supervisor' },
  { ...among(NODES), ports: [Ports.tcp(9796)], purpose: 'Node exporter' },
];

export const RANCHER_NODES: Platform = {
  name: 'Rancher',
  construct: 'RancherNodesSecurityGroup',
  roles: NODES,
  editions: [
    {
      version: '2.0',
      outsideParties: clientsFromAnywhere('ipv4'),
      options: [],
      rows: [...table(rancher20(SECTION), rowsOfBothEditions(REQUIREMENTS_PAGE)), sshRow(NODES)],
      errata: [],
    },
    {
      ...CURRENT_VERSIONS,
      outsideParties: clientsFromAnywhere('ipv4', 'ipv6'),
      options: [],
      rows: [
        ...table(rancher215(SECTION), [...rowsOfBothEditions(CURRENT_PORTS_PAGE), ...ROWS_SINCE_2_12]),
        sshRow(NODES),
      ],
      errata: [
        ...errata(
          DRIVER_CODE,
          'The page allows ::/0 as well as 0.0.0.0/0 in all these versions, and so do we. The node driver is known to do so from 2.13.',
        ),
        ...errata(
          RKE2_PAGE.url,
          "This security group does not allow Cilium's health checks, WireGuard, the registry mirror or etcd metrics. If you need those, also pass the group to Rke2Rules or K3sRules as both server and agent.",
        ),
      ],
    },
  ],
};
