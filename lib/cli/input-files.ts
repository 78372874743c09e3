// From the files and folders on the command line to documents.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseDocuments } from '../files/documents';
import type { Field } from '../files/field';
import { readSource, type Source } from '../files/source';
import { isFirewallFile } from '../firewall/file/open';
import { formatOf } from '../inventory/read-inventory';
import { unique, uniqueBy } from '../model/collections';
import { fail } from '../model/errors';
import { firewallFileBeside } from '../model/firewall';

export interface InputFiles {
  readonly documents: readonly Field[];
  /** The files of folders that hold nothing that the command reads. */
  readonly skipped: readonly string[];
}

export const DEFAULT_FILE = 'firewall.yaml';

const DATA_FILE = /\.(json|ya?ml|template)$/i;
/** Tools' own folders, and the files that an app deploys. */
const NOT_SEARCHED = /^(\..*|node_modules|assets|asset\..*)$/;

const TERRAFORM_FILE = /\.(tf|tofu)$/i;
const SHOW_A_PLAN = 'Run `terraform plan -out=plan`, and give what `terraform show -json plan` prints.';

/** What is often given in place of JSON, by how its text looks. */
const OTHER_FORMATS: readonly (readonly [RegExp, string])[] = [
  // A line begins with the list's name in capitals or, after a --query, with a value.
  [/^\w[\w/.-]*\t+[^\s:]/, "it is the AWS CLI's `--output text`. Run the command again with `--output json`."],
  [/^-{5,}\r?\n\|/, "it is the AWS CLI's `--output table`. Run the command again with `--output json`."],
  [/^PK.{2}.{0,40}tfplan/s, 'it is a saved Terraform plan. Give what `terraform show -json` prints for it.'],
];

interface InputFile {
  readonly path: string;
  readonly documents: readonly Field[];
}

export function readInputFiles(paths: readonly string[]): InputFiles {
  const read = unique(paths).flatMap((path) => (isFolder(path) ? readFolder(path) : readFile(path)));
  const files = uniqueBy(read, ({ path }) => resolve(path));
  return {
    documents: files.flatMap(({ documents }) => documents),
    skipped: files.filter(({ documents }) => documents.length === 0).map(({ path }) => path),
  };
}

function readFile(path: string): InputFile {
  const source = readSource(path);
  refuseOtherFormat(source);
  return { path, documents: parseDocuments(source) };
}

function refuseOtherFormat({ name, text }: Source): void {
  if (TERRAFORM_FILE.test(name)) fail('bad-syntax', name, `Terraform's own language is not read. ${SHOW_A_PLAN}`);
  const [, problem] = OTHER_FORMATS.find(([start]) => start.test(text)) ?? [];
  if (problem) fail('bad-syntax', name, problem);
}

function readFolder(folder: string): InputFile[] {
  const paths = filesIn(folder);
  const files = paths
    .filter((path) => !TERRAFORM_FILE.test(path) && !isUnwrittenFirewallFile(path))
    .map((path) => ({ path, documents: readFile(path).documents.filter(isWorthReading) }));
  if (files.some(({ documents }) => documents.length > 0)) return files;
  if (paths.some((path) => TERRAFORM_FILE.test(path)))
    fail(
      'unreadable-file',
      folder,
      `this folder has .tf files, and Terraform's own language is not read. ${SHOW_A_PLAN}`,
    );
  return fail(
    'unreadable-file',
    folder,
    'this folder has no template, dump or firewall file. Synthesize the app first, or name the files.',
  );
}

/** The shell makes the file of `init > firewall.yaml` before the command runs, and leaves it empty if that fails. */
export function isUnwrittenFirewallFile(path: string): boolean {
  return basename(path) === DEFAULT_FILE && statSync(path, { throwIfNoEntry: false })?.size === 0;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Many other JSON files have a key such as `module` or `data`, so a Terraform configuration is known by its name too. */
function isWorthReading(document: Field): boolean {
  // An empty list passes for what a --query found, but any tool may have written it.
  const format = document.items().length > 0 ? formatOf(document) : undefined;
  return (
    isFirewallFile(document) ||
    (format === 'configuration' ? document.source.name.endsWith('.tf.json') : format !== undefined)
  );
}

function filesIn(folder: string): string[] {
  const synthesized = synthesizedFilesIn(folder);
  if (synthesized) return synthesized;
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !NOT_SEARCHED.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory()
        ? filesIn(path)
        : DATA_FILE.test(entry.name) || TERRAFORM_FILE.test(entry.name)
          ? path
          : [];
    });
}

/** An output folder keeps the files of stacks that are gone, so its manifest says which count. */
function synthesizedFilesIn(folder: string): string[] | undefined {
  const path = join(folder, 'manifest.json');
  const [manifest] = existsSync(path) ? readFile(path).documents : [];
  if (!manifest?.hasAny('artifacts', 'stacks')) return undefined;
  const properties = manifest
    .get('artifacts')
    .members()
    .map((artifact) => artifact.get('properties'));
  const pathsAt = (fields: readonly Field[], key: string): string[] =>
    fields.flatMap((field) => field.get(key).textIfAny() ?? []).map((each) => join(folder, each));
  const templates = [
    ...pathsAt(properties, 'templateFile'),
    ...pathsAt(manifest.get('stacks').members(), 'synthesizedStackPath'),
    // CDK lists a nested stack's template as an asset only.
    ...readdirSync(folder)
      .filter((name) => name.endsWith('.nested.template.json'))
      .map((name) => join(folder, name)),
  ];
  const stages = pathsAt(properties, 'directoryName').filter((stage) =>
    resolve(stage).startsWith(join(resolve(folder), '/')),
  );
  return [
    ...templates.flatMap((template) => [
      template,
      ...[firewallFileBeside(template)].filter((file) => existsSync(file)),
    ]),
    ...stages.flatMap((stage) => synthesizedFilesIn(stage) ?? []),
  ];
}
