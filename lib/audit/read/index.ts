import type { Field } from '../../files/field';
import { fail, quote } from '../../model/errors';
import { Picture } from '../picture';
import { isTemplate, readTemplate } from './cloudformation';
import { isDump, readDump } from './ec2';
import { TemplateValues } from './template-values';
import { Configuration, isConfiguration } from './terraform-json';
import { isShown, readShown } from './terraform-show';
import { Inputs } from './values';

/** Tells the documents apart by their content, and puts them together. */
export function readPicture(documents: readonly Field[], parameters: ReadonlyMap<string, string>): Picture {
  const inputs = new Inputs(new Picture(), parameters);
  // A stack may use the outputs of one that comes later.
  const readers = documents.map((root) => open(root, inputs));
  refuseIdleParameters(inputs);
  for (const read of readers) read();
  return inputs.picture;
}

function open(root: Field, inputs: Inputs): () => void {
  const { picture } = inputs;
  if (isShown(root)) return () => readShown(root, picture);
  if (isDump(root)) return () => readDump(root, picture);
  if (isTemplate(root)) {
    const values = new TemplateValues(root, inputs);
    values.shareExports();
    return () => readTemplate(values, picture);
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
