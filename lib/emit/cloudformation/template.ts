import type { Cluster } from '../../model/cluster';
import { fail } from '../../model/errors';
import { paragraphs, withoutDynamicReferences } from '../../model/plain-text';
import { NO_APP } from '../../plan/no-app';
import { aboutCluster, fileHead, inFile } from '../stack/comments';
import { CLOUDFORMATION_SPELLING } from '../stack/names';
import type { GroupOutline } from '../stack/outline';
import type { Input, ValueKind } from '../stack/references';
import { fileText, type RenderedFiles, type Stack, stackOf } from '../stack/rendering';
import { refuseOversizedTemplate } from './limits';
import { closingRulesOf, settleOutbound } from './outbound';
import { resourcesOf, valueOf } from './resources';
import { yamlLines, yamlSection } from './yaml';

const TEMPLATE_FILE = 'template.yaml';

/** A group is a plain string, because `AWS::EC2::SecurityGroup::Id` refuses a group of another account. */
const PARAMETER_TYPES: Record<ValueKind, object> = {
  vpc: { Type: 'AWS::EC2::VPC::Id' },
  subnet: { Type: 'AWS::EC2::Subnet::Id' },
  group: { Type: 'String', AllowedPattern: '^sg-[0-9a-f]+$' },
  prefixList: { Type: 'String', AllowedPattern: '^pl-[0-9a-f]+$' },
  account: { Type: 'String', AllowedPattern: '^[0-9]{12}$' },
  ipv4: { Type: 'String', AllowedPattern: '^([0-9]{1,3}\\.){3}[0-9]{1,3}/[0-9]{1,2}$' },
  ipv6: { Type: 'String', AllowedPattern: '^[0-9A-Fa-f:]*:[0-9A-Fa-f:.]*/[0-9]{1,3}$' },
};
const LONGEST_DESCRIPTION = 1000;
const LONGEST_LOGICAL_ID = 255;

export function cloudFormationTemplate(given: readonly Cluster[]): RenderedFiles {
  const { clusters, warnings } = settleOutbound(given);
  const stack = stackOf(
    clusters,
    { ...NO_APP, existingRules: () => closingRulesOf(clusters) },
    CLOUDFORMATION_SPELLING,
  );
  const sections = stack.outline.clusters.map((each) => ({ each, resources: resourcesOf(stack, each) }));
  const blocks = sections.flatMap(({ each, resources }) => [
    aboutCluster(each),
    ...resources.map(({ id, comments, body }) => [...comments, ...yamlLines({ [id]: body })]),
  ]);
  const parameters = stack.references.inputs.map((input) => parameter(stack, input));
  const outputs = stack.outline.groups.filter(({ spec }) => spec).map((group) => output(stack, group));

  const head = yamlLines({
    AWSTemplateFormatVersion: '2010-09-09',
    Description: 'Security groups and network ACLs, rendered by cluster-firewall',
  });
  const text = fileText(
    paragraphs([
      [...fileHead('cloudformation'), ...head],
      yamlSection('Parameters', parameters.flat()),
      yamlSection('Resources', paragraphs(blocks)),
      yamlSection('Outputs', outputs.flat()),
    ]),
  );
  const resources = new Map(sections.map(({ each, resources: own }) => [each.cluster.path, own.length]));
  refuseOversizedTemplate({ resources, parameters: parameters.length, outputs: outputs.length, text });
  return { files: new Map([[TEMPLATE_FILE, text]]), stack, warnings: [...stack.warnings, ...warnings] };
}

function parameter({ names }: Stack, input: Input): string[] {
  const { text, kind, description, cluster } = input;
  const name = names.spelling.ofInput(input);
  if (name === '' || name.length > LONGEST_LOGICAL_ID) {
    const problem = `CloudFormation needs 1 to ${LONGEST_LOGICAL_ID} letters or digits to name a parameter.`;
    fail('bad-hosts', cluster.path, `${problem} Give ${inFile(text)} another name.`);
  }
  names.claim(name, inFile(text), cluster.path);
  return yamlLines({ [name]: { Description: descriptionOf(description), ...PARAMETER_TYPES[kind] } });
}

function output(stack: Stack, group: GroupOutline): string[] {
  const Description = descriptionOf(`The ID of the security group to attach to ${group.parties[0]}.`);
  return yamlLines({
    [stack.names.ofGroup(group)]: { Description, Value: valueOf(stack, group.plan.id.text, 'group') },
  });
}

function descriptionOf(text: string): string {
  return [...withoutDynamicReferences(text)].slice(0, LONGEST_DESCRIPTION).join('');
}
