// Which launch templates an instance, an auto scaling group or a node group starts from.
import type { Field } from '../../../files/field';
import { type Name, unresolvedName } from '../../inventory';
import { isDeployed, namesAt, type TerraformResource, valuesAt } from './resource';

const POLICY = 'mixed_instances_policy.launch_template';
const BLOCKS = [
  'launch_template',
  `${POLICY}.launch_template_specification`,
  `${POLICY}.override.launch_template_specification`,
];

export function templatesOf(templates: readonly TerraformResource[]): (user: TerraformResource) => Name[] {
  const byKey = new Map(
    templates.flatMap((each) =>
      [each.name, ...namesAt(each.attributes, 'name')].map(({ key }) => [key, each] as const),
    ),
  );
  const templateOf = (block: Field): Name[] => {
    const given = namesAt(block, 'id', 'launch_template_id', 'name', 'launch_template_name');
    const name = given.find(({ isResolved }) => isResolved) ?? given.at(0);
    if (!name) return [];
    const template = byKey.get(name.key);
    const older = template && olderVersionOf(template, valuesAt(block, 'version').at(0)?.value);
    return [older ? unresolvedName(`version ${older} of ${template.name.text}`) : name];
  };
  return ({ attributes }) => [
    ...namesAt(attributes, 'launch_configuration'),
    ...BLOCKS.flatMap((path) => valuesAt(attributes, path)).flatMap(templateOf),
  ];
}

/** The files have only a template's latest version, and an older one may have other groups. */
function olderVersionOf(template: TerraformResource, version: unknown): number | undefined {
  if (!isDeployed(template)) return undefined;
  const [byDefault, latest] = ['default_version', 'latest_version'].map((key) => template.attributes.get(key).value);
  const used = Number(!version || version === '$Default' ? byDefault : version);
  return used > 0 && used !== latest ? used : undefined;
}
