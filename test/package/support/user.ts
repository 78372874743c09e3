// A user's machine: empty folders outside the project, and a shell that finds none of the project's tools.
import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { ROOT } from '../../../scripts/project';
import { emptyFolder } from '../../support/scratch';

export const USER_ENV = {
  ...process.env,
  PATH: process.env
    .PATH!.split(delimiter)
    .filter((folder) => !folder.startsWith(join(ROOT, 'node_modules')))
    .join(delimiter),
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  // Or `npx` would fetch what a sample forgot to install.
  npm_config_yes: 'false',
};

export function attempt(script: string, cwd: string, env = {}) {
  const options = { cwd, env: { ...USER_ENV, ...env }, encoding: 'utf8' } as const;
  const { status, stdout, stderr } = spawnSync('bash', ['-e', '-c', script], options);
  return { status, output: stdout + stderr };
}

/** Gives all that the script printed, or fails with it. */
export function sh(script: string, cwd: string, env = {}) {
  const { status, output } = attempt(script, cwd, env);
  if (status !== 0) throw new Error(`${script}\nended with ${status}:\n${output}`);
  return output;
}

/** A new project with these tarballs or versions installed. */
export function projectWith(...packages: string[]) {
  const folder = emptyFolder();
  sh(`npm init --yes && npm install ${packages.map((each) => `'${each}'`).join(' ')}`, folder);
  return folder;
}

export const specsOf = (versions: Record<string, string>) => Object.entries(versions).map((pair) => pair.join('@'));
