import type { HostSet } from '../../../model/host-set';
import type { CommonOptions } from '../../../model/props';

/** How a hub publishes the services of a hosted control plane. */
export enum HostedPublishing {
  /** As routes, on the hub's routers. */
  ROUTE = 'route',
  /** Konnectivity has a load balancer of its own. */
  LOAD_BALANCER = 'load-balancer',
  /** On node ports of the hub. */
  NODE_PORT = 'node-port',
}

/** The parties and options of a Red Hat Advanced Cluster Management hub and its managed clusters. */
export interface AcmHubSpokeOptions extends CommonOptions {
  /**
   * The hub cluster: its machines, and any load balancer in front of its API and routers.
   *
   * @default - a new security group
   */
  readonly hub?: HostSet;

  /**
   * The managed clusters: their machines, and any load balancers in front of their APIs and routers.
   *
   * @default - a new security group
   */
  readonly spokes?: HostSet;

  /**
   * Where the hub and the spokes pull images from.
   *
   * @default - nobody, with a warning if outbound is closed
   */
  readonly imageRegistry?: HostSet;

  /**
   * The Git, Helm and object store servers that applications are deployed from.
   *
   * @default - nobody, with a warning if outbound is closed
   */
  readonly channelSource?: HostSet;

  /**
   * Where the hub keeps metrics and backups.
   *
   * @default - nobody, with a warning if outbound is closed
   */
  readonly objectStore?: HostSet;

  /**
   * The management controllers of bare-metal spokes.
   *
   * @default - nobody
   */
  readonly bmc?: HostSet;

  /**
   * The libvirt host from which Hive installs bare-metal spokes. It gets all traffic to and from the hub.
   *
   * @default - nobody
   */
  readonly libvirtHost?: HostSet;

  /**
   * Clusters whose control planes the hub hosts.
   *
   * @default - nobody
   */
  readonly hostedClusters?: HostSet;

  /**
   * The API endpoints of the cloud in which the hub creates clusters.
   *
   * @default - nobody
   */
  readonly cloudApi?: HostSet;

  /**
   * Whether the hub is disconnected, and so reaches `bmc` and `isoServer` by plain HTTP too.
   *
   * @default false
   */
  readonly disconnected?: boolean;

  /**
   * From 2.8: whether the hub installs bare-metal spokes through Ironic.
   *
   * @default false
   */
  readonly bareMetal?: boolean;

  /**
   * From 2.8: the server of the ISO and root file system that bare-metal spokes boot from.
   *
   * @default - nobody
   */
  readonly isoServer?: HostSet;

  /**
   * From 2.8: who may use the control planes that the hub hosts.
   *
   * @default - nobody
   */
  readonly hostedClients?: HostSet;

  /**
   * From 2.8: how the hub publishes a hosted control plane's services, other than its API.
   *
   * @default HostedPublishing.ROUTE
   */
  readonly hostedPublishing?: HostedPublishing;
}
