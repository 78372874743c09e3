// Installs the package as a user would, beside one framework at a time, and runs the one-line program and the command.
// With an argument, it installs that (a git URL, say) in place of a fresh tarball.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MANIFEST, ROOT, run } from './project';

interface User {
  readonly name: string;
  readonly packages: readonly string[];
  readonly program: string;
  readonly output: string;
  readonly inboundRule: RegExp;
}

const VENDOR_INBOUND_ROWS = 12;

const USERS: User[] = [
  {
    name: 'cdk',
    packages: ['aws-cdk-lib'],
    program: `
      const { App, Stack } = require('aws-cdk-lib');
      const { RancherNodesSecurityGroup } = require('cluster-firewall');
      const app = new App({ outdir: 'out' });
      new RancherNodesSecurityGroup(new Stack(app, 'Nodes'));
      app.synth();`,
    output: 'out/Nodes.template.json',
    inboundRule: /"AWS::EC2::SecurityGroupIngress"/g,
  },
  {
    name: 'cdktf',
    packages: ['cdktf', '@cdktf/provider-aws'],
    program: `
      const { App, TerraformStack } = require('cdktf');
      const { RancherNodesSecurityGroup } = require('cluster-firewall/cdktf');
      const app = new App({ outdir: 'out' });
      new RancherNodesSecurityGroup(new TerraformStack(app, 'nodes'));
      app.synth();`,
    output: 'out/stacks/nodes/cdk.tf.json',
    inboundRule: /"ip_protocol": "(tcp|udp)"/g,
  },
];

function pack(folder: string): string {
  run('npm', ['pack', '--loglevel=error', '--pack-destination', folder]);
  return join(folder, `${MANIFEST.name}-${MANIFEST.version}.tgz`);
}

function check(user: User, source: string, cwd: string): void {
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{}');
  writeFileSync(join(cwd, 'app.js'), user.program);
  const packages = [...user.packages, 'constructs'].map((name) => `${name}@${MANIFEST.devDependencies[name]}`);
  run('npm', ['install', '--no-audit', '--no-fund', '--loglevel=error', source, ...packages], { cwd });
  run(process.execPath, ['app.js'], { cwd });

  assert.equal(readFileSync(join(cwd, user.output), 'utf8').match(user.inboundRule)?.length, VENDOR_INBOUND_ROWS);
  for (const name of USERS.filter((other) => other !== user).flatMap((other) => other.packages)) {
    assert.ok(!existsSync(join(cwd, 'node_modules', name)), `a ${user.name} user got ${name}`);
  }
  console.log(`The one-liner runs beside ${user.name} alone.`);
}

function checkCommand(source: string, cwd: string): void {
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{}');
  run('npm', ['install', '--no-audit', '--no-fund', '--loglevel=error', source], { cwd });
  for (const name of USERS.flatMap(({ packages }) => packages)) {
    assert.ok(!existsSync(join(cwd, 'node_modules', name)), `the command brought ${name}`);
  }
  const args = ['--no', 'cluster-firewall', 'ports', join(ROOT, 'examples/files/queue.yaml')];
  assert.match(execFileSync('npx', args, { cwd, encoding: 'utf8' }), /tcp 9092 +Messages/);
  assert.ok(existsSync(join(cwd, 'node_modules', MANIFEST.name, 'schema/matrix-1.schema.json')));
  console.log('The command runs beside no framework.');
}

const scratch = mkdtempSync(join(tmpdir(), 'cluster-firewall-'));
try {
  const source = process.argv[2] ?? pack(scratch);
  for (const user of USERS) check(user, source, join(scratch, user.name));
  checkCommand(source, join(scratch, 'command'));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
