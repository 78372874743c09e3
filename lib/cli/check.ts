import { checkFirewall, type Comparison, type Verdict } from '../analyze/check';
import { SEVERITIES, type Severity, severityOf } from '../analyze/finding';
import { NameFinder } from '../analyze/placing/names';
import { PlacementError } from '../analyze/placing/problem';
import type { Field } from '../files/field';
import { isFirewallFile } from '../firewall/file/open';
import { DeployedResources } from '../inventory/deployed';
import { formatOf, readInventory } from '../inventory/read-inventory';
import { VariableResolver } from '../inventory/variables';
import { fail } from '../model/errors';
import type { Firewall } from '../model/firewall';
import { listSome } from '../model/suggest';
import { jsonReport } from '../report/check-json';
import { textReport } from '../report/check-text';
import type { Paint } from '../report/colour';
import { constructCall } from '../report/construct-call';
import { notesOf } from '../report/notes';
import { failToPlace } from '../report/placement-errors';
import { sarifReport } from '../report/sarif';
import { Arguments, choose, type Outcome } from './arguments';
import { loadFirewall, refuseUnusedParameters } from './firewall-files';
import { firewallFilesOf, firewallOfPlatform } from './firewall-options';
import { readInputFiles } from './input-files';
import { plannedWarningsOf, warningsOf, writtenByHand } from './warnings';

const FLAGS = ['firewall', 'platform', 'role', 'set', 'parameter', 'fail-on', 'format'] as const;
const REPORTS = { text: textReport, json: jsonReport, sarif: sarifReport };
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
}

export function check(words: readonly string[], paint: Paint): Outcome {
  const args = new Arguments('check', words, FLAGS);
  const report = choose('--format', args.optional('format'), REPORTS);
  const failOn = choose('--fail-on', args.optional('fail-on'), FAIL_ON);
  if (args.words.length === 0)
    fail('bad-argument', 'check', 'no file is named. Name some files or folders, or - for standard input.');

  const { documents, skipped } = readInputFiles(args.words);
  const platform = args.optional('platform');
  const job = platform === undefined ? jobOfFiles(args, documents) : jobOfFlags(args, platform, documents);
  const verdict = run(job);

  const isText = report === textReport;
  const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(failOn as Severity) + 1);
  return {
    output: [
      report(verdict, paint),
      ...(isText && platform !== undefined ? [constructCall(verdict.judgements[0])] : []),
    ].join('\n\n'),
    warnings: [
      ...job.warnings,
      ...(skipped.length > 0
        ? [
            `These files were skipped, because they are not templates, plans, AWS CLI output or firewall files: ${listSome(skipped)}.`,
          ]
        : []),
      ...(isText ? [] : notesOf(verdict)),
    ],
    status: Number(verdict.findings.some((finding) => failing.includes(severityOf(finding)))),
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
  const finder = new NameFinder(inventory, new VariableResolver(inventory, parameters, []));
  const ignored =
    files.length > 0
      ? [
          `--platform is given, so these firewall files are not used: ${listSome(files.map(({ source }) => source.name))}.`,
        ]
      : [];
  return {
    firewall,
    comparisons: [{ clusters: firewall.clusters, finder }],
    warnings: [...warningsOf(firewall.clusters), ...ignored],
  };
}

/** An app's templates and what is deployed are two versions of the same resources, so each is compared on its own. */
function jobOfFiles(args: CheckArguments, documents: readonly Field[]): Job {
  const parameters = args.settings('parameter');
  const files = firewallFilesOf(args, documents);
  const rules = documents.filter((document) => !isFirewallFile(document));
  const isApp = files.some(({ stack }) => stack);
  if (rules.length === 0 && !isApp)
    fail('bad-argument', 'check', 'only a firewall file is named. Name the template, plan or dump to check too.');
  const isDeployed = (document: Field): boolean => isApp && ['dump', 'show'].includes(String(formatOf(document)));
  const [written, deployed] = [rules.filter((document) => !isDeployed(document)), rules.filter(isDeployed)];

  const loaded = loadFirewall(files, written, parameters);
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

function run({ firewall, comparisons }: Job): Verdict {
  try {
    return checkFirewall(comparisons, firewall.acceptances, new Date().toISOString().slice(0, 10));
  } catch (error) {
    if (error instanceof PlacementError) failToPlace(error.problem);
    throw error;
  }
}
