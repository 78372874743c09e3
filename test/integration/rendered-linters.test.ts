// What the real tools make of the output of "render terraform" and "render cloudformation".
import { execFileSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hclValue } from '../../lib/files/hcl';
import { ROOT, TOOLS } from '../../scripts/project';
import { FIXED_FIREWALLS } from '../promises/rendered';
import { AWKWARD_FIREWALL, AWKWARD_NAMES, expectAwkwardText } from '../support/awkward-text';
import { command, fileOf } from '../support/command';
import { readCloudFormation } from '../support/read-cloudformation';
import { moduleIn, type Target, templateIn } from '../support/read-rendered';
import { emptyFolder } from '../support/scratch';
import { runTool } from './support/tools';

/** The fixed firewalls have every platform, and every kind of peer, traffic and variable. */
const FIREWALLS = { ...FIXED_FIREWALLS, awkward: ['--firewall', fileOf(AWKWARD_FIREWALL)] };

function renderAll(target: Target, root: string) {
  return Object.entries(FIREWALLS).map(([name, flags]) => {
    expect(command('render', target, flags, ['--out', join(root, name)])).toMatchObject({ status: 0 });
    return join(root, name);
  });
}

describe('the modules', () => {
  const root = emptyFolder();
  const modules = renderAll('terraform', root);
  // `validate` takes a variable of the root module for unknown.
  const calls = modules.map((folder) => [
    basename(folder),
    {
      source: `./${basename(folder)}`,
      ...Object.fromEntries(moduleIn(folder).variables.map((name) => [name, '${var.any}'])),
    },
  ]);
  writeFileSync(
    join(root, 'main.tf.json'),
    JSON.stringify({ variable: { any: {} }, module: Object.fromEntries(calls) }),
  );

  test('are laid out as tofu fmt would', async () => {
    expect(await runTool('tofu', ['fmt', '-check', '-diff', '-recursive', root])).toBe('');
    expect(await runTool('tofu', ['fmt', '-check', '-diff', '-recursive', join(ROOT, 'examples/terraform')])).toBe('');
  });

  test('pass tflint, which does find a variable that nothing uses', async () => {
    const cwd = emptyFolder();
    for (const folder of modules) cpSync(folder, join(cwd, basename(folder)), { recursive: true });
    const rules = [
      'terraform_documented_variables',
      'terraform_documented_outputs',
      'terraform_standard_module_structure',
    ];
    const tflint = () =>
      runTool('tflint', ['--recursive', '--no-color', ...rules.map((rule) => `--enable-rule=${rule}`)], { cwd });
    expect(await tflint()).toBe('');
    writeFileSync(join(cwd, 'names', 'more.tf'), 'variable "spare" {}');
    await expect(tflint()).rejects.toThrow('terraform_unused_declarations');
  });

  test.concurrent.each([
    ['tofu', 'registry.opentofu.org'],
    ['terraform', 'registry.terraform.io'],
  ])('pass %s validate', async (tool, registry) => {
    const [cwd, plugins] = [emptyFolder(), emptyFolder()];
    cpSync(root, cwd, { recursive: true });
    // Each looks for the provider under its own registry's name.
    execFileSync('cp', ['-rs', join(TOOLS, 'plugins/registry.terraform.io'), join(plugins, registry)]);
    await runTool(tool, ['init', `-plugin-dir=${plugins}`], { cwd });
    const { valid, diagnostics } = JSON.parse(await runTool(tool, ['validate', '-json'], { cwd }));
    expect({ valid, diagnostics }).toEqual({ valid: true, diagnostics: [] });
  });
});

test.each(['tofu', 'terraform'])("%s reads back each short text of HCL's special characters", async (tool) => {
  const longer = (texts: string[]) => texts.flatMap((text) => [...'$%{}~"\\\na'].map((letter) => text + letter));
  const texts = longer(longer(longer(longer(['', '$', '%']))));
  const cwd = emptyFolder();
  const outputs = texts.map((text, at) => `  t${at} = ${hclValue(text)}\n`);
  writeFileSync(join(cwd, 'main.tf'), `output "texts" {\n value = {\n${outputs.join('')} }\n}\n`);
  await runTool(tool, ['apply', '-auto-approve'], { cwd });
  const read = JSON.parse(await runTool(tool, ['output', '-json', 'texts'], { cwd }));
  expect(texts.filter((text, at) => read[`t${at}`] !== text)).toEqual([]);
});

describe('the templates', () => {
  const folders = renderAll('cloudformation', emptyFolder());
  const pathIn = (folder: string) => join(folder, 'template.yaml');

  test('pass cfn-lint', async () => {
    const paths = [...folders, join(ROOT, 'examples/cloudformation')].map(pathIn);
    expect(await runTool('python', ['-c', 'from cfnlint.runner import main; main()', ...paths])).toBe('');
  });

  test("are read by cfn-lint's parser as the other tests read them, with users' text as it was", async () => {
    const script =
      'import json, sys; from cfnlint.decode.cfn_yaml import load; print(json.dumps([load(path) for path in sys.argv[1:]]))';
    const templates = JSON.parse(await runTool('python', ['-c', script, ...folders.map(pathIn)]));
    expect(JSON.stringify(templates, undefined, 1)).toBe(JSON.stringify(folders.map(templateIn), undefined, 1));

    const awkward = templates.at(-1);
    expectAwkwardText(readCloudFormation(awkward));
    expect(JSON.stringify(awkward)).not.toContain('{{resolve:');
    const descriptions = Object.values<any>(awkward.Outputs).map(({ Description }) => Description);
    for (const [at, name] of AWKWARD_NAMES.entries())
      expect(descriptions).toContain(
        `The ID of the security group to attach to ${name.replace('{{', '{ {')}.role${at}.`,
      );
  });
});
