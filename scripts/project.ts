import { execFileSync, type ExecFileSyncOptions } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(__dirname, '..');
/** Where the integration tests' programs are installed. */
export const TOOLS = join(ROOT, 'build/tools');
export const FIREWALLD = join(TOOLS, 'firewalld');
/** The one that the system's packages are for. */
export const SYSTEM_PYTHON = '/usr/bin/python3';

export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly license: string;
  readonly keywords: string[];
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
