import { Stack } from 'aws-cdk-lib';
import { Hosts, OpenShiftClusterRules } from 'cluster-firewall';
import type { Construct } from 'constructs';
import { addMachines } from './machines';
import { addVpc } from './network';

const OFFICE = Hosts.cidrs('192.0.2.0/24');

/** An Origin cluster whose masters and workers share the private subnets, and so their ACLs. */
export class OpenShiftStack extends Stack {
  public constructor(scope: Construct, id: string) {
    super(scope, id);

    const vpc = addVpc(this);
    const subnets = vpc.privateSubnets;

    const openShift = new OpenShiftClusterRules(this, 'Firewall', {
      master: Hosts.subnets(...subnets),
      worker: Hosts.subnets(...subnets),
      apiClients: OFFICE,
      ingressClients: OFFICE,
      sshClients: OFFICE,
      imageRegistry: Hosts.cidrs('198.51.100.20'),
      apiPort: 8443,
      allowAllOutbound: false,
      networkAcls: true,
    });

    addMachines(this, 'Masters', { vpc, subnets, securityGroup: openShift.master, count: 3 });
    addMachines(this, 'Workers', { vpc, subnets, securityGroup: openShift.worker, count: 2 });
  }
}
