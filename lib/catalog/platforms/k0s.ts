import type { HostSet } from '../../model/host-set';
import type { Platform, Section } from '../../model/matrix';
import { Ports } from '../../model/ports';
import { combine } from '../../model/sections';
import { clusterEdition, NAT_PARTY } from '../cluster';
import { outboundRows } from '../cluster/outbound';
import type { BalancerOptions, KubernetesOptions, NatOptions, WorkloadOptions } from '../cluster/props';
import { WORKLOAD_PARTIES, workloadRows } from '../cluster/workloads';
import { among, BALANCER, errata, ETCD_PEER_PORT, flags, KUBELET, KUBERNETES_API, sshRow, table } from '../common';
import { networkPlugins, PLUGIN_PARTIES, PLUGINS } from '../plugins';
import { calicoWithoutTypha } from '../plugins/calico';
import { kubeRouter } from '../plugins/kube-router';
import { Cni, Encapsulation, type NetworkPluginOptions } from '../plugins/props';

/** The parties and options of a k0s cluster. */
export interface K0sOptions
  extends KubernetesOptions, NetworkPluginOptions, WorkloadOptions, BalancerOptions, NatOptions {
  /**
   * The controllers. If they run with `--enable-worker`, give them the group of `worker` too.
   *
   * @default - a new security group
   */
  readonly controller?: HostSet;

  /**
   * The workers.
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
   * A load balancer in front of the controllers. Workers and further controllers also join through it.
   *
   * @default - no hosts
   */
  readonly apiLoadBalancer?: HostSet;

  /**
   * Whether the controllers share a virtual address, with k0s's own control plane load balancing.
   *
   * @default false
   */
  readonly controlPlaneLoadBalancing?: boolean;

  /**
   * kube-router: whether the workers and `monitoringClients` scrape its metrics.
   *
   * @default false
   */
  readonly kubeRouterMetrics?: boolean;
}

const PAGE = { title: 'k0s networking', url: 'https://docs.k0sproject.io/stable/networking/' };
const HA_PAGE = {
  title: 'k0s control plane high availability',
  url: 'https://docs.k0sproject.io/stable/high-availability/',
};

export const KONNECTIVITY = Ports.tcp(8132);

const CONTROLLER = ['controller'];
const WORKER = ['worker'];
const ROLES = [...CONTROLLER, ...WORKER];

function k0sTable(): Section {
  const services = [
    { from: [...WORKER, 'apiClients'], ports: [KUBERNETES_API], purpose: 'Kubernetes API' },
    { from: WORKER, ports: [KONNECTIVITY], purpose: 'Workers open their Konnectivity tunnel' },
    { from: CONTROLLER, ports: [Ports.tcp(9443)], purpose: 'Controllers join the cluster' },
  ];
  const plugins = {
    [Cni.KUBE_ROUTER]: kubeRouter,
    [Cni.CALICO]: () => calicoWithoutTypha(Encapsulation.VXLAN),
    [Cni.CILIUM]: PLUGINS[Cni.CILIUM],
    [Cni.AWS_VPC]: PLUGINS[Cni.AWS_VPC],
  };
  return combine(
    {
      options: flags('controlPlaneLoadBalancing'),
      rows: [
        ...table(PAGE, [
          ...services.map((row) => ({ ...row, to: CONTROLLER })),
          { ...among(CONTROLLER), ports: [Ports.tcp(ETCD_PEER_PORT)], purpose: 'etcd peers' },
          { from: ROLES, to: WORKER, ports: [KUBELET], purpose: 'Kubelet' },
          {
            ...among(CONTROLLER),
            ports: [Ports.protocol(112)],
            purpose: 'Controllers elect the holder of the virtual address',
            when: { controlPlaneLoadBalancing: true },
            erratum: {
              note: 'The table gives this as a TCP port. It is VRRP, an IP protocol. We could not confirm that the feature works in a VPC.',
              evidence: PAGE.url,
            },
          },
        ]),
        ...table(
          HA_PAGE,
          services.flatMap((row) => [
            { ...row, to: ['apiLoadBalancer'] },
            { ...row, from: ['apiLoadBalancer'], to: CONTROLLER },
          ]),
        ),
        ...workloadRows(WORKER, []),
        ...outboundRows(ROLES, WORKER),
        sshRow(ROLES),
      ],
      errata: errata(
        PAGE.url,
        'The table draws Konnectivity in both directions, but only the workers open connections.',
        "etcd's client port listens only on loopback, so it needs no rule.",
      ),
      // The API server calls pods through Konnectivity agents on the workers.
      clusters: [{ roles: ROLES, nodes: WORKER, podNodes: WORKER, apiServer: WORKER }],
    },
    networkPlugins(WORKER, plugins, { defaultChoice: Cni.KUBE_ROUTER }),
  );
}

const EDITION = {
  version: '1.27',
  lastVersion: '1.36',
  outsideParties: {
    apiClients: {},
    apiLoadBalancer: BALANCER,
    ...WORKLOAD_PARTIES,
    ...NAT_PARTY,
    pods: { ...PLUGIN_PARTIES.pods, defaultRanges: ['10.244.0.0/16'] },
  },
};

export const K0S: Platform = {
  name: 'k0s',
  construct: 'K0sRules',
  roles: ROLES,
  hasUsableBase: true,
  editions: [clusterEdition(ROLES, EDITION, k0sTable)],
};
