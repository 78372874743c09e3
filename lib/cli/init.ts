import { isFirewallFile } from '../firewall/file/open';
import { A_PLATFORM } from '../firewall/platform-name';
import { readInventory } from '../inventory/read-inventory';
import { VariableResolver } from '../inventory/variables';
import { fail } from '../model/errors';
import { Arguments, type Outcome } from './arguments';
import { refuseUnusedParameters } from './firewall-files';
import { guessFirewall } from './guess';
import { readInputFiles } from './input-files';
import { aboutSkippedFiles } from './warnings';

const FLAGS = ['platform', 'role', 'set', 'parameter'] as const;

export function init(words: readonly string[]): Outcome {
  const args = new Arguments<(typeof FLAGS)[number] | 'firewall'>('init', words, FLAGS);
  if (args.words.length === 0)
    fail('bad-argument', 'init', 'no file is named. Name some files or folders, or - for standard input.');
  const hasAnswers = args.all('role').length + args.all('set').length > 0;
  const platform = hasAnswers ? args.required('platform', A_PLATFORM) : args.optional('platform');

  const { documents, skipped } = readInputFiles(args.words);
  const parameters = args.settings('parameter');
  const inventory = readInventory(
    documents.filter((document) => !isFirewallFile(document)),
    parameters,
  );
  refuseUnusedParameters(parameters, inventory);
  const { text } = guessFirewall(args, platform, inventory, new VariableResolver(inventory, parameters, []));
  return { output: text, warnings: aboutSkippedFiles(skipped) };
}
