// "render terraform" and "render cloudformation".
import { needsS3 } from '../emit/cloudformation/limits';
import { cloudFormationTemplate } from '../emit/cloudformation/template';
import type { RenderedFiles } from '../emit/stack/rendering';
import { terraformModule } from '../emit/terraform/module';
import { FileValue } from '../files/file-value';
import type { FirewallFile } from '../firewall/file/open';
import { firewallOfFlags } from '../firewall/flags';
import type { Cluster } from '../model/cluster';
import { fail } from '../model/errors';
import { variableText } from '../model/firewall';
import { listSome } from '../model/suggest';
import { VPC_VARIABLE } from '../plan/no-app';
import { Arguments, type Outcome } from './arguments';
import { loadFirewall } from './firewall-files';
import { clusterFlagsOf, firewallFilesOf } from './firewall-options';
import { migrate } from './migrate';
import { replaceFiles, staleFilesIn } from './output-folder';
import { describeWarnings, inWordsOfFile } from './warnings';

const FLAGS = ['out', 'firewall', 'platform', 'set', 'role', 'parameter'] as const;
export const TERRAFORM_FLAGS = [...FLAGS, 'state', 'var'] as const;
export const STACK_SWITCHES = ['check'] as const;

type StackArguments = Arguments<(typeof TERRAFORM_FLAGS)[number] | (typeof STACK_SWITCHES)[number]>;

export function renderTerraform(words: readonly string[]): Outcome {
  const args: StackArguments = new Arguments('render terraform', words, TERRAFORM_FLAGS, STACK_SWITCHES);
  const folder = folderOf(args);
  const stateFile = args.optional('state');
  if (stateFile === undefined)
    args.refuse('var', 'it goes with --state. To write a value into the module, use --parameter');
  else args.refuse('check', 'it does not go with --state');

  const { clusters, files } = describedFirewall(args);
  const rendered = inWordsOfFile(clusters, () => terraformModule(clusters));
  if (stateFile === undefined) return deliver(args, folder, rendered);
  // Nothing is written unless the migration can be planned.
  const appStack = files.at(0)?.stack;
  const { output, warnings = [] } = migrate({
    stack: rendered.stack,
    folder,
    stateFile,
    appStack,
    variables: args.settings('var'),
  });
  return { output, warnings: [...(deliver(args, folder, rendered).warnings ?? []), ...warnings] };
}

export function renderCloudFormation(words: readonly string[]): Outcome {
  const args: StackArguments = new Arguments('render cloudformation', words, FLAGS, STACK_SWITCHES);
  const folder = folderOf(args);
  const { clusters } = describedFirewall(args);
  const rendered = inWordsOfFile(clusters, () => cloudFormationTemplate(clusters));
  const outcome = deliver(args, folder, rendered);
  const advice = 'The template is too large to be sent directly. Give "aws cloudformation deploy" an --s3-bucket.';
  return [...rendered.files.values()].some(needsS3) ? { ...outcome, output: `${outcome.output}\n${advice}` } : outcome;
}

function folderOf(args: StackArguments): string {
  const folder = args.required('out', 'the folder to write');
  if (folder.trim() !== '' && folder !== '-') return folder;
  return fail(
    'bad-argument',
    '--out',
    'no folder is given. If a shell variable was to name it, see whether it is set.',
  );
}

function describedFirewall(args: StackArguments): { clusters: readonly Cluster[]; files: readonly FirewallFile[] } {
  const platform = args.optional('platform');
  if (platform !== undefined) {
    args.refuse('parameter', 'it is for the variables of a firewall file');
    return { clusters: firewallOfFlags({ ...clusterFlagsOf(args, platform), isWhole: true }).clusters, files: [] };
  }
  const files = firewallFilesOf(args, []).filter((file, _, all) => file.clusters.length > 0 || all.length === 1);
  if (files.length > 1 && files.some(({ stack }) => stack)) {
    const names = listSome(files.map(({ root }) => root.field.source.name));
    fail('bad-argument', '--firewall', `each stack of an app is rendered by itself. Give one of these: ${names}.`);
  }
  // An app's file is read as it would be without its "stack" section, so that deleting that renames no resource.
  const plain = files.map((file) => ({ ...file, root: withDefaultVpc(file.root), stack: undefined }));
  return { clusters: loadFirewall(plain, [], args.settings('parameter')).firewall.clusters, files };
}

/** So that `--parameter` can give the variable that an entry without `vpc` gets. */
function withDefaultVpc({ field }: FileValue): FileValue {
  return new FileValue(field.with({ vpc: variableText(VPC_VARIABLE), ...(field.value as object) }));
}

function deliver(args: StackArguments, folder: string, rendered: RenderedFiles): Outcome {
  const warnings = describeWarnings(rendered.warnings);
  const stale = staleFilesIn(folder, rendered.files);
  if (stale.length === 0)
    return { output: `${folder === '.' ? 'This folder' : folder} is up to date: ${contentsOf(rendered)}.`, warnings };
  const paths = stale.map(({ path }) => path).join(', ');
  if (args.has('check'))
    return { output: `Out of date: ${paths}. Run the same command without --check.`, warnings, status: 1 };
  replaceFiles(folder, stale);
  return { output: `Wrote ${paths}: ${contentsOf(rendered)}.`, warnings };
}

function contentsOf({ stack: { outline } }: RenderedFiles): string {
  const counts = {
    'new security group': outline.groups.filter(({ spec }) => spec).length,
    rule: outline.groups.reduce((sum, { rules }) => sum + rules.length, 0),
    'network ACL': outline.acls.length,
  };
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => `${count} ${noun}${count === 1 ? '' : 's'}`)
    .join(', ');
}
