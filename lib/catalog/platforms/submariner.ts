import type { HostSet } from '../../model/host-set';
import type { Edition, Erratum, OptionPort, Platform } from '../../model/matrix';
import { Ports } from '../../model/ports';
import type { CommonOptions } from '../../model/props';
import { ADVANCED_PAGE, DOCS, DOCS_2_6 } from './acm/edition-2-6';
import {
  among,
  errata,
  ESP,
  flags,
  HTTPS,
  IKE,
  KUBERNETES_API,
  type UncitedRow,
  NAT_TRAVERSAL_PORT,
  oneOf,
  OPTIONAL,
  sshRow,
  table,
} from '../common';

/** The kind of tunnel between Submariner's gateways. */
export enum CableDriver {
  /** IPsec. */
  LIBRESWAN = 'libreswan',
  /** WireGuard. */
  WIREGUARD = 'wireguard',
  /** VXLAN, which is not encrypted and does not cross NAT. */
  VXLAN = 'vxlan',
}

/** The parties and options of Submariner in one cluster. `version` is Submariner's own, not ACM's. */
export interface SubmarinerOptions extends CommonOptions {
  /**
   * This cluster's gateway nodes.
   *
   * @default - a new security group
   */
  readonly gateway?: HostSet;

  /**
   * This cluster's other nodes, including the control plane.
   *
   * @default - a new security group
   */
  readonly worker?: HostSet;

  /**
   * The gateways of the other clusters. If they connect over the internet, give their public IP addresses, because a
   * security group reference would not match that traffic.
   *
   * @default - no hosts, with a warning
   */
  readonly remoteGateways?: HostSet;

  /**
   * The API server of the broker cluster, which in ACM is the hub.
   *
   * @default - no hosts, with a warning if `allowAllOutbound` is false
   */
  readonly broker?: HostSet;

  /**
   * The services from which a gateway learns its public address.
   *
   * @default - no hosts, with a warning if `allowAllOutbound` is false
   */
  readonly addressLookup?: HostSet;

  /**
   * The kind of tunnel.
   *
   * @default CableDriver.LIBRESWAN
   */
  readonly cableDriver?: CableDriver;

  /**
   * The UDP port of the tunnel, in this cluster and the others.
   *
   * @default 4500
   */
  readonly nattPort?: number;

  /**
   * Whether Globalnet is on. From 0.14, it needs no extra port.
   *
   * @default false
   */
  readonly globalnet?: boolean;

  /**
   * Whether the cluster's network plugin is OVN-Kubernetes. Its overlay then carries the traffic to the gateway, so
   * Submariner's own overlay port is not needed.
   *
   * @default false
   */
  readonly ovn?: boolean;
}

const ACM_TABLE = { title: 'Red Hat ACM 2.6 networking, Submariner', url: ADVANCED_PAGE };
const GUIDE_2_6 = `${DOCS_2_6}/add-ons/submariner/submariner.adoc`;
const GUIDE = {
  title: 'Red Hat ACM 2.12, configuring Submariner',
  url: `${DOCS}/bde9bc9f6cddf57e6fe622cb89f0477a6a21737f/networking/submariner/subm_configure.adoc`,
};
const CODE = 'https://github.com/submariner-io/submariner/tree/5b70b1e43f8d/pkg';
const ADD_ON = 'https://github.com/stolostron/submariner-addon/blob/a3a011f724a2/pkg/cloud/aws/aws.go';
const SITE = 'https://github.com/submariner-io/website/blob/f62ce4f4cc35/src/content/getting-started/_index.en.md';

const GATEWAY = ['gateway'];
const NODES = [...GATEWAY, 'worker'];
const TUNNEL: OptionPort = { protocol: 'udp', option: 'nattPort' };

function betweenClusters(row: Omit<UncitedRow, 'from' | 'to'>): UncitedRow[] {
  return [
    { ...row, from: ['remoteGateways'], to: GATEWAY },
    { ...row, from: GATEWAY, to: ['remoteGateways'] },
  ];
}

const SAME_PORT: Erratum = {
  note: "This cable driver uses the same port as IPsec, not its protocol's usual port.",
  evidence: `${CODE}/cable`,
};
const WITH_IPSEC = { cableDriver: CableDriver.LIBRESWAN };

const ROWS: UncitedRow[] = [
  ...betweenClusters({
    ports: [Ports.udp(4490)],
    purpose: 'Gateways discover NAT between them',
    erratum: {
      note: "ACM's networking table does not list this port, although ACM itself opens it.",
      evidence: ADD_ON,
    },
  }),
  ...betweenClusters({ ports: [TUNNEL], purpose: 'IPsec keys, and the tunnel across NAT', when: WITH_IPSEC }),
  ...betweenClusters({
    ports: [ESP],
    purpose: 'The IPsec tunnel where there is no NAT',
    when: WITH_IPSEC,
    erratum: {
      note: "ACM's networking table does not list ESP, which gateways use when they connect over private IP addresses.",
      evidence: `${CODE}/cable/libreswan`,
    },
  }),
  ...betweenClusters({
    ports: [TUNNEL],
    purpose: 'The WireGuard tunnel',
    when: { cableDriver: CableDriver.WIREGUARD },
    erratum: SAME_PORT,
  }),
  ...betweenClusters({
    ports: [TUNNEL],
    purpose: 'The VXLAN tunnel',
    when: { cableDriver: CableDriver.VXLAN },
    oneWay: true,
    erratum: SAME_PORT,
  }),
  {
    ...among(NODES),
    ports: [Ports.udp(4800)],
    purpose: 'Pod traffic to and from the gateway',
    when: { ovn: false },
    oneWay: true,
    erratum: {
      note: "ACM's networking table gives no source, destination or condition. This traffic stays inside one cluster, and is not needed with OVN-Kubernetes.",
      evidence: `${CODE}/routeagent_driver/handlers/kubeproxy`,
    },
  },
  {
    from: NODES,
    to: ['broker'],
    ports: [KUBERNETES_API],
    purpose: 'Clusters publish their endpoints at the broker',
    erratum: { note: 'No table lists this flow. We inferred the port.', evidence: SITE },
  },
  {
    from: GATEWAY,
    to: ['addressLookup'],
    ports: [HTTPS],
    purpose: 'A gateway looks up its public address',
    erratum: { note: 'No table lists this flow.', evidence: `${CODE}/endpoint/public_ip.go` },
  },
];

const ROWS_UP_TO_0_13: UncitedRow[] = [
  ...betweenClusters({
    ports: [IKE],
    purpose: 'IPsec keys, before Submariner 0.9',
    when: WITH_IPSEC,
    erratum: {
      note: "Submariner has not used this port since 0.9. We allow it for this version because this version's table lists it.",
      evidence: 'https://github.com/submariner-io/submariner/commit/2fb00de7a29b',
    },
  }),
  {
    from: NODES,
    to: GATEWAY,
    ports: [Ports.tcp(8080)],
    purpose: 'Gateway metrics',
    erratum: {
      note: 'The table gives no source or destination. This traffic stays inside one cluster.',
      evidence: ADD_ON,
    },
  },
  {
    from: NODES,
    to: GATEWAY,
    ports: [Ports.tcp(8081)],
    purpose: 'Globalnet metrics',
    when: { globalnet: true },
    erratum: { note: "The table does not list this port, but ACM's Submariner guide does.", evidence: GUIDE_2_6 },
  },
];

const SHARED: Omit<Edition, 'rows'> = {
  outsideParties: { remoteGateways: {}, broker: {}, addressLookup: {}, sshClients: OPTIONAL },
  options: [
    oneOf('cableDriver', ...Object.values(CableDriver)),
    { name: 'nattPort', defaultChoice: NAT_TRAVERSAL_PORT },
    ...flags('globalnet', 'ovn'),
  ],
  errata: errata(ADD_ON, 'ACM also opens the AH protocol. No cable driver uses it, so it stays blocked.'),
};

export const SUBMARINER: Platform = {
  name: 'Submariner',
  construct: 'SubmarinerRules',
  roles: NODES,
  hasUsableBase: true,
  versionHint: "Give Submariner's version, not ACM's: ACM 2.6 has 0.13, and later ACM versions have 0.14 or newer.",
  editions: [
    { ...SHARED, version: '0.13', rows: [...table(ACM_TABLE, [...ROWS, ...ROWS_UP_TO_0_13]), sshRow(NODES)] },
    {
      ...SHARED,
      version: '0.14',
      lastVersion: '0.24',
      rows: [...table(GUIDE, ROWS), sshRow(NODES)],
      errata: [
        ...SHARED.errata,
        ...errata(
          'https://github.com/submariner-io/submariner-operator/commit/0104812f0761',
          "ACM's networking table still lists the old IKE port and the metrics port. The IKE port is unused, and metrics now travel over the pod network, so both stay blocked.",
        ),
      ],
    },
  ],
};
