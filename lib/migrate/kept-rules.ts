// The user's rules that the module does not have, and whose code has to go. Each becomes a resource of its own.
import { wrappedComment } from '../emit/comment';
import { resourceHead, RULE_TYPES } from '../emit/terraform/addresses';
import { Expression, hclBlock, hclMap, type Value } from '../files/hcl';
import { ruleArguments } from '../files/terraform-rule';
import type { SecurityGroup } from '../inventory/inventory';
import { ALL_TRAFFIC, describeTraffic } from '../model/traffic';
import { type DeployedRule, type MatchedRule, peerKindOf, peerWithAccount } from './rules';
import type { Takeover } from './takeover';

export interface KeptResource extends MatchedRule {
  readonly lines: readonly string[];
}

export function keptResources(takeover: Takeover, rules: readonly DeployedRule[]): KeptResource[] {
  const { stack, state } = takeover;
  const outputs = new Map([...takeover.groups].map(([group, { name }]) => [name.key, stack.names.ofGroup(group)]));
  const valueOf = (id: string): Value => {
    const output = outputs.get(id);
    return output === undefined ? state.inRootModule(id) : new Expression(state.inModule(output));
  };
  const taken = new Set(state.resources.keys());

  return rules.map((deployed) => {
    const { group, rule } = deployed;
    const stem = addressOf(takeover, deployed);
    let to = stem;
    for (let count = 2; taken.has(to); count++) to = `${stem}_${count}`;
    taken.add(to);

    const { traffic, peer, description } = rule;
    const peerValue = peerWithAccount(deployed) ?? valueOf(peer.name.key);
    const own = {
      description: description || undefined,
      ...ruleArguments(valueOf(group.name.key), traffic, peerKindOf(peer), peerValue),
    };
    return { ...deployed, to, lines: [...about(deployed), ...hclBlock(resourceHead(to), own, tagsOf(deployed))] };
  });
}

function addressOf({ stack, state }: Takeover, { group, rule }: DeployedRule): string {
  const { direction, traffic, peer } = rule;
  // Many modules call their group `this`, so the modules' names and the keys stay.
  const labelOf = ({ name }: SecurityGroup): string => name.text.replace(/\b(module|aws_\w+)\./g, '');
  const peerGroup = state.inventory.groups.find(peer.name);
  const words = [
    describeTraffic(traffic),
    direction === 'in' ? 'from' : 'to',
    peerGroup ? labelOf(peerGroup) : peer.name.key,
  ];
  return `${RULE_TYPES[direction]}.${stack.names.spelling.join([labelOf(group), ...words])}`;
}

function about({ group, rule: { id, direction, traffic, peer } }: DeployedRule): string[] {
  const origin =
    id === undefined ? `Was inline in ${group.name.text}, or was made outside this state.` : `Was part of ${id}.`;
  const isAllowAll = direction === 'out' && traffic.protocol === ALL_TRAFFIC.protocol && peer.cidr?.prefix === 0;
  return wrappedComment(isAllowAll ? `${origin} Keep it, unless you mean to close outbound.` : origin);
}

function tagsOf({ rule: { id, at } }: DeployedRule): string[] {
  const tags = id === undefined ? [] : at.get('values').get('tags').members();
  return tags.length > 0 ? hclMap('tags', Object.fromEntries(tags.map((tag) => [tag.key, tag.text()]))) : [];
}
