import type { Hosts, HostSet, RancherClusterRulesProps } from 'cluster-firewall';

type Factories = Pick<typeof Hosts, 'cidrs' | 'covering' | 'subnet' | 'union'>;

/** Three roles in three subnets each, with closed outbound. */
export function rancherProps(hosts: Factories, networkAcls: boolean): Omit<RancherClusterRulesProps, 'vpc'> {
  const subnetsFrom = (first: number): HostSet =>
    hosts.union(...[first, first + 1, first + 2].map((at) => hosts.subnet(`subnet-0${at}`, `10.0.${at}.0/24`)));
  return {
    version: '2.0',
    server: hosts.cidrs('203.0.113.10'),
    etcd: subnetsFrom(0),
    controlPlane: subnetsFrom(3),
    worker: subnetsFrom(6),
    ingressClients: hosts.cidrs('192.0.2.0/24'),
    nodePortClients: hosts.cidrs('198.51.100.0/24'),
    nodeDriver: true,
    allowAllOutbound: false,
    networkAcls,
  };
}

export function spokesOf(hosts: Factories, { spokes, maxRanges }: { spokes: string[]; maxRanges?: number }): HostSet {
  return maxRanges === undefined ? hosts.cidrs(...spokes) : hosts.covering(maxRanges, spokes);
}
