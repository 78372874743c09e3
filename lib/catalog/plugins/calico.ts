import type { Option, Section } from '../../model/matrix';
import { Ports } from '../../model/ports';
import { errata, flags, table, VXLAN } from '../common';
import { AMONG_NODES, encryptions, IP_IN_IP, tunnels, vxlan, WIREGUARD } from './common';
import { Encapsulation, Encryption } from './props';

export const BGP = Ports.tcp(179);
export const TYPHA = Ports.tcp(5473);
export const FELIX_HEALTH = Ports.tcp(9099);

const DOCS =
  'https://github.com/tigera/docs/blob/f2a2762432b54f20274d42c67bfa828d82872498/calico_versioned_docs/version-3.32';
export const CALICO_PAGE = {
  title: 'Calico 3.32 system requirements',
  url: `${DOCS}/_includes/partials/_system-requirements.mdx`,
};

export function calicoTunnels(...choices: Encapsulation[]): Option {
  return tunnels('BGP and no tunnel', ...choices);
}

export const CALICO: Section = {
  options: [
    calicoTunnels(Encapsulation.IP_IN_IP, Encapsulation.VXLAN),
    encryptions(Encryption.WIREGUARD),
    { name: 'bgp', when: { encapsulation: Encapsulation.IP_IN_IP }, choices: [false, true], defaultChoice: true },
    ...flags('bgp', 'ebpf'),
  ],
  rows: table(CALICO_PAGE, [
    IP_IN_IP,
    vxlan(VXLAN),
    {
      ...AMONG_NODES,
      ports: [BGP],
      purpose: 'Calico exchanges routes by BGP',
      when: { bgp: true },
      erratum: {
        note: 'The table does not say that IP-in-IP gets its routes through BGP. It does, so the bgp option is on by default with IP-in-IP.',
        evidence: `${DOCS}/networking/configuring/vxlan-ipip.mdx`,
      },
    },
    {
      ...vxlan(VXLAN),
      purpose: 'The eBPF data plane forwards NodePort traffic',
      when: { ebpf: true },
      erratum: {
        note: 'The table lists this port only for the VXLAN overlay, but the eBPF data plane uses it with any encapsulation.',
        evidence: `${DOCS}/operations/ebpf/troubleshoot-ebpf.mdx`,
      },
    },
    { ...AMONG_NODES, ports: [TYPHA], purpose: 'Calico agents follow the datastore through Typha' },
    ...WIREGUARD,
  ]),
  errata: errata(
    `${DOCS}/operations/monitor/monitor-component-metrics.mdx`,
    "No table lists Calico's metrics ports, and they differ between installations. Allow yours with extraFlows.",
  ),
};
