// How a rendered module takes over what is deployed, as data.
import { NameFinder } from '../analyze/placing/names';
import { inFile } from '../emit/stack/comments';
import type { Stack } from '../emit/stack/rendering';
import { groupAddress, ruleAddress } from '../emit/terraform/addresses';
import { VariableResolver } from '../inventory/variables';
import { unique } from '../model/collections';
import type { AppStack } from '../model/firewall';
import { listSome } from '../model/suggest';
import { describeTraffic } from '../model/traffic';
import { NO_APP } from '../plan/no-app';
import { planStack } from '../plan/plan';
import type { ExistingRule } from '../plan/types';
import { moveAcls } from './acls';
import { refuseLeftBehind, type Totals, totalsOf } from './addresses';
import { AppReferences } from './app-references';
import { findDeployedGroups, lostTagWarnings, otherModuleWarnings } from './groups';
import { findInputs } from './inputs';
import {
  changeRules,
  heldRulesOf,
  identityOf,
  peerKindOf,
  peerWithAccount,
  type RuleChanges,
  seemInline,
} from './rules';
import type { State } from './state';
import { type Move, Takeover } from './takeover';

export interface Migration extends RuleChanges, Totals {
  readonly takeover: Takeover;
  /** Of groups, rules and ACLs. */
  readonly moves: readonly Move[];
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
  for (const [{ plan, cluster }, group] of groups) takeover.refuseOtherVpc(group, plan.vpcId as string, cluster.path);

  const [rules, acls] = [changeRules(takeover), moveAcls(takeover)];
  const moves = [
    ...[...groups].map(([group, { name }]) => ({
      from: name.text,
      to: state.inModule(groupAddress(stack, group)),
    })),
    ...rules.moves,
    ...acls.moves,
  ].filter(({ from, to }) => from !== to);
  refuseLeftBehind(takeover, moves, rules, app.exist);
  refuseOverflow(takeover, rules);
  const totals = totalsOf(takeover, moves, rules);
  return {
    ...rules,
    ...totals,
    takeover,
    moves,
    warnings: [
      ...destroyedWarnings(totals),
      ...lostTagWarnings(groups),
      ...otherModuleWarnings(stack, state, groups),
      ...acls.warnings,
      ...unseenGroupWarnings(takeover, rules),
      ...otherOwnerWarnings(rules),
      ...otherAccountWarnings(rules),
    ],
  };
}

/** The user's other rules stay on the groups for now, and count toward their quotas. */
function refuseOverflow({ stack, state, written }: Takeover, { adopted }: RuleChanges): void {
  const held = written.flatMap(({ group }) => heldRulesOf(group));
  const ours = new Set([...adopted, ...held.filter(({ rule }) => state.isOurs(rule.id as string))].map(identityOf));
  const others = written.flatMap(({ outline, group }) =>
    group.rules
      .filter((rule) => !ours.has(identityOf({ group, rule })))
      .map((rule): ExistingRule => {
        const { direction, traffic, peer, id = group.name.text } = rule;
        const peerKind = peerKindOf(peer);
        return { path: id, groupId: outline.plan.id.text, direction, traffic, peerKind, peer: peer.name.key };
      }),
  );
  const clusters = stack.outline.clusters.map(({ cluster }) => cluster);
  if (others.length > 0) planStack(clusters, { ...NO_APP, existingRules: () => others });
}

function destroyedWarnings({ destroyed }: Totals): string[] {
  const wayOut = 'If you only meant to rename something, check the values of --var.';
  return destroyed.length > 0
    ? [`The module does not have these any more, so the plan destroys them: ${listSome(destroyed)}. ${wayOut}`]
    : [];
}

/** Only a rule that is to be created can collide with one that the state does not show. */
function unseenGroupWarnings(takeover: Takeover, { moves, adopted }: RuleChanges): string[] {
  const { stack, written } = takeover;
  const seen = new Set(written.flatMap(({ outline, group }) => (group.isDescribed ? outline : [])));
  const deployed = new Set([...moves, ...adopted].map(({ to }) => to));
  return stack.outline.groups
    .filter((group) => !group.spec && !seen.has(group))
    .filter((group) =>
      group.rules.some((rule) => !deployed.has(takeover.state.inModule(ruleAddress(stack, group, rule)))),
    )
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

function otherAccountWarnings({ adopted }: RuleChanges): string[] {
  const lacking = adopted.filter(({ peer }) => peer.kind === 'group' && peer.ownerAccount === undefined);
  return unique(lacking.flatMap((rule) => peerWithAccount(rule) ?? [])).map((text) => {
    const [account, id] = text.split('/');
    const wayOut = `Write it as { peerGroup: ${id}, account: '${account}' }, or every plan will change its rules.`;
    return `The state has security group ${id} with an account, and the firewall file does not. ${wayOut}`;
  });
}
