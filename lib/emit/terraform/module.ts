// A Terraform module with no provider block, so that whoever calls it chooses the account and the region.
import { Expression, hclBlock } from '../../files/hcl';
import type { Cluster } from '../../model/cluster';
import { fail, quote } from '../../model/errors';
import { paragraphs } from '../../model/plain-text';
import { NO_APP } from '../../plan/no-app';
import { fileHead, inFile } from '../stack/comments';
import { TERRAFORM_SPELLING } from '../stack/names';
import type { GroupOutline } from '../stack/outline';
import type { Input } from '../stack/references';
import { fileText, type RenderedFiles, type Stack, stackOf } from '../stack/rendering';
import { groupAddress } from './addresses';
import { resourcesOf } from './resources';

/** A `module` block uses these for itself. */
const RESERVED_VARIABLES = [
  'source',
  'version',
  'providers',
  'count',
  'for_each',
  'lifecycle',
  'depends_on',
  'locals',
  'provider',
  'ignore_nested_deprecations',
  '_',
];

const VERSIONS = hclBlock(
  'terraform',
  { required_version: '>= 1.0' },
  hclBlock('required_providers', {}, hclBlock('aws =', { source: 'hashicorp/aws', version: '>= 5.0' })),
);

export function terraformModule(clusters: readonly Cluster[]): RenderedFiles {
  const stack = stackOf(clusters, NO_APP, TERRAFORM_SPELLING);
  const resources = resourcesOf(stack);
  const contents = {
    'main.tf': [resources],
    'variables.tf': stack.references.inputs.map((input) => variable(stack, input)),
    'outputs.tf': stack.outline.groups.filter(({ spec }) => spec).map((group) => output(stack, group)),
    'versions.tf': [VERSIONS],
  };
  const files = Object.entries(contents).map(
    ([name, blocks]) => [name, fileText(paragraphs([fileHead('terraform'), ...blocks]))] as const,
  );
  return { files: new Map(files), stack, warnings: stack.warnings };
}

function variable({ names }: Stack, input: Input): string[] {
  const { text, kind, description, cluster } = input;
  const name = names.spelling.ofInput(input);
  if (RESERVED_VARIABLES.includes(name))
    fail('bad-hosts', cluster.path, `Terraform allows no variable called ${quote(name)}. Rename ${inFile(text)}.`);
  names.claim(`var.${name}`, inFile(text), cluster.path);

  // The provider's own message would not say which variable is wrong.
  const validation = {
    condition: new Expression(
      `can(cidrhost(var.${name}, 0)) && ${kind === 'ipv4' ? '!' : ''}can(regex(":", var.${name}))`,
    ),
    error_message: `Give one ${kind === 'ipv4' ? 'IPv4 CIDR, such as 192.0.2.0/24' : 'IPv6 CIDR, such as 2001:db8::/32'}.`,
  };
  const isRange = kind === 'ipv4' || kind === 'ipv6';
  const own = { description, type: new Expression('string') };
  return hclBlock(`variable "${name}"`, own, isRange ? hclBlock('validation', validation) : []);
}

function output(stack: Stack, group: GroupOutline): string[] {
  return hclBlock(`output "${stack.names.ofGroup(group)}"`, {
    description: `The ID of the security group to attach to ${group.parties[0]}.`,
    value: new Expression(`${groupAddress(stack, group)}.id`),
  });
}
