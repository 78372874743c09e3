import type { Citation, Edition, Erratum, Row } from '../../../model/matrix';
import { Ports } from '../../../model/ports';
import { errata, flags, HTTP, HTTPS, KUBERNETES_API, NODE_PORTS, oneOf, OPTIONAL, sshRow, table } from '../../common';
import { ACM_2_6, DOCS, HOSTED_PAGE, HUB, INSTALL_PAGE, rowsOfEveryVersion, ROLES, SPOKES } from './edition-2-6';
import { HostedPublishing } from './props';

const DOCS_2_8 = `${DOCS}/e1285dcdaa4df51e597903cf8089a2d8d7596b40`;
const ENGINE_2_8 = {
  title: 'Red Hat ACM 2.8, multicluster engine networking',
  url: `${DOCS_2_8}/clusters/about/mce_networking.adoc`,
};
const ENGINE_2_17 = {
  title: 'Red Hat ACM 2.17, multicluster engine networking',
  url: 'https://docs.redhat.com/en/documentation/red_hat_advanced_cluster_management_for_kubernetes/2.17/html/clusters/index#mce-network-configuration',
};
const OPENSHIFT_DOCS = 'https://github.com/harche/openshift-docs-md/blob';
const HOSTED_NETWORKING = {
  title: 'OpenShift 4.22, networking for hosted control planes',
  url: `${OPENSHIFT_DOCS}/b27808d1fadb/docs/4.22/hosted_control_planes/hcp-networking.md`,
};

const BARE_METAL = { bareMetal: true };
const BOOT_IMAGES = [Ports.tcp(6180), Ports.tcp(6183)];
const BMC_CALLS: Erratum = {
  note: "The table lists only spokes as the source. In OpenShift's own bare-metal installation, the BMC fetches the image.",
  evidence: `${OPENSHIFT_DOCS}/092a29bed593/docs/4.22/installing/installing_bare_metal/ipi/ipi-install-prerequisites.md`,
};

function ironicRows(citation: Citation, apiPorts: readonly number[], erratum?: Erratum): Row[] {
  const api = apiPorts.map((port) => Ports.tcp(port));
  return table(citation, [
    { from: SPOKES, to: HUB, ports: BOOT_IMAGES, purpose: 'A bare-metal spoke fetches its boot image' },
    { from: SPOKES, to: HUB, ports: api, purpose: 'The Ironic agent reports to the hub' },
    { from: HUB, to: SPOKES, ports: [Ports.tcp(9999)], purpose: 'The hub directs the Ironic agent' },
    { from: ['bmc'], to: HUB, ports: BOOT_IMAGES, purpose: 'A BMC mounts the boot image', erratum },
  ]).map((row) => ({ ...row, when: BARE_METAL }));
}

const ISO = {
  to: ['isoServer'],
  purpose: 'The ISO and root file system of a bare-metal spoke',
  erratum: {
    note: "The table does not list this server, but ACM's installation requirements do.",
    evidence: INSTALL_PAGE,
  },
};
const HOSTED_USERS = ['hostedClusters', 'hostedClients'];
const ON_NODE_PORTS = { hostedPublishing: HostedPublishing.NODE_PORT };
const [TCP_NODE_PORTS] = NODE_PORTS;

const SHARED_ROWS = [
  ...rowsOfEveryVersion('2.8', DOCS_2_8),
  ...table(ENGINE_2_8, [
    { ...ISO, from: HUB, ports: [HTTPS], when: BARE_METAL },
    { ...ISO, from: HUB, ports: [HTTP], when: { ...BARE_METAL, disconnected: true } },
    { ...ISO, from: SPOKES, ports: [HTTP, HTTPS], when: BARE_METAL },
  ]),
  ...table({ title: 'Red Hat ACM 2.11, hosted control planes on bare metal', url: HOSTED_PAGE }, [
    { from: ['hostedClients'], to: HUB, ports: [HTTPS, KUBERNETES_API], purpose: 'API and login of a hosted cluster' },
    {
      from: HOSTED_USERS,
      to: HUB,
      ports: [TCP_NODE_PORTS],
      purpose: 'Services of a hosted control plane, on node ports',
      when: ON_NODE_PORTS,
      erratum: {
        note: 'The page says only that the assigned node ports are needed. Any port in this range can be assigned.',
        evidence: HOSTED_PAGE,
      },
    },
  ]),
  ...table(HOSTED_NETWORKING, [
    ...[HostedPublishing.LOAD_BALANCER, HostedPublishing.NODE_PORT].map((hostedPublishing) => ({
      from: ['hostedClusters'],
      to: HUB,
      ports: [Ports.tcp(8091)],
      purpose: 'Hosted workers open their Konnectivity tunnel',
      when: { hostedPublishing },
    })),
    {
      from: ['hostedClusters'],
      to: HUB,
      ports: [Ports.tcp(8443), Ports.tcp(9090)],
      purpose: 'Hosted workers fetch their Ignition configuration',
      when: ON_NODE_PORTS,
    },
  ]),
  sshRow(ROLES),
];

const IRONIC_API_PORT = 6385;

const SHARED = {
  outsideParties: { ...ACM_2_6.outsideParties, isoServer: OPTIONAL, hostedClients: OPTIONAL },
  options: [...flags('disconnected', 'bareMetal'), oneOf('hostedPublishing', ...Object.values(HostedPublishing))],
  errata: [
    ...ACM_2_6.errata,
    ...errata(
      ENGINE_2_8.url,
      "From 2.8, no table lists the flow from the hub to the BMC. We still allow it. Ironic's ports may also be needed before 2.8.",
    ),
  ],
};

export const ACM_2_8: Edition = {
  ...SHARED,
  version: '2.8',
  lastVersion: '2.12',
  rows: [...SHARED_ROWS, ...ironicRows(ENGINE_2_8, [5050, IRONIC_API_PORT], BMC_CALLS)],
  errata: [
    ...SHARED.errata,
    ...errata(
      ENGINE_2_17.url,
      'In 2.17, a hub that runs in a cloud needs an additional Ironic port. We do not know which version introduced it. If you use bareMetal on 2.13 to 2.16, set version to 2.17 and upgradeFrom to 2.12 to allow the ports of both tables.',
    ),
  ],
};

export const ACM_2_17: Edition = {
  ...SHARED,
  version: '2.17',
  rows: [...SHARED_ROWS, ...ironicRows(ENGINE_2_17, [IRONIC_API_PORT, 6388])],
  errata: [
    ...SHARED.errata,
    ...errata(
      ENGINE_2_17.url,
      "For 2.17, we checked only the multicluster engine's table. The other rows are from 2.8.",
    ),
  ],
};
