// The flags by which each command is told its firewall.
import type { Field } from '../files/field';
import type { FirewallFile } from '../firewall/file/open';
import { type ClusterFlags, firewallOfFlags, platformForRoles } from '../firewall/flags';
import { isListOption } from '../firewall/inputs';
import { A_PLATFORM, readPlatformName } from '../firewall/platform-name';
import { fail } from '../model/errors';
import type { Firewall } from '../model/firewall';
import { type Arguments, splitList } from './arguments';
import { chooseFirewallFiles } from './firewall-files';
import { DEFAULT_FILE } from './input-files';

export type FirewallArguments = Pick<Arguments<'firewall' | 'set' | 'role'>, 'command' | 'all' | 'pairs' | 'settings'>;

/** `roleHints` are names that tell Rancher's two tables apart, if `--role` does not. */
export function firewallOfPlatform(
  args: FirewallArguments,
  word: string,
  ...roleHints: (readonly (string | undefined)[])[]
): Firewall {
  return firewallOfFlags(clusterFlagsOf(args, word, roleHints));
}

export function clusterFlagsOf(
  args: FirewallArguments,
  word: string,
  roleHints: readonly (readonly (string | undefined)[])[] = [],
): ClusterFlags {
  if (args.all('firewall').length > 0)
    fail(
      'bad-argument',
      args.command,
      'it is given both a platform and --firewall. Keep one: the file names its own platforms.',
    );
  const roles = new Map([...args.pairs('role')].map(([name, values]) => [name, splitList(`--role ${name}`, values)]));
  const platform = platformForRoles(readPlatformName(args.command, word), [...roles.keys()], ...roleHints);
  return { platform, settings: args.settings('set', (name) => isListOption(platform.platform, name)), roles };
}

/** For a command that is given no platform. `platformWay` says how it would take one. */
export function firewallFilesOf(
  args: FirewallArguments,
  inputs: readonly Field[],
  platformWay = '--platform',
): FirewallFile[] {
  const stray = (['set', 'role'] as const).find((flag) => args.all(flag).length > 0);
  const files = stray && args.all('firewall').length === 0 ? [] : chooseFirewallFiles(args.all('firewall'), inputs);
  if (files.length === 0) {
    const orFile = stray
      ? ''
      : ` Or give a firewall file, with --firewall or as ${DEFAULT_FILE} in the current folder.`;
    fail('bad-argument', args.command, `${platformWay} is missing. Give ${A_PLATFORM}.${orFile}`);
  }
  if (stray)
    fail('bad-argument', `--${stray}`, 'it does not go with a firewall file. Put it in the entry of the cluster.');
  return files;
}

/** For a command that can do without: it gives none, unless `--set` or `--role` shows that a platform was meant. */
export function firewallFilesIfAny(args: FirewallArguments, inputs: readonly Field[]): FirewallFile[] {
  const hasFlags = (['firewall', 'set', 'role'] as const).some((flag) => args.all(flag).length > 0);
  return hasFlags ? firewallFilesOf(args, inputs) : chooseFirewallFiles([], inputs);
}
