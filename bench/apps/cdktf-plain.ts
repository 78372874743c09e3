import { createRequire } from 'node:module';
import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { SecurityGroup } from '@cdktf/provider-aws/lib/security-group';
import { App, type TerraformResource, TerraformStack } from 'cdktf';
import { linked, measure, VPC_ID } from './job';

type Resource = new (scope: TerraformStack, id: string, props: never) => TerraformResource;

const load = createRequire(__filename);
const classes = new Map<string, Resource>();

/** Loads only the provider's submodules that the stack uses, as a program written for it would. */
function classOf(type: string): Resource {
  const submodule = type.replace(/\B[A-Z]/g, '-$&').toLowerCase();
  const found = classes.get(type) ?? (load(`@cdktf/provider-aws/lib/${submodule}`) as Record<string, Resource>)[type];
  classes.set(type, found);
  return found;
}

measure((job, outdir) => {
  const app = new App({ outdir });
  const stack = new TerraformStack(app, 'Bench');
  new AwsProvider(stack, 'aws');
  if (job.kind === 'empty') new SecurityGroup(stack, 'Group', { vpcId: VPC_ID });
  if (job.kind === 'byHand') {
    const ids = new Map<string, string>();
    for (const resource of job.resources) {
      const made = new (classOf(resource.type))(stack, resource.id, linked(resource, ids));
      if (['SecurityGroup', 'NetworkAcl'].includes(resource.type)) ids.set(resource.id, made.getStringAttribute('id'));
    }
  }
  app.synth();
});
