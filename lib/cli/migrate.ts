// "render terraform --state": the file with which a root module takes the rendered module on.
import { basename, relative, resolve, sep } from 'node:path';
import { TERRAFORM_SPELLING } from '../emit/stack/names';
import type { Stack } from '../emit/stack/rendering';
import { planMigration } from '../migrate/migration';
import { rootFileOf } from '../migrate/root-file';
import { State } from '../migrate/state';
import { fail } from '../model/errors';
import type { AppStack } from '../model/firewall';
import type { Outcome } from './arguments';
import { readInputFiles } from './input-files';
import { placing } from './placing';
import { inWordsOfFile } from './warnings';

export interface MigrationJob {
  readonly stack: Stack;
  readonly folder: string;
  readonly stateFile: string;
  readonly appStack?: AppStack;
  readonly variables: ReadonlyMap<string, string>;
}

export function migrate({ stack, folder, stateFile, appStack, variables }: MigrationJob): Outcome {
  const path = relative('.', folder).split(sep).join('/');
  if (path === '') {
    const problem = 'with --state, the current folder is your root module, and the rendered module needs its own.';
    fail('bad-argument', '--out', `${problem} Give one such as ./firewall.`);
  }
  const [document, ...others] = readInputFiles([stateFile]).documents;
  if (others.length > 0) fail('bad-argument', '--state', `${stateFile} holds several documents. Give one state.`);

  const state = new State(document, `module.${TERRAFORM_SPELLING.join([basename(resolve(folder))])}`);
  const clusters = stack.outline.clusters.map(({ cluster }) => cluster);
  const migration = inWordsOfFile(clusters, () => placing(() => planMigration(stack, state, appStack, variables)));
  return { output: rootFileOf(migration, path.startsWith('../') ? path : `./${path}`), warnings: migration.warnings };
}
