import * as ec2 from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';

/** A VPC that logs what its groups and ACLs reject, which is where a missing flow shows. */
export function addVpc(scope: Construct, subnetConfiguration?: ec2.SubnetConfiguration[]): ec2.Vpc {
  return new ec2.Vpc(scope, 'Vpc', {
    natGateways: 1,
    subnetConfiguration,
    flowLogs: { Rejected: { trafficType: ec2.FlowLogTrafficType.REJECT } },
  });
}
