import type { Edition, Erratum } from '../../../model/matrix';
import { Ports } from '../../../model/ports';
import { HTTP, HTTPS, type UncitedRow, NTP, OPTIONAL } from '../../common';

export const MASTER = ['master'];
export const WORKER = ['worker'];
export const MACHINES = [...MASTER, ...WORKER];

export const DNS_PORT = 53;
export const ROUTER_STATISTICS = Ports.tcp(1936);

export const OUTBOUND_PAGE =
  'https://docs.openshift.com/container-platform/4.17/installing/install_config/configuring-firewall.html';
export const NETWORK_PAGE =
  'https://github.com/harche/openshift-docs-md/blob/bd593c78eef4d9e074165a96338a551d7f852fd4/docs/4.22/installing/installing_platform_agnostic/installing-platform-agnostic.md';

export const OUTSIDE_PARTIES: Edition['outsideParties'] = {
  apiClients: {},
  ingressClients: {},
  imageRegistry: {},
  nodePortClients: OPTIONAL,
  apiLoadBalancer: OPTIONAL,
  ingressLoadBalancer: OPTIONAL,
  timeServer: OPTIONAL,
  sshClients: OPTIONAL,
};

export const ROUTES = { ports: [HTTP, HTTPS], purpose: 'Application routes' };

export function imagePulls(erratum: Erratum): UncitedRow {
  return { from: MACHINES, to: ['imageRegistry'], ports: [HTTPS], purpose: 'Image pulls', erratum };
}

export function time(erratum: Erratum): UncitedRow {
  return { from: MACHINES, to: ['timeServer'], ports: [NTP], purpose: 'Time', erratum };
}
