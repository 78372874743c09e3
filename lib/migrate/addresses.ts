// Compares the addresses in the state with those of the module, as Terraform's plan will.
import type { Stack } from '../emit/stack/rendering';
import { aclAddress, associationAddress, groupAddress, ruleAddress } from '../emit/terraform/addresses';
import { listSome } from '../model/suggest';
import { heldRulesOf, type RuleChanges } from './rules';
import type { Move, Takeover } from './takeover';

export interface Totals {
  /** How many of the module's resources are not deployed yet. */
  readonly added: number;
  /** The resources of an earlier rendering that this one does not have. */
  readonly destroyed: readonly string[];
}

/** `moves` are those of groups, rules and ACLs that change their address. */
export function totalsOf(takeover: Takeover, moves: readonly Move[], { adopted, forgotten }: RuleChanges): Totals {
  const { stack, state } = takeover;
  const wanted = new Set(addressesOf(stack).map((address) => state.inModule(address)));
  const arriving = new Set([...moves, ...adopted].map(({ to }) => to));
  const leaving = addressesThatLeave(moves, forgotten);

  // Terraform skips a move or an import to an address that is in use, and refuses a move from one that stays in the code.
  const clash = [...arriving].find((to) => state.resources.has(to)) ?? [...leaving].find((from) => wanted.has(from));
  if (clash !== undefined) {
    state.root.fail(
      `${clash} would stand for another rule than it does now, and one of the two would be removed. Give each --var ` +
        'the value that is deployed, and do not reuse a name in the change that frees it.',
    );
  }
  return {
    added: [...wanted].filter((address) => !arriving.has(address) && !state.resources.has(address)).length,
    destroyed: [...state.resources.keys()].filter(
      (address) => state.isInModule(address) && !wanted.has(address) && !leaving.has(address),
    ),
  };
}

/**
 * What the constructs made and the module lacks would be destroyed with them. An app's file has all of its stack's
 * constructs. Another file may have only some, so only the rules of its own groups count.
 */
export function refuseLeftBehind(
  { state, written }: Takeover,
  moves: readonly Move[],
  { forgotten }: RuleChanges,
  isWholeApp: boolean,
): void {
  const leaving = addressesThatLeave(moves, forgotten);
  if (!isWholeApp && moves.every(({ from }) => state.isInModule(from))) return;
  const concerned = isWholeApp
    ? [...state.resources.keys()]
    : written.flatMap(({ group }) => heldRulesOf(group)).map(({ rule }) => rule.id as string);
  const left = concerned.filter(
    (address) => state.isOurs(address) && !state.isInModule(address) && !leaving.has(address),
  );
  if (left.length === 0) return;
  state.root.fail(
    `the module has no match for these, so they would be destroyed: ${listSome(left)}. Check the values of --var ` +
      'and --parameter. If the app has changed, deploy it first, and give the firewall file that it writes then.',
  );
}

function addressesThatLeave(moves: readonly Move[], forgotten: RuleChanges['forgotten']): Set<string> {
  return new Set([...moves.map(({ from }) => from), ...forgotten.keys()]);
}

function addressesOf(stack: Stack): string[] {
  const { groups, acls } = stack.outline;
  return [
    ...groups.flatMap((group) => (group.spec ? groupAddress(stack, group) : [])),
    ...groups.flatMap((group) => group.rules.map((rule) => ruleAddress(stack, group, rule))),
    ...acls.flatMap((acl) => [aclAddress(stack, acl), associationAddress(stack, acl)]),
  ];
}
