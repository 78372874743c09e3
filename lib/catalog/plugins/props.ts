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
  /** None of these. No plugin's flows are opened: give your plugin's as `extraFlows`. */
  NONE = 'none',
}

/** The tunnel in which a network plugin carries the pods' packets between nodes. */
export enum Encapsulation {
  /** VXLAN, which every plugin has. */
  VXLAN = 'vxlan',
  /** Geneve, which only Cilium has. */
  GENEVE = 'geneve',
  /** IP-in-IP, which Calico has, and Flannel under kubeadm. */
  IP_IN_IP = 'ip-in-ip',
  /** No tunnel, as with Flannel's `host-gw` or native routing. It is refused: no list of ports serves it. */
  NONE = 'none',
}

/** How a network plugin encrypts the pods' packets between nodes. */
export enum Encryption {
  /** No encryption. */
  NONE = 'none',
  /** WireGuard, which every plugin has but Flannel under RKE2. */
  WIREGUARD = 'wireguard',
  /** IPsec, which Cilium has, and Flannel under kubeadm. */
  IPSEC = 'ipsec',
}

/** A cluster's network plugin and its mode. An option that the plugin does not have is an error. */
export interface NetworkPluginOptions {
  /**
   * The network plugin.
   *
   * @default - the distribution's own: Canal for RKE2, Flannel for K3s, and for kubeadm none, with a warning
   */
  readonly cni?: Cni;

  /**
   * The plugin's tunnel. In Flannel and Canal, `encryption` takes its place.
   *
   * @default - VXLAN, but IP-in-IP for Calico under K3s and kubeadm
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
   * Cilium: whether the nodes and `monitoringClients` scrape its agent, operator and Envoy.
   *
   * @default false
   */
  readonly ciliumMetrics?: boolean;

  /**
   * Scrapers outside the cluster, for the metrics that an option turns on.
   *
   * @default - nobody
   */
  readonly monitoringClients?: HostSet;
}
