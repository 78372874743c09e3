import type { HostSet } from '../model/host-set';
import type { Citation, Erratum, Platform } from '../model/matrix';
import { Ports } from '../model/ports';
import type { CommonOptions } from '../model/props';
import { HTTP, HTTPS, KUBERNETES_API, OFF_BY_DEFAULT, sshRow, table } from './common';

/** The parties and options of a Red Hat Advanced Cluster Management hub and its managed clusters. */
export interface AcmHubSpokeOptions extends CommonOptions {
  /**
   * The hub cluster: its machines, and any load balancer in front of its API and routers.
   *
   * @default - a new security group
   */
  readonly hub?: HostSet;

  /**
   * The managed clusters, likewise.
   *
   * @default - a new security group
   */
  readonly spokes?: HostSet;

  /**
   * Where the hub and the spokes pull images from.
   *
   * @default - nobody, with a warning if outbound is closed
   */
  readonly imageRegistry?: HostSet;

  /**
   * The Git, Helm and object store servers that applications are deployed from.
   *
   * @default - nobody, with a warning if outbound is closed
   */
  readonly channelSource?: HostSet;

  /**
   * Where the hub keeps metrics and backups.
   *
   * @default - nobody, with a warning if outbound is closed
   */
  readonly objectStore?: HostSet;

  /**
   * The management controllers of bare-metal spokes.
   *
   * @default - none
   */
  readonly bmc?: HostSet;

  /**
   * The libvirt host from which Hive installs bare-metal spokes. It gets all traffic to and from the hub.
   *
   * @default - none
   */
  readonly libvirtHost?: HostSet;

  /**
   * Clusters whose control planes the hub hosts.
   *
   * @default - none
   */
  readonly hostedClusters?: HostSet;

  /**
   * The API endpoints of the cloud in which the hub creates clusters.
   *
   * @default - none
   */
  readonly cloudApi?: HostSet;

  /**
   * Whether the hub is disconnected, and so reaches `bmc` by plain HTTP too.
   *
   * @default false
   */
  readonly disconnected?: boolean;
}

const DOCS_2_6 = 'https://github.com/stolostron/rhacm-docs/blob/a672792ea0abe2267de884755f6f60452c52b2d8';
const HUB_PAGE = `${DOCS_2_6}/networking/network_config_hub.adoc`;
const SPOKE_PAGE = `${DOCS_2_6}/networking/network_config_managed.adoc`;
const ADVANCED_PAGE = `${DOCS_2_6}/networking/network_advanced.adoc`;
const INSTALL_PAGE = `${DOCS_2_6}/install/requirements.adoc`;
const ENGINE_PAGE = `${DOCS_2_6}/multicluster_engine/about/networking_mce.adoc`;
const HOSTED_PAGE =
  'https://github.com/stolostron/rhacm-docs/blob/bf619d42051c97545ab5f4af3a6c1eb581b52bbc/clusters/hosted_control_planes/bm_intro.adoc';

const HUB = ['hub'];
const SPOKES = ['spokes'];
const ROLES = [...HUB, ...SPOKES];

const NO_PORT: Erratum = { note: 'The row gives no port. This one is inferred.', evidence: ADVANCED_PAGE };

function acm26(section: string, url: string): Citation {
  return { title: `Red Hat ACM 2.6 networking, ${section}`, url };
}

const ROWS_2_6 = [
  ...table(acm26('hub cluster', HUB_PAGE), [
    { from: HUB, to: SPOKES, ports: [HTTPS], purpose: 'The hub reads pod logs from a spoke' },
    { from: HUB, to: SPOKES, ports: [KUBERNETES_API], purpose: 'The hub installs its agent on a spoke' },
    {
      from: SPOKES,
      to: HUB,
      ports: [HTTPS],
      purpose: 'A spoke sends metrics and alerts, and reaches the cluster proxy',
      erratum: {
        note: 'The table ties this to metrics from OpenShift 4.8 on. The cluster proxy needs it too, so it is always open.',
        evidence: INSTALL_PAGE,
      },
    },
    { from: SPOKES, to: HUB, ports: [KUBERNETES_API], purpose: 'A spoke watches the API of the hub' },
    { from: HUB, to: ['channelSource'], ports: [HTTPS], purpose: 'Application sources' },
    {
      from: HUB,
      to: ['objectStore'],
      ports: [HTTPS],
      purpose: 'Long-term metrics and backups',
      erratum: {
        note: 'The row reads as if it took both Observability and backup. Either one needs it.',
        evidence: INSTALL_PAGE,
      },
    },
    { from: HUB, to: ['imageRegistry'], ports: [HTTPS], purpose: 'Image pulls' },
  ]),
  ...table(acm26('managed cluster', SPOKE_PAGE), [
    { from: SPOKES, to: ['channelSource'], ports: [HTTPS], purpose: 'Application sources' },
    { from: SPOKES, to: ['imageRegistry'], ports: [HTTPS], purpose: 'Image pulls' },
  ]),
  ...table(acm26('infrastructure operator', ADVANCED_PAGE), [
    { from: HUB, to: ['bmc'], ports: [HTTPS], purpose: 'The hub boots a bare-metal spoke' },
    {
      from: HUB,
      to: ['bmc'],
      ports: [HTTP],
      purpose: 'A disconnected hub boots a bare-metal spoke',
      when: { disconnected: true },
      erratum: { note: 'The row switches to HTTP but prints only the HTTPS port. Inferred.', evidence: ADVANCED_PAGE },
    },
    { from: SPOKES, to: HUB, ports: [HTTPS], purpose: 'Hardware reports from a bare-metal spoke' },
  ]),
  ...table(acm26('Hive', ADVANCED_PAGE), [
    { from: HUB, to: ['libvirtHost'], ports: [Ports.allTraffic()], purpose: 'Hive bootstraps a bare-metal spoke' },
    { from: ['libvirtHost'], to: HUB, ports: [Ports.allTraffic()], purpose: 'Hive bootstraps a bare-metal spoke' },
  ]),
  ...table(acm26('hosted control planes', ADVANCED_PAGE), [
    {
      from: HUB,
      to: ['hostedClusters'],
      ports: [HTTPS, KUBERNETES_API],
      purpose: 'The hub reaches the routes and API of a hosted cluster',
      erratum: NO_PORT,
    },
    {
      from: ['hostedClusters'],
      to: HUB,
      ports: [HTTPS, KUBERNETES_API],
      purpose: 'Hosted workers reach their control plane',
      erratum: {
        note: 'The rows are all outbound, yet the control plane runs on the hub and its workers dial in.',
        evidence: HOSTED_PAGE,
      },
    },
    { from: HUB, to: ['imageRegistry'], ports: [HTTPS], purpose: 'Images for hosted clusters', erratum: NO_PORT },
    {
      from: HUB,
      to: ['cloudApi'],
      ports: [HTTPS],
      purpose: 'The hub manages cloud resources',
      erratum: { note: 'The port is inferred, and not only hosted clusters need it.', evidence: ENGINE_PAGE },
    },
  ]),
  ...table(acm26('application deployment', ADVANCED_PAGE), [
    { from: SPOKES, to: HUB, ports: [KUBERNETES_API], purpose: 'Application deployment', erratum: NO_PORT },
  ]),
];

export const ACM: Platform = {
  name: 'ACM',
  roles: ROLES,
  editions: [
    {
      version: '2.6',
      outsideParties: {
        imageRegistry: {},
        channelSource: {},
        objectStore: {},
        bmc: { optional: true },
        libvirtHost: { optional: true },
        hostedClusters: { optional: true },
        cloudApi: { optional: true },
        sshClients: { optional: true },
      },
      options: { disconnected: OFF_BY_DEFAULT },
      rows: [...ROWS_2_6, sshRow(ROLES)],
    },
  ],
};
