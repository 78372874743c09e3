import type { HostSet } from '../../model/host-set';
import type { Citation, Edition, Platform, Section } from '../../model/matrix';
import { Ports } from '../../model/ports';
import { combine } from '../../model/sections';
import { clusterEdition, NAT_PARTY } from '../cluster';
import { outboundRows } from '../cluster/outbound';
import type { BalancerOptions, KubernetesOptions, NatOptions, WorkloadOptions } from '../cluster/props';
import { WORKLOAD_PARTIES, workloadRows } from '../cluster/workloads';
import {
  among,
  BALANCER,
  errata,
  ETCD,
  ETCD_CLIENT_PORT,
  flags,
  HTTPS,
  KUBELET,
  KUBERNETES_API,
  sshRow,
  table,
  WIREGUARD_IPV4,
} from '../common';
import { networkPlugins, PLUGIN_PARTIES, PLUGINS } from '../plugins';
import { calico } from '../plugins/calico';
import { vxlanOnlyFlannel } from '../plugins/flannel';
import { Cni, Encapsulation, type NetworkPluginOptions } from '../plugins/props';

/** The parties and options of a Talos Linux cluster. */
export interface TalosOptions
  extends KubernetesOptions, NetworkPluginOptions, WorkloadOptions, BalancerOptions, NatOptions {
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
   * A load balancer in front of the Kubernetes API, listening on the same port.
   *
   * @default - no hosts
   */
  readonly apiLoadBalancer?: HostSet;

  /**
   * Clients that may connect to the Talos API of the control plane nodes, with `talosctl`.
   *
   * @default - no hosts, with a warning
   */
  readonly talosClients?: HostSet;

  /**
   * Whether `talosClients` may connect to the workers too. They need to if you apply a worker's first configuration
   * with `talosctl`, and not through its user data.
   *
   * @default false
   */
  readonly applyConfigToWorkers?: boolean;

  /**
   * Whether the nodes are joined by KubeSpan, a WireGuard mesh.
   *
   * @default false
   */
  readonly kubeSpan?: boolean;

  /**
   * The discovery service, through which the nodes find each other.
   *
   * @default - no hosts, with a warning if `allowAllOutbound` is false
   */
  readonly discoveryService?: HostSet;

  /**
   * Whether the workers and `monitoringClients` scrape etcd's metrics. Before 1.14, those are on etcd's client port.
   *
   * @default false
   */
  readonly etcdMetrics?: boolean;
}

export const TALOS_API = Ports.tcp(50000);
export const TRUSTD = Ports.tcp(50001);

const CONTROL_PLANE = ['controlPlane'];
const WORKER = ['worker'];
const ROLES = [...CONTROL_PLANE, ...WORKER];
const CONSTANTS =
  'https://github.com/siderolabs/talos/blob/ad8823176e75b9cd07647ddde13c34f2ab77c663/pkg/machinery/constants/constants.go';

function talosTable(version: string, etcdMetricsPort: number): Section {
  const page = (title: string, path: string): Required<Citation> => ({
    title: `Talos ${version} ${title}`,
    url: `https://docs.siderolabs.com/talos/v${version}/${path}`,
  });
  const connectivity = page('network connectivity', 'learn-more/talos-network-connectivity');
  const firewall = page('ingress firewall', 'networking/ingress-firewall');
  const aws = page('on AWS', 'platform-specific-installations/cloud-platforms/aws');
  const talosApi = { ports: [TALOS_API], purpose: 'Talos API' };
  const api = { ports: [KUBERNETES_API], purpose: 'Kubernetes API' };
  const flannel = (): Section =>
    vxlanOnlyFlannel(firewall, 'Talos sets Flannel up with VXLAN only. Set kubeSpan for WireGuard.', {
      note: 'Talos sets Flannel to the standard VXLAN port, and not to the one that Flannel uses on Linux by default.',
      evidence: CONSTANTS,
    });
  const plugins = {
    [Cni.FLANNEL]: flannel,
    [Cni.CALICO]: () => calico(Encapsulation.VXLAN),
    [Cni.CILIUM]: PLUGINS[Cni.CILIUM],
  };

  return combine(
    {
      options: flags('applyConfigToWorkers', 'kubeSpan', 'etcdMetrics'),
      rows: [
        ...table(connectivity, [
          { ...talosApi, from: ['talosClients'], to: CONTROL_PLANE },
          { ...talosApi, from: CONTROL_PLANE, to: ROLES },
          {
            from: WORKER,
            to: CONTROL_PLANE,
            ports: [TRUSTD],
            purpose: 'Workers get their certificates from trustd',
          },
        ]),
        ...table(firewall, [
          { ...api, from: [...ROLES, 'apiClients'], to: CONTROL_PLANE },
          { ...among(ROLES), ports: [KUBELET], purpose: 'Kubelet' },
          { ...among(CONTROL_PLANE), ports: [ETCD], purpose: 'etcd clients and peers' },
          {
            from: [...WORKER, 'monitoringClients'],
            to: CONTROL_PLANE,
            ports: [Ports.tcp(etcdMetricsPort)],
            purpose: 'etcd metrics',
            when: { etcdMetrics: true },
            erratum: {
              note: 'The page does not list this flow. Talos 1.14 moved the metrics off the client port.',
              evidence: CONSTANTS,
            },
          },
        ]),
        ...table(aws, [
          { ...talosApi, from: ['talosClients'], to: WORKER, when: { applyConfigToWorkers: true } },
          { ...api, from: [...ROLES, 'apiClients'], to: ['apiLoadBalancer'] },
          { ...api, from: ['apiLoadBalancer'], to: CONTROL_PLANE },
        ]),
        ...table(page('KubeSpan', 'networking/kubespan'), [
          {
            ...among(ROLES),
            ports: [WIREGUARD_IPV4],
            purpose: 'KubeSpan',
            when: { kubeSpan: true },
            erratum: {
              note: 'The command in the guide for AWS opens this port for TCP. WireGuard uses UDP.',
              evidence: aws.url,
            },
          },
        ]),
        ...table(page('discovery', 'configure-your-talos-cluster/system-configuration/discovery'), [
          { from: ROLES, to: ['discoveryService'], ports: [HTTPS], purpose: 'Nodes find each other' },
        ]),
        ...workloadRows(WORKER, []),
        ...outboundRows(ROLES),
        sshRow(ROLES),
      ],
      errata: [
        ...errata(
          firewall.url,
          "The page's example allows the Talos API and trustd from every node. We allow only the sources that the connectivity page gives.",
        ),
        ...errata(
          CONSTANTS,
          'Talos uses a public time server by default, and waits for it when it boots. If allowAllOutbound is false, set timeServer or configure the Amazon Time Sync Service.',
          'Talos has no SSH server, so nothing answers on the port that sshClients opens.',
        ),
      ],
      clusters: [
        { roles: ROLES, nodes: ROLES, podNodes: WORKER, apiServer: CONTROL_PLANE, controlPlane: CONTROL_PLANE },
      ],
    },
    networkPlugins(ROLES, plugins, { defaultChoice: Cni.FLANNEL }),
  );
}

const outsideParties: Edition['outsideParties'] = {
  apiClients: {},
  talosClients: {},
  discoveryService: {},
  apiLoadBalancer: BALANCER,
  ...WORKLOAD_PARTIES,
  ...PLUGIN_PARTIES,
  ...NAT_PARTY,
};

export const TALOS: Platform = {
  name: 'Talos',
  construct: 'TalosRules',
  roles: ROLES,
  hasUsableBase: true,
  editions: [
    clusterEdition(ROLES, { version: '1.10', lastVersion: '1.13', outsideParties }, () =>
      talosTable('1.13', ETCD_CLIENT_PORT),
    ),
    clusterEdition(ROLES, { version: '1.14', outsideParties }, () => talosTable('1.14', 2383)),
  ],
};
