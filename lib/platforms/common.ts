import type { Citation, Option, Row } from '../model/matrix';
import { Ports } from '../model/ports';

export const KUBERNETES_API_PORT = 6443;
export const HTTPS_PORT = 443;

export const SSH = Ports.tcp(22);
export const HTTP = Ports.tcp(80);
export const HTTPS = Ports.tcp(HTTPS_PORT);
export const NTP = Ports.udp(123);
export const VXLAN = Ports.udp(4789);
export const KUBERNETES_API = Ports.tcp(KUBERNETES_API_PORT);
export const KUBELET_PORT = 10250;
export const KUBELET = Ports.tcp(KUBELET_PORT);
export const ETCD = Ports.tcpRange(2379, 2380);
export const NODE_PORTS = tcpAndUdp(30000, 32767);

export const OFF_BY_DEFAULT: Option = { choices: [false, true], defaultChoice: false };

export function tcpAndUdp(firstPort: number, lastPort: number = firstPort): Ports[] {
  return [Ports.tcpRange(firstPort, lastPort), Ports.udpRange(firstPort, lastPort)];
}

/** Rows that share a citation. */
export function table(citation: Citation, rows: readonly Omit<Row, 'citation'>[]): Row[] {
  return rows.map((row) => ({ ...row, citation }));
}

/** What the `sshClients` prop opens on every platform. */
export function sshRow(roles: readonly string[]): Row {
  return { from: ['sshClients'], to: roles, ports: [SSH], purpose: 'SSH', citation: { title: 'The sshClients prop' } };
}
