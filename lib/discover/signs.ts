// What installers and people call a cluster's groups and machines. This file is data only.
import { HTTPS_PORT } from '../catalog/common';
import { KONNECTIVITY } from '../catalog/platforms/k0s';
import { MACHINE_CONFIG } from '../catalog/platforms/openshift/edition-4';
import { SUPERVISOR } from '../catalog/platforms/rke2';
import { TALOS_API, TRUSTD } from '../catalog/platforms/talos';
import type { OptionValue } from '../model/matrix';
import type { Ports } from '../model/ports';

/**
 * What a group or a machine is for, on any platform. `node` may mean the workers or every node, and `shared` mostly
 * means every node. `outsider` is near a cluster and no part of it, as a bastion is.
 */
export type Kind = 'control' | 'etcd' | 'worker' | 'server' | 'node' | 'shared' | 'balancer' | 'outsider';

/** They are matched to lower-case words with spaces between. Of several in a text, the first here counts. */
export const KIND_WORDS: readonly (readonly [Kind, RegExp])[] = [
  ['balancer', /\b([aen]?lbs?|(load ?)?balancers?)\b/],
  ['outsider', /\b(bastions?|jump ?(host|box)?)\b/],
  ['control', /\b(masters?|control ?planes?|controllers?|cp|api ?server|bootstrap|private router)\b/],
  ['worker', /\b(workers?|agents?|minions?|node ?(groups?|pools?))\b/],
  ['etcd', /\betcd\b/],
  ['outsider', /\b(vpn|nat|db|rds|database|efs|nfs|lambda|clients?|pods?|prometheus|monitoring)\b/],
  ['server', /\bservers?\b/],
  ['node', /\bnodes?\b/],
  ['shared', /\b(cluster|common|shared|all|internal)\b/],
];

/** They tell no cluster from another. */
export const FILLER_WORDS = /\b(aws|security ?groups?|sg|group|module|this|main|default|[\da-f]{8,})\b/g;

/** The role of each kind: the first that the platform has. */
export const ROLES_OF_KIND: Partial<Record<Kind, readonly string[]>> = {
  control: ['controlPlane', 'master', 'controller', 'server', 'endpoint', 'nodes'],
  etcd: ['etcd', 'controlPlane', 'master', 'controller', 'server', 'nodes'],
  server: ['server', 'controlPlane', 'master', 'controller', 'nodes'],
  worker: ['worker', 'agent', 'nodes'],
};

/** Where AWS or Red Hat runs the control plane, it is no node, and "the cluster" means it. */
export const MANAGED_KINDS: Partial<Record<Kind, Kind>> = { node: 'worker', shared: 'control' };
export const MANAGED_KUBERNETES = 'eks';
export const MANAGED_PLATFORMS = [MANAGED_KUBERNETES, 'rosa'];

/** The table for a Kubernetes that has none of its own. */
export const PLAIN_KUBERNETES = 'kubeadm';
export const KUBERNETES_WORDS = /\b(kubernetes|k8s|kube)\b/;

export const PLATFORM_WORDS: Readonly<Record<string, RegExp>> = {
  rke2: /\brke ?2\b/,
  k3s: /\bk3s\b/,
  k0s: /\bk0s(ctl)?\b/,
  talos: /\btalos\b/,
  eks: /\beks(ctl)?\b/,
  rosa: /\brosa\b/,
  openshift: /\b(open ?shift|okd|ocp4?)\b/,
  kubeadm: /\b(kubeadm|kops|kubespray|typhoon|kubeone)\b/,
  'rancher-nodes': /\brancher nodes\b/,
  rancher: /\brancher\b/,
  acm: /\b(rh)?acm (hub|spokes?)\b/,
  submariner: /\bsubmariner\b/,
};

/** No other platform has these, and none of these works without them. */
export const OWN_PORTS: Readonly<Record<string, readonly Ports[]>> = {
  rke2: [SUPERVISOR],
  k0s: [KONNECTIVITY],
  talos: [TALOS_API, TRUSTD],
  openshift: MACHINE_CONFIG.ports,
};

/** Their ports are those of other platforms, or of any web service, so only a name or a tag suggests them. */
export const NEVER_BY_PORTS = ['rancher', 'acm', 'submariner'];
/** Its one group has the ports of many platforms. */
export const CATCH_ALL = 'rancher-nodes';

/** Tags whose key ends in the cluster's name: those of the AWS cloud provider and of Cluster API. */
export const CLUSTER_TAG_PREFIXES = ['kubernetes.io/cluster/', 'sigs.k8s.io/cluster-api-provider-aws/cluster/'];

/** EKS puts it on the group that it makes for the control plane and the managed nodes. */
export const EKS_GROUP_TAG = 'aws:eks:cluster-name';

/** Tags whose value is the cluster's name. */
export const CLUSTER_TAGS = [
  // kops, and the AWS cloud provider's older tag.
  'KubernetesCluster',
  EKS_GROUP_TAG,
  'eks:cluster-name',
  'alpha.eksctl.io/cluster-name',
  'eksctl.cluster.k8s.io/v1alpha1/cluster-name',
  'karpenter.sh/discovery',
  // The AWS Load Balancer Controller.
  'elbv2.k8s.aws/cluster',
];

/** kops ends the key in the role. */
export const ROLE_TAG_PREFIX = 'k8s.io/role/';
/** Tags whose value is the role: Cluster API's, and any that is just called that. */
export const ROLE_TAGS = /^(sigs\.k8s\.io\/cluster-api-provider-aws\/role|((node|k8s|kubernetes)[-_]?)?role)$/i;
/** Cluster API gives the group with this tag to the control plane too. */
export const EVERY_NODE_TAG = { key: 'sigs.k8s.io/cluster-api-provider-aws/role', value: 'node' };
/** Only workers have these. */
export const WORKER_TAGS = ['eks:nodegroup-name', 'alpha.eksctl.io/nodegroup-name', 'karpenter.sh/nodepool'];

/** A tag or a name that one product gives. Cluster API has none here: it installs OpenShift, RKE2 and EKS too. */
export interface Installer {
  readonly platform: string;
  readonly tag?: RegExp;
  readonly tagValue?: string;
  readonly name?: RegExp;
  /** It counts only where the cluster runs its own control plane, if another installer's sign is there too. */
  readonly needsMasters?: boolean;
  readonly options?: Readonly<Record<string, OptionValue>>;
}

export const INSTALLERS: readonly Installer[] = [
  { platform: 'eks', tag: /^((aws:)?eks:|alpha\.eksctl\.io\/)/, name: /^eks-cluster-sg-/ },
  // kops.
  { platform: 'kubeadm', tag: /^kops\.k8s\.io\//, name: /^masters\.[\w-]+\./, options: { apiPort: HTTPS_PORT } },
  // ROSA Classic has this tag too, and masters of its own.
  { platform: 'rosa', tag: /^red-hat-clustertype$/, tagValue: 'rosa' },
  { platform: 'openshift', tag: /^(red-hat-clustertype$|api\.openshift\.com\/)/, needsMasters: true },
  // Rancher's node driver.
  { platform: 'rancher-nodes', tag: /^rancher-nodes$/ },
];

/** It would excuse every worker's way to etcd, so no port suggests it. */
export const RISKY_OPTIONS = ['cniInEtcd'];

/** Options that a rule's description may name, as in "Calico BGP". */
export const PLUGIN_OPTION = 'cni';
export const API_PORT_OPTION = 'apiPort';
