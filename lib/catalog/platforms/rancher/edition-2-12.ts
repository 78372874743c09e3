import type { Edition, Erratum, Section } from '../../../model/matrix';
import { Ports } from '../../../model/ports';
import { combine, composed, onlyWhen, recast, settle } from '../../../model/sections';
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
const FRONTS = ['tlsProxy', 'uiLoadBalancer'];
const RANCHER_WEBHOOK = Ports.tcp(9443);

const WEBHOOK_PAGE =
  'https://github.com/rancher/rancher-product-docs/blob/8b3996c83bb771b71a3a81a2c103e46bc5507bd7/versions/v2.15/modules/en/pages/security/rancher-webhook/rancher-webhook.adoc';
const NO_PASSTHROUGH_ROW: Erratum = {
  note: "The table's balancer ends TLS. That of the vendor's guide for AWS passes it on, and has targets on both ports.",
  evidence:
    'https://ranchermanager.docs.rancher.com/how-to-guides/new-user-guides/infrastructure-setup/amazon-elb-load-balancer',
};
const RARELY_NEEDED: Erratum = {
  note: 'On EC2 the driver provisions RKE2 and K3s through user data, and by its code needs neither port. So they are opt-in.',
  evidence: DRIVER_CODE,
};

const UI = { ports: [HTTPS], purpose: 'Rancher UI and API' };

const SERVER_ROWS = table(rancher215('Rancher server nodes'), [
  { from: ['tlsProxy'], to: SERVER, ports: [HTTP], purpose: 'Rancher UI and API, behind a proxy that ends TLS' },
  { ...UI, from: ['uiClients'], to: [...SERVER, ...FRONTS] },
  { ...UI, from: ['uiLoadBalancer'], to: SERVER, ports: [HTTP, HTTPS], erratum: NO_PASSTHROUGH_ROW },
  { from: AGENTS, to: [...SERVER, ...FRONTS], ports: [HTTPS], purpose: 'Agents report to Rancher' },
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
      note: "No table has this port. On EKS, give the control plane's group as part of server.",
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
      note: 'Rancher on RKE2 has no outbound table, and the matrices give no port. This is the row for K3s and Docker.',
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
    erratum: { note: 'The table leaves the port to the provider. This is that of EKS.', evidence: CURRENT_PORTS_PAGE },
  },
  { from: SERVER, to: HOSTED, ports: [INGRESS_WEBHOOK, RANCHER_WEBHOOK], purpose: 'Webhooks of a hosted cluster' },
  {
    ...among(HOSTED),
    ports: [RANCHER_WEBHOOK],
    purpose: 'The API server of a hosted cluster calls the Rancher webhook',
    erratum: {
      note: "The table has Rancher as the caller. It is the cluster's own API server.",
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

/** A distribution's flows, once inside the cluster that Rancher runs on and once inside the one that it manages. */
function underneath(distribution: Distribution, section: Section): Section {
  const monitoringClients = ['monitoringClients'];
  const own = recast(section, { server: SERVER, agent: SERVER, monitoringClients });
  const managed = recast(section, {
    server: ['etcd', ...CONTROL_PLANE],
    agent: WORKER,
    apiLoadBalancer: ['apiLoadBalancer'],
    monitoringClients,
  });
  return onlyWhen({ distribution }, combine(managed, { rows: own.rows }));
}

/** Rancher sets K3s up with embedded etcd, and its API on the usual port. */
function ranchersK3s(): Section {
  const withEtcd = settle(settle(k3sTable(), 'embeddedEtcd', true), 'datastorePort');
  return settle(withEtcd, 'apiPort', KUBERNETES_API_PORT);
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

const RANCHERS_OWN: Section = {
  options: [oneOf('distribution', ...Object.values(Distribution)), ...flags('nodeDriver', 'localNodeTraffic')],
  rows: [...SERVER_ROWS, ...HOSTED_ROWS, ...CLIENT_ROWS, sshRow(ROLES)],
  errata: [
    ...errata(
      RKE2_PAGE.url,
      "The server tables lack flows that their own text has: K3s agents to the API, embedded etcd, RKE2 servers to the API, and agents as targets. The distribution's table takes their place.",
      "The downstream matrices lack the supervisor, Calico, Cilium, and the kubelet from other nodes. Inside the cluster, the distribution's table takes their place too.",
    ),
    ...errata(
      CURRENT_PORTS_PAGE,
      'An authentication provider and S3 backups are mentioned without ports. With closed outbound, add them with extraFlows.',
      "The matrices have Canal's overlay at all times, and a second for Windows. The overlay follows cni here, and Windows needs Calico or Flannel.",
      'The list of commonly used ports names no ends. Those of its ports that no table has, such as those of Weave, stay closed.',
    ),
  ],
};

export const RANCHER_2_12 = composed({ ...CURRENT_VERSIONS, outsideParties: OUTSIDE_PARTIES }, () =>
  combine(RANCHERS_OWN, underneath(Distribution.RKE2, rke2Table()), underneath(Distribution.K3S, ranchersK3s())),
);
