import { execFile, execFileSync, type ExecFileSyncOptions } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(__dirname, '..');
/** Where the integration tests' programs are installed. */
export const TOOLS = join(ROOT, 'build/tools');
export const RELEASE = join(ROOT, 'release');
export const FIREWALLD = join(TOOLS, 'firewalld');
/** The one that the system's packages are for. */
export const SYSTEM_PYTHON = '/usr/bin/python3';

export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly license: string;
  readonly keywords: string[];
  readonly engines: Record<string, string>;
  readonly files: string[];
  readonly dependencies: Record<string, string>;
  readonly peerDependencies: Record<string, string>;
  readonly devDependencies: Record<string, string>;
}

export function readJson<T>(...path: string[]): T {
  return JSON.parse(readFileSync(join(...path), 'utf8')) as T;
}

export const MANIFEST = readJson<Manifest>(ROOT, 'package.json');

/** Runs a program to its end, and throws if it fails. */
export function run(program: string, args: readonly string[], options: ExecFileSyncOptions = {}): void {
  execFileSync(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
}

/** Runs a program beside others, and gives all that it printed. If it fails, the error holds that. */
export function runQuietly(program: string, args: readonly string[], cwd: string, env: object = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 }, (error, stdout, stderr) => {
      if (error) reject(new Error(`${error.message}\n${stdout}\nIt ran in ${cwd}.`));
      else resolve(stdout + stderr);
    });
  });
}
