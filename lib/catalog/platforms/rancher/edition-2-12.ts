import type { Edition, Erratum, Section } from '../../../model/matrix';
import { Ports } from '../../../model/ports';
import { combine, lazyEdition, onlyWhen, replaceParties, withConstantOption } from '../../../model/sections';
import {
  among,
  errata,
  flags,
  HTTP,
  HTTPS,
  KUBERNETES_API,
  KUBERNETES_API_PORT,
  NODE_PORTS,
  oneOf,
  OPTIONAL,
  sshRow,
  table,
} from '../../common';
import { k3sTable } from '../k3s';
import { RKE2_PAGE, rke2Table } from '../rke2';
import { ingressRows } from '../server-agent';
import {
  CONTROL_PLANE,
  CURRENT_PORTS_PAGE,
  CURRENT_VERSIONS,
  DRIVER_CODE,
  DRIVER_DOCKER,
  DRIVER_SSH,
  INGRESS_WEBHOOK,
  LOCAL_PROBES,
  NODES,
  rancher215,
  ROLES,
  SERVER,
  WORKER,
} from './common';
import { Distribution } from './props';

const HOSTED = ['hostedClusters'];
const AGENTS = [...NODES, ...HOSTED];
const UI_FRONT_ENDS = ['tlsProxy', 'uiLoadBalancer'];
const RANCHER_WEBHOOK = Ports.tcp(9443);

const WEBHOOK_PAGE =
  'https://github.com/rancher/rancher-product-docs/blob/8b3996c83bb771b71a3a81a2c103e46bc5507bd7/versions/v2.15/modules/en/pages/security/rancher-webhook/rancher-webhook.adoc';
const NO_PASSTHROUGH_ROW: Erratum = {
  note: "The table assumes a load balancer that terminates TLS. The one in the vendor's AWS guide passes TLS through, and has targets on both ports.",
  evidence:
    'https://ranchermanager.docs.rancher.com/how-to-guides/new-user-guides/infrastructure-setup/amazon-elb-load-balancer',
};
const RARELY_NEEDED: Erratum = {
  note: 'On EC2, the node driver provisions RKE2 and K3s through user data, and its source code shows that it needs neither SSH nor the Docker port. So both are allowed only with nodeDriver.',
  evidence: DRIVER_CODE,
};

const UI = { ports: [HTTPS], purpose: 'Rancher UI and API' };

const SERVER_ROWS = table(rancher215('Rancher server nodes'), [
  { from: ['tlsProxy'], to: SERVER, ports: [HTTP], purpose: 'Rancher UI and API, behind a proxy that ends TLS' },
  { ...UI, from: ['uiClients'], to: [...SERVER, ...UI_FRONT_ENDS] },
  { ...UI, from: ['uiLoadBalancer'], to: SERVER, ports: [HTTP, HTTPS], erratum: NO_PASSTHROUGH_ROW },
  { from: AGENTS, to: [...SERVER, ...UI_FRONT_ENDS], ports: [HTTPS], purpose: 'Agents report to Rancher' },
  {
    ...among(SERVER),
    ports: [HTTPS],
    purpose: 'Local agents report to Rancher',
    when: { distribution: Distribution.K3S },
  },
  { ...among(SERVER), ports: [HTTP], purpose: 'The ingress controller reaches the Rancher replicas' },
  {
    ...among(SERVER),
    ports: [Ports.tcp(6666)],
    purpose: 'The API server reaches the Rancher extension API',
    erratum: {
      note: "No table lists this port. On EKS, include the control plane's security group in the server role.",
      evidence: 'https://github.com/rancher/rancher/issues/52131',
    },
  },
  { ...DRIVER_SSH, erratum: RARELY_NEEDED },
  { ...DRIVER_DOCKER, erratum: RARELY_NEEDED },
  {
    from: SERVER,
    to: ['catalog'],
    ports: [HTTPS],
    purpose: 'Chart catalogs at git.rancher.io',
    erratum: {
      note: 'The page has no outbound table for Rancher on RKE2, and its source-to-destination grids give no port. This row comes from the tables for K3s and Docker.',
      evidence: CURRENT_PORTS_PAGE,
    },
  },
]);

const HOSTED_API = { from: SERVER, to: HOSTED, purpose: 'Kubernetes API of a hosted cluster' };

const HOSTED_ROWS = table(rancher215('hosted and registered clusters'), [
  { ...HOSTED_API, ports: [KUBERNETES_API] },
  {
    ...HOSTED_API,
    ports: [HTTPS],
    erratum: {
      note: 'The table says that the port depends on the provider. This is the port that EKS uses.',
      evidence: CURRENT_PORTS_PAGE,
    },
  },
  { from: SERVER, to: HOSTED, ports: [INGRESS_WEBHOOK, RANCHER_WEBHOOK], purpose: 'Webhooks of a hosted cluster' },
  {
    ...among(HOSTED),
    ports: [RANCHER_WEBHOOK],
    purpose: 'The API server of a hosted cluster calls the Rancher webhook',
    erratum: {
      note: "The table gives Rancher as the source. The real source is the hosted cluster's own API server.",
      evidence: WEBHOOK_PAGE,
    },
  },
]);

const CLIENT_ROWS = table(rancher215('downstream clusters'), [
  {
    from: ['apiClients'],
    to: [...CONTROL_PLANE, 'apiLoadBalancer'],
    ports: [KUBERNETES_API],
    purpose: 'Kubernetes API, without going through Rancher',
  },
  ...ingressRows(WORKER),
  { from: ['nodePortClients'], to: WORKER, ports: NODE_PORTS, purpose: 'NodePort services' },
  ...LOCAL_PROBES,
]);

/** A distribution's rows twice: for the cluster that Rancher runs on, and for the cluster that it manages. */
function inBothClusters(distribution: Distribution, section: Section): Section {
  const monitoringClients = ['monitoringClients'];
  const ranchersOwn = replaceParties(section, { server: SERVER, agent: SERVER, monitoringClients });
  const managed = replaceParties(section, {
    server: ['etcd', ...CONTROL_PLANE],
    agent: WORKER,
    apiLoadBalancer: ['apiLoadBalancer'],
    monitoringClients,
  });
  return onlyWhen({ distribution }, combine(managed, { rows: ranchersOwn.rows }));
}

/** Rancher sets K3s up with embedded etcd, and its API on the usual port. */
function k3sUnderRancher(): Section {
  const withEtcd = withConstantOption(withConstantOption(k3sTable(), 'embeddedEtcd', true), 'datastorePort');
  return withConstantOption(withEtcd, 'apiPort', KUBERNETES_API_PORT);
}

const OUTSIDE_PARTIES: Edition['outsideParties'] = {
  uiClients: {},
  ingressClients: {},
  nodePortClients: {},
  catalog: {},
  tlsProxy: OPTIONAL,
  uiLoadBalancer: OPTIONAL,
  apiClients: OPTIONAL,
  apiLoadBalancer: OPTIONAL,
  ingressLoadBalancer: OPTIONAL,
  hostedClusters: OPTIONAL,
  monitoringClients: OPTIONAL,
  sshClients: OPTIONAL,
};

const RANCHER_ITSELF: Section = {
  options: [oneOf('distribution', ...Object.values(Distribution)), ...flags('nodeDriver', 'localNodeTraffic')],
  rows: [...SERVER_ROWS, ...HOSTED_ROWS, ...CLIENT_ROWS, sshRow(ROLES)],
  errata: [
    ...errata(
      RKE2_PAGE.url,
      "The server tables omit flows that the text around them mentions: K3s agents to the API, embedded etcd, RKE2 servers to the API, and traffic to agents. We use the distribution's own table instead.",
      "The tables for downstream clusters omit the supervisor, Calico, Cilium, and kubelet traffic from other nodes. For traffic inside that cluster, we also use the distribution's own table instead.",
    ),
    ...errata(
      CURRENT_PORTS_PAGE,
      'The page mentions an authentication provider and S3 backups, but gives no ports. If allowAllOutbound is false, add them with extraFlows.',
      "The tables always list Canal's overlay port, and a second overlay port for Windows. Here the cni option selects the overlay port. Windows nodes need Calico or Flannel.",
      "The page's list of commonly used ports gives no sources or destinations. Ports that appear only in that list, such as Weave's, stay blocked.",
    ),
  ],
};

export const RANCHER_2_12 = lazyEdition({ ...CURRENT_VERSIONS, outsideParties: OUTSIDE_PARTIES }, () =>
  combine(
    RANCHER_ITSELF,
    inBothClusters(Distribution.RKE2, rke2Table()),
    inBothClusters(Distribution.K3S, k3sUnderRancher()),
  ),
);
