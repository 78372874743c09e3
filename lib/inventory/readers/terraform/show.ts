// A plan or a state, as `terraform show -json` prints it.
import type { Field } from '../../../files/field';
import { quote } from '../../../model/errors';
import { type Inventory, Name, unresolvedName } from '../../inventory';
import { resourceName } from '../values';
import { PlanMentions } from './plan-mentions';
import { PlanValues } from './plan-values';
import { type Finish, readResources } from './read';
import {
  DEFAULT_ACL,
  DEFAULT_GROUP,
  implicitName,
  implicitOf,
  isDeployed,
  namesAt,
  type TerraformResource,
  VPC,
} from './resource';

const KNOWN_FORMATS = /^[01]\.\d+$|^1$/;

export function isShown(root: Field): boolean {
  return root.hasAny('format_version');
}

export function readShown(root: Field, inventory: Inventory): Finish {
  const format = root.get('format_version');
  if (!KNOWN_FORMATS.test(format.text())) {
    format.fail(`this release reads format 1, not ${quote(format.value)}. Upgrade cluster-firewall.`);
  }
  return root.get('planned_values').isSet ? readPlan(root, inventory) : readResources(shownResources(root), inventory);
}

/** Those of a state, or those that a plan will leave. A plan has the data sources that it has read in its prior state. */
export function shownResources(root: Field): TerraformResource[] {
  if (!root.get('planned_values').isSet) return resourcesIn(root.get('values'), root);
  // OpenTofu lists a resource that the plan forgets, without its values.
  const planned = resourcesIn(root.get('planned_values'), root).filter(
    ({ attributes, isData }) => attributes.isSet || isData,
  );
  const addresses = new Set(planned.map(({ name }) => name.text));
  const prior = resourcesIn(root.get('prior_state').get('values'), root);
  return [...planned, ...prior.filter(({ isData, name }) => isData && !addresses.has(name.text))];
}

function readPlan(root: Field, inventory: Inventory): Finish {
  if (root.get('errored').flag()) root.fail('the plan ended with an error, so resources are missing. Plan again.');
  const variables = root.get('variables');
  inventory.scopes.push({
    root,
    variableNames: variables.members().map(({ key }) => String(key)),
    valueOfVariable: (name) => variables.get(name).get('value').value,
  });
  const calls = root.get('configuration').get('root_module').get('module_calls').members();
  inventory.moduleArguments.push(...calls.map((call) => call.get('expressions')));
  const changes = root
    .get('resource_changes')
    .items()
    .filter((each) => !each.get('deposed').isSet);
  const unknowns = new Map(
    changes.map((each) => [each.get('address').text(), each.get('change').get('after_unknown').value]),
  );
  const resources = withDefaultsNamed(shownResources(root), (all) => new PlanValues(root, all, unknowns, inventory));
  const values = new PlanValues(root, resources, unknowns, inventory);

  const complete = root.get('complete');
  const [deferred] = root.get('deferred_changes').items();
  const leftOut = deferred ?? (complete.value === false ? complete : values.modules.leftOut());
  if (leftOut) inventory.gaps.push({ kind: 'targetedPlan', at: leftOut });

  const before = (...actions: unknown[]): TerraformResource[] =>
    changes
      .filter((each) =>
        each
          .get('change')
          .get('actions')
          .items()
          .some(({ value }) => actions.includes(value)),
      )
      .map((each) => resourceAt(each, each.get('change').get('before'), root));
  const filled = resources.map((resource) => (isRead(resource) ? values.filled(resource) : resource));
  if (values.hasAssumed) inventory.tracedPlans.push(root);
  // What a `removed` block takes out of the state stays in AWS.
  const remaining = [...filled, ...before('forget')];
  return readResources(
    remaining,
    inventory,
    new PlanMentions(values.modules, values.sources),
    before('delete', 'update'),
  );
}

function isRead({ type }: TerraformResource): boolean {
  return type.startsWith('aws_');
}

/** `aws_default_security_group` and `aws_default_network_acl` create nothing: each is what its VPC has already. */
function withDefaultsNamed(
  resources: readonly TerraformResource[],
  valuesOf: (all: readonly TerraformResource[]) => PlanValues,
): TerraformResource[] {
  let values: PlanValues | undefined;
  const vpcs = new Map(resources.filter(({ type }) => VPC.types.test(type)).map((vpc) => [vpc.name.key, vpc]));
  const defaultGroupOf = (name: Name): Name => {
    const vpc = vpcs.get(name.key);
    return vpc ? implicitOf(vpc, DEFAULT_GROUP) : implicitName(name, DEFAULT_GROUP);
  };
  return resources.map((resource) => {
    const { type, name } = resource;
    if (!/^aws_default_(security_group|network_acl)$/.test(type) || isDeployed(resource)) return resource;
    const { attributes } = (values ??= valuesOf(resources)).filled(resource);
    const [same] = type.endsWith('acl')
      ? namesAt(attributes, DEFAULT_ACL)
      : namesAt(attributes, 'vpc_id').map(defaultGroupOf);
    return same?.isResolved ? { ...resource, name: new Name(same.key, name.text, true) } : resource;
  });
}

/** The resources of a state that the next apply destroys, whatever the configuration says. */
export function taintedOrDeposed(root: Field): TerraformResource[] {
  return objectsIn(root.get('values').get('root_module'))
    .filter((at) => at.get('tainted').flag() || at.get('deposed_key').isSet)
    .map((at) => resourceAt(at, at.get('values'), root));
}

function resourcesIn(values: Field, root: Field): TerraformResource[] {
  return objectsIn(values.get('root_module'))
    .filter((at) => !at.get('deposed_key').isSet)
    .map((at) => resourceAt(at, at.get('values'), root));
}

function objectsIn(module: Field): Field[] {
  return [...module.get('resources').items(), ...module.get('child_modules').items().flatMap(objectsIn)];
}

function resourceAt(at: Field, attributes: Field, root: Field): TerraformResource {
  const [address, id] = [at.get('address').text(), attributes.get('id').textIfAny()];
  const isData = at.get('mode').value === 'data';
  const standIn = isData ? unresolvedName(address) : resourceName(root, address);
  return {
    type: at.get('type').text(),
    isData,
    name: id === undefined ? standIn : new Name(id, address, true),
    label: at.get('name').textIfAny() ?? address,
    at,
    attributes,
  };
}
