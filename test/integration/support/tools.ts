import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { TOOLS } from '../../../scripts/project';
import { scratch } from '../../support/scratch';

export const toolPath = (name: string) => join(TOOLS, 'bin', name);

/** Nothing is inherited, so no tool can find the credentials, profiles or proxies of whoever runs the tests. */
export const SEALED_ENV = {
  PATH: `${join(TOOLS, 'bin')}:/usr/bin:/bin`,
  HOME: scratch,
  AWS_ACCESS_KEY_ID: 'testing',
  AWS_SECRET_ACCESS_KEY: 'testing',
  AWS_REGION: 'us-east-1',
  AWS_DEFAULT_REGION: 'us-east-1',
  AWS_EC2_METADATA_DISABLED: 'true',
  CHECKPOINT_DISABLE: '1',
};

/** For `nice`, so that the packet tests in another worker do not have to wait for a core. */
export const LOWER_PRIORITY = '--adjustment=5';

/** Gives the tool's output, or fails with all that it printed. */
export async function runTool(name: string, args: string[], { cwd = scratch, env = {} } = {}) {
  try {
    const options = { cwd, env: { ...SEALED_ENV, ...env }, maxBuffer: 2 ** 28 };
    return (await promisify(execFile)('nice', [LOWER_PRIORITY, toolPath(name), ...args], options)).stdout;
  } catch (error: any) {
    throw new Error(`${name} ended with ${error.code}:\n${error.stdout}${error.stderr}`, { cause: error });
  }
}
