// Adds to baseline/ what is new in the API and in the fixed stacks. It records no break.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as cdk from '../test/promises/cdk-app';
import * as cdktf from '../test/promises/cdktf-app';
import { apiFile, apiOf, brokenResources, requireCompatible, resourcesFile } from './baseline';
import { compile } from './packages/compile';
import { type Package, PACKAGES } from './packages/list';
import { readJson, ROOT, runQuietly } from './project';

function recordResources(backEnd: 'cdk' | 'cdktf', current: Record<string, string>): void {
  const file = resourcesFile(backEnd);
  const broken = brokenResources(existsSync(file) ? readJson(file) : {}, current);
  if (broken.length > 0) throw new Error(`An upgrade would alter these. Fix the code.\n${broken.join('\n')}`);
  writeFileSync(file, JSON.stringify(Object.fromEntries(Object.entries(current).sort()), undefined, 2));
}

async function recordApi(pack: Package): Promise<void> {
  const file = apiFile(pack);
  await compile(pack);
  if (existsSync(file)) await requireCompatible(pack, readJson(file));
  writeFileSync(file, JSON.stringify(apiOf(pack)));
}

process.env.CDK_VALIDATION = 'false';
recordResources('cdk', cdk.synthesize(join(ROOT, 'build/fixed-stacks/cdk')));
recordResources('cdktf', cdktf.synthesize(join(ROOT, 'build/fixed-stacks/cdktf')));
void Promise.all(PACKAGES.map(recordApi)).then(() => runQuietly('npx', ['prettier', '--write', 'baseline'], ROOT));
