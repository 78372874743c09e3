// The rules to add, as HCL for a plan or a state, and as JSON for a configuration in that syntax.
import type { NewRule } from '../../analyze/finding';
import type { Field } from '../../files/field';
import { type Attributes, Expression, hclBlock, type Value } from '../../files/hcl';
import { type Inventory, type Name, type Resource, type Rule, RuleHolder } from '../../inventory/inventory';
import { formatOf } from '../../inventory/read-inventory';
import { type Address, parseAddress } from '../../inventory/readers/terraform/address';
import { AWS_DIRECTIONS } from '../../model/traffic';
import { claim, indented, jsonLine, placeholderNote, placeholderOf, type Snippet, wordsOf } from './snippet';
import { aclEntry, jsonAttributes, newStyleRule, oldStyleRule } from './terraform-fields';
import { moduleAt, referenceFrom } from './terraform-references';

export class TerraformWriter {
  private readonly taken: Set<string>;
  /** By a group's key: the groups that the inline rules written so far name. */
  private readonly added = new Map<string, Name[]>();

  public constructor(
    private readonly inventory: Inventory,
    rules: readonly NewRule[],
  ) {
    const ids = [...new Set(rules.map(({ on }) => on))].flatMap(rulesOf).flatMap(({ id }) => id ?? []);
    this.taken = new Set(ids.map((id) => parseAddress(id)?.block.split('.').at(-1) ?? id));
  }

  public write(rule: NewRule): Snippet {
    const { on, peer } = rule;
    const home = parseAddress(on.name.text) ?? parseAddress(rulesOf(on).at(0)?.id ?? '');
    const modules = home?.modules ?? [];
    const notes: string[] = [];
    if (modules.some((step) => step.endsWith(']'))) notes.push('Every instance of the module will get these rules.');
    const valueOf = (name: Name): Value => {
      const value = this.valueOf(name, on.at.document, modules);
      if (value === undefined) notes.push(placeholderNote(name));
      return value ?? placeholderOf(name);
    };
    const far = peer.cidr?.text ?? valueOf(peer.name);
    if (!home || !isInline(rule, home)) return { ...this.resource(rule, valueOf(on.name), far, modules), notes };

    if (peer.kind === 'group' && peer.name.key !== on.name.key && !this.link(on, peer.name)) {
      notes.push(
        `Inline, a rule of ${on.name.text} for ${this.textOf(peer.name)} would make a cycle. So first move all inline rules of ${on.name.text} to resources of their own, or Terraform will remove this one.`,
      );
      return { ...this.resource(rule, valueOf(on.name), far, modules), notes };
    }
    if (isDeployedWithoutConfiguration(on, home))
      notes.push(
        'These files suggest that its rules are inline. If they are managed elsewhere, add this one there: an inline block removes them.',
      );
    return { ...inlineBlock(rule, home, far), notes };
  }

  private resource(rule: NewRule, owner: Value, far: Value, modules: readonly string[]): Omit<Snippet, 'notes'> {
    const { on, direction, ruleNumber } = rule;
    const isOldStyle = rulesOf(on).some(({ id }) =>
      parseAddress(id ?? '')?.block.startsWith('aws_security_group_rule.'),
    );
    const [type, attributes]: [string, Attributes] =
      ruleNumber !== undefined
        ? ['aws_network_acl_rule', aclEntry(rule, far, owner)]
        : isOldStyle
          ? ['aws_security_group_rule', oldStyleRule(rule, far, owner)]
          : [`aws_vpc_security_group_${AWS_DIRECTIONS[direction]}_rule`, newStyleRule(rule, owner, far)];
    const label = claim(wordsOf(rule).join('_').toLowerCase().replace(/^\d/, '_$&'), this.taken);
    const { document, source } = on.at;
    if (formatOf(document) === 'show') {
      const module = modules.length > 0 ? `the source of ${modules.join('.')}` : 'the root module';
      return {
        place: `Add this to ${module}, in the code behind ${source.name}:`,
        lines: hclBlock(`resource "${type}" "${label}"`, attributes),
      };
    }
    const place = `Add this at the top of resource.${type} in ${source.name}, which you may have to create:`;
    return { place, lines: [`      "${label}": ${jsonLine(jsonAttributes(attributes))},`] };
  }

  /** Gives nothing if the module has no way to it. What is deployed can at least be named by its ID. */
  private valueOf(name: Name, document: Field, from: readonly string[]): Value | undefined {
    const resource = this.resourceOf(name);
    const isJson = formatOf(document) === 'configuration';
    const address =
      !resource?.isDescribed || resource.at.document === document ? parseAddress(this.textOf(name)) : undefined;
    const isCounted = isJson && address?.index === '' && resource?.isDescribed && resource.at.hasAny('count');
    const code = address && referenceFrom(document, from, isCounted ? { ...address, index: '[0]' } : address);
    if (code) return new Expression(code);
    if (isJson && !name.isResolved && /^(var|local)\.[\w-]+$/.test(name.text)) return new Expression(name.text);
    return name.isResolved && /^(sg|pl|acl)-\w+$/.test(name.key) ? name.key : undefined;
  }

  /** Records that an inline rule of `group` names `peer`, unless that one's inline rules lead back to it. */
  private link(group: Resource, peer: Name): boolean {
    const blockOf = (name: Name): string => this.textOf(name).replace(/\[[^[]*\]$/, '');
    const reached = new Map([[peer.key, peer]]);
    for (const name of reached.values()) {
      if (blockOf(name) === blockOf(group.name)) return false;
      const inline = this.inventory.groups
        .find(name)
        ?.rules.filter(({ id, peer: { kind } }) => !id && kind === 'group');
      for (const next of [...(inline ?? []).map((each) => each.peer.name), ...(this.added.get(name.key) ?? [])])
        reached.set(next.key, next);
    }
    this.added.set(group.name.key, [...(this.added.get(group.name.key) ?? []), peer]);
    return true;
  }

  private resourceOf(name: Name): Resource | undefined {
    const { groups, acls, prefixLists } = this.inventory;
    return groups.find(name) ?? acls.find(name) ?? prefixLists.find(name);
  }

  /** A rule of a state has its peer's ID, and the peer itself knows its address. */
  private textOf(name: Name): string {
    return (this.resourceOf(name)?.name ?? name).text;
  }
}

function rulesOf(resource: Resource): readonly Rule[] {
  return resource instanceof RuleHolder ? (resource as RuleHolder<Rule>).rules : [];
}

/** Terraform removes every rule that a resource with inline blocks does not list, so the two ways must not be mixed. */
function isInline({ on, direction }: NewRule, home: Address): boolean {
  if (!on.isDescribed || home.attribute !== '' || home.block.startsWith('data.')) return false;
  if (home.block.startsWith('aws_default_') || configurationOf(on, home)?.hasAny(AWS_DIRECTIONS[direction]))
    return true;
  const sameWay = rulesOf(on).filter((rule) => rule.direction === direction);
  const rules = sameWay.length > 0 ? sameWay : rulesOf(on);
  return rules.length > 0 && rules.every(({ id }) => id === undefined);
}

/** Once it is deployed, a resource lists all its rules, whoever added them. */
function isDeployedWithoutConfiguration(on: Resource, home: Address): boolean {
  const isDeployed = formatOf(on.at.document) === 'show' && on.at.get('values').get('id').isSet;
  return (
    isDeployed && !home.block.startsWith('aws_default_') && !configurationOf(on, home)?.hasAny('ingress', 'egress')
  );
}

/** A plan's expressions for the resource. They lack dynamic blocks. */
function configurationOf({ at }: Resource, { modules, block }: Address): Field | undefined {
  const resources = moduleAt(at.document, modules).get('resources').items();
  return resources.find((each) => each.get('address').value === block)?.get('expressions');
}

function inlineBlock(rule: NewRule, { modules, block, index }: Address, far: Value): Omit<Snippet, 'notes'> {
  const { on, direction, ruleNumber } = rule;
  const [key, file] = [AWS_DIRECTIONS[direction], on.at.source.name];
  const attributes = ruleNumber === undefined ? oldStyleRule(rule, far) : aclEntry(rule, far);
  if (formatOf(on.at.document) === 'configuration') {
    const place = `Add this at the top of the list resource.${block}.${key} in ${file}, which you may have to create:`;
    return { place, lines: [`          ${jsonLine(jsonAttributes(attributes, null))},`] };
  }
  const place = `Add this inside ${block}${modules.length > 0 ? ` of ${modules.join('.')}` : ''}, in the code behind ${file}:`;
  if (index === '') return { place, lines: indented(hclBlock(key, attributes), 2) };
  // A plain block would be on every instance of the resource.
  const only = `  for_each = ${index.startsWith('["') ? 'each.key' : 'count.index'} == ${index.slice(1, -1)} ? [1] : []`;
  return {
    place,
    lines: indented([`dynamic "${key}" {`, only, ...indented(hclBlock('content', attributes), 2), '}'], 2),
  };
}
