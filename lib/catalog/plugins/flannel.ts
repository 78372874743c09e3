import type { Option, Section } from '../../model/matrix';
import { combine, onlyWhen, withConstantOption, withOption } from '../../model/sections';
import { errata, ESP, flags, IPSEC_KEYS, LINUX_VXLAN, table, VXLAN } from '../common';
import { CALICO_PAGE } from './calico';
import { AMONG_NODES, encryptions, IP_IN_IP, tunnels, vxlan, WIREGUARD } from './common';
import { Encapsulation, Encryption } from './props';

const BACKENDS_PAGE = {
  title: 'Flannel backends',
  url: 'https://github.com/flannel-io/flannel/blob/cdf760595c23292fd03ff4daf03638ac1ceef417/Documentation/backends.md',
};

const WITH_VXLAN = { encapsulation: Encapsulation.VXLAN };
const IPSEC = { ...AMONG_NODES, when: { encryption: Encryption.IPSEC } };

export function flannelTunnels(...choices: Encapsulation[]): Option {
  return tunnels('host-gw', ...choices);
}

const TUNNELS: Section = {
  options: [
    flannelTunnels(Encapsulation.VXLAN, Encapsulation.IP_IN_IP),
    ...flags('windowsNodes').map((option) => ({ ...option, when: WITH_VXLAN })),
  ],
  rows: table(BACKENDS_PAGE, [
    {
      ...vxlan(LINUX_VXLAN),
      when: { ...WITH_VXLAN, windowsNodes: false },
      erratum: {
        note: "Calico's table lists the standard VXLAN port for Flannel. On Linux, Flannel uses this port instead.",
        evidence: CALICO_PAGE.url,
      },
    },
    { ...vxlan(VXLAN), when: { ...WITH_VXLAN, windowsNodes: true } },
    {
      ...IP_IN_IP,
      erratum: {
        note: 'The page gives no protocol number. This is the standard number of IP-in-IP.',
        evidence: CALICO_PAGE.url,
      },
    },
  ]),
  errata: [],
};

/** Flannel runs one backend at a time, so an encrypted backend replaces the tunnel. */
export const FLANNEL = combine(
  { options: [encryptions(Encryption.WIREGUARD, Encryption.IPSEC)] },
  onlyWhen({ encryption: Encryption.NONE }, TUNNELS),
  {
    rows: table(BACKENDS_PAGE, [
      ...WIREGUARD,
      { ...IPSEC, ports: IPSEC_KEYS, purpose: 'IPsec key exchange and NAT traversal' },
      {
        ...IPSEC,
        ports: [ESP],
        purpose: 'IPsec between nodes',
        erratum: { note: 'The page calls ESP a port. It is an IP protocol.', evidence: BACKENDS_PAGE.url },
      },
    ]),
    errata: errata(
      BACKENDS_PAGE.url,
      "Flannel's udp backend is meant for debugging, so there is no option for it. To use it, allow its port with extraFlows.",
      "Flannel's DirectRouting bypasses the tunnel between nodes in the same subnet. A port table cannot describe that traffic, so leave DirectRouting off.",
    ),
  },
);

/** Flannel as Canal and K3s ship it: on Linux, with VXLAN or WireGuard. */
export const BUNDLED_FLANNEL = [flannelTunnels(Encapsulation.VXLAN), encryptions(Encryption.WIREGUARD)].reduce(
  withOption,
  withConstantOption(FLANNEL, 'windowsNodes', false),
);
