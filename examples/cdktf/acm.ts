import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { TerraformStack } from 'cdktf';
import { AcmHubSpokeRules, Hosts, Ports } from 'cluster-firewall/cdktf';
import type { Construct } from 'constructs';
import { addMachines } from './machines';
import { Network } from './network';

export const SPOKES = ['10.20.0.0/16', '10.21.0.0/16', '172.24.0.0/20'];

/**
 * A hub whose spokes are deployed elsewhere. ACM's table covers the traffic between clusters, so the hub's own
 * machines reach each other by an extra flow.
 */
export class AcmStack extends TerraformStack {
  public constructor(scope: Construct, id: string, spokes: string[] = SPOKES) {
    super(scope, id);
    new AwsProvider(this, 'aws', { region: 'us-east-1' });

    const network = new Network(this, 'network');
    const subnets = network.addSubnets('hub');

    const acm = new AcmHubSpokeRules(this, 'firewall', {
      hub: Hosts.subnets(...subnets),
      spokes: Hosts.cidrs(...spokes),
      imageRegistry: Hosts.cidrs('198.51.100.20'),
      channelSource: Hosts.cidrs('198.51.100.21'),
      objectStore: Hosts.none(),
      allowAllOutbound: false,
      networkAcls: true,
      extraFlows: [
        {
          source: Hosts.role('hub'),
          destination: Hosts.role('hub'),
          ports: [Ports.allTraffic()],
          purpose: 'Traffic inside the hub cluster',
        },
      ],
    });

    addMachines(this, 'hub', subnets, acm.hub);
  }
}
