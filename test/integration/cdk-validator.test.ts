// CDK's template validator is a tool that others wrote, and takes about ten seconds to start.
import { readFileSync } from 'node:fs';
import { App, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { RancherNodesSecurityGroup } from '../../lib';
import { synthCdk } from '../support/cdk';

process.env.CDK_VALIDATION = 'true';

const FLAGS_FILE = require.resolve('aws-cdk-lib/package.json').replace('package', 'recommended-feature-flags');
const newProjectStack = () => new Stack(new App({ context: JSON.parse(readFileSync(FLAGS_FILE, 'utf8')) }), 'Test');

beforeAll(() => {
  jest.spyOn(console, 'error').mockImplementation();
});

describe("under a new project's flags, CDK's validator", () => {
  test('is on, and refuses an egress list without a VPC', () => {
    const stack = newProjectStack();
    new ec2.CfnSecurityGroup(stack, 'Group', {
      groupDescription: 'Control',
      securityGroupEgress: [{ ipProtocol: '-1', cidrIp: '0.0.0.0/0' }],
    });
    expect(() => synthCdk(stack)).toThrow(/F3021/);
  });

  test('passes the one-liner', () => {
    const stack = newProjectStack();
    new RancherNodesSecurityGroup(stack);
    const { groups, raw } = synthCdk(stack);
    expect(Object.keys(raw.Resources[groups[0].id].Properties).sort()).toEqual(['GroupDescription', 'Tags']);
  });

  test('passes it as the security group of an instance', () => {
    const stack = newProjectStack();
    const securityGroup = new RancherNodesSecurityGroup(stack);
    new ec2.Instance(stack, 'Node', {
      vpc: new ec2.Vpc(stack, 'Vpc'),
      instanceType: new ec2.InstanceType('t3.large'),
      machineImage: ec2.MachineImage.latestAmazonLinux2023(),
      securityGroup,
    });
    const { groups, raw } = synthCdk(stack);
    const instance: any = Object.values(raw.Resources).find((resource: any) => resource.Type === 'AWS::EC2::Instance');
    expect(groups).toEqual([expect.objectContaining({ name: 'nodes', vpc: 'Test/Vpc' })]);
    expect(instance.Properties.SecurityGroupIds).toEqual([{ 'Fn::GetAtt': [groups[0].id, 'GroupId'] }]);
  });
});
