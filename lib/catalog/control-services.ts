import type { Traffic } from '../model/traffic';
import { ETCD, KUBELET, KUBERNETES_API, SSH } from './common';

/** Whoever gets into one of these has the cluster, or one of its instances. */
export interface ControlService {
  readonly name: string;
  /** Its usual ports. */
  readonly traffic: Traffic;
  /** Matches the purposes of its flows, whose ports an option or a platform may move. */
  readonly purpose: RegExp;
  /** People and tools use it from outside the cluster. */
  readonly hasOutsideClients?: boolean;
  /** The cluster's own instances often reach it through a load balancer. */
  readonly isOftenBalanced?: boolean;
  /** It is no part of Kubernetes. */
  readonly isOnAnyHost?: boolean;
}

/** The worst to expose comes first. */
export const CONTROL_SERVICES: readonly ControlService[] = [
  { name: 'etcd', traffic: ETCD._traffic, purpose: /^etcd\b(?! metrics)/ },
  {
    name: 'the Kubernetes API',
    traffic: KUBERNETES_API._traffic,
    purpose: /^((Kubernetes|OpenShift) API|The API of)/,
    hasOutsideClients: true,
    isOftenBalanced: true,
  },
  { name: 'the kubelet', traffic: KUBELET._traffic, purpose: /^Kubelet/ },
  { name: 'SSH', traffic: SSH._traffic, purpose: /^SSH/, hasOutsideClients: true, isOnAnyHost: true },
];
