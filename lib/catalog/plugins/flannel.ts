import type { Option, Section } from '../../model/matrix';
import { combine, onlyWhen, settle, withOption } from '../../model/sections';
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
        note: "Calico's table gives Flannel the standard VXLAN port. On Linux it has this one.",
        evidence: CALICO_PAGE.url,
      },
    },
    { ...vxlan(VXLAN), when: { ...WITH_VXLAN, windowsNodes: true } },
    { ...IP_IN_IP, erratum: { note: "The page gives no number. This is IP-in-IP's.", evidence: CALICO_PAGE.url } },
  ]),
  errata: [],
};

/** Flannel runs one backend, so an encrypted one takes the place of the tunnel. */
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
      "Flannel's udp backend is for debugging, and is not offered. Open it with extraFlows.",
      "Flannel's DirectRouting skips the tunnel inside a subnet. No list of ports serves that, so leave it off.",
    ),
  },
);

/** Flannel as Canal and K3s ship it: on Linux, with VXLAN or WireGuard. */
export const BUNDLED_FLANNEL = [flannelTunnels(Encapsulation.VXLAN), encryptions(Encryption.WIREGUARD)].reduce(
  withOption,
  settle(FLANNEL, 'windowsNodes', false),
);
