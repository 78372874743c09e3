import type { Erratum, Platform, Section } from '../../model/matrix';
import { Ports } from '../../model/ports';
import { combine, composed, withOption } from '../../model/sections';
import { networkPlugins, PLUGINS } from '../plugins';
import { calicoTunnels, FELIX_HEALTH } from '../plugins/calico';
import { AMONG_NODES, encryptions, vxlan } from '../plugins/common';
import { flannelTunnels } from '../plugins/flannel';
import { Cni, Encapsulation, Encryption } from '../plugins/props';
import { among, errata, ETCD, flags, KUBELET, KUBERNETES_API, NODE_PORTS, sshRow, table, VXLAN } from '../common';
import {
  ALL_NODES,
  ETCD_METRICS,
  ingressRows,
  OUTSIDE_PARTIES,
  REGISTRY_DISCOVERY,
  SCRAPERS,
  SERVERS,
  VERSIONS,
} from './server-agent';

export const SUPERVISOR = Ports.tcp(9345);

export const RKE2_PAGE = { title: 'RKE2 requirements', url: 'https://docs.rke2.io/install/requirements' };
const DOCS = 'https://github.com/rancher/rke2-docs/blob/9477b7b1df1f0bd431cdabbb39fbdcd21cb82602/docs';
const CHARTS = 'https://github.com/rancher/rke2-charts/tree/262e21a4d3086ce496f3e594767a823182945119/packages';

function onPage(page: string): Erratum {
  return { note: 'The requirements lack this flow. Another page has it.', evidence: `${DOCS}/${page}.md` };
}

function probes(...ports: Ports[]): Partial<Section> {
  const erratum = {
    note: 'The plugin listens for these probes on loopback, so they cross no network. Kept, since the table has them.',
    evidence: `${CHARTS}/rke2-canal`,
  };
  return {
    rows: table(RKE2_PAGE, [{ ...AMONG_NODES, ports, purpose: 'Health probes of the network plugin', erratum }]),
  };
}

const CANAL = combine(PLUGINS.canal, probes(FELIX_HEALTH), {
  errata: errata(
    `${CHARTS}/rke2-canal`,
    "A comment in Canal's chart takes WireGuard's IPv6 port for its only one. The chart sets none, so both of Flannel's hold.",
  ),
});

const CALICO = combine(
  withOption(PLUGINS.calico, calicoTunnels(Encapsulation.VXLAN, Encapsulation.IP_IN_IP)),
  probes(Ports.tcp(9098), FELIX_HEALTH),
  {
    errata: errata(
      `${CHARTS}/rke2-calico`,
      'The network options page has dual-stack Calico switch to BGP. The chart keeps VXLAN for both families, and so do we.',
    ),
  },
);

const FLANNEL: Section = {
  options: [
    flannelTunnels(Encapsulation.VXLAN),
    {
      ...encryptions(),
      refused: { [Encryption.WIREGUARD]: 'RKE2 supports Flannel with VXLAN only. Use Cni.CANAL for WireGuard.' },
    },
  ],
  rows: table(RKE2_PAGE, [
    {
      ...vxlan(VXLAN),
      erratum: {
        note: "The page's text gives Flannel the port of Canal. Its table is right: the chart moves Flannel to this one.",
        evidence: `${CHARTS}/rke2-flannel`,
      },
    },
  ]),
  errata: [],
};

const JOIN = { ports: [SUPERVISOR], purpose: 'Nodes join through the supervisor' };
const API = { ports: [KUBERNETES_API], purpose: 'Kubernetes API' };

/** All but SSH. Rancher takes it too. */
export function rke2Table(): Section {
  return combine(
    {
      options: flags('embeddedRegistry', 'etcdMetrics', 'supervisorMetrics'),
      rows: table(RKE2_PAGE, [
        { ...API, from: ALL_NODES, to: SERVERS },
        { ...JOIN, from: ALL_NODES, to: SERVERS },
        { ...among(ALL_NODES), ports: [KUBELET], purpose: 'Kubelet' },
        { ...among(SERVERS), ports: [ETCD], purpose: 'etcd clients and peers' },
        {
          ...ETCD_METRICS,
          erratum: {
            note: 'The table opens this among servers at all times. It is on loopback until exposed, and a scraper may run anywhere.',
            evidence: `${DOCS}/reference/server_config.md`,
          },
        },
        {
          from: [...ALL_NODES, 'nodePortClients'],
          to: ALL_NODES,
          ports: NODE_PORTS,
          purpose: 'NodePort services',
          erratum: {
            note: 'The table has TCP from nodes alone. Services may use UDP too, and their clients are mostly outside.',
            evidence: 'https://kubernetes.io/docs/reference/networking/ports-and-protocols/',
          },
        },
        { ...REGISTRY_DISCOVERY, erratum: onPage('install/registry_mirror') },
        {
          ...REGISTRY_DISCOVERY,
          ports: [SUPERVISOR],
          purpose: 'Nodes pull images from each other',
          erratum: onPage('install/registry_mirror'),
        },
        {
          from: SCRAPERS,
          to: ALL_NODES,
          ports: [SUPERVISOR],
          purpose: 'Supervisor metrics',
          when: { supervisorMetrics: true },
          erratum: onPage('reference/metrics'),
        },
        ...[
          { ...API, from: ['apiClients', 'apiLoadBalancer'], to: SERVERS },
          { ...API, from: ['apiClients', ...ALL_NODES], to: ['apiLoadBalancer'] },
          { ...JOIN, from: ['apiLoadBalancer'], to: SERVERS },
          { ...JOIN, from: ALL_NODES, to: ['apiLoadBalancer'] },
        ].map((row) => ({ ...row, erratum: onPage('install/ha') })),
        ...ingressRows(ALL_NODES, onPage('networking/networking_services')),
      ]),
      errata: [
        ...errata(
          `${DOCS}/install/server_roles.md`,
          'The table knows one kind of server. A node that runs only etcd is one too, since others join through it.',
        ),
        ...errata(
          `${DOCS}/networking/basic_network_options.md`,
          "The table lacks Calico's IP-in-IP and WireGuard, and Cilium's Geneve, IPsec and Hubble. Their ports are the plugins' own.",
          'Windows nodes need no further port. The table lists BGP for them, and another page calls that unsupported: it follows bgp.',
        ),
      ],
    },
    networkPlugins(
      ALL_NODES,
      { ...PLUGINS, canal: CANAL, calico: CALICO, flannel: FLANNEL },
      { defaultChoice: Cni.CANAL },
    ),
  );
}

export const RKE2: Platform = {
  name: 'RKE2',
  construct: 'Rke2Rules',
  roles: ALL_NODES,
  hasUsableBase: true,
  editions: [
    composed({ ...VERSIONS, outsideParties: OUTSIDE_PARTIES }, () =>
      combine(rke2Table(), { rows: [sshRow(ALL_NODES)] }),
    ),
  ],
};
