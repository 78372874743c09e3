// A plan or a state, as `terraform show -json` prints it.
import { type Field, isMapping } from '../../files/field';
import { quote } from '../../model/errors';
import { Name, type Inventory } from '../inventory';
import { PlanReferences } from './terraform-references';
import {
  ACL_TYPES,
  GROUP_TYPES,
  isRead,
  LIST_TYPES,
  readResources,
  SUBNET_TYPES,
  type TerraformResource,
  VPC_TYPES,
} from './terraform';
import { resourceName } from './values';

const KNOWN_FORMATS = /^[01]\.\d+$|^1$/;

/** The kind of resource whose ID an attribute holds. */
const TARGETS: [RegExp, RegExp][] = [
  [/security_group(s|_id)$/, GROUP_TYPES],
  [/^network_acl_id$/, ACL_TYPES],
  [/^subnet_ids?$/, SUBNET_TYPES],
  [/^vpc_id$/, VPC_TYPES],
  [/^prefix_list_ids?$/, LIST_TYPES],
];

export function isShown(root: Field): boolean {
  return root.hasAny('format_version');
}

export function readShown(root: Field, inventory: Inventory): void {
  const format = root.get('format_version');
  if (!KNOWN_FORMATS.test(format.text())) {
    format.fail(`this release reads format 1, not ${quote(format.value)}. Upgrade cluster-firewall.`);
  }
  if (!root.get('planned_values').isSet) {
    readResources(resourcesIn(root.get('values'), root), inventory);
    return;
  }

  if (root.get('errored').flag()) root.fail('the plan ended with an error, so resources are missing. Plan again.');
  const complete = root.get('complete');
  if (complete.value === false) inventory.gaps.push({ kind: 'targetedPlan', at: complete });
  const variables = root.get('variables');
  inventory.scopes.push({
    root,
    variableNames: variables.members().map(({ key }) => String(key)),
    valueOfVariable: (name) => variables.get(name).get('value').value,
  });
  const planned = resourcesIn(root.get('planned_values'), root);
  const looked = resourcesIn(root.get('prior_state').get('values'), root).filter(({ isData }) => isData);
  const changes = root
    .get('resource_changes')
    .items()
    .filter((each) => isRead(each.get('type').text()));
  const unknowns = new Map(
    changes.map((each) => [each.get('address').text(), each.get('change').get('after_unknown').value]),
  );
  const references = new PlanReferences(root.get('configuration'), planned);
  const filled = planned.map((resource) =>
    withUnknowns(resource, unknowns.get(resource.name.text), references, inventory),
  );
  const removed = changes
    .filter((each) =>
      each
        .get('change')
        .get('actions')
        .items()
        .some(({ value }) => value === 'delete' || value === 'update'),
    )
    .map((each) => resourceAt(each, each.get('change').get('before'), root));
  readResources([...filled, ...looked], inventory, removed);
}

function resourcesIn(values: Field, root: Field): TerraformResource[] {
  const below = (module: Field): Field[] => [
    ...module.get('resources').items(),
    ...module.get('child_modules').items().flatMap(below),
  ];
  return below(values.get('root_module'))
    .filter((at) => isRead(at.get('type').text()) && !at.get('deposed_key').isSet)
    .map((at) => resourceAt(at, at.get('values'), root));
}

function resourceAt(at: Field, attributes: Field, root: Field): TerraformResource {
  const [address, id] = [at.get('address').text(), attributes.get('id').textIfAny()];
  return {
    type: at.get('type').text(),
    isData: at.get('mode').value === 'data',
    name: id === undefined ? resourceName(root, address) : new Name(id, address, true),
    label: at.get('name').textIfAny() ?? address,
    at,
    attributes,
  };
}

/** A plan leaves out what is not known until it is applied, and marks the places in a tree of its own. */
function withUnknowns(
  resource: TerraformResource,
  unknowns: unknown,
  references: PlanReferences,
  inventory: Inventory,
): TerraformResource {
  if (!isMapping(unknowns)) return resource;
  const { name, attributes } = resource;
  const filled = Object.entries(unknowns).flatMap(([attribute, marks]): [string, unknown][] => {
    // What the configuration leaves out is only the provider's to fill in.
    if (marks === true && !references.isConfigured(name.text, attribute)) return [];
    const standIn = (key: string): unknown => {
      const types = TARGETS.find(([attributeName]) => attributeName.test(key))?.[1];
      const targets = (types && references.targetsOf(name.text, attribute, types)) ?? [];
      if (targets.length === 1 || (key === 'subnet_ids' && targets.length > 0))
        return targets.length === 1 ? targets[0] : targets;
      return inventory.unresolved(references.describeExpression(name.text, attribute));
    };
    return [[attribute, merge(attributes.get(attribute).value, marks, attribute, standIn)]];
  });
  return {
    ...resource,
    attributes: attributes.with({ ...(attributes.value as object), ...Object.fromEntries(filled) }),
  };
}

function merge(value: unknown, marks: unknown, key: string, standIn: (key: string) => unknown): unknown {
  if (marks === true) return standIn(key);
  if (Array.isArray(marks)) {
    const items: unknown[] = Array.isArray(value) ? value : [];
    return Array.from({ length: Math.max(items.length, marks.length) }, (_, at) =>
      merge(items[at], marks[at], key, standIn),
    ).flat();
  }
  if (!isMapping(marks)) return value;
  const known = isMapping(value) ? value : {};
  return {
    ...known,
    ...Object.fromEntries(
      Object.entries(marks).map(([inner, each]) => [inner, merge(known[inner], each, inner, standIn)]),
    ),
  };
}
