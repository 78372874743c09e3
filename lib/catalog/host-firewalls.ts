// What a host's firewall has to know about Kubernetes, beyond the port tables.
import type { Ports } from '../model/ports';
import { HTTP, HTTPS, NODE_PORTS } from './common';
import { Distribution } from './platforms/rancher/props';
import { Cni } from './plugins/props';

/** Ports of a node that kube-proxy or a hostPort redirects to pods, and the party that says who may use them. */
export interface TranslatedPorts {
  readonly party: string;
  readonly ports: readonly Ports[];
  /** Every node serves them, whichever roles the table sends the party to. */
  readonly isOnEveryNode?: boolean;
}

export const TRANSLATED_PORTS: readonly TranslatedPorts[] = [
  { party: 'ingressClients', ports: [HTTP, HTTPS] },
  { party: 'uiClients', ports: [HTTP, HTTPS] },
  { party: 'nodePortClients', ports: NODE_PORTS, isOnEveryNode: true },
  { party: 'workloadClients', ports: [HTTP, HTTPS, ...NODE_PORTS] },
];

export interface VendorAdvice {
  readonly vendor: string;
  /** The distributions and network plugins that it is about. */
  readonly products: readonly string[];
  readonly url: string;
}

const CALICO_REQUIREMENTS = 'https://docs.tigera.io/calico/latest/getting-started/kubernetes/requirements';

export const AGAINST_FIREWALLD: readonly VendorAdvice[] = [
  {
    vendor: 'RKE2',
    products: [Distribution.RKE2],
    url: 'https://docs.rke2.io/known_issues#firewalld-conflicts-with-default-networking',
  },
  { vendor: 'K3s', products: [Distribution.K3S], url: 'https://docs.k3s.io/installation/requirements' },
  { vendor: 'Calico', products: [Cni.CALICO], url: CALICO_REQUIREMENTS },
  { vendor: 'Calico, which is part of Canal,', products: [Cni.CANAL], url: CALICO_REQUIREMENTS },
];
