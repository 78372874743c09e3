import { App, CfnParameter, Lazy, Stack, Tags } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
// Jest skips the exit hook by which CDK removes each app's temporary folder.
import 'aws-cdk-lib/testhelpers/jest-autoclean';
import * as lib from '../../lib';
import { type Fixture, type Framework, outputOf } from './fixture';
import { readCloudFormation } from './read-cloudformation';

export function synthCdk(stack: Stack) {
  const assembly = (stack.node.root as App).synth();
  const { template, templateFullPath: file, messages } = assembly.getStackArtifact(stack.artifactId);
  const warnings = messages.filter(({ level }) => level === 'warning').map(({ entry }) => String(entry.data));
  return { ...outputOf(template, readCloudFormation(template), warnings), folder: assembly.directory, file };
}

function named<T extends ec2.Subnet | ec2.SecurityGroup | ec2.Vpc>(resource: T) {
  Tags.of(resource).add('Name', resource.node.id, { priority: 200 });
  return resource;
}

function fixtureOf(app: App, stackName: string): Fixture {
  const stack = new Stack(app, stackName);
  let vpc: ec2.Vpc;
  return {
    stack,
    vpc(name = 'Vpc') {
      vpc = named(new ec2.Vpc(stack, name, { subnetConfiguration: [], natGateways: 0 }));
      return { vpc };
    },
    subnet: (name, cidrBlock, ipv6CidrBlock) =>
      named(
        new ec2.Subnet(stack, name, { vpcId: vpc.vpcId, cidrBlock, ipv6CidrBlock, availabilityZone: 'us-east-1a' }),
      ),
    group: (name) => named(new ec2.SecurityGroup(stack, name, { vpc, allowAllOutbound: false })),
    rename: (group, name) => Tags.of(group).add('test:name', name),
    parameter: (name) => new CfnParameter(stack, name).valueAsString,
    listParameter: (name) => new CfnParameter(stack, name, { type: 'CommaDelimitedList' }).valueAsList,
    lazy: (text) => Lazy.string({ produce: () => text }),
    natGateway: ({ subnetId }) => new ec2.CfnNatGateway(stack, 'Nat', { subnetId }),
    ownAcl: ({ subnetId }) => new ec2.CfnSubnetNetworkAclAssociation(stack, 'Own', { subnetId, networkAclId: 'acl-1' }),
    ownRule: (name, group, port, cidrIp) =>
      new ec2.CfnSecurityGroupIngress(stack, name, {
        groupId: group.securityGroupId,
        ipProtocol: 'tcp',
        fromPort: port,
        toPort: port,
        cidrIp,
      }),
    sibling: (name) => fixtureOf(app, name),
    synth: () => synthCdk(stack),
  };
}

export const cdk: Framework = {
  name: 'CDK',
  lib,
  emptyStack: () => fixtureOf(new App({ treeMetadata: false }), 'Test'),
};
