// Security groups and their rules.
import type { Field } from '../../../files/field';
import { FAMILIES, type Family } from '../../../model/cidr';
import { groupBy } from '../../../model/collections';
import { ALL_TRAFFIC, type Direction } from '../../../model/traffic';
import { Name, type Rule, type SecurityGroup } from '../../inventory';
import type { Uncertainty } from '../../uncertainty';
import { nameIfAny, readName } from '../fields';
import { type Declarations, describe, noteUnknownKeys } from './declarations';
import { Either } from './names';
import { allowAll, anywhere, ruleKeysOf, rulesOf, type WrittenRule } from './rules';
import type { Declared } from './stack';

const GROUP_KEYS = ['GroupName', 'GroupDescription', 'VpcId', 'Tags', 'SecurityGroupIngress', 'SecurityGroupEgress'];

export function describeGroups(declarations: Declarations): void {
  for (const declared of declarations.ofEc2('SecurityGroup')) {
    const { props, uncertainty } = declared;
    const groupName = props.get('GroupName').textIfAny();
    const group = describe(declarations.inventory.groups, declared, [groupName]);
    [group.groupName, group.description] = [groupName, props.get('GroupDescription').textIfAny()];
    if (uncertainty) group.gaps.push(uncertainty);
    noteUnknownKeys(group, declared, props, GROUP_KEYS);
  }
}

export class GroupRules {
  /** By the key of their group, from all templates. */
  private readonly separateOutbound: ReadonlyMap<string, readonly Declared[]>;

  public constructor(private readonly declarations: Declarations) {
    this.separateOutbound = groupBy(declarations.ofEc2('SecurityGroupEgress'), (rule) => this.targetOf(rule).key);
  }

  public read(): void {
    for (const group of this.declarations.ofEc2('SecurityGroup')) this.readInline(group);
    for (const rule of this.declarations.ofEc2('SecurityGroupIngress')) this.readSeparate(rule, 'in');
    for (const rule of this.declarations.ofEc2('SecurityGroupEgress')) this.readSeparate(rule, 'out');
  }

  /** What a VPC's default group and an EKS cluster's group start with: all from each other, and all outbound. */
  public addInitialRules(group: SecurityGroup, families: readonly Family[], allowsItself = true): void {
    const { name, at } = group;
    group.addRules(() => [
      ...(allowsItself ? [allowAll('in', { kind: 'group', name }, at)] : []),
      ...families.map((family) => this.atRisk(allowAll('out', anywhere(family), at), name)),
    ]);
  }

  private readInline(declared: Declared): void {
    const { name, at, props } = declared;
    const group = this.declarations.inventory.groups.mention(name, at);
    const inbound = inlineRules(props.get('SecurityGroupIngress'), 'in', group);
    const outbound = inlineRules(props.get('SecurityGroupEgress'), 'out', group);
    const written = [...inbound, ...outbound];
    for (const rule of written) noteUnknownKeys(group, declared, rule.props, ruleKeysOf(rule.direction));
    group.addRules(() =>
      written.flatMap((rule) => this.rulesOf(rule, declared)).map((rule) => this.atRisk(rule, name)),
    );

    // A group that is given no outbound rule allows all.
    const uncertainties = [
      ...outbound.map(({ uncertainty }) => uncertainty),
      ...unresolvedIn(props.get('SecurityGroupEgress')),
      ...(this.separateOutbound.get(name.key) ?? []).map((rule) => this.declarations.uncertaintyOf(rule, name)),
    ];
    if (uncertainties.includes(undefined)) return;
    group.addRules(() => FAMILIES.map((family) => allowAll('out', anywhere(family), at, uncertainties[0])));
  }

  private readSeparate(rule: Declared, direction: Direction): void {
    const { name, at, props } = rule;
    const target = this.targetOf(rule);
    const group = this.declarations.inventory.groups.mention(target, at);
    const uncertainty = this.declarations.uncertaintyOf(rule, target);
    noteUnknownKeys(group, rule, props, [...ruleKeysOf(direction), 'GroupId', 'GroupName']);
    group.addRules(() => this.rulesOf({ direction, props, at, id: name.text, uncertainty }, rule));
  }

  private rulesOf(rule: WrittenRule, { name }: Declared): Rule[] {
    return rulesOf(rule, (peer) => this.declarations.groupMeant(peer, name.stack));
  }

  private atRisk(rule: Rule, group: Name): Rule {
    const { direction, traffic, peer, uncertainty } = rule;
    const isAllowAll = direction === 'out' && traffic.protocol === ALL_TRAFFIC.protocol && peer.cidr?.prefix === 0;
    return isAllowAll && this.separateOutbound.has(group.key)
      ? { ...rule, uncertainty: uncertainty ?? { kind: 'allowAllMayBeDropped' } }
      : rule;
  }

  private targetOf({ name, props }: Declared): Name {
    const target =
      nameIfAny(props.get('GroupId')) ?? nameIfAny(props.get('GroupName')) ?? readName(props.get('GroupId'));
    return this.declarations.groupMeant(target, name.stack);
  }
}

function unresolvedIn({ value }: Field): Uncertainty[] {
  const names = [value].flat().filter((each): each is Name => each instanceof Name && !(each instanceof Either));
  return names.map(({ text }) => ({ kind: 'unresolvedValue', name: text }));
}

/** Both outcomes of an `Fn::If` that is not settled count, as uncertain rules. */
function inlineRules(
  field: Field,
  direction: Direction,
  group: SecurityGroup,
  uncertainty?: Uncertainty,
): WrittenRule[] {
  const { value } = field;
  if (value instanceof Either) {
    return value.parts.flatMap((outcome) => inlineRules(field.with(outcome), direction, group, value.uncertainty));
  }
  if (Array.isArray(value)) return field.items().flatMap((item) => inlineRules(item, direction, group, uncertainty));
  if (value instanceof Name) group.gaps.push({ kind: 'unresolvedRules', name: value.text });
  return field.isSet && !(value instanceof Name) ? [{ direction, props: field, at: field, uncertainty }] : [];
}
