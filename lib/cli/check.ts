import { checkFirewall, type Comparison } from '../analyze/check';
import { SEVERITIES, type Severity, severityOf } from '../analyze/finding';
import { NameFinder } from '../analyze/placing/names';
import { PLATFORMS } from '../catalog';
import type { Field } from '../files/field';
import { isFirewallFile } from '../firewall/file/open';
import { DeployedResources } from '../inventory/deployed';
import type { Inventory } from '../inventory/inventory';
import { formatOf, readInventory } from '../inventory/read-inventory';
import { VariableResolver } from '../inventory/variables';
import { fail } from '../model/errors';
import type { Firewall } from '../model/firewall';
import { listSome } from '../model/suggest';
import { ownRolesOf } from '../model/table';
import { jsonReport } from '../report/check-json';
import { textReport } from '../report/check-text';
import type { Paint } from '../report/colour';
import { constructCall } from '../report/construct-call';
import { guessFields, guessLines } from '../report/discovery-text';
import { notesOf } from '../report/notes';
import { sarifReport } from '../report/sarif';
import { Arguments, choose, type Outcome } from './arguments';
import { loadFirewall, refuseUnusedParameters } from './firewall-files';
import { firewallFilesIfAny, firewallOfPlatform } from './firewall-options';
import { type Guessed, guessFirewall } from './guess';
import { readInputFiles } from './input-files';
import { placing } from './placing';
import { aboutSkippedFiles, plannedWarningsOf, warningsOf, writtenByHand } from './warnings';

const FLAGS = ['firewall', 'platform', 'role', 'set', 'parameter', 'fail-on', 'format'] as const;
const FORMATS = { text: 'text', json: 'json', sarif: 'sarif' } as const;
/** The mildest severity that gives exit 1. */
const FAIL_ON: Record<string, Severity | 'never'> = {
  unknown: 'unknown',
  excess: 'excess',
  missing: 'missing',
  world: 'open-to-world',
  never: 'never',
};

type CheckArguments = Arguments<(typeof FLAGS)[number]>;

interface Job {
  readonly firewall: Firewall;
  readonly comparisons: readonly Comparison[];
  readonly warnings: readonly string[];
  readonly guessed?: Guessed;
}

export function check(words: readonly string[], paint: Paint): Outcome {
  const args = new Arguments('check', words, FLAGS);
  const format = choose('--format', args.optional('format'), FORMATS);
  const failOn = choose('--fail-on', args.optional('fail-on'), FAIL_ON);
  if (args.words.length === 0)
    fail('bad-argument', 'check', 'no file is named. Name some files or folders, or - for standard input.');

  const { documents, skipped } = readInputFiles(args.words);
  const platform = args.optional('platform');
  const job = platform === undefined ? jobOfFiles(args, documents) : jobOfFlags(args, platform, documents);
  const today = new Date().toISOString().slice(0, 10);
  const verdict = placing(() => checkFirewall(job.comparisons, job.firewall.acceptances, today));

  const { guessed } = job;
  const guesses = guessed ? guessLines(guessed.discovery, guessed.finder.inventory) : [];
  const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(failOn as Severity) + 1);
  const warnings = [...job.warnings, ...aboutSkippedFiles(skipped)];
  const status = Number(verdict.findings.some((finding) => failing.includes(severityOf(finding))));
  if (format !== 'text') {
    const output =
      format === 'json' ? jsonReport(verdict, guessed && guessFields(guessed.discovery)) : sarifReport(verdict);
    return { output, warnings: [...guesses, ...warnings, ...notesOf(verdict)], status };
  }
  const call = platform === undefined || guessed ? '' : constructCall(verdict.judgements[0]);
  return {
    output: [guesses.join('\n'), textReport(verdict, paint), call].filter(Boolean).join('\n\n'),
    warnings,
    status,
  };
}

function jobOfFlags(args: CheckArguments, platform: string, documents: readonly Field[]): Job {
  const parameters = args.settings('parameter');
  const files = documents.filter(isFirewallFile);
  const inventory = readInventory(
    documents.filter((document) => !files.includes(document)),
    parameters,
  );
  refuseUnusedParameters(parameters, inventory);
  const firewall = firewallOfPlatform(
    args,
    platform,
    inventory.groups.all.map(({ role }) => role),
  );
  const variables = new VariableResolver(inventory, parameters, []);
  const ignored =
    files.length > 0
      ? [
          `--platform is given, so these firewall files are not used: ${listSome(files.map(({ source }) => source.name))}.`,
        ]
      : [];
  if (needsRoles(args, firewall, inventory))
    return jobOfGuess(guessFirewall(args, platform, inventory, variables), ignored);
  return {
    firewall,
    comparisons: [{ clusters: firewall.clusters, finder: new NameFinder(inventory, variables) }],
    warnings: [...warningsOf(firewall.clusters), ...ignored],
  };
}

/** An app's templates and what is deployed are two versions of the same resources, so each is compared on its own. */
function jobOfFiles(args: CheckArguments, documents: readonly Field[]): Job {
  const parameters = args.settings('parameter');
  const files = firewallFilesIfAny(args, documents);
  const rules = documents.filter((document) => !isFirewallFile(document));
  const isApp = files.some(({ stack }) => stack);
  if (rules.length === 0 && !isApp)
    fail('bad-argument', 'check', 'only a firewall file is named. Name the template, plan or dump to check too.');
  if (args.all('firewall').length === 0 && files.every(({ clusters }) => clusters.length === 0)) {
    const inventory = readInventory(rules, parameters);
    const variables = new VariableResolver(inventory, parameters, []);
    const guessed = guessFirewall(args, undefined, inventory, variables, files);
    refuseUnusedParameters(parameters, inventory, [...variables.used]);
    return jobOfGuess(guessed);
  }
  const isDeployed = (document: Field): boolean => isApp && ['dump', 'show'].includes(String(formatOf(document)));
  const [written, deployed] = [rules.filter((document) => !isDeployed(document)), rules.filter(isDeployed)];

  const loaded = loadFirewall(files, written, parameters, deployed);
  const { firewall, stacks, inventory, variables } = loaded;
  const byHand = writtenByHand(loaded);
  const job = { firewall, warnings: plannedWarningsOf(byHand) };
  const finder = new NameFinder(inventory, variables);
  if (deployed.length === 0) return { ...job, comparisons: [{ clusters: firewall.clusters, finder }] };

  const account = readInventory(deployed, parameters);
  const ofAccount = {
    clusters: firewall.clusters,
    finder: new NameFinder(account, variables, new DeployedResources(inventory, account, stacks)),
  };
  const ofTemplates = {
    clusters: firewall.clusters.filter((cluster) => !byHand.includes(cluster)),
    finder,
    ignoresUnknowns: true,
  };
  return { ...job, comparisons: written.length > 0 ? [ofTemplates, ofAccount] : [ofAccount] };
}

/** The planner is not asked: nobody means to deploy this firewall, so its quotas and warnings do not apply. */
function jobOfGuess(guessed: Guessed, warnings: readonly string[] = []): Job {
  const { firewall, finder } = guessed;
  return { firewall, comparisons: [{ clusters: firewall.clusters, finder }], warnings, guessed };
}

/** Whether flags that name no role leave nothing to judge: no group has a role's tag, and no file lacks a part. */
function needsRoles(args: CheckArguments, { clusters: [{ path, table }] }: Firewall, inventory: Inventory): boolean {
  return (
    args.all('role').length === 0 &&
    Object.hasOwn(PLATFORMS, path) &&
    !inventory.groups.all.some(({ role }) => role !== undefined && ownRolesOf(table.platform).includes(role)) &&
    inventory.gaps.every(({ kind }) => kind === 'notUnderstood')
  );
}
