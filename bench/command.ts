// Times the command against what it cannot do without. docs/benchmark.md has the method.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compared, heading, ROUNDS } from './rounds';

interface Program {
  readonly args: readonly string[];
  readonly status: number;
}

interface Case {
  readonly name: string;
  readonly sides: readonly [Program, Program];
  readonly mostTime?: number;
  readonly mostMemory?: number;
}

const SCRATCH = join(__dirname, 'scratch');
const COMMAND = join(__dirname, '../../dist/cli/main.js');
const RULES_PER_GROUP = 60;
const ROLES = ['server', 'agent'];

/** As the AWS CLI prints it. The first `judged` groups are tagged as RKE2's roles, and have none of its rules. */
function dumpOf(groups: number, judged: number): string {
  const idOf = (group: number): string => `sg-${(group % groups).toString(16).padStart(17, '0')}`;
  const permissionOf = (group: number, rule: number): object => ({
    IpProtocol: rule % 4 === 0 ? 'udp' : 'tcp',
    FromPort: 1000 + 500 * rule,
    ToPort: 1000 + 500 * rule + (group % 3),
    UserIdGroupPairs: rule % 3 === 0 ? [{ UserId: '111122223333', GroupId: idOf(group + rule) }] : [],
    IpRanges: rule % 3 === 0 ? [] : [{ Description: `Rule ${rule}`, CidrIp: `10.${group % 256}.${rule}.0/24` }],
    Ipv6Ranges: [],
    PrefixListIds: [],
  });
  const SecurityGroups = Array.from({ length: groups }, (_, group) => ({
    GroupId: idOf(group),
    GroupName: `group-${group}`,
    Description: `Group ${group}`,
    VpcId: 'vpc-0a1b2c3d',
    Tags: group < judged ? [{ Key: 'cluster-firewall:role', Value: ROLES[group % 2] }] : [],
    IpPermissions: Array.from({ length: RULES_PER_GROUP - 1 }, (__, rule) => permissionOf(group, rule)),
    IpPermissionsEgress: [{ IpProtocol: '-1', IpRanges: [{ CidrIp: '0.0.0.0/0' }] }],
  }));
  const file = join(SCRATCH, `dump-${groups}-${judged}.json`);
  writeFileSync(file, JSON.stringify({ SecurityGroups }, undefined, 4));
  return file;
}

function check(file: string): Program {
  return { args: [COMMAND, 'check', file, '--platform', 'rke2', '--format', 'json'], status: 1 };
}

function script(name: string, code: string, ...args: string[]): Program {
  writeFileSync(join(SCRATCH, name), code);
  return { args: [join(SCRATCH, name), ...args], status: 0 };
}

function measure({ args, status }: Program): { ms: number; peakMb: number } {
  const start = performance.now();
  const result = spawnSync(process.execPath, ['--require', join(__dirname, 'peak-memory.js'), ...args], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  const ms = performance.now() - start;
  assert.equal(result.status, status, result.stderr);
  return { ms, peakMb: Number(result.output[3]) };
}

rmSync(SCRATCH, { recursive: true, force: true });
mkdirSync(SCRATCH);
const account = dumpOf(2500, ROLES.length);
const CASES: Case[] = [
  {
    name: '`ports rancher@2.15` / an empty script',
    sides: [{ args: [COMMAND, 'ports', 'rancher@2.15'], status: 0 }, script('empty.js', '')],
    mostTime: 3,
  },
  {
    name: '`check`, 2,500 groups / reading and parsing them',
    sides: [
      check(account),
      script('parse.js', "JSON.parse(require('fs').readFileSync(process.argv[2], 'utf8'))", account),
    ],
    mostTime: 3,
  },
  {
    name: '`check`, 2,500 groups / 250',
    sides: [check(account), check(dumpOf(250, ROLES.length))],
    mostTime: 12,
    mostMemory: 12,
  },
  {
    name: 'The same, with every group in the cluster',
    sides: [check(dumpOf(2500, 2500)), check(dumpOf(250, 250))],
    mostTime: 12,
    mostMemory: 12,
  },
];

console.log(heading());
console.log('| Case | Time | Ratio | Target | Peak memory | Ratio | Target |');
console.log('|---|---|---|---|---|---|---|');
for (const { name, sides, mostTime, mostMemory } of CASES) {
  const pairs = Array.from({ length: ROUNDS }, () => sides.map(measure));
  const columns = [compared(pairs, 'ms', 'ms', mostTime), compared(pairs, 'peakMb', 'MB', mostMemory)];
  console.log(`| ${name} | ${columns.map(({ text }) => text).join(' | ')} |`);
  if (!columns.every(({ isMet }) => isMet)) process.exitCode = 1;
}
rmSync(SCRATCH, { recursive: true });
