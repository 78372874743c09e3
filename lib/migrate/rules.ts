// Decides what becomes of each deployed rule. None is removed, and none is created a second time.
import { inFile } from '../emit/stack/comments';
import type { GroupOutline } from '../emit/stack/outline';
import { describeRule } from '../emit/stack/rendering';
import { ruleAddress } from '../emit/terraform/addresses';
import { keyOfRule, type Peer, type Rule, type SecurityGroup } from '../inventory/inventory';
import { parseAddress } from '../inventory/readers/terraform/address';
import type { Cidr } from '../model/cidr';
import { groupBy, unique } from '../model/collections';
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

export interface RuleChanges {
  /** The rules of constructs, or of the module under earlier names. */
  readonly moves: readonly Move[];
  /** The user's rules that the module has too. */
  readonly adopted: readonly MatchedRule[];
  /** The user's other rules in the code that has to go. Each needs a resource of its own. */
  readonly kept: readonly DeployedRule[];
  /** The resources that have to go, by their addresses without keys. Each has the addresses of its instances. */
  readonly forgotten: ReadonlyMap<string, readonly string[]>;
  /** The user's groups that must not have inline blocks, since those would undo the module's rules. */
  readonly inlineBlocks: readonly InlineBlocks[];
}

export interface InlineBlocks {
  readonly group: SecurityGroup;
  readonly direction: Direction;
}

/** How the AWS Load Balancer Controller and Kubernetes' cloud provider describe the rules that they manage. */
const CONTROLLERS_RULE = /^(elbv2\.k8s\.aws|kubernetes\.io)\//;

export function changeRules(takeover: Takeover): RuleChanges {
  const { state } = takeover;
  const written = writtenGroups(takeover);
  const matches = written.flatMap(({ outline, group }) => matchRules(takeover, outline, group));
  const isOurs = ({ rule }: DeployedRule): boolean => rule.id !== undefined && state.isOurs(rule.id);
  const adopted = matches.filter((match) => !isOurs(match));
  const matched = new Set(matches.map(({ rule }) => rule));

  // A `removed` block takes all instances of a resource or none.
  const toForget = new Set(adopted.map(({ rule }) => blockOf(rule)).filter((block) => block !== undefined));
  const isForgotten = ({ rule }: DeployedRule): boolean => toForget.has(blockOf(rule) as string);
  const forgotten = toForget.size > 0 ? state.inventory.groups.all.flatMap(rulesOf).filter(isForgotten) : [];

  const inlineBlocks = written
    .filter(({ outline, group }) => !outline.spec && state.resources.has(group.name.text))
    .flatMap(({ outline, group }) =>
      unique(outline.rules.map((rule) => rule.direction)).map((direction) => ({ group, direction })),
    );
  const inline = inlineBlocks.filter(({ group, direction }) => seemInline(group, direction)).flatMap(unownedRules);
  return {
    moves: matches.filter(isOurs).map(({ rule, to }) => ({ from: rule.id as string, to })),
    adopted,
    kept: [...forgotten, ...inline].filter(({ rule }) => !matched.has(rule)),
    forgotten: new Map(
      [...groupBy(forgotten, ({ rule }) => blockOf(rule) as string)].map(([block, rules]) => [
        block,
        unique(rules.map(({ rule }) => rule.id as string)),
      ]),
    ),
    inlineBlocks: inlineBlocks.filter((blocks) => unownedRules(blocks).length > 0),
  };
}

function matchRules(takeover: Takeover, outline: GroupOutline, group: SecurityGroup): MatchedRule[] {
  const existing = new Map(group.rules.map((rule) => [keyOfRule(rule), rule]));
  const deployable = outline.rules.flatMap((planned) => {
    const peer = takeover.deployed(planned.peer.text);
    return peer === undefined ? [] : { planned, key: ruleKey(planned.direction, planned.traffic, peer) };
  });
  return [...groupBy(deployable, ({ key }) => key)].flatMap(([key, [{ planned }, twin]]) => {
    if (twin) {
      const both = `${describeRule(outline, planned)} is the same as that for ${inFile(twin.planned.peer.text)}`;
      fail('duplicate-rule', outline.cluster.path, `${both}, and EC2 refuses the second. Write both in one way.`);
    }
    const rule = existing.get(key);
    return rule ? { group, rule, to: takeover.inModule(ruleAddress(takeover.stack, outline, planned)) } : [];
  });
}

/** The deployed groups on which the module has rules. */
export function writtenGroups(takeover: Takeover): { outline: GroupOutline; group: SecurityGroup }[] {
  const { stack, state } = takeover;
  const byId = new Map(state.inventory.groups.all.map((group) => [group.name.key, group]));
  const deployed = stack.outline.groups.flatMap((outline) => {
    const id = takeover.deployed(outline.plan.id.text);
    return id === undefined ? [] : { outline, id };
  });
  return [...groupBy(deployed, ({ id }) => id)].flatMap(([id, [{ outline }, twin]]) => {
    const { path } = outline.cluster;
    if (twin) {
      const names = [outline, twin.outline].map(({ plan }) => inFile(plan.id.text)).join(' and ');
      fail('duplicate-rule', path, `${names} are the same security group, ${id}. Write it in one way everywhere.`);
    }
    const group = byId.get(id);
    if (group && state.resources.get(group.name.text)?.type === 'aws_default_security_group') {
      const problem = `${group.name.text} removes every rule that it does not list itself.`;
      fail(
        'unwritable-group',
        path,
        `${problem} Give ${outline.parties[0]} another group, or use { peerGroup: ${id} }.`,
      );
    }
    return group ? { outline, group } : [];
  });
}

export function peerKindOf({ kind, cidr }: Peer): RulePeer['kind'] {
  return kind === 'range' ? (cidr as Cidr).family : kind;
}

function rulesOf(group: SecurityGroup): DeployedRule[] {
  return group.rules.map((rule) => ({ group, rule }));
}

function unownedRules({ group, direction }: InlineBlocks): DeployedRule[] {
  return rulesOf(group).filter(({ rule }) => rule.direction === direction && rule.id === undefined);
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
function blockOf({ id }: Rule): string | undefined {
  const address = id === undefined ? undefined : parseAddress(id);
  return address && [...address.modules.map((step) => step.replace(/\[.*/s, '')), address.block].join('.');
}
