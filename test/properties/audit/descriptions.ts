// The ways to tell `check` about a world's cluster.
import { fileOf } from '../../support/command';
import { VENDOR_TABLES } from '../../vendors';
import { outsidePartiesOf } from '../../vendors/vendor-table';
import type { Written } from './formats/common';
import { type Cluster, type Place, rolesOf, SUBNETS } from './world';

const everyParty = (cluster: Cluster) => [
  ...rolesOf(cluster),
  ...outsidePartiesOf(VENDOR_TABLES[cluster.table], cluster.options),
];

/** Every party is given, if only as `none`, unless `parties` names fewer. */
export function flagsFor(cluster: Cluster, { nameOf }: Written, parties = everyParty(cluster)) {
  const whereIs = ({ groups = [], subnets = [], ranges = [] }: Place = {}) =>
    [...[...groups, ...subnets].map(nameOf), ...ranges].join() || 'none';
  return [
    `--platform=${cluster.platform}`,
    ...Object.entries(cluster.options).map(([name, value]) => `--set=${name}=${value}`),
    ...parties.map((party) => `--role=${party}=${whereIs(cluster.parties[party])}`),
  ];
}

export function firewallFileFor(cluster: Cluster, { nameOf }: Written) {
  const subnetId = (name: string) => nameOf(name).replace(/^(?!subnet-)/, '$');
  const hostsOf = ({ groups, subnets = [], ranges = [] }: Place) => [
    ...(groups ? [{ group: groups.map(nameOf) }] : []),
    ...subnets.map((name) => ({ subnet: subnetId(name), cidr: SUBNETS[name] })),
    ...ranges,
  ];
  const places = Object.fromEntries(Object.entries(cluster.parties).map(([party, place]) => [party, hostsOf(place)]));
  const { version, ...options } = cluster.options;
  const { sshClients, ...parties } = places;
  const { platform, allowAllOutbound } = cluster;
  const props = cluster.table === 'MATRIX' ? { options, parties } : { ...options, ...parties };
  const prod = { platform, version, allowAllOutbound, sshClients, ...props };
  return [`--firewall=${fileOf({ formatVersion: 1, clusters: { prod } }, 'firewall.json')}`];
}
