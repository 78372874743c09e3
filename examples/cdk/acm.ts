import { Stack } from 'aws-cdk-lib';
import { AcmHubSpokeRules, Hosts, Ports } from 'cluster-firewall';
import type { Construct } from 'constructs';
import { addMachines } from './machines';
import { addVpc } from './network';

/**
 * A hub whose spokes are deployed elsewhere. ACM's table covers the traffic between clusters, so the hub's own
 * machines reach each other by an extra flow.
 */
export class AcmStack extends Stack {
  public constructor(scope: Construct, id: string) {
    super(scope, id);

    const vpc = addVpc(this);
    const subnets = vpc.privateSubnets;

    const acm = new AcmHubSpokeRules(this, 'Firewall', {
      hub: Hosts.subnets(...subnets),
      spokes: Hosts.cidrs('10.20.0.0/16', '10.21.0.0/16', '172.24.0.0/20'),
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

    addMachines(this, 'Hub', { vpc, subnets, securityGroup: acm.hub, count: 3 });
  }
}
