// Writes release/: for each framework the npm tarball, the sources for other languages, and Construct Hub's page.
import { mkdirSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { replaceCode } from './packages/code';
import { compile } from './packages/compile';
import { runTool } from './packages/jsii-tools';
import { CDK, type Package, PACKAGES, stageOf, tarballOf } from './packages/list';
import { RELEASE, ROOT, runQuietly } from './project';

async function release(pack: Package): Promise<void> {
  const [stage, outdir] = [stageOf(pack), join(RELEASE, pack.name)];
  const [assembly] = await Promise.all([compile(pack), pack === CDK && runQuietly('npm', ['run', 'build'], ROOT)]);
  replaceCode(pack, assembly);
  await runQuietly('npm', ['pack', '--pack-destination', RELEASE], stage);
  const languages = ['--targets', 'python,java,dotnet,go', '--rosetta-unknown-snippets', 'translate'];
  await runTool('jsii-pacmak', [...languages, '--code-only', '--no-npmignore', '--outdir', outdir], stage);
  await runTool('jsii-docgen', ['--readme', '--output', join(outdir, 'API.md')], stage);
  console.log(`${relative(ROOT, tarballOf(pack))}, and ${relative(ROOT, outdir)}/ for other languages`);
}

rmSync(RELEASE, { recursive: true, force: true });
mkdirSync(RELEASE);
void Promise.all(PACKAGES.map(release));
