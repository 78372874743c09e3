// Times the command against what it cannot do without, against itself and against scanners. docs/benchmark.md has the
// method. Its arguments are a number of rounds, and words that choose cases.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { aclsDump, cleanEntries, faultyEntries, groupsDump, ROLES, subnetId } from './accounts';
import { chosen, compared, heading, ROUNDS } from './rounds';
import { checkov, trivy } from './scanners';

interface Program {
  /** The executable, and its arguments. */
  readonly words: readonly string[];
  readonly status: number;
}

interface Case {
  readonly name: string;
  /** Writes the inputs and installs the programs, so it is called only if the case is chosen. */
  readonly sides: () => readonly [Program, Program];
  /** Whether time is CPU time, and not wall-clock time. Memory is then not measured. */
  readonly isCpu?: boolean;
  readonly countsFindings?: boolean;
  readonly mostTime?: number;
  readonly mostMemory?: number;
}

const SCRATCH = join(__dirname, 'scratch');
const COMMAND = [process.execPath, join(__dirname, '../../dist/cli/main.js')];
const TEMPLATE = join(__dirname, '../../examples/files/k3s-by-hand.yaml');

function fileOf(name: string, text: string): string {
  writeFileSync(join(SCRATCH, name), text);
  return join(SCRATCH, name);
}

function groupsFile(groups: number, judged = ROLES.length): string {
  return fileOf(`groups-${groups}-${judged}.json`, JSON.stringify(groupsDump(groups, judged), undefined, 4));
}

function check(file: string, platform = 'rke2', roles: readonly string[] = []): Program {
  const flags = ['--platform', platform, ...roles.flatMap((role) => ['--role', role]), '--format', 'json'];
  return { words: [...COMMAND, 'check', file, ...flags], status: 1 };
}

/** The subnets take turns at the roles. */
function checkAcls(subnets: number, isClean: boolean): Program {
  const ids = Array.from({ length: subnets }, (_, subnet) => subnetId(subnet));
  const roles = ROLES.map((role, turn) => `${role}=${ids.filter((_, at) => at % ROLES.length === turn).join()}`);
  const dump = JSON.stringify(aclsDump(subnets, isClean ? cleanEntries : faultyEntries), undefined, 4);
  return { ...check(fileOf(`acls-${subnets}.json`, dump), 'rke2', roles), status: isClean ? 0 : 1 };
}

/** Both run without a network, so that the scanner can neither fetch nor send anything. */
function againstScanner(scanner: readonly string[]): [Program, Program] {
  const offline = (words: readonly string[]): Program => ({ words: ['unshare', '-n', ...words], status: 1 });
  return [offline(check(TEMPLATE, 'k3s', ['server=Servers,Nodes', 'agent=Nodes']).words), offline(scanner)];
}

function script(name: string, code: string, ...args: string[]): Program {
  return { words: [process.execPath, fileOf(name, code), ...args], status: 0 };
}

/** Gives what it wrote to its standard output, if that is kept, and to the fourth file descriptor. */
function run([program, ...args]: readonly string[], status: number, stdout: 'pipe' | 'ignore'): [string, string] {
  const result = spawnSync(program, args, {
    stdio: ['ignore', stdout, 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  assert.equal(result.status, status, result.stderr);
  // A program that crashes exits with 1 too, but prints no report.
  if (stdout === 'pipe') assert.match(result.stdout, /^\s*[{[]/, result.stderr);
  return [result.stdout, String(result.output[3])];
}

function measureWallClock({ words: [node, ...args], status }: Program): Record<'ms' | 'peakMb', number> {
  const start = performance.now();
  const [, peak] = run([node, '--require', join(__dirname, 'peak-memory.js'), ...args], status, 'ignore');
  return { ms: performance.now() - start, peakMb: Number(peak) };
}

/** The second line of the shell's `times` has the user and system time of the program and of all its children. */
function measureCpu({ words, status }: Program): Record<'ms' | 'peakMb', number> {
  const [, times] = run(['bash', '-c', '"$@"; status=$?; times >&3; exit $status', 'bash', ...words], status, 'pipe');
  const parts = [...times.split('\n')[1].matchAll(/(\d+)m(\d+)[.,](\d{3})s/g)];
  const ms = parts.reduce(
    (sum, [, minutes, seconds, rest]) => sum + Number(minutes) * 60_000 + Number(seconds + rest),
    0,
  );
  return { ms, peakMb: NaN };
}

function findingsOf({ words, status }: Program): number {
  return (JSON.parse(run(words, status, 'pipe')[0]) as { findings: unknown[] }).findings.length;
}

const CASES: Case[] = [
  {
    name: '`ports rancher@2.15` / an empty script',
    sides: () => [{ words: [...COMMAND, 'ports', 'rancher@2.15'], status: 0 }, script('empty.js', '')],
    mostTime: 3,
  },
  {
    name: '`check`, 2,500 groups / reading and parsing them',
    sides: () => {
      const file = groupsFile(2500);
      return [check(file), script('parse.js', "JSON.parse(require('fs').readFileSync(process.argv[2], 'utf8'))", file)];
    },
    mostTime: 3,
  },
  {
    name: '`check`, 2,500 groups / 250',
    sides: () => [check(groupsFile(2500)), check(groupsFile(250))],
    mostTime: 12,
    mostMemory: 12,
  },
  {
    name: 'The same, with every group in the cluster',
    sides: () => [check(groupsFile(2500, 2500)), check(groupsFile(250, 250))],
    mostTime: 12,
    mostMemory: 12,
  },
  {
    name: '`check`, 600 subnets with a clean ACL each / 60',
    sides: () => [checkAcls(600, true), checkAcls(60, true)],
    isCpu: true,
    mostTime: 15,
  },
  {
    name: '`check`, 600 subnets with a faulty ACL each / 60',
    sides: () => [checkAcls(600, false), checkAcls(60, false)],
    isCpu: true,
    countsFindings: true,
    mostTime: 15,
  },
  {
    name: '`check` on one template / Trivy',
    sides: () => againstScanner(trivy(TEMPLATE, join(SCRATCH, 'trivy'))),
    isCpu: true,
    mostTime: 0.2,
  },
  {
    name: '`check` on one template / Checkov',
    sides: () => againstScanner(checkov(TEMPLATE)),
    isCpu: true,
    mostTime: 0.2,
  },
];

const cases = chosen(CASES);
rmSync(SCRATCH, { recursive: true, force: true });
mkdirSync(SCRATCH);
console.log(heading());
console.log('| Case | Time | Ratio | Target | Peak memory | Ratio | Target |');
console.log('|---|---|---|---|---|---|---|');
for (const { name, sides, isCpu, countsFindings, mostTime, mostMemory } of cases) {
  const programs = sides();
  const pairs = Array.from({ length: ROUNDS }, () => programs.map(isCpu ? measureCpu : measureWallClock));
  const columns = [
    compared(pairs, 'ms', isCpu ? 'ms of CPU' : 'ms', mostTime),
    isCpu ? { text: ' |  | ', isMet: true } : compared(pairs, 'peakMb', 'MB', mostMemory),
  ];
  const findings = countsFindings ? ` (${programs.map(findingsOf).join(' / ')} findings)` : '';
  console.log(`| ${name}${findings} | ${columns.map(({ text }) => text).join(' | ')} |`);
  if (!columns.every(({ isMet }) => isMet)) process.exitCode = 1;
}
rmSync(SCRATCH, { recursive: true });
