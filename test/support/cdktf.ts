import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NatGateway } from '@cdktf/provider-aws/lib/nat-gateway';
import { NetworkAclAssociation } from '@cdktf/provider-aws/lib/network-acl-association';
import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { SecurityGroup } from '@cdktf/provider-aws/lib/security-group';
import { Subnet } from '@cdktf/provider-aws/lib/subnet';
import { Vpc } from '@cdktf/provider-aws/lib/vpc';
import { VpcSecurityGroupIngressRule } from '@cdktf/provider-aws/lib/vpc-security-group-ingress-rule';
import { App, Lazy, TerraformStack, TerraformVariable } from 'cdktf';
import * as lib from '../../lib/cdktf';
import { type Fixture, type Framework, outputOf } from './fixture';
import { readTerraform } from './read-terraform';
import { emptyFolder } from './scratch';

export const newApp = () => new App({ outdir: emptyFolder() });

/** Through `App.synth`, as users do it. */
export function synthCdktf(stack: TerraformStack) {
  App.of(stack).synth();
  return readCdktf(stack);
}

/** Of an app that has been synthesized. */
export function readCdktf(stack: TerraformStack) {
  const app = App.of(stack);
  const { synthesizedStackPath, annotations } = app.manifest.forStack(stack);
  const file = join(app.outdir, synthesizedStackPath);
  const text = readFileSync(file, 'utf8');
  const config = JSON.parse(text, (key, value) => (key === '//' ? undefined : value));
  const warnings = annotations.map(({ message }) => message);
  return { ...outputOf(config, readTerraform(config), warnings), folder: app.outdir, file };
}

function fixtureOf(app: App, stackName: string): Fixture {
  const stack = new TerraformStack(app, stackName);
  let vpc: Vpc | undefined;
  return {
    stack,
    vpc(name = 'Vpc') {
      if (!vpc) new AwsProvider(stack, 'aws');
      vpc = new Vpc(stack, name, { cidrBlock: '10.0.0.0/16', tags: { Name: name } });
      return { vpcId: vpc.id };
    },
    subnet: (name, cidrBlock, ipv6CidrBlock) =>
      new Subnet(stack, name, { vpcId: vpc!.id, cidrBlock, ipv6CidrBlock, tags: { Name: name } }),
    group: (name) => new SecurityGroup(stack, name, { vpcId: vpc?.id, tags: { Name: name } }),
    rename: (group, name) => (group.tags = { ...group.tagsInput, 'test:name': name }),
    parameter: (name) => new TerraformVariable(stack, name, { type: 'string' }).stringValue,
    listParameter: (name) => new TerraformVariable(stack, name, { type: 'list(string)' }).listValue,
    lazy: (text) => Lazy.stringValue({ produce: () => text }),
    natGateway: ({ id }) => new NatGateway(stack, 'Nat', { subnetId: id }),
    ownAcl: ({ id }) => new NetworkAclAssociation(stack, 'Own', { subnetId: id, networkAclId: 'acl-1' }),
    ownRule: (name, group, port, cidrIpv4) =>
      new VpcSecurityGroupIngressRule(stack, name, {
        securityGroupId: group.id,
        ipProtocol: 'tcp',
        fromPort: port,
        toPort: port,
        cidrIpv4,
      }),
    sibling: (name) => fixtureOf(app, name),
    synth: () => synthCdktf(stack),
  };
}

export const cdktf: Framework = { name: 'CDKTF', lib, emptyStack: () => fixtureOf(newApp(), 'Test') };
