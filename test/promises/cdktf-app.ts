import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { SecurityGroup } from '@cdktf/provider-aws/lib/security-group';
import { Subnet } from '@cdktf/provider-aws/lib/subnet';
import { Vpc } from '@cdktf/provider-aws/lib/vpc';
import { App, Lazy, TerraformStack, TerraformVariable } from 'cdktf';
import { Construct } from 'constructs';
import * as lib from 'cluster-firewall/cdktf';
import { declareStacks, describeTerraform, type Framework, type Resources, type Site } from './stacks';

function siteIn(stack: TerraformStack): Site {
  new AwsProvider(stack, 'aws');
  const vpc = new Vpc(stack, 'Vpc', { cidrBlock: '10.0.0.0/16' });
  return {
    stack,
    inVpc: { vpcId: vpc.id },
    vpcRange: vpc.cidrBlock,
    group: (id) => lib.Hosts.securityGroup(new SecurityGroup(stack, id, { vpcId: vpc.id })),
    importedGroup: (id) => lib.Hosts.securityGroup(id),
    subnet: (id, cidrBlock, ipv6CidrBlock) =>
      lib.Hosts.subnets(new Subnet(stack, id, { vpcId: vpc.id, cidrBlock, ipv6CidrBlock })),
    parameter: (id) => new TerraformVariable(stack, id, { type: 'string' }).stringValue,
    lazy: (text) => Lazy.stringValue({ produce: () => text }),
    scope: (id) => new Construct(stack, id),
  };
}

export function synthesize(outdir: string): Resources {
  const app = new App({ outdir });
  const emptyStack = (id: string): TerraformStack => new TerraformStack(app, id);
  declareStacks({ lib: lib as unknown as Framework['lib'], emptyStack, site: (id) => siteIn(emptyStack(id)) });
  app.synth();

  const resources = Object.values(app.manifest.stacks).flatMap(({ name, synthesizedStackPath }) => {
    const text = readFileSync(join(outdir, synthesizedStackPath), 'utf8');
    const config = JSON.parse(text, (key, value) => (key === '//' || value === null ? undefined : value));
    return describeTerraform(config.resource).map(([address, description]) => [`${name}/${address}`, description]);
  });
  return Object.fromEntries(resources);
}
