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
  type Line,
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
   * Where the nodes live, for `networkAcls`. Nodes that carry this group need no mention.
   *
   * @default - the members of this group, in subnets unknown
   */
  readonly nodes?: HostSet;

  /**
   * Who may reach SSH, the Docker daemon, the Kubernetes API and, from 2.12, the ingress controller's webhook. Include
   * the Rancher server.
   *
   * @default - anywhere, as in the vendor's table
   */
  readonly adminClients?: HostSet;

  /**
   * Who may reach ingress and NodePort services.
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

/** Rancher's node driver rewrites a group that has this for both its name and a tag's key. */
export const NODE_DRIVER_MARK = 'rancher-nodes';

const SECTION = 'security group rancher-nodes';
const NODES = ['nodes'];
const FROM_ADMINS = { from: ['adminClients'], to: NODES };
const FROM_CLIENTS = { from: ['workloadClients'], to: NODES };

function worldOf(...families: Family[]): Edition['outsideParties'] {
  const world = { defaultRanges: families.map((family) => ANYWHERE[family].text) };
  return { adminClients: world, workloadClients: world, sshClients: OPTIONAL };
}

/** A row for clients, and the same for the nodes. */
function alsoForNodes(evidence: string, row: Line): Line[] {
  const note =
    'The table admits the nodes here only as part of the world, so narrowing the clients would shut them out.';
  return [row, { ...row, from: NODES, admittedAs: row.from[0], erratum: { note, evidence } }];
}

function rowsOfBothEditions(page: string): Line[] {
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

const ROWS_SINCE_2_12: Line[] = [
  ...alsoForNodes(CURRENT_PORTS_PAGE, {
    ...FROM_ADMINS,
    ports: [INGRESS_WEBHOOK],
    purpose: 'Admission webhook of the ingress controller',
    erratum: {
      note: "Its caller is the cluster's own API server, and no reason is given for the world. Narrow adminClients.",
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
      outsideParties: worldOf('ipv4'),
      options: [],
      rows: [...table(rancher20(SECTION), rowsOfBothEditions(REQUIREMENTS_PAGE)), sshRow(NODES)],
      errata: [],
    },
    {
      ...CURRENT_VERSIONS,
      outsideParties: worldOf('ipv4', 'ipv6'),
      options: [],
      rows: [
        ...table(rancher215(SECTION), [...rowsOfBothEditions(CURRENT_PORTS_PAGE), ...ROWS_SINCE_2_12]),
        sshRow(NODES),
      ],
      errata: [
        ...errata(
          DRIVER_CODE,
          "The page's world includes IPv6 in all these versions, and so does ours. The node driver's is known to from 2.13.",
        ),
        ...errata(
          RKE2_PAGE.url,
          "The group lacks Cilium's health checks, WireGuard, the registry mirror and etcd metrics. For those, also give it to Rke2Rules or K3sRules as server and agent.",
        ),
      ],
    },
  ],
};
