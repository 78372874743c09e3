import { App, CfnParameter, Lazy, Stack, Tags } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import * as lib from 'cluster-firewall';
import { declareStacks, describeTemplate, type Resources, type Site } from './stacks';

function siteIn(stack: Stack): Site {
  const vpc = new ec2.Vpc(stack, 'Vpc', { subnetConfiguration: [], natGateways: 0 });
  const closed = { allowAllOutbound: false };
  return {
    stack,
    inVpc: { vpc },
    vpcRange: vpc.vpcCidrBlock,
    group: (id) => lib.Hosts.securityGroup(new ec2.SecurityGroup(stack, id, { vpc, ...closed })),
    importedGroup: (id) => lib.Hosts.securityGroup(ec2.SecurityGroup.fromSecurityGroupId(stack, id, id, closed)),
    subnet(id, cidrBlock, ipv6Cidr) {
      const subnet = new ec2.Subnet(stack, id, { vpcId: vpc.vpcId, cidrBlock, availabilityZone: 'us-east-1a' });
      // The oldest CDK has no prop for it.
      (subnet.node.defaultChild as ec2.CfnSubnet).ipv6CidrBlock = ipv6Cidr;
      return lib.Hosts.subnets(subnet);
    },
    parameter: (id) => new CfnParameter(stack, id).valueAsString,
    lazy: (text) => Lazy.string({ produce: () => text }),
    scope: (id) => new Construct(stack, id),
  };
}

export function synthesize(outdir: string): Resources {
  const app = new App({ outdir });
  // It has to reach the ACLs, which are made late.
  Tags.of(app).add('app', 'fixed');
  const emptyStack = (id: string): Stack => new Stack(app, id);
  declareStacks({ lib, emptyStack, site: (id) => siteIn(emptyStack(id)) });

  const resources: Resources = {};
  for (const { stackName, template } of app.synth().stacks) {
    for (const [id, description] of describeTemplate(template.Resources)) resources[`${stackName}/${id}`] = description;
  }
  return resources;
}
