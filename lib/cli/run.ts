import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote, withId } from '../model/errors';
import { oneLine } from '../model/plain-text';
import { type Paint, PLAIN } from '../report/colour';
import type { Outcome } from './arguments';
import type * as Audit from './audit-commands';
import type * as Render from './render';
import type * as Tables from './table-commands';

export interface Result {
  readonly output: string;
  /** For standard error. */
  readonly messages: string;
  readonly status: number;
}

const BAD_INPUT = 2;
const COMMANDS = new Map<string, (words: readonly string[], paint: Paint) => Outcome>([
  ['check', (words, paint) => loadAudit().check(words, paint)],
  ['init', (words) => loadAudit().init(words)],
  ['ports', (words) => loadTables().ports(words)],
  ['render', (words) => loadRender().render(words)],
]);

// Each part is built into a file of its own, so that a command loads only the code that it needs.
function loadTables(): typeof Tables {
  return require('./table-commands') as typeof Tables;
}

function loadRender(): typeof Render {
  return require('./render') as typeof Render;
}

function loadAudit(): typeof Audit {
  return require('./audit-commands') as typeof Audit;
}

export function runCommand(args: readonly string[], paint: Paint = PLAIN): Result {
  if (args.length === 0) return { output: '', messages: `${loadTables().HELP}\n`, status: BAD_INPUT };
  try {
    const { output, warnings = [], status = 0 } = dispatch(args, paint);
    return { output: `${output}\n`, messages: warnings.map((text) => `warning: ${oneLine(text)}\n`).join(''), status };
  } catch (error) {
    return { output: '', messages: `cluster-firewall: ${oneLine((error as Error).message)}\n`, status: BAD_INPUT };
  }
}

function dispatch([name, ...rest]: readonly string[], paint: Paint): Outcome {
  if (name === 'help' || [name, ...rest].some((word) => word === '--help' || word === '-h'))
    return { output: loadTables().HELP };
  if (name === '--version') {
    const { version } = JSON.parse(readFileSync(join(__dirname, '../../package.json'), 'utf8')) as { version: string };
    return { output: version };
  }
  const command = COMMANDS.get(name);
  if (command) return command(rest, paint);
  const names = [...COMMANDS.keys()].join(', ');
  throw new Error(withId('bad-argument', `${quote(name)} is not a command. Give one of: ${names}. See --help.`));
}
