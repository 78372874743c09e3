// How a rendered module takes over what is deployed, as data.
import { NameFinder } from '../analyze/placing/names';
import { inFile } from '../emit/stack/comments';
import type { Outline } from '../emit/stack/outline';
import type { Stack } from '../emit/stack/rendering';
import { groupAddress } from '../emit/terraform/addresses';
import { VariableResolver } from '../inventory/variables';
import { fail, quote } from '../model/errors';
import type { AppStack } from '../model/firewall';
import { listSome } from '../model/suggest';
import { describeTraffic } from '../model/traffic';
import { NO_APP } from '../plan/no-app';
import { planStack } from '../plan/plan';
import type { ExistingRule } from '../plan/types';
import { moveAcls } from './acls';
import { AppReferences } from './app-references';
import { findDeployedGroups, lostTagWarnings } from './groups';
import { findInputs } from './inputs';
import { changeRules, peerKindOf, type RuleChanges, seemInline, writtenGroups } from './rules';
import type { State } from './state';
import { type Move, Takeover } from './takeover';

export interface Migration extends RuleChanges {
  readonly takeover: Takeover;
  /** Of groups, rules and ACLs. */
  readonly moves: readonly Move[];
  /** How many of the module's resources are not deployed yet. */
  readonly newResources: number;
  readonly warnings: readonly string[];
}

/** `given` are the values of the module's variables that the user gave. */
export function planMigration(
  stack: Stack,
  state: State,
  appStack: AppStack | undefined,
  given: ReadonlyMap<string, string>,
): Migration {
  const app = new AppReferences(appStack);
  const finder = new NameFinder(state.inventory, new VariableResolver(state.inventory, new Map(), []));
  const groups = findDeployedGroups(stack, state, app);
  const takeover = new Takeover(stack, state, groups, findInputs(stack, { state, finder, app, groups, given }));
  refuseOtherVpcs(takeover);

  const [rules, acls] = [changeRules(takeover), moveAcls(takeover)];
  const moves = [
    ...[...groups].map(([group, { name }]) => ({ from: name.text, to: takeover.inModule(groupAddress(stack, group)) })),
    ...rules.moves,
    ...acls.moves,
  ];
  if (app.exist) refuseLeftBehind(state, moves);
  refuseOverflow(takeover, rules);
  return {
    ...rules,
    takeover,
    moves: moves.filter(({ from, to }) => from !== to),
    newResources: resourceCountOf(stack.outline) - moves.length - rules.adopted.length,
    warnings: [
      ...lostTagWarnings(groups),
      ...acls.warnings,
      ...unseenGroupWarnings(takeover),
      ...otherOwnerWarnings(rules),
    ],
  };
}

/** Each ACL comes with its association. */
function resourceCountOf({ groups, acls }: Outline): number {
  return groups.reduce((sum, { spec, rules }) => sum + (spec ? 1 : 0) + rules.length, 2 * acls.length);
}

function refuseOtherVpcs(takeover: Takeover): void {
  for (const [{ plan, cluster }, { name, vpc }] of takeover.groups) {
    const wanted = takeover.deployed(plan.vpcId as string);
    if (vpc === undefined || vpc.key === wanted) continue;
    const problem = `${name.text} would be replaced, because it is in ${quote(vpc.key)} and not in ${quote(wanted)}.`;
    fail('wrong-vpc', cluster.path, `${problem} Correct the entry's vpc.`);
  }
}

/** An app's file has all of its stack's constructs. A rule without a match would be destroyed with them. */
function refuseLeftBehind(state: State, moves: readonly Move[]): void {
  const moved = new Set(moves.map(({ from }) => from));
  const left = [...state.resources.keys()].filter(
    (address) => state.isOurs(address) && !state.isInModule(address) && !moved.has(address),
  );
  if (left.length === 0) return;
  state.root.fail(
    `the module has no match for these, so they would be destroyed: ${listSome(left)}. Check the values of --var ` +
      'and --parameter. If the app has changed, deploy it first, and give the firewall file that it writes then.',
  );
}

/** The user's other rules stay on the groups for now, and count toward their quotas. */
function refuseOverflow(takeover: Takeover, { adopted }: RuleChanges): void {
  const { stack, state } = takeover;
  const taken = new Set(adopted.map(({ rule }) => rule));
  const others = writtenGroups(takeover).flatMap(({ outline, group }) =>
    group.rules
      .filter((rule) => !taken.has(rule) && (rule.id === undefined || !state.isOurs(rule.id)))
      .map((rule): ExistingRule => {
        const { direction, traffic, peer, id = group.name.text } = rule;
        const peerKind = peerKindOf(peer);
        return { path: id, groupId: outline.plan.id.text, direction, traffic, peerKind, peer: peer.name.key };
      }),
  );
  const clusters = stack.outline.clusters.map(({ cluster }) => cluster);
  if (others.length > 0) planStack(clusters, { ...NO_APP, existingRules: () => others });
}

function unseenGroupWarnings(takeover: Takeover): string[] {
  const seen = new Set(writtenGroups(takeover).flatMap(({ outline, group }) => (group.isDescribed ? outline : [])));
  return takeover.stack.outline.groups
    .filter((group) => !group.spec && !seen.has(group))
    .map(
      ({ plan }) =>
        `The state does not have security group ${inFile(plan.id.text)}, so it may not show all of its rules. ` +
        "If one of the module's rules exists already, EC2 refuses it, and you have to import that one.",
    );
}

function otherOwnerWarnings({ adopted }: RuleChanges): string[] {
  const unowned = adopted
    .filter(({ group, rule }) => rule.id === undefined && !seemInline(group, rule.direction))
    .map(({ group, rule }) => `${describeTraffic(rule.traffic)} with ${rule.peer.name.text} on ${group.name.text}`);
  const wayOut = 'If another state or a controller manages one, deleting it there would delete it here too.';
  return unowned.length > 0
    ? [`These rules are imported, but were made outside this state: ${listSome(unowned)}. ${wayOut}`]
    : [];
}
