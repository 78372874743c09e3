import type { Option } from '../../model/matrix';
import { Ports } from '../../model/ports';
import { among, type UncitedRow, oneOf } from '../common';
import { Encapsulation, Encryption } from './props';

/** A plugin's rows use the party `nodes`. Each platform replaces it with its own roles. */
export const NODES = ['nodes'];
export const AMONG_NODES = among(NODES);

export const IP_IN_IP: UncitedRow = {
  ...AMONG_NODES,
  ports: [Ports.protocol(4)],
  purpose: 'IP-in-IP pod network',
  when: { encapsulation: Encapsulation.IP_IN_IP },
};

/** Calico and Flannel use the same ports. */
export const WIREGUARD: UncitedRow[] = [
  { ports: [Ports.udp(51820)], purpose: 'WireGuard between nodes, over IPv4' },
  { ports: [Ports.udp(51821)], purpose: 'WireGuard between nodes, over IPv6' },
].map((row) => ({ ...AMONG_NODES, ...row, when: { encryption: Encryption.WIREGUARD } }));

export function vxlan(ports: Ports): UncitedRow {
  const when = { encapsulation: Encapsulation.VXLAN };
  return { ...AMONG_NODES, ports: [ports], purpose: 'VXLAN pod network', oneWay: true, when };
}

/**
 * The `encapsulation` option, with the default choice first. `noTunnelMode` is the plugin's name for using no tunnel.
 */
export function tunnels(noTunnelMode: string, ...choices: Encapsulation[]): Option {
  const reason =
    `With ${noTunnelMode}, packets pass between nodes under the pods' own addresses and on any port, so no list of ` +
    "ports can serve it. Use a tunnel, or give Cni.NONE and open the pods' and nodes' ranges with extraFlows.";
  return { ...oneOf('encapsulation', ...choices), refused: { [Encapsulation.NONE]: reason } };
}

export function encryptions(...choices: Encryption[]): Option {
  return oneOf('encryption', Encryption.NONE, ...choices);
}
