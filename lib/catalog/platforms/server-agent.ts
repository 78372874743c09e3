// What RKE2 and K3s have in common.
import type { HostSet } from '../../model/host-set';
import type { Edition, Erratum } from '../../model/matrix';
import { Ports } from '../../model/ports';
import type { CommonOptions } from '../../model/props';
import type { NetworkPluginOptions } from '../plugins/props';
import { among, HTTP, HTTPS, type Line, OPTIONAL } from '../common';

/** The features of RKE2 and K3s that open ports. */
export interface DistributionOptions extends NetworkPluginOptions {
  /**
   * Whether the nodes pull images from each other (`embedded-registry`).
   *
   * @default false
   */
  readonly embeddedRegistry?: boolean;

  /**
   * Whether the nodes and `monitoringClients` scrape etcd (`etcd-expose-metrics`).
   *
   * @default false
   */
  readonly etcdMetrics?: boolean;

  /**
   * Whether the nodes and `monitoringClients` scrape each node's supervisor (`supervisor-metrics`).
   *
   * @default false
   */
  readonly supervisorMetrics?: boolean;
}

/** The parties and options of an RKE2 or a K3s cluster. */
export interface ServerAgentOptions extends CommonOptions, DistributionOptions {
  /**
   * The servers, including any that run only etcd or only the control plane.
   *
   * @default - a new security group
   */
  readonly server?: HostSet;

  /**
   * The agents.
   *
   * @default - a new security group
   */
  readonly agent?: HostSet;

  /**
   * Who may reach the Kubernetes API.
   *
   * @default - nobody, with a warning
   */
  readonly apiClients?: HostSet;

  /**
   * Who may reach the ingress controller, on every node.
   *
   * @default - nobody, with a warning
   */
  readonly ingressClients?: HostSet;

  /**
   * Who may reach NodePort services, on every node.
   *
   * @default - nobody
   */
  readonly nodePortClients?: HostSet;

  /**
   * A load balancer in front of the servers, through which nodes join too. Its clients stay admitted at the servers.
   *
   * @default - nobody
   */
  readonly apiLoadBalancer?: HostSet;

  /**
   * A load balancer in front of the ingress controller. Its clients stay admitted at the nodes.
   *
   * @default - nobody
   */
  readonly ingressLoadBalancer?: HostSet;
}

export const SERVERS = ['server'];
export const ALL_NODES = [...SERVERS, 'agent'];
export const SCRAPERS = [...ALL_NODES, 'monitoringClients'];

/** Neither has versioned documentation. These are the Kubernetes versions that were supported when it was read. */
export const VERSIONS = { version: '1.34', lastVersion: '1.36' };

export const OUTSIDE_PARTIES: Edition['outsideParties'] = {
  apiClients: {},
  ingressClients: {},
  nodePortClients: OPTIONAL,
  apiLoadBalancer: OPTIONAL,
  ingressLoadBalancer: OPTIONAL,
  monitoringClients: OPTIONAL,
  sshClients: OPTIONAL,
};

export const REGISTRY_DISCOVERY: Line = {
  ...among(ALL_NODES),
  ports: [Ports.tcp(5001)],
  purpose: 'Nodes find which of them has an image',
  when: { embeddedRegistry: true },
};

export const ETCD_METRICS: Line = {
  from: SCRAPERS,
  to: SERVERS,
  ports: [Ports.tcp(2381)],
  purpose: 'etcd metrics',
  when: { etcdMetrics: true },
};

export function ingressRows(ingressNodes: readonly string[], erratum?: Erratum): Line[] {
  const ingress = { ports: [HTTP, HTTPS], purpose: 'Ingress controller', erratum };
  return [
    { ...ingress, from: ['ingressClients', 'ingressLoadBalancer'], to: ingressNodes },
    { ...ingress, from: ['ingressClients'], to: ['ingressLoadBalancer'] },
  ];
}
