// A running firewalld on a node. It has a message bus, a /run and an /etc of its own, so it changes nothing outside.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FIREWALLD, SYSTEM_PYTHON } from '../../../scripts/project';
import { fileOf } from '../../support/command';
import { emptyFolder } from '../../support/scratch';
import type { KubernetesNode } from './node';

const BUS = 'unix:path=/run/bus';
const BUS_CONFIG = `<busconfig>
  <listen>${BUS}</listen>
  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>`;

/** Becomes the message bus. It says its address once it listens. */
const BOOT = `
  mount -t tmpfs none /run
  mkdir /run/etc /run/work
  mount -t overlay -o lowerdir=/etc,upperdir=/run/etc,workdir=/run/work none /etc
  rm -rf /etc/firewalld /etc/cluster-firewall
  cp -r "$1/etc/firewalld" /etc/
  exec dbus-daemon --nofork --nosyslog --print-address --config-file="$2"`;

export class Firewalld {
  private readonly bin = emptyFolder();
  private readonly env = { PATH: `${this.bin}:/usr/sbin:/usr/bin:/sbin:/bin`, DBUS_SYSTEM_BUS_ADDRESS: BUS };
  private readonly programs: ChildProcess[] = [];

  /** `sh` runs the scripts. It is dash on Debian, and bash on RHEL. */
  public constructor(
    private readonly node: KubernetesNode,
    private readonly sh: 'dash' | 'bash --posix',
  ) {}

  public async start() {
    const client = `#!/bin/sh\nexec ${SYSTEM_PYTHON} '${join(FIREWALLD, 'usr/bin/firewall-cmd')}' "$@"\n`;
    writeFileSync(join(this.bin, 'firewall-cmd'), client, { mode: 0o755 });
    const boot = ['unshare', '--mount', 'sh', '-ec', BOOT, 'boot', FIREWALLD, fileOf(BUS_CONFIG)];
    const bus = spawn('ip', ['netns', 'exec', this.node.namespace, ...boot], { stdio: ['ignore', 'pipe', 'inherit'] });
    this.programs.push(bus);
    await Promise.race([once(bus.stdout, 'data'), once(bus, 'exit')]);
    if (bus.exitCode !== null) throw new Error('The message bus did not start.');

    const flags = [
      '--nofork',
      '--nopid',
      '--log-file=/run/log',
      '--default-config',
      join(FIREWALLD, 'usr/lib/firewalld'),
    ];
    const words = this.inside(SYSTEM_PYTHON, join(FIREWALLD, 'usr/sbin/firewalld'), ...flags);
    const daemon = spawn('nsenter', words, { env: this.env, stdio: 'ignore' });
    this.programs.push(daemon);
    while ((await this.run('firewall-cmd', '--state')).status !== 0) {
      if (daemon.exitCode !== null) throw new Error(`firewalld did not start: ${await this.shell('cat /run/log')}`);
      await sleep(200);
    }
  }

  public async stop() {
    for (const program of this.programs.reverse()) if (program.kill('SIGKILL')) await once(program, 'exit');
  }

  /** Runs a program on the node. */
  public run(...words: string[]) {
    return new Promise<{ status: unknown; said: string }>((resolve) =>
      execFile('nsenter', this.inside(...words), { env: this.env }, (error, stdout, stderr) =>
        resolve({ status: error ? (error.code ?? error.signal) : 0, said: (stdout + stderr).trim() }),
      ),
    );
  }

  /** Runs shell code that has to succeed, and gives what it printed. */
  public async shell(code: string, ...args: string[]) {
    const { status, said } = await this.run('sh', '-ec', code, 'sh', ...args);
    if (status !== 0) throw new Error(`${code} ended with ${status}: ${said}`);
    return said;
  }

  public apply(script: string, ...flags: string[]) {
    return this.shell(`${this.sh} "$@"`, fileOf(script), ...flags);
  }

  /** All that a script may change: the kernel's rules, the saved zones and the script's own files. */
  public state() {
    return this.shell(`
      nft list tables | sort | while read -r table; do nft list $table; done | sort
      find /etc/firewalld/zones -name '*.xml' | sort | xargs -r grep -H '<source\\|<port\\|<rule' | sort
      find /etc/cluster-firewall /etc/systemd/system -path '*cluster-firewall*' ! -type d 2>/dev/null | sort | xargs -r grep -H ''`);
  }

  private inside(...words: string[]) {
    return ['--target', String(this.programs[0].pid), '--mount', '--net', ...words];
  }
}
