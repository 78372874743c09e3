// What the releases so far have promised, as baseline/ holds it. docs/releasing.md says how it is kept.
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Assembly } from '@jsii/spec';
import { assemblyOf } from './packages/compile';
import { runTool } from './packages/jsii-tools';
import { type Package, stageOf } from './packages/list';
import { ROOT } from './project';

export type Api = NonNullable<Assembly['types']>;

export function apiFile({ name }: Package): string {
  return join(ROOT, 'baseline', `api-${name}.json`);
}

/** What makes resources: a framework's constructs, or `render`. */
export type BackEnd = 'cdk' | 'cdktf' | 'terraform' | 'cloudformation';

export function resourcesFile(backEnd: BackEnd): string {
  return join(ROOT, 'baseline', `resources-${backEnd}.json`);
}

/** The compiled package's types, without what a program cannot depend on. */
export function apiOf(pack: Package): Api {
  const incidental = ['docs', 'locationInModule', 'symbolId'];
  // No member is lost by its name, since members are in lists.
  return JSON.parse(
    JSON.stringify(assemblyOf(pack).types, (key, value) => (incidental.includes(key) ? undefined : value)),
  );
}

/** Fails, with jsii-diff's report, if a program that was written against `released` may not work with the package. */
export async function requireCompatible(pack: Package, released: Api): Promise<void> {
  // jsii-diff takes a package, with its peers' assemblies beside it.
  const folder = mkdtempSync(join(tmpdir(), 'cluster-firewall-baseline-'));
  try {
    for (const each of ['package.json', 'node_modules']) symlinkSync(join(stageOf(pack), each), join(folder, each));
    writeFileSync(join(folder, '.jsii'), JSON.stringify({ ...assemblyOf(pack), types: released }));
    await runTool('jsii-diff', [folder, '.', '--error-on=all'], stageOf(pack));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** One line for each released resource that an upgrade would delete or alter. */
export function brokenResources(
  released: Record<string, string>,
  current: Record<string, string | undefined>,
): string[] {
  return Object.entries(released)
    .filter(([id, was]) => current[id] !== was)
    .map(([id, was]) => `${id} was ${was}, and is ${current[id] ?? 'gone'}`);
}
