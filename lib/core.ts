// The public types that both entry points share.
export { MatrixFile } from './declare/matrix-file';
export type { ExtraFlow, Flow } from './model/flow';
export { HostSet } from './model/host-set';
export { Ports } from './model/ports';
export type { CommonOptions, Quotas } from './model/props';
export { type AcmHubSpokeOptions, HostedPublishing } from './platforms/acm/props';
export { Cni, Encapsulation, Encryption, type NetworkPluginOptions } from './platforms/cni/props';
export type { K3sOptions } from './platforms/k3s';
export type { KubeadmOptions } from './platforms/kubeadm';
export type { OpenShiftOptions } from './platforms/openshift/props';
export type { RancherNodesOptions } from './platforms/rancher/nodes';
export { Distribution, type RancherClusterOptions } from './platforms/rancher/props';
export {
  type RancherServerHardware,
  RancherServerRequirements,
  type RancherServerSystem,
} from './platforms/rancher/requirements';
export type { DistributionOptions, ServerAgentOptions } from './platforms/server-agent';
export { CableDriver, type SubmarinerOptions } from './platforms/submariner';
export type { Matrix, MatrixFlow, MatrixOptions } from './platforms/user-matrix';
