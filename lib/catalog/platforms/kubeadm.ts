import type { HostSet } from '../../model/host-set';
import type { Erratum, OptionPort, Platform, Section } from '../../model/matrix';
import { Ports } from '../../model/ports';
import type { CommonOptions } from '../../model/props';
import { combine, lazyEdition } from '../../model/sections';
import { networkPlugins, PLUGINS } from '../plugins';
import { CALICO_PAGE } from '../plugins/calico';
import { CILIUM_PAGE } from '../plugins/cilium';
import { NODES } from '../plugins/common';
import { Cni, type NetworkPluginOptions } from '../plugins/props';
import {
  among,
  errata,
  ETCD,
  ETCD_CLIENT_PORT,
  flags,
  KUBE_PROXY_HEALTH,
  KUBELET,
  KUBERNETES_API_PORT,
  NODE_PORTS,
  OPTIONAL,
  sshRow,
  table,
} from '../common';

/** The parties and options of a Kubernetes cluster as kubeadm sets it up. */
export interface KubeadmOptions extends CommonOptions, NetworkPluginOptions {
  /**
   * The control plane nodes, which run etcd too.
   *
   * @default - a new security group
   */
  readonly controlPlane?: HostSet;

  /**
   * The worker nodes.
   *
   * @default - a new security group
   */
  readonly worker?: HostSet;

  /**
   * Clients that may connect to the Kubernetes API.
   *
   * @default - no hosts, with a warning
   */
  readonly apiClients?: HostSet;

  /**
   * Clients that may connect to NodePort services on the workers.
   *
   * @default - no hosts
   */
  readonly nodePortClients?: HostSet;

  /**
   * A load balancer in front of the API, listening on the same port. `apiClients` can still connect to the control
   * plane directly.
   *
   * @default - no hosts
   */
  readonly apiLoadBalancer?: HostSet;

  /**
   * The load balancers of Kubernetes Services. They may connect to the workers' node ports and to kube-proxy's health
   * check.
   *
   * @default - no hosts
   */
  readonly serviceLoadBalancer?: HostSet;

  /**
   * The port of the API.
   *
   * @default 6443
   */
  readonly apiPort?: number;

  /**
   * Calico and Cilium: whether the plugin stores its state directly in the control plane's etcd, instead of through the
   * Kubernetes API.
   *
   * @default false
   */
  readonly cniInEtcd?: boolean;

  /**
   * Flannel: whether the cluster has Windows nodes. VXLAN then uses the standard port, UDP 4789, instead of 8472.
   *
   * @default false
   */
  readonly windowsNodes?: boolean;
}

const PAGE = {
  title: 'Kubernetes ports and protocols',
  url: 'https://kubernetes.io/docs/reference/networking/ports-and-protocols/',
};

const CONTROL_PLANE = ['controlPlane'];
const WORKER = ['worker'];
const ROLES = [...CONTROL_PLANE, ...WORKER];

const ALL: Erratum = {
  note: 'The page gives "all" as the source. We take that to mean the nodes and the clients that you name, not 0.0.0.0/0.',
  evidence: PAGE.url,
};
const API_PORT: OptionPort = { protocol: 'tcp', option: 'apiPort' };
const API = { ports: [API_PORT], purpose: 'Kubernetes API', erratum: ALL };

const KUBERNETES: Section = {
  options: [{ name: 'apiPort', defaultChoice: KUBERNETES_API_PORT }],
  rows: table(PAGE, [
    { ...API, from: [...ROLES, 'apiClients', 'apiLoadBalancer'], to: CONTROL_PLANE },
    { ...API, from: [...ROLES, 'apiClients'], to: ['apiLoadBalancer'] },
    { ...among(CONTROL_PLANE), ports: [ETCD], purpose: 'etcd clients and peers' },
    { from: CONTROL_PLANE, to: ROLES, ports: [KUBELET], purpose: 'Kubelet' },
    {
      from: WORKER,
      to: ROLES,
      ports: [KUBELET],
      purpose: 'Kubelet',
      erratum: {
        note: 'The page does not list this flow, but a metrics server that runs on a worker connects to every kubelet.',
        evidence: 'https://docs.k3s.io/installation/requirements',
      },
    },
    { from: ['serviceLoadBalancer'], to: WORKER, ports: [KUBE_PROXY_HEALTH], purpose: 'kube-proxy health check' },
    {
      from: [...ROLES, 'nodePortClients', 'serviceLoadBalancer'],
      to: WORKER,
      ports: NODE_PORTS,
      purpose: 'NodePort services',
      erratum: {
        note: `${ALL.note} Older copies of the page do not list UDP. The page does not list SCTP, so it stays blocked.`,
        evidence: 'https://github.com/kubernetes/website/pull/47991',
      },
    },
  ]),
  errata: errata(
    PAGE.url,
    'The rows for the scheduler and the controller manager have only "self" as the source, so they need no rule.',
  ),
};

const STATE = { to: CONTROL_PLANE, purpose: 'The network plugin keeps its state in etcd', when: { cniInEtcd: true } };

const CALICO = combine(PLUGINS.calico, {
  options: flags('cniInEtcd'),
  rows: table(CALICO_PAGE, [{ ...STATE, from: NODES, ports: [Ports.tcp(ETCD_CLIENT_PORT)] }]),
});

const CILIUM = combine(PLUGINS.cilium, {
  options: flags('cniInEtcd'),
  rows: table(CILIUM_PAGE, [
    {
      ...STATE,
      from: WORKER,
      ports: [ETCD],
      erratum: {
        note: "The page's AWS example always allows this. New installations store their state through the Kubernetes API, so it is allowed only with cniInEtcd.",
        evidence: CILIUM_PAGE.url,
      },
    },
  ]),
});

const NO_PLUGIN = {
  defaultChoice: Cni.NONE,
  ifUnset: "no network plugin's flows are open, and pods cannot reach other nodes. Set it to yours, or to Cni.NONE.",
};

const EDITION = {
  // The page is not versioned. These versions were supported when we read it.
  version: '1.34',
  lastVersion: '1.37',
  outsideParties: {
    apiClients: {},
    nodePortClients: OPTIONAL,
    apiLoadBalancer: OPTIONAL,
    serviceLoadBalancer: OPTIONAL,
    monitoringClients: OPTIONAL,
    sshClients: OPTIONAL,
  },
};

function kubeadmTable(): Section {
  const plugins = networkPlugins(ROLES, { ...PLUGINS, calico: CALICO, cilium: CILIUM }, NO_PLUGIN);
  return combine(KUBERNETES, plugins, { rows: [sshRow(ROLES)] });
}

export const KUBEADM: Platform = {
  name: 'Kubernetes',
  construct: 'KubeadmRules',
  roles: ROLES,
  hasUsableBase: true,
  editions: [lazyEdition(EDITION, kubeadmTable)],
};
