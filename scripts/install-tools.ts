// Installs the programs that the integration tests run: most from conda-forge into build/tools, and nftables and
// iproute2 from the system's packages. What is there already is left alone.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, TOOLS } from './project';

const CONDA_PACKAGES = [
  'opentofu=1.11.5',
  // The version that @cdktf/provider-aws pins.
  'terraform-provider-aws=6.25.0',
  'python=3.12',
  'moto=5.1.22',
  'flask',
  'flask-cors',
  'cfn-lint=1.47.1',
];
const SYSTEM_PACKAGES = { nft: 'nftables', ip: 'iproute2' };

function isInstalled(program: string): boolean {
  return spawnSync(program, ['--help']).error === undefined;
}

function need(isMet: boolean, problem: string): void {
  if (isMet) return;
  console.error(`The integration tests ${problem}`);
  process.exit(1);
}

need(process.platform === 'linux' && process.getuid?.() === 0, 'make network namespaces. Run them on Linux, as root.');

const missing = Object.entries(SYSTEM_PACKAGES).flatMap(([program, name]) => (isInstalled(program) ? [] : name));
if (missing.length > 0) {
  need(isInstalled('apt-get'), `need ${missing.join(' and ')}. Install that with your system's package manager.`);
  run('apt-get', ['update', '-qq']);
  run('apt-get', ['install', '-qq', '--no-install-recommends', ...missing], {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}

const receipt = join(TOOLS, 'installed.txt');
if (!existsSync(receipt) || readFileSync(receipt, 'utf8') !== CONDA_PACKAGES.join('\n')) {
  need(isInstalled('micromamba'), 'get their tools with micromamba. Install it, and put it on the PATH.');
  rmSync(TOOLS, { recursive: true, force: true });
  run('micromamba', ['create', '-qy', '-p', TOOLS, '--override-channels', '-c', 'conda-forge', ...CONDA_PACKAGES]);
  writeFileSync(receipt, CONDA_PACKAGES.join('\n'));
}
