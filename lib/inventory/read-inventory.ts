import type { Field } from '../files/field';
import { fail, quote } from '../model/errors';
import { Inventory } from './inventory';
import { isTemplate, readTemplate } from './readers/cloudformation';
import { isDump, readDump } from './readers/ec2';
import { TemplateValues } from './readers/template-values';
import { Configuration, isConfiguration } from './readers/terraform-json';
import { isShown, readShown } from './readers/terraform-show';
import { Inputs } from './readers/values';

/** Tells the documents apart by their content, and puts them together. */
export function readInventory(documents: readonly Field[], parameters: ReadonlyMap<string, string>): Inventory {
  const inputs = new Inputs(new Inventory(), parameters);
  // A stack may use the outputs of one that comes later.
  const readers = documents.map((root) => open(root, inputs));
  refuseIdleParameters(inputs);
  for (const read of readers) read();
  return inputs.inventory;
}

function open(root: Field, inputs: Inputs): () => void {
  const { inventory } = inputs;
  if (isShown(root)) return () => readShown(root, inventory);
  if (isDump(root)) return () => readDump(root, inventory);
  if (isTemplate(root)) {
    const values = new TemplateValues(root, inputs);
    values.shareExports();
    return () => readTemplate(values, inventory);
  }
  if (root.hasAny('lineage')) root.fail("it is Terraform's own state file. Give what `terraform show -json` prints.");
  if (!isConfiguration(root)) {
    root.fail(
      'it is no CloudFormation template, cdk.tf.json, or output of `terraform show -json`, `aws ec2 describe-security-groups`, ' +
        '-security-group-rules, -network-acls or -subnets. Give one of those, as JSON or YAML, without --query.',
    );
  }
  const configuration = new Configuration(root, inputs);
  return () => configuration.read();
}

/** A mistyped name would leave the default in force without a word. */
function refuseIdleParameters({ parameters, declared }: Inputs): void {
  const idle = [...parameters.keys()].find((name) => !declared.has(name) && !name.startsWith('AWS::'));
  if (idle === undefined) return;
  const others = declared.size > 0 ? `, or give one of: ${[...declared].join(', ')}` : '';
  fail('bad-argument', '--parameter', `no file has a parameter or variable ${quote(idle)}. Remove it${others}.`);
}
