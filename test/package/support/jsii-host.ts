// Talks to jsii's runtime as the Python, Java, .NET and Go libraries do: one line of JSON each way.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { loadAssemblyFromPath } from '@jsii/spec';
import { NO_NODE_BANNER } from '../../../scripts/packages/jsii-tools';
import { sh, USER_ENV } from './user';
import { emptyFolder } from '../../support/scratch';

// Unpacked and not installed: the program is one bundle, and needs none of the package's dependencies.
const RUNTIME = '@jsii/runtime@1.140.0';

type Call = (api: string, request: object) => Promise<any>;

/** Loads a package that is installed in `project`, after those that it depends on, and lets `use` call it. */
export async function withJsii(project: string, name: string, tarball: string, use: (call: Call) => Promise<void>) {
  const folder = emptyFolder();
  const download = (spec: string) => join(folder, sh(`npm pack --silent --prefer-offline ${spec}`, folder).trim());
  sh(`tar -xf '${download(RUNTIME)}'`, folder);
  const runtime = spawn(process.execPath, ['package/webpack/bin/jsii-runtime.js'], {
    cwd: folder,
    env: { ...USER_ENV, ...NO_NODE_BANNER, TMPDIR: folder, JSII_RUNTIME_PACKAGE_CACHE: 'disabled' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(runtime, 'exit');
  const lines = createInterface({ input: runtime.stdout })[Symbol.asyncIterator]();
  const call: Call = async (api, request) => {
    runtime.stdin.write(`${JSON.stringify({ api, ...request })}\n`);
    const { ok, error } = JSON.parse((await lines.next()).value);
    if (error) throw new Error(error);
    return ok;
  };

  const loaded = new Set<string>();
  const load = async (each: string) => {
    if (loaded.has(each)) return;
    loaded.add(each);
    const { version, dependencies = {} } = loadAssemblyFromPath(join(project, 'node_modules', each), false);
    for (const dependency of Object.keys(dependencies)) await load(dependency);
    await call('load', { name: each, version, tarball: each === name ? tarball : download(`${each}@${version}`) });
  };
  try {
    await lines.next();
    await load(name);
    await use(call);
  } finally {
    runtime.stdin.end('{"exit":0}\n');
    await ended;
  }
}
