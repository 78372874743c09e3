// Discovery as the commands use it. `check` reads the very file that `init` prints, so the two cannot disagree.
import { NameFinder } from '../analyze/placing/names';
import { refuse } from '../analyze/placing/problem';
import { PLATFORMS } from '../catalog';
import { discover } from '../discover/discover';
import type { Answers, Discovery } from '../discover/discovery';
import { parseDocuments } from '../files/documents';
import { type FirewallFile, openFirewallFile } from '../firewall/file/open';
import { readFirewallFiles } from '../firewall/file/read';
import type { Inventory, SecurityGroup } from '../inventory/inventory';
import { VariableResolver } from '../inventory/variables';
import type { Party } from '../model/cluster';
import { fail } from '../model/errors';
import type { Firewall } from '../model/firewall';
import type { Setting } from '../model/matrix';
import { firewallFileOf } from '../report/discovery-file';
import { askIfUndecided } from '../report/discovery-questions';
import { type FirewallArguments, firewallOfPlatform } from './firewall-options';
import { placing } from './placing';

export interface Guessed {
  readonly discovery: Discovery;
  /** The firewall file. */
  readonly text: string;
  readonly firewall: Firewall;
  readonly finder: NameFinder;
}

/** Settings that are no option of a table, and that a file writes as a flag does. */
const PLAIN_SETTINGS = ['upgradeFrom', 'ephemeralPorts'];

/** `acceptFiles` are firewall files that have no cluster. */
export function guessFirewall(
  args: FirewallArguments,
  platform: string | undefined,
  inventory: Inventory,
  variables: VariableResolver,
  acceptFiles: readonly FirewallFile[] = [],
): Guessed {
  const finder = new NameFinder(inventory, variables);
  const answers = platform === undefined ? {} : answersOf(args, platform, finder);
  const discovery = discover(inventory, answers);
  askIfUndecided(args.command, discovery, inventory, answers.platform);
  const text = firewallFileOf(discovery, inventory);
  const [document] = parseDocuments({ name: 'the guessed firewall file', text });
  const files = [openFirewallFile(document), ...acceptFiles];
  return { discovery, text, finder, firewall: readFirewallFiles(files, (name) => variables.textsOf(name)) };
}

function answersOf(args: FirewallArguments, word: string, finder: NameFinder): Answers {
  const [{ path, table, parties }] = firewallOfPlatform(args, word).clusters;
  if (!Object.hasOwn(PLATFORMS, path))
    fail(
      'bad-argument',
      '--platform',
      `${args.command} knows no matrix file's groups. Write the firewall file by hand.`,
    );
  const plain = [...args.settings('set', () => true)].filter(([name]) => PLAIN_SETTINGS.includes(name));
  return {
    platform: path,
    version: table.versions.get('version'),
    options: new Map<string, Setting>([...table.options, ...plain]),
    roles: new Map(parties.map((party) => [party.name, placing(() => groupsOf(party, finder))])),
  };
}

function groupsOf({ origin, isRole, ranges, lookup }: Party, finder: NameFinder): SecurityGroup[] {
  const { inventory } = finder;
  if (!isRole || ranges.length > 0)
    fail(
      'bad-argument',
      origin,
      'init takes only the groups of a role here. Write the rest in the file that it prints.',
    );
  return (lookup?.names ?? []).map(
    (name) =>
      finder.resourceCalled(origin, name, inventory.groups.all) ??
      refuse({ kind: 'unusedId', origin, name, inventory }),
  );
}
