// OpenTofu starts the AWS provider several times for each command, which costs more than the command's own work. So the
// provider runs in its debug mode, in which it stays up and OpenTofu attaches to it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { TOOLS } from '../../../scripts/project';
import { scratch } from '../../support/scratch';
import type { Moto } from './moto';
import { SchemaFilter } from './schema-filter';
import { LOWER_PRIORITY, SEALED_ENV } from './tools';

const FOLDER = join(TOOLS, 'plugins/registry.terraform.io/hashicorp/aws');
const files = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' });
const PROGRAM = join(
  FOLDER,
  files.find((file) => file.includes('terraform-provider-aws'))!,
);

/** For the provider, and for OpenTofu, which passes its environment on to a provider that it starts. */
export const providerEnv = (moto: Moto) => ({
  AWS_ENDPOINT_URL: moto.url,
  // Go collects garbage less often.
  GOGC: '400',
  GOMEMLIMIT: '600MiB',
  // By default the provider writes tens of megabytes of trace for one apply.
  TF_LOG_SDK: 'off',
  TF_LOG_PROVIDER_AWS: 'off',
});

interface Provider {
  filter: SchemaFilter;
  env: { TF_REATTACH_PROVIDERS: string };
}

const idleProviders = new WeakMap<Moto, Provider[]>();

/** A provider holds one configuration at a time, so no other command gets it until this one has ended. */
export async function withRunningProvider<T>(moto: Moto, types: string[], command: (env: object) => Promise<T>) {
  const idle = idleProviders.get(moto) ?? [];
  idleProviders.set(moto, idle);
  const provider = idle.pop() ?? (await startFilteredProvider(moto));
  provider.filter.wantedTypes = new Set(types);
  return command(provider.env).finally(() => idle.push(provider));
}

async function startFilteredProvider(moto: Moto): Promise<Provider> {
  const attachment = await startProvider(moto);
  const filter = new SchemaFilter(attachment.Addr.String);
  moto.onStop(async () => filter.close());
  attachment.Addr.String += '-filtered';
  await filter.listen(attachment.Addr.String);
  return {
    filter,
    env: { TF_REATTACH_PROVIDERS: JSON.stringify({ 'registry.opentofu.org/hashicorp/aws': attachment }) },
  };
}

/** Gives what OpenTofu needs to attach to it. It ends when moto does. */
async function startProvider(moto: Moto) {
  const provider = spawn('nice', [LOWER_PRIORITY, PROGRAM, '-debug'], {
    env: { ...SEALED_ENV, ...providerEnv(moto), TMPDIR: scratch },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const closed = once(provider, 'close');
  moto.onStop(() => (provider.kill('SIGKILL'), closed));
  let log = '';
  provider.stderr.on('data', (text) => (log += text));
  void closed.then(() => provider.killed || console.error(`The AWS provider ended by itself:\n${log}`));

  for await (const line of createInterface(provider.stdout)) {
    const value = /TF_REATTACH_PROVIDERS='(.*)'/.exec(line)?.[1];
    if (!value) continue;
    provider.stdout.resume();
    return JSON.parse(value)['registry.terraform.io/hashicorp/aws'];
  }
  throw new Error(`The AWS provider did not start:\n${log}`);
}
