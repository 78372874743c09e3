// The public types that both entry points share.
export type { ExtraFlow, Flow } from './model/flow';
export { HostSet } from './model/host-set';
export { Ports } from './model/ports';
export type { CommonOptions, Quotas } from './model/props';
export type { AcmHubSpokeOptions } from './platforms/acm';
export type { OpenShiftOptions } from './platforms/openshift';
export type { RancherClusterOptions } from './platforms/rancher';
export type { RancherNodesOptions } from './platforms/rancher-nodes';
