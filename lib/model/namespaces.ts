import type { Citation } from './matrix';
import type { Ports } from './ports';

/** The traffic of the pods in one namespace of a role's clusters. */
export interface NamespaceTable {
  readonly namespace: string;
  readonly citation: Citation;
  readonly ingress: readonly PodFlow[];
  readonly egress: readonly PodFlow[];
}

export interface PodFlow {
  /** The same namespace, or the labels of others. Absent for anybody, in the cluster or outside. */
  readonly peer?: 'own namespace' | Readonly<Record<string, string>>;
  /** Absent for all. */
  readonly ports?: readonly Ports[];
  readonly purpose: string;
  /** The vendor's table has it. The others are what a cluster needs besides. */
  readonly isVendors?: boolean;
}
