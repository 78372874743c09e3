import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { TerraformStack } from 'cdktf';
import { Hosts, OpenShiftClusterRules } from 'cluster-firewall/cdktf';
import type { Construct } from 'constructs';
import { addMachines } from './machines';
import { Network } from './network';

const OFFICE = Hosts.cidrs('192.0.2.0/24');

/** An Origin cluster whose masters and workers share their subnets, and so the ACLs. */
export class OpenShiftStack extends TerraformStack {
  public constructor(scope: Construct, id: string) {
    super(scope, id);
    new AwsProvider(this, 'aws', { region: 'us-east-1' });

    const network = new Network(this, 'network');
    const subnets = network.addSubnets('cluster');

    const openShift = new OpenShiftClusterRules(this, 'firewall', {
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

    addMachines(this, 'master', subnets, openShift.master);
    addMachines(this, 'worker', subnets, openShift.worker);
  }
}
