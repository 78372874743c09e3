// Firewalls as people write them before the mistakes creep in. Some styles cannot say exactly what a table needs.
import fc from 'fast-check';
import { QUEUE_FILE } from '../../support/command';
import { VENDOR_TABLES } from '../../vendors';
import { outsidePartiesOf } from '../../vendors/vendor-table';
import { addAcls } from './acl-designs';
import { addRules } from './rule-designs';
import { ANYWHERE, type Cluster, type Machine, type Place, rolesOf, VPC_RANGE, type World } from './world';

export const OFFICE = ['192.0.2.0/24', '198.51.100.7/32'];
const PUBLIC = ['PublicA', 'PublicB'];

const PLATFORMS: Pick<Cluster, 'platform' | 'table' | 'options'>[] = [
  { platform: 'k3s', table: 'K3S', options: {} },
  { platform: 'k3s', table: 'K3S', options: { embeddedEtcd: true, encryption: 'wireguard' } },
  { platform: 'rke2', table: 'RKE2', options: {} },
  { platform: 'rke2', table: 'RKE2', options: { cni: 'cilium', etcdMetrics: true } },
  { platform: 'kubeadm', table: 'KUBEADM', options: { cni: 'calico' } },
  { platform: 'kubeadm', table: 'KUBEADM', options: { cni: 'flannel', apiPort: 443 } },
  { platform: 'kubeadm', table: 'KUBEADM', options: { cni: 'aws-vpc' } },
  { platform: 'talos', table: 'TALOS', options: { version: '1.14' } },
  { platform: 'k0s', table: 'K0S', options: { cni: 'calico' } },
  { platform: 'openshift', table: 'OPENSHIFT_4', options: { version: '4.21' } },
  { platform: QUEUE_FILE, table: 'MATRIX', options: { version: '3.9', gossip: true } },
];

/** Repeats make a choice likelier, and fast-check shrinks towards the first. */
const oneOf = <const T>(...choices: T[]) => fc.constantFrom(...choices);

export const design = fc.record({
  platform: oneOf(...PLATFORMS),
  /** `nested` is the README's: a group for all nodes, and a second for the first role. */
  groups: oneOf('own', 'sharedAndOwn', 'sharedAndOwn', 'nested', 'one'),
  peers: oneOf('group', 'group', 'group', 'subnet', 'subnet', 'address'),
  layout: oneOf('apart', 'apart', 'twoZones', 'together'),
  machines: oneOf('instances', 'scalingGroups', 'mixed', 'mixed', 'notShown'),
  namesSubnets: fc.boolean(),
  outbound: oneOf('open', 'open', 'open', 'listed', 'closed'),
  hasBalancers: fc.boolean(),
  usesPrefixList: oneOf(false, false, true),
  clients: oneOf('office', 'office', 'office', 'tools', 'vpc', 'anybody'),
  ssh: oneOf('nobody', 'office', 'bastion', 'tools'),
  acls: oneOf('none', 'none', 'none', 'denyList', 'defaultDenyList', 'perSubnet', 'shared'),
});

export type Design = typeof design extends fc.Arbitrary<infer T> ? T : never;

const CLIENTS: Record<string, Place> = {
  office: { ranges: OFFICE },
  tools: { subnets: ['Tools'] },
  vpc: { ranges: [VPC_RANGE] },
  anybody: { ranges: [ANYWHERE] },
};

const capitalized = (name: string) => name[0].toUpperCase() + name.slice(1);

export function worldOf(style: Design): World {
  const world: World = {
    cluster: { ...style.platform, parties: {}, allowAllOutbound: style.outbound !== 'closed' },
    groups: [],
    rules: [],
    lists: style.usesPrefixList ? { OfficeList: [...OFFICE] } : {},
    machines: [],
    showsMachines: style.machines !== 'notShown',
    aclOf: {},
    entries: [],
  };
  addRoles(world, style);
  addOutsideParties(world, style);
  addRules(world, style);
  addAcls(world, style);
  return world;
}

function addRoles(world: World, style: Design) {
  rolesOf(world.cluster).forEach((role, at) => {
    const own = `${capitalized(role)}s`;
    const groups = {
      own: [own],
      sharedAndOwn: [own, 'Nodes'],
      nested: at === 0 ? [own, 'Nodes'] : ['Nodes'],
      one: ['Nodes'],
    }[style.groups];
    const subnets = {
      apart: [at === 0 ? 'PrivateA' : 'PrivateB'],
      twoZones: at === 0 ? ['PrivateA', 'PrivateB'] : ['PrivateC', 'PrivateD'],
      together: ['PrivateA', 'PrivateB'],
    }[style.groups === 'one' ? 'together' : style.layout];
    const name = capitalized(role);
    const machines: Machine[] =
      style.machines === 'instances' || (style.machines === 'mixed' && at === 0)
        ? [subnets[0], subnets.at(-1)!].map((subnet, index) => ({
            name: `${name}${index + 1}`,
            kind: 'instance',
            groups: [...groups],
            subnets: [subnet],
            keepsAddress: style.peers === 'address',
          }))
        : [{ name: `${name}Pool`, kind: 'scalingGroup', groups: [...groups], subnets }];
    addParty(world, style, role, machines);
  });
}

function addOutsideParties(world: World, style: Design) {
  const { table, options, parties } = world.cluster;
  for (const party of outsidePartiesOf(VENDOR_TABLES[table], options)) {
    if (['apiClients', 'talosClients', 'producers'].includes(party)) parties[party] = CLIENTS[style.clients];
    if (party === 'ingressClients') parties[party] = CLIENTS.anybody;
    if (party === 'monitoringClients') parties[party] = CLIENTS.tools;
    if (['imageRegistry', 'archive'].includes(party)) parties[party] = { ranges: ['203.0.113.0/26'] };
    if (party === 'sshClients' && style.ssh in CLIENTS) parties[party] = CLIENTS[style.ssh];
    if (party === 'sshClients' && style.ssh === 'bastion') {
      addParty(world, style, party, [{ name: 'Jump', kind: 'instance', groups: ['Bastion'], subnets: ['PublicA'] }]);
      world.rules.push({ group: 'Bastion', direction: 'in', protocol: 6, from: 22, to: 22, peer: OFFICE[0] });
    }
    if (style.hasBalancers && ['apiLoadBalancer', 'ingressLoadBalancer'].includes(party)) {
      const isApi = party === 'apiLoadBalancer';
      const name = isApi ? 'ApiBalancer' : 'IngressBalancer';
      const kind = isApi ? 'networkBalancer' : 'applicationBalancer';
      // OpenShift's nodes call the ingress balancer, and would come to a public one from a NAT gateway.
      const isInternetFacing = !isApi && table !== 'OPENSHIFT_4';
      addParty(world, style, party, [{ name, kind, groups: [`${name}Group`], subnets: PUBLIC, isInternetFacing }]);
    }
  }
}

function addParty(world: World, style: Design, party: string, machines: Machine[]) {
  const groups = [...machines[0].groups];
  const subnets = [...new Set(machines.flatMap((machine) => machine.subnets))];
  world.cluster.parties[party] = { groups, ...((style.namesSubnets || !world.showsMachines) && { subnets }) };
  world.groups = [...new Set([...world.groups, ...groups])];
  world.machines.push(...machines);
}
