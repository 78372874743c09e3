import type { Option } from '../../model/matrix';
import { Ports } from '../../model/ports';
import { among, type Line, oneOf } from '../common';
import { Encapsulation, Encryption } from './props';

/** A plugin's rows speak of `nodes`, and each platform says which of its roles those are. */
export const NODES = ['nodes'];
export const AMONG_NODES = among(NODES);

export const IP_IN_IP: Line = {
  ...AMONG_NODES,
  ports: [Ports.protocol(4)],
  purpose: 'IP-in-IP pod network',
  when: { encapsulation: Encapsulation.IP_IN_IP },
};

/** Calico and Flannel agree on these. */
export const WIREGUARD: Line[] = [
  { ports: [Ports.udp(51820)], purpose: 'WireGuard between nodes, over IPv4' },
  { ports: [Ports.udp(51821)], purpose: 'WireGuard between nodes, over IPv6' },
].map((row) => ({ ...AMONG_NODES, ...row, when: { encryption: Encryption.WIREGUARD } }));

export function vxlan(ports: Ports): Line {
  const when = { encapsulation: Encapsulation.VXLAN };
  return { ...AMONG_NODES, ports: [ports], purpose: 'VXLAN pod network', oneWay: true, when };
}

/** The plugin's tunnels, its default first. `untunnelled` is what the plugin calls doing without. */
export function tunnels(untunnelled: string, ...choices: Encapsulation[]): Option {
  const reason =
    `With ${untunnelled}, packets pass between nodes under the pods' own addresses and on any port, so no list of ` +
    "ports can serve it. Use a tunnel, or give Cni.NONE and open the pods' and nodes' ranges with extraFlows.";
  return { ...oneOf('encapsulation', ...choices), refused: { [Encapsulation.NONE]: reason } };
}

export function encryptions(...choices: Encryption[]): Option {
  return oneOf('encryption', Encryption.NONE, ...choices);
}
