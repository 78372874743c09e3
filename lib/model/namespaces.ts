import type { Citation } from './matrix';
import type { Ports } from './ports';

/** The pod traffic that one Kubernetes namespace needs, in the clusters of one role. */
export interface NamespaceTable {
  readonly namespace: string;
  readonly citation: Citation;
  readonly ingress: readonly PodFlow[];
  readonly egress: readonly PodFlow[];
}

export interface PodFlow {
  /** The same namespace, or the labels of other namespaces. Absent for any peer, inside or outside the cluster. */
  readonly peer?: 'own namespace' | Readonly<Record<string, string>>;
  /** Absent for all ports. */
  readonly ports?: readonly Ports[];
  readonly purpose: string;
  /** True if the vendor's table lists the flow. We added the others, because a working cluster needs them too. */
  readonly isVendors?: boolean;
}
