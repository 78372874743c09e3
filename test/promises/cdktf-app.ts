import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { SecurityGroup } from '@cdktf/provider-aws/lib/security-group';
import { Subnet } from '@cdktf/provider-aws/lib/subnet';
import { Vpc } from '@cdktf/provider-aws/lib/vpc';
import { App, Lazy, TerraformStack, TerraformVariable } from 'cdktf';
import { Construct } from 'constructs';
import * as lib from 'cluster-firewall/cdktf';
import { declareStacks, describeResource, type Framework, type Resources, type Site } from './stacks';

type Entry = { readonly rule_no: number };
type Block = { readonly description?: string; readonly ingress?: Entry[]; readonly egress?: Entry[] };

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

/** An ACL's inline entries are listed apart, by number, so that a new one is an addition and not a change. */
function resourcesOf(address: string, type: string, { ingress = [], egress = [], ...block }: Block): string[][] {
  // A rule's description changes in place.
  const description = type === 'aws_security_group' ? block.description : undefined;
  const entries = Object.entries({ ingress, egress }).flatMap(([direction, list]) =>
    list.map((entry) => [`${address}.${direction}.${entry.rule_no}`, describeResource('entry', entry)]),
  );
  return [[address, describeResource('resource', { ...block, description })], ...entries];
}

export function synthesize(outdir: string): Resources {
  const app = new App({ outdir });
  const emptyStack = (id: string): TerraformStack => new TerraformStack(app, id);
  declareStacks({ lib: lib as unknown as Framework['lib'], emptyStack, site: (id) => siteIn(emptyStack(id)) });
  app.synth();

  const resources = Object.values(app.manifest.stacks).flatMap(({ name, synthesizedStackPath }) => {
    const text = readFileSync(join(outdir, synthesizedStackPath), 'utf8');
    const config = JSON.parse(text, (key, value) => (key === '//' || value === null ? undefined : value));
    return Object.entries<Record<string, Block>>(config.resource)
      .filter(([type]) => /security_group|network_acl/.test(type))
      .flatMap(([type, blocks]) =>
        Object.entries(blocks).flatMap(([id, block]) => resourcesOf(`${name}/${type}.${id}`, type, block)),
      );
  });
  return Object.fromEntries(resources);
}
