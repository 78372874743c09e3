import type { HostSet } from '../../model/host-set';

/** A cluster's network plugin. */
export enum Cni {
  /** Flannel's tunnels with Calico's policies. */
  CANAL = 'canal',
  /** Project Calico. */
  CALICO = 'calico',
  /** Cilium. */
  CILIUM = 'cilium',
  /** Flannel alone. */
  FLANNEL = 'flannel',
  /** None of these. No plugin traffic is allowed, so add your plugin's ports with `extraFlows`. */
  NONE = 'none',
}

/** The tunnel in which a network plugin carries the pods' packets between nodes. */
export enum Encapsulation {
  /** VXLAN. Every plugin supports it. */
  VXLAN = 'vxlan',
  /** Geneve. Only Cilium supports it. */
  GENEVE = 'geneve',
  /** IP-in-IP. Calico supports it, and so does Flannel in a kubeadm cluster. */
  IP_IN_IP = 'ip-in-ip',
  /**
   * No tunnel, as with Flannel's `host-gw` or native routing. Choosing it is an error: pod traffic then travels between
   * nodes on any port, so a port table cannot describe it.
   */
  NONE = 'none',
}

/** How a network plugin encrypts the pods' packets between nodes. */
export enum Encryption {
  /** No encryption. */
  NONE = 'none',
  /** WireGuard. Every plugin supports it, except Flannel in an RKE2 cluster. */
  WIREGUARD = 'wireguard',
  /** IPsec. Cilium supports it, and so does Flannel in a kubeadm cluster. */
  IPSEC = 'ipsec',
}

/** A cluster's network plugin and its settings. Setting an option that the plugin does not have is an error. */
export interface NetworkPluginOptions {
  /**
   * The network plugin.
   *
   * @default - Canal for RKE2; Flannel for K3s; none for kubeadm, with a warning
   */
  readonly cni?: Cni;

  /**
   * The plugin's tunnel protocol. In Flannel and Canal, `encryption` replaces this tunnel.
   *
   * @default - IP-in-IP for Calico in K3s and kubeadm clusters; otherwise VXLAN
   */
  readonly encapsulation?: Encapsulation;

  /**
   * The plugin's encryption.
   *
   * @default Encryption.NONE
   */
  readonly encryption?: Encryption;

  /**
   * Calico: whether the nodes exchange routes by BGP.
   *
   * @default - true with IP-in-IP, false with VXLAN
   */
  readonly bgp?: boolean;

  /**
   * Calico: whether it runs its eBPF data plane, which forwards NodePort traffic by VXLAN.
   *
   * @default false
   */
  readonly ebpf?: boolean;

  /**
   * Cilium: whether Hubble Relay collects flows from the nodes.
   *
   * @default false
   */
  readonly hubble?: boolean;

  /**
   * Cilium: whether its agents authenticate each other.
   *
   * @default false
   */
  readonly mutualAuthentication?: boolean;

  /**
   * Cilium: whether the nodes and `monitoringClients` scrape metrics from its agent, operator and Envoy.
   *
   * @default false
   */
  readonly ciliumMetrics?: boolean;

  /**
   * Monitoring servers outside the cluster. They may scrape the metrics that options such as `ciliumMetrics` turn on.
   *
   * @default - no hosts
   */
  readonly monitoringClients?: HostSet;
}
