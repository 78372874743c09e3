import { App, type CfnResource, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { linked, measure, VPC_ID } from './job';

type Resource = new (scope: Stack, id: string, props: never) => CfnResource;

measure((job, outdir) => {
  const app = new App({ outdir });
  const stack = new Stack(app, 'Bench');
  const vpc = ec2.Vpc.fromVpcAttributes(stack, 'Vpc', { vpcId: VPC_ID, availabilityZones: ['us-east-1a'] });
  if (job.kind === 'empty') new ec2.SecurityGroup(stack, 'Group', { vpc });
  if (job.kind === 'byHand') {
    const ids = new Map<string, string>();
    for (const resource of job.resources) {
      const { type, id, dependsOn = [] } = resource;
      const made = new (ec2[`Cfn${type}` as keyof typeof ec2] as Resource)(stack, id, linked(resource, ids));
      made.node.addDependency(...dependsOn.map((other) => stack.node.findChild(other)));
      ids.set(id, made instanceof ec2.CfnSecurityGroup ? made.attrGroupId : made.ref);
    }
  }
  app.synth();
});
