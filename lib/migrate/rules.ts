// Decides what becomes of each deployed rule. None is removed, and none is created a second time.
import { inFile } from '../emit/stack/comments';
import type { GroupOutline } from '../emit/stack/outline';
import { describeRule } from '../emit/stack/rendering';
import { ruleAddress } from '../emit/terraform/addresses';
import { keyOfRule, type Peer, type Rule, type SecurityGroup } from '../inventory/inventory';
import { INDEX } from '../inventory/readers/terraform/address';
import { leavesOf } from '../inventory/readers/terraform/resource';
import type { Cidr } from '../model/cidr';
import { groupBy, unique, uniqueBy } from '../model/collections';
import { fail } from '../model/errors';
import { type Direction, ruleKey } from '../model/traffic';
import type { RulePeer } from '../plan/types';
import type { Move, Takeover } from './takeover';

export interface DeployedRule {
  readonly group: SecurityGroup;
  /** Its `id` is the address of its resource. It has none if it is inline, or was made outside the state. */
  readonly rule: Rule;
}

export interface MatchedRule extends DeployedRule {
  /** The address that it gets. */
  readonly to: string;
}

export interface AdoptedRule extends MatchedRule {
  /** As the module writes it. */
  readonly peer: RulePeer;
}

export interface RuleChanges {
  /** The rules of constructs, or of the module under earlier names. */
  readonly moves: readonly Move[];
  /** The user's rules that the module has too. */
  readonly adopted: readonly AdoptedRule[];
  /** The user's other rules in the code that has to go. Each needs a resource of its own. */
  readonly kept: readonly DeployedRule[];
  /** The resources that have to go, by their addresses without keys. Each has the addresses of its instances. */
  readonly forgotten: ReadonlyMap<string, readonly string[]>;
  /** The user's groups that must not have inline blocks, since those would undo the module's rules. */
  readonly inlineBlocks: readonly InlineBlocks[];
  /** The same, where a group has no rule so far. A state does not show whether its code says `egress = []`. */
  readonly emptyLists: readonly InlineBlocks[];
}

export interface InlineBlocks {
  readonly group: SecurityGroup;
  readonly direction: Direction;
}

/** How the AWS Load Balancer Controller and Kubernetes' cloud provider describe the rules that they manage. */
const CONTROLLERS_RULE = /^(elbv2\.k8s\.aws|kubernetes\.io)\//;
const INDEXES = new RegExp(INDEX, 'g');
/** The inventory keeps each rule only once, and reads the state again for the repeats. */
const WITH_REPEATS = new WeakMap<SecurityGroup, readonly Rule[]>();

export function changeRules(takeover: Takeover): RuleChanges {
  const { state, written } = takeover;
  const matches = written.flatMap(({ outline, group }) => matchRules(takeover, outline, group));
  const isOurs = ({ rule }: DeployedRule): boolean => rule.id !== undefined && state.isOurs(rule.id);
  const moves = matches.filter(isOurs).map(({ rule, to }) => ({ from: rule.id as string, to }));
  const moved = new Set(moves.map(({ from }) => from));

  // Several resources may hold one rule, and destroying any of them would remove it.
  const matched = new Set(matches.map(identityOf));
  const held = written.flatMap(({ group }) => heldRulesOf(group));
  const holders = held.filter((each) => matched.has(identityOf(each)) && !moved.has(each.rule.id as string));
  // A `removed` block takes all instances of a resource or none.
  const toForget = new Set(holders.map(({ rule }) => blockOf(rule.id as string)));
  const isForgotten = (address: string): boolean => toForget.has(blockOf(address));
  const allHeld = toForget.size > 0 ? state.inventory.groups.all.flatMap(heldRulesOf) : [];
  const stillHeld = new Set(allHeld.filter(({ rule }) => !isForgotten(rule.id as string)).map(identityOf));

  const atRisk = written
    .filter(({ outline, group }) => !outline.spec && state.resources.has(group.name.text))
    .flatMap(({ outline, group }) =>
      unique(outline.rules.map((rule) => rule.direction)).map((direction) => ({ group, direction })),
    );
  const inline = atRisk.filter(({ group, direction }) => seemInline(group, direction)).flatMap(unownedRules);
  const withoutCode = [...allHeld, ...inline].filter(
    (each) => !matched.has(identityOf(each)) && !stillHeld.has(identityOf(each)),
  );
  return {
    moves,
    adopted: matches.filter((match) => !isOurs(match)),
    kept: uniqueBy(withoutCode, identityOf),
    forgotten: groupBy([...state.resources.keys()].filter(isForgotten), blockOf),
    inlineBlocks: atRisk.filter((blocks) => unownedRules(blocks).length > 0),
    emptyLists: atRisk.filter(({ group, direction }) => group.rules.every((rule) => rule.direction !== direction)),
  };
}

function matchRules(takeover: Takeover, outline: GroupOutline, group: SecurityGroup): AdoptedRule[] {
  const existing = groupBy(rulesWithRepeats(group), keyOfRule);
  const deployable = outline.rules.flatMap((planned) => {
    const peer = takeover.deployed(planned.peer.text);
    return peer === undefined ? [] : { planned, key: ruleKey(planned.direction, planned.traffic, peer) };
  });
  return [...groupBy(deployable, ({ key }) => key)].flatMap(([key, [{ planned }, twin]]) => {
    if (twin) {
      const both = `${describeRule(outline, planned)} is the same as that for ${inFile(twin.planned.peer.text)}`;
      fail('duplicate-rule', outline.cluster.path, `${both}, and EC2 refuses the second. Write both in one way.`);
    }
    const to = takeover.state.inModule(ruleAddress(takeover.stack, outline, planned));
    const copies = existing.get(key) ?? [];
    const rule =
      copies.find(({ id }) => id === to) ?? copies.find(({ id = '' }) => takeover.state.isOurs(id)) ?? copies.at(0);
    return rule ? { group, rule, to, peer: planned.peer } : [];
  });
}

export function peerKindOf({ kind, cidr }: Peer): RulePeer['kind'] {
  return kind === 'range' ? (cidr as Cidr).family : kind;
}

/** The inventory knows another account's group by its ID alone. The state has it as `account/group`. */
export function peerWithAccount({ rule: { at, peer } }: DeployedRule): string | undefined {
  const texts = leavesOf(at.value).flatMap(({ value }) => (typeof value === 'string' ? value : []));
  return texts.find((text) => /^\d{12}\//.test(text) && text.endsWith(`/${peer.name.key}`));
}

/** What makes it one rule in EC2. */
export function identityOf({ group, rule }: DeployedRule): string {
  return `${group.name.key} ${keyOfRule(rule)}`;
}

/** Each rule once for each rule resource that holds it. */
export function heldRulesOf(group: SecurityGroup): DeployedRule[] {
  return rulesWithRepeats(group).flatMap((rule) => (rule.id === undefined ? [] : { group, rule }));
}

function rulesWithRepeats(group: SecurityGroup): readonly Rule[] {
  const rules = WITH_REPEATS.get(group) ?? group.readWithRepeats();
  WITH_REPEATS.set(group, rules);
  return rules;
}

function unownedRules({ group, direction }: InlineBlocks): DeployedRule[] {
  return group.rules.flatMap((rule) => (rule.direction === direction && rule.id === undefined ? { group, rule } : []));
}

/**
 * A state does not tell inline rules from those that something else added. But inline blocks remove every other rule,
 * so beside a rule resource, or a rule of a controller's, there are none.
 */
export function seemInline(group: SecurityGroup, direction: Direction): boolean {
  return group.rules
    .filter((rule) => rule.direction === direction)
    .every(({ id, description = '' }) => id === undefined && !CONTROLLERS_RULE.test(description));
}

/** `module.a[0].aws_security_group_rule.b["c"]` is an instance of `module.a.aws_security_group_rule.b`. */
function blockOf(address: string): string {
  return address.replace(INDEXES, '');
}
