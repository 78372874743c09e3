import { ANYWHERE } from '../model/cidr';
import type { HostSet } from '../model/host-set';
import type { Erratum, Platform } from '../model/matrix';
import { Ports } from '../model/ports';
import type { CommonOptions } from '../model/props';
import { ETCD, HTTP, HTTPS, KUBELET_PORT, KUBERNETES_API, NODE_PORTS, SSH, sshRow, table, VXLAN } from './common';
import { DOCKER_TLS, FLANNEL_VXLAN, rancher20, REQUIREMENTS_PAGE } from './rancher-common';

/** The parties and options of Rancher's `rancher-nodes` group. */
export interface RancherNodesOptions extends CommonOptions {
  /**
   * Where the nodes live, for `networkAcls`. Nodes that carry this group need no mention.
   *
   * @default - the members of this group, in subnets unknown
   */
  readonly nodes?: HostSet;

  /**
   * Who may reach SSH, the Docker daemon and the Kubernetes API. Include the Rancher server.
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

const GROUP_TABLE = rancher20('security group rancher-nodes');
const NODES = ['nodes'];
const WORLD = { defaultRanges: [ANYWHERE.ipv4.text] };

const OWN_TRAFFIC: Erratum = {
  note: 'The table admits the nodes here only as part of the world, so narrowing the clients would shut them out.',
  evidence: REQUIREMENTS_PAGE,
};

const CLIENT_ROWS = [
  { from: ['adminClients'], to: NODES, ports: [KUBERNETES_API], purpose: 'Kubernetes API' },
  { from: ['workloadClients'], to: NODES, ports: [HTTP, HTTPS], purpose: 'Ingress controller' },
  { from: ['workloadClients'], to: NODES, ports: NODE_PORTS, purpose: 'NodePort services' },
];

export const RANCHER_NODES: Platform = {
  name: 'Rancher',
  roles: NODES,
  editions: [
    {
      version: '2.0',
      outsideParties: { adminClients: WORLD, workloadClients: WORLD, sshClients: { optional: true } },
      options: {},
      rows: [
        ...table(GROUP_TABLE, [
          { from: ['adminClients'], to: NODES, ports: [SSH], purpose: 'SSH' },
          { from: ['adminClients'], to: NODES, ports: [DOCKER_TLS], purpose: 'Docker daemon, for the node driver' },
          ...CLIENT_ROWS,
          ...CLIENT_ROWS.map((row) => ({ ...row, from: NODES, admittedAs: row.from[0], erratum: OWN_TRAFFIC })),
          { from: NODES, to: NODES, ports: [ETCD], purpose: 'etcd clients and peers' },
          { from: NODES, to: NODES, ports: [VXLAN, FLANNEL_VXLAN], purpose: 'VXLAN pod network', oneWay: true },
          {
            from: NODES,
            to: NODES,
            ports: [Ports.tcpRange(KUBELET_PORT, 10252)],
            purpose: 'Kubelet, scheduler and controller manager',
          },
          { from: NODES, to: NODES, ports: [Ports.tcp(10256)], purpose: 'kube-proxy health check' },
        ]),
        sshRow(NODES),
      ],
    },
  ],
};
