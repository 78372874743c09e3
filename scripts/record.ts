// Adds to baseline/ what is new in the API, the fixed stacks and the fixed firewalls. After a break it writes nothing.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as cdk from '../test/promises/cdk-app';
import * as cdktf from '../test/promises/cdktf-app';
import { renderFixedFirewalls } from '../test/promises/rendered';
import { TARGETS } from '../test/support/read-rendered';
import { apiFile, apiOf, type BackEnd, brokenResources, requireCompatible, resourcesFile } from './baseline';
import { compile } from './packages/compile';
import { type Package, PACKAGES } from './packages/list';
import { readJson, ROOT, runQuietly } from './project';

type Entry = readonly [file: string, text: string];

function resourcesEntry(backEnd: BackEnd, current: Record<string, string>): Entry {
  const file = resourcesFile(backEnd);
  const broken = brokenResources(existsSync(file) ? readJson(file) : {}, current);
  if (broken.length > 0) throw new Error(`An upgrade would alter these. Fix the code.\n${broken.join('\n')}`);
  return [file, JSON.stringify(Object.fromEntries(Object.entries(current).sort()), undefined, 2)];
}

async function apiEntry(pack: Package): Promise<Entry> {
  const file = apiFile(pack);
  await compile(pack);
  if (existsSync(file)) await requireCompatible(pack, readJson(file));
  return [file, JSON.stringify(apiOf(pack))];
}

async function record(): Promise<void> {
  const entries = [
    resourcesEntry('cdk', cdk.synthesize(join(ROOT, 'build/fixed-stacks/cdk'))),
    resourcesEntry('cdktf', cdktf.synthesize(join(ROOT, 'build/fixed-stacks/cdktf'))),
    ...TARGETS.map((target) =>
      resourcesEntry(target, renderFixedFirewalls(target, join(ROOT, 'build/fixed-stacks', target))),
    ),
    ...(await Promise.all(PACKAGES.map(apiEntry))),
  ];
  for (const [file, text] of entries) writeFileSync(file, text);
  await runQuietly('npx', ['prettier', '--write', 'baseline'], ROOT);
}

process.env.CDK_VALIDATION = 'false';
void record();
