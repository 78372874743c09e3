import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Hosts, Ports, RancherClusterRules } from 'cluster-firewall';
import type { Construct } from 'constructs';
import { addMachines } from './machines';
import { addVpc } from './network';

/** A cluster with closed outbound and each role in its own subnets. Rancher itself runs elsewhere. */
export class RancherStack extends Stack {
  public constructor(scope: Construct, id: string) {
    super(scope, id);

    const subnetGroups = [
      ...['etcd', 'controlPlane', 'worker'].map((name) => ({ name, subnetType: ec2.SubnetType.PRIVATE_WITH_EGRESS })),
      { name: 'public', subnetType: ec2.SubnetType.PUBLIC },
    ].map((group) => ({ ...group, cidrMask: 24 }));
    const vpc = addVpc(this, subnetGroups);
    const subnetsOf = (subnetGroupName: string): ec2.ISubnet[] => vpc.selectSubnets({ subnetGroupName }).subnets;

    const rancher = new RancherClusterRules(this, 'Firewall', {
      server: Hosts.cidrs('203.0.113.10'),
      etcd: Hosts.subnets(...subnetsOf('etcd')),
      controlPlane: Hosts.subnets(...subnetsOf('controlPlane')),
      worker: Hosts.subnets(...subnetsOf('worker')),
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

    for (const role of ['etcd', 'controlPlane', 'worker'] as const) {
      addMachines(this, role, { vpc, subnets: subnetsOf(role), securityGroup: rancher[role], count: 3 });
    }
  }
}
