import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { TerraformStack } from 'cdktf';
import { Hosts, Ports, RancherClusterRules } from 'cluster-firewall/cdktf';
import type { Construct } from 'constructs';
import { addMachines } from './machines';
import { Network } from './network';

/** A cluster with closed outbound and each role in its own subnets. Rancher itself runs elsewhere. */
export class RancherStack extends TerraformStack {
  public constructor(scope: Construct, id: string) {
    super(scope, id);
    new AwsProvider(this, 'aws', { region: 'us-east-1' });

    const network = new Network(this, 'network');
    const subnets = {
      etcd: network.addSubnets('etcd'),
      controlPlane: network.addSubnets('control-plane'),
      worker: network.addSubnets('worker'),
    };

    const rancher = new RancherClusterRules(this, 'firewall', {
      server: Hosts.cidrs('203.0.113.10'),
      etcd: Hosts.subnets(...subnets.etcd),
      controlPlane: Hosts.subnets(...subnets.controlPlane),
      worker: Hosts.subnets(...subnets.worker),
      ingressClients: Hosts.cidrs('192.0.2.0/24'),
      nodePortClients: Hosts.none(),
      nodeDriver: true,
      allowAllOutbound: false,
      networkAcls: true,
      extraFlows: [
        {
          source: Hosts.union(Hosts.role('etcd'), Hosts.role('controlPlane'), Hosts.role('worker')),
          destination: Hosts.cidrs('198.51.100.20'),
          ports: [Ports.tcp(443)],
          purpose: 'Image pulls from our registry',
        },
      ],
    });

    for (const role of ['etcd', 'controlPlane', 'worker'] as const)
      addMachines(this, role, subnets[role], rancher[role]);
  }
}
