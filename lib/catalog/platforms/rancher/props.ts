import type { HostSet } from '../../../model/host-set';
import type { CommonOptions } from '../../../model/props';
import type { DistributionOptions } from '../server-agent';

/** A Kubernetes distribution that Rancher runs on and provisions. */
export enum Distribution {
  /** RKE2. */
  RKE2 = 'rke2',
  /** K3s, with embedded etcd. */
  K3S = 'k3s',
}

/**
 * The parties and options of a Rancher server and a cluster that it manages. The inherited network plugin options
 * require `version` 2.12 or later.
 */
export interface RancherClusterOptions extends CommonOptions, DistributionOptions {
  /**
   * The instances that run Rancher itself.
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
   * Clients that may use Rancher's UI and API.
   *
   * @default - no hosts, with a warning
   */
  readonly uiClients?: HostSet;

  /**
   * A load balancer or proxy that terminates TLS in front of Rancher.
   *
   * @default - no hosts
   */
  readonly tlsProxy?: HostSet;

  /**
   * Clients that may connect to the ingress controller.
   *
   * @default - no hosts, with a warning
   */
  readonly ingressClients?: HostSet;

  /**
   * Clients that may connect to NodePort services.
   *
   * @default - no hosts, with a warning
   */
  readonly nodePortClients?: HostSet;

  /**
   * Clients that may connect to the cluster's Kubernetes API without going through Rancher.
   *
   * @default - no hosts
   */
  readonly apiClients?: HostSet;

  /**
   * Hosted and imported clusters that this Rancher manages.
   *
   * @default - no hosts
   */
  readonly hostedClusters?: HostSet;

  /**
   * The servers from which Rancher fetches its chart catalogs.
   *
   * @default - in 2.0, the table's three outdated IPs; later, no hosts, with a warning if `allowAllOutbound` is false
   */
  readonly catalog?: HostSet;

  /**
   * Whether Rancher provisions the nodes with a node driver, over SSH and the Docker daemon's port.
   *
   * @default false
   */
  readonly nodeDriver?: boolean;

  /**
   * Whether each security group allows health probes from its own members. Nodes with several network interfaces need
   * this.
   *
   * @default false
   */
  readonly localNodeTraffic?: boolean;

  /**
   * From 2.12: the Kubernetes distribution of both Rancher's own cluster and the managed cluster. The distribution's
   * flows are allowed inside each cluster, for the network plugin and features that the other props select.
   *
   * @default Distribution.RKE2
   */
  readonly distribution?: Distribution;

  /**
   * From 2.12: a Network Load Balancer in front of Rancher that passes TLS through. `uiClients` can still connect to
   * the server directly.
   *
   * @default - no hosts
   */
  readonly uiLoadBalancer?: HostSet;

  /**
   * From 2.12: a load balancer in front of the managed cluster's API. `apiClients` can still connect to the control
   * plane directly.
   *
   * @default - no hosts
   */
  readonly apiLoadBalancer?: HostSet;

  /**
   * From 2.12: a load balancer in front of the managed cluster's ingress controller. `ingressClients` can still connect
   * to the workers directly.
   *
   * @default - no hosts
   */
  readonly ingressLoadBalancer?: HostSet;
}
