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

/** The parties and options of a Rancher server and a cluster that it manages. The inherited plugin options need 2.12. */
export interface RancherClusterOptions extends CommonOptions, DistributionOptions {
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
   * @default - in 2.0, the table's three addresses, which are stale; later nobody, with a warning if outbound is closed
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

  /**
   * From 2.12: what both Rancher and the cluster run on. Its flows are opened inside each, with the plugin and the
   * features that the other options give.
   *
   * @default Distribution.RKE2
   */
  readonly distribution?: Distribution;

  /**
   * From 2.12: a network load balancer in front of Rancher, which passes TLS on. Its clients stay admitted at the
   * server too.
   *
   * @default - nobody
   */
  readonly uiLoadBalancer?: HostSet;

  /**
   * From 2.12: a load balancer in front of the cluster's own API. Its clients stay admitted at the control plane too.
   *
   * @default - nobody
   */
  readonly apiLoadBalancer?: HostSet;

  /**
   * From 2.12: a load balancer in front of the cluster's ingress controller. Its clients stay admitted at the workers
   * too.
   *
   * @default - nobody
   */
  readonly ingressLoadBalancer?: HostSet;
}
