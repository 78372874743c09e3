// The scanners that `check` is compared with. They are installed on first use, and apart from the tests' tools.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const VERSIONS = { trivy: '0.70.0', checkov: '3.2.489' };

function installed(name: keyof typeof VERSIONS): string {
  const folder = join(__dirname, '../scanners', `${name}-${VERSIONS[name]}`);
  const program = join(folder, 'bin', name);
  const args = ['create', '-qy', '-p', folder, '--override-channels', '-c', 'conda-forge', `${name}=${VERSIONS[name]}`];
  if (!existsSync(program)) execFileSync('micromamba', args, { stdio: ['ignore', 'ignore', 'inherit'] });
  return program;
}

/** It exits with 1 if it finds a fault, as the others do. */
export function trivy(template: string, cache: string): string[] {
  const offline = ['--skip-check-update', '--skip-version-check', '--disable-telemetry'];
  return [installed('trivy'), 'config', ...offline, '--cache-dir', cache, '--exit-code=1', '--format=json', template];
}

export function checkov(template: string): string[] {
  return [installed('checkov'), '--skip-download', '--framework=cloudformation', '--output=json', '--file', template];
}
