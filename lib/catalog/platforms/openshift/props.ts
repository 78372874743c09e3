import type { HostSet } from '../../../model/host-set';
import type { CommonOptions } from '../../../model/props';

/** The parties and options of an OpenShift cluster. One that the chosen version lacks is an error. */
export interface OpenShiftOptions extends CommonOptions {
  /**
   * The masters, or control plane. The bootstrap machine is one of them while it exists.
   *
   * @default - a new security group; in `OpenShiftWorkerRules` nobody, with a warning
   */
  readonly master?: HostSet;

  /**
   * The other machines, which Origin calls nodes. Routers and other infrastructure run on them.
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
   * @default - nobody
   */
  readonly apiLoadBalancer?: HostSet;

  /**
   * A load balancer in front of the routers. Its clients stay admitted at the workers too.
   *
   * @default - nobody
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
   * @default - nobody
   */
  readonly timeServer?: HostSet;

  /**
   * 1.5 and 3.11: the port of the API, 443 or 8443. In 1.5 it may also be 6443.
   *
   * @default - in 1.5 all three, with a warning; in 3.11, 8443
   */
  readonly apiPort?: number;

  /**
   * 1.5 and 3.11: the port of cluster DNS, 8053, or 53 on a cluster that was first installed before Origin 1.2.
   *
   * @default 8053
   */
  readonly dnsPort?: number;

  /**
   * 1.5: whether etcd is embedded in the master, where it has a port of its own.
   *
   * @default false
   */
  readonly embeddedEtcd?: boolean;

  /**
   * 1.5 and 3.11: whether the installer sets up NFS on the masters.
   *
   * @default false
   */
  readonly nfs?: boolean;

  /**
   * 3.11: who may read the statistics of the API's load balancer and the routers, and the controllers' metrics.
   *
   * @default - nobody
   */
  readonly monitoringClients?: HostSet;

  /**
   * 3.11: whether the container runtime is CRI-O.
   *
   * @default false
   */
  readonly crio?: boolean;

  /**
   * 3.11: whether the cluster runs aggregated logging.
   *
   * @default false
   */
  readonly logging?: boolean;

  /**
   * 3.11: whether the cluster runs Prometheus.
   *
   * @default false
   */
  readonly metrics?: boolean;

  /**
   * 4.x: a DNS resolver. The VPC's own needs no rule.
   *
   * @default - nobody
   */
  readonly dnsServer?: HostSet;

  /**
   * 4.x: whether traffic between machines is encrypted with IPsec.
   *
   * @default false
   */
  readonly ipsec?: boolean;

  /**
   * 4.x: whether the cluster still runs OpenShift SDN, or is migrating from it.
   *
   * @default false
   */
  readonly openShiftSdn?: boolean;

  /**
   * 4.x: whether the masters run routers and workloads too, as in a three-node cluster.
   *
   * @default false
   */
  readonly mastersSchedulable?: boolean;
}
