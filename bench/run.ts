// Compares apps that use the library with apps that do not, each in a process of its own. docs/benchmark.md has the
// method. Its arguments are a number of rounds, and words that choose cases.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job, Resource, Usage } from './apps/job';
import { type Framework, FRAMEWORKS } from './frameworks';
import { chosen, compared, heading, ROUNDS } from './rounds';

interface Case {
  readonly name: string;
  readonly job: Job;
  readonly against: 'byHand' | 'empty';
  readonly mostCpu: number;
  readonly mostMemory?: number;
  /** What the app must fail with. */
  readonly refusal?: RegExp;
}

const SCRATCH = join(__dirname, 'scratch');
const OUTDIR = join(SCRATCH, 'out');

const CASES: Case[] = [
  { name: 'Rancher cluster', job: { kind: 'rancher', networkAcls: false }, against: 'byHand', mostCpu: 1.15 },
  { name: 'Rancher cluster, nine ACLs', job: { kind: 'rancher', networkAcls: true }, against: 'byHand', mostCpu: 1.15 },
  { name: '3,500 spokes, covered', job: hub(3500, 25), against: 'empty', mostCpu: 1.6, mostMemory: 1.5 },
  { name: '35,000 spokes, covered', job: hub(35_000, 25), against: 'empty', mostCpu: 2.5 },
  {
    name: '35,000 spokes, refused',
    job: hub(35_000),
    against: 'empty',
    mostCpu: 2.5,
    refusal: /needs 70000 inbound IPv4 rules.*Hosts\.covering\(25, /,
  },
];

/** Distinct /28s, strewn over 10.0.0.0/8 in no order, and the same in each run. */
function hub(spokeCount: number, maxRanges?: number): Job {
  const spokes = new Set<string>();
  for (let seed = 0; spokes.size < spokeCount; seed++) {
    const [second, third, fourth] = createHash('sha256').update(String(seed)).digest();
    spokes.add(`10.${second}.${third}.${fourth & 0xf0}/28`);
  }
  return { kind: 'hub', spokes: [...spokes], maxRanges };
}

function runApp({ prefix }: Framework, job: Job, refusal?: RegExp): Usage {
  rmSync(SCRATCH, { recursive: true, force: true });
  mkdirSync(SCRATCH);
  const [jobFile, usageFile] = ['job.json', 'usage.json'].map((name) => join(SCRATCH, name));
  writeFileSync(jobFile, JSON.stringify(job));
  const app = join(__dirname, 'apps', `${prefix}-${['empty', 'byHand'].includes(job.kind) ? 'plain' : 'library'}.js`);
  const { status, stderr } = spawnSync(process.execPath, [app, jobFile, OUTDIR, usageFile], {
    env: { ...process.env, CDK_VALIDATION: 'false' },
    encoding: 'utf8',
  });
  if (refusal) assert.match(stderr, refusal);
  else assert.equal(status, 0, stderr);
  return JSON.parse(readFileSync(usageFile, 'utf8')) as Usage;
}

/** The job that makes the same resources as `job`, without the library. */
function byHand(framework: Framework, job: Job): Job {
  const resourcesOf = (each: Job): Resource[] => {
    runApp(framework, each);
    return framework.resourcesIn(OUTDIR);
  };
  const plain = { kind: 'byHand' as const, resources: resourcesOf(job) };
  assert.deepEqual(resourcesOf(plain), plain.resources);
  return plain;
}

/** Prints a row of the table, and says whether the case met its targets. */
function compare(framework: Framework, { name, job, against, mostCpu, mostMemory, refusal }: Case): boolean {
  const baseline = against === 'byHand' ? byHand(framework, job) : { kind: against };
  const pairs = Array.from({ length: ROUNDS }, () => [runApp(framework, job, refusal), runApp(framework, baseline)]);
  const columns = [compared(pairs, 'cpuMs', 'ms', mostCpu), compared(pairs, 'peakMb', 'MB', mostMemory)];
  console.log(`| ${framework.name} | ${name} | ${columns.map(({ text }) => text).join(' | ')} |`);
  return columns.every(({ isMet }) => isMet);
}

console.log(heading());
console.log('| Framework | Case | CPU | Ratio | Target | Peak memory | Ratio | Target |');
console.log('|---|---|---|---|---|---|---|---|');
const results = FRAMEWORKS.flatMap((framework) => chosen(CASES).map((each) => compare(framework, each)));
process.exitCode = results.every(Boolean) ? 0 : 1;
