import type { Field } from '../files/field';
import { Inventory } from './inventory';
import { isDump, readDumps } from './readers/aws-cli/read-dumps';
import { isTemplate, readTemplates } from './readers/cloudformation';
import { isConfiguration, openConfiguration } from './readers/terraform/configuration';
import { DeployedAttributes } from './readers/terraform/deployed-attributes';
import type { Finish } from './readers/terraform/read';
import { isShown, readShown } from './readers/terraform/show';
import { SharedValues } from './readers/values';

/** `show` is a plan or a state, as `terraform show -json` prints it. */
export type Format = 'show' | 'dump' | 'template' | 'configuration';

/** Documents are told apart by their content. */
export function formatOf(root: Field): Format | undefined {
  if (isShown(root)) return 'show';
  if (isDump(root)) return 'dump';
  if (isTemplate(root)) return 'template';
  return isConfiguration(root) && !root.hasAny('lineage') ? 'configuration' : undefined;
}

/** `deployed` are not read, but give a Terraform configuration the values that are known only after deployment. */
export function readInventory(
  documents: readonly Field[],
  parameters: ReadonlyMap<string, string>,
  deployed: readonly Field[] = [],
): Inventory {
  const shared = new SharedValues(new Inventory(), parameters);
  const attributes = new DeployedAttributes(deployed);
  // A stack may use the outputs of one that comes later.
  const readers = documents.map((root) => open(root, shared, attributes));
  const finishers = readers.map((read) => read?.());
  const allOf = (format: Format): Field[] => documents.filter((root) => formatOf(root) === format);
  readDumps(allOf('dump'), shared.inventory);
  readTemplates(allOf('template'), shared);
  for (const finish of finishers) finish?.();
  shared.inventory.applyDefaultAcls();
  let shown: DeployedAttributes | undefined;
  shared.inventory.valueOfAttribute = (text) => (shown ??= new DeployedAttributes(documents)).valueOfExpression(text);
  return shared.inventory;
}

/** Gives nothing for a dump or a template: all of those are read together. */
function open(root: Field, shared: SharedValues, deployed: DeployedAttributes): (() => Finish) | undefined {
  const { inventory } = shared;
  switch (formatOf(root)) {
    case 'show':
      return () => readShown(root, inventory);
    case 'dump':
    case 'template':
      return undefined;
    case 'configuration':
      return openConfiguration(root, shared, deployed);
    case undefined:
      return root.fail(
        root.hasAny('lineage')
          ? "it is Terraform's own state file. Give what `terraform show -json` prints."
          : 'it is not a CloudFormation template, cdk.tf.json, or output of `terraform show -json`, an `aws ... describe-...` ' +
              'command that check reads. Give one of those, as JSON or YAML, without a --query that leaves out fields.',
      );
  }
}
