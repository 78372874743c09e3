// The fixed stacks whose resources baseline/ records. Add to them, but change nothing that is here: users have deployed
// its like. They need no test runner, so that they also run beside each packed library.
import type { Construct } from 'constructs';
import type * as Library from 'cluster-firewall';

type HostSet = Library.HostSet;

/** A stack with one VPC, and what a program takes from its framework. */
export interface Site {
  readonly stack: Construct;
  /** The prop that names the VPC. */
  readonly inVpc: object;
  readonly vpcRange: string;
  group(id: string): HostSet;
  importedGroup(groupId: string): HostSet;
  subnet(id: string, cidr: string, ipv6Cidr?: string): HostSet;
  parameter(id: string): string;
  lazy(text: string): string;
  /** A plain construct in the stack. */
  scope(id: string): Construct;
}

export interface Framework {
  readonly lib: typeof Library;
  emptyStack(id: string): Construct;
  site(id: string): Site;
}

/** By `stack/ID`: the resource's type, and the properties that say what it is. */
export type Resources = Record<string, string>;

export function declareStacks(framework: Framework): void {
  new framework.lib.RancherNodesSecurityGroup(framework.emptyStack('OneLiner'));
  for (const declare of [platforms, editions, peers, acls, wholeClusters]) declare(framework);
}

function platforms({ lib, site }: Framework): void {
  const { stack } = site('Platforms');
  new lib.RancherClusterRules(stack);
  new lib.OpenShiftClusterRules(stack);
  new lib.OpenShiftMasterRules(stack);
  new lib.OpenShiftWorkerRules(stack);
  new lib.AcmHubSpokeRules(stack);
  new lib.SubmarinerRules(stack);
  new lib.Rke2Rules(stack);
  new lib.K3sRules(stack);
  new lib.KubeadmRules(stack);
}

function editions({ lib, site }: Framework): void {
  const { stack } = site('Editions');
  const elsewhere = lib.Hosts.cidrs('10.9.0.0/16');
  new lib.RancherNodesSecurityGroup(stack, 'Named', {
    version: '2.15',
    securityGroupName: 'nodes',
    description: 'Nodes of the lab',
    adminClients: elsewhere,
    workloadClients: lib.Hosts.none(),
  });
  new lib.RancherClusterRules(stack, 'Rancher', { version: '2.15', etcd: elsewhere, controlPlane: elsewhere });
  new lib.OpenShiftClusterRules(stack, 'OpenShift', { version: '4.22', upgradeFrom: '3.11', master: elsewhere });
  new lib.AcmHubSpokeRules(stack, 'Acm', { version: '2.17' });
  new lib.SubmarinerRules(stack, 'Submariner', { version: '0.24' });
}

function wholeClusters({ lib, site }: Framework): void {
  const { AddOn, Cni, Encapsulation, Hosts } = lib;
  const { stack, group } = site('WholeClusters');
  new lib.EksRules(stack);
  new lib.RosaRules(stack);
  new lib.TalosRules(stack);
  new lib.K0sRules(stack);
  new lib.KubeadmRules(stack, 'Native', {
    cni: Cni.CILIUM,
    encapsulation: Encapsulation.NONE,
    pods: Hosts.cidrs('100.64.0.0/16'),
    addOns: [AddOn.INGRESS_NGINX, AddOn.NODE_EXPORTER],
    ingressLoadBalancer: group('Balancer'),
    ingressClients: Hosts.anywhere(),
    monitoringClients: Hosts.cidrs('192.0.2.0/24'),
    balancerOnly: true,
    allowAllOutbound: false,
    awsEndpoints: Hosts.prefixList('pl-0a1b2c3d', 1, ['198.51.100.0/24']),
  });
}

function matrixOf(...ports: Library.Ports[]): Library.Matrix {
  const flows = [{ sources: ['clients'], destinations: ['server'], ports, purpose: 'Requests' }];
  return { name: 'Service', roles: ['server'], outsideParties: ['clients'], flows };
}

function peers({ lib: { Hosts, MatrixRules, Ports }, site }: Framework): void {
  const [here, there] = [site('Peers'), site('Upstream')];
  new MatrixRules(here.scope('Team'), 'EveryPeer', {
    matrix: matrixOf(Ports.tcp(443)),
    allowAllOutbound: false,
    tags: { team: 'platform' },
    parties: {
      clients: Hosts.union(
        Hosts.cidrs('192.0.2.7', '2001:db8::/32', here.parameter('Office'), here.lazy('198.51.100.0/24')),
        Hosts.cidrs(here.vpcRange, there.vpcRange),
        Hosts.ipv6Cidrs(here.parameter('OfficeIpv6')),
        Hosts.covering(2, ['10.1.0.0/24', '10.1.3.0/24', '10.200.0.0/24']),
        Hosts.prefixList('pl-0a1b2c3d', 2),
        Hosts.peerGroup('sg-0a1b2c3d', '111122223333'),
        here.group('Own'),
        here.importedGroup('sg-0e1f2a3b'),
        there.group('Shared'),
      ),
    },
  });
  new MatrixRules(here.stack, 'MatrixRules', {
    matrix: matrixOf(Ports.udpRange(10, 20), Ports.icmp(), Ports.icmp(3, 4), Ports.protocol(50), Ports.allTraffic()),
    parties: { clients: Hosts.cidrs('192.0.2.0/24', '2001:db8::/32') },
  });
}

function acls({ lib: { Hosts, MatrixRules, Ports }, site }: Framework): void {
  const [here, there] = [site('Acls'), site('Network')];
  const matrix = matrixOf(Ports.tcp(443), Ports.udp(53));
  new MatrixRules(here.stack, 'Open', {
    matrix,
    networkAcls: true,
    parties: { server: here.subnet('DualStack', '10.0.0.0/24', '2001:db8::/64'), clients: Hosts.cidrs(here.vpcRange) },
  });
  new MatrixRules(here.stack, 'Closed', {
    ...there.inVpc,
    matrix,
    networkAcls: true,
    allowAllOutbound: false,
    parties: {
      server: Hosts.union(Hosts.subnet('subnet-0a1b2c3d', '10.0.1.0/24'), there.subnet('Remote', '10.0.2.0/24')),
      clients: Hosts.cidrs('192.0.2.0/25', '192.0.2.128/25'),
    },
  });
}

/** The same text whatever the order of the keys. */
export function describeResource(type: string, properties: object): string {
  const sorted = (_: string, value: unknown): unknown =>
    value?.constructor?.name === 'Object' ? Object.fromEntries(Object.entries(value).sort()) : value;
  return `${type} ${JSON.stringify(properties, sorted).replaceAll('"', '')}`;
}

/** The ID and the description of each group, rule, ACL and entry among a template's resources. */
export function describeTemplate(resources: Record<string, { Type: string; Properties: object }>): string[][] {
  return Object.entries(resources)
    .filter(([, { Type }]) => /SecurityGroup|NetworkAcl/.test(Type))
    .map(([id, { Type, Properties }]) => [
      id,
      // A rule's description changes in place. A group's is GroupDescription.
      describeResource(Type.replace('AWS::EC2::', ''), { ...Properties, Description: undefined }),
    ]);
}

type Entry = { readonly rule_no: number };
type Block = { readonly description?: string; readonly ingress?: Entry[]; readonly egress?: Entry[] };

/** The same for Terraform's resources, by type and name. */
export function describeTerraform(resources: Record<string, Record<string, Block>>): string[][] {
  return Object.entries(resources)
    .filter(([type]) => /security_group|network_acl/.test(type))
    .flatMap(([type, blocks]) =>
      Object.entries(blocks).flatMap(([id, block]) => describeBlock(`${type}.${id}`, type, block)),
    );
}

/** An ACL's inline entries are listed apart, by number, so that a new one is an addition and not a change. */
function describeBlock(address: string, type: string, { ingress = [], egress = [], ...block }: Block): string[][] {
  // A rule's description changes in place.
  const description = type === 'aws_security_group' ? block.description : undefined;
  const entries = Object.entries({ ingress, egress }).flatMap(([direction, list]) =>
    list.map((entry) => [`${address}.${direction}.${entry.rule_no}`, describeResource('entry', entry)]),
  );
  return [[address, describeResource('resource', { ...block, description })], ...entries];
}
