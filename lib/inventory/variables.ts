// What a firewall file's `$name` stands for.
import { resolve } from 'node:path';
import { isMapping } from '../files/field';
import { parseCidr } from '../model/cidr';
import { groupBy, uniqueBy } from '../model/collections';
import { alphanumericName, type AppStack, type TemplateReference } from '../model/firewall';
import { type Inventory, Name, unresolvedName, type ValueScope } from './inventory';
import { referencesIn } from './readers/terraform/plan-modules';

/** Text, or a resource or an unresolved value of the inventory. */
export type VariableValue = string | Name;

export class VariableResolver {
  /** The names that were asked for. */
  public readonly used = new Set<string>();
  private readonly references: ReadonlyMap<string, TemplateReference>;
  private readonly scopesByPath: ReadonlyMap<string, readonly ValueScope[]>;

  /** `inventory` has the stacks' templates. */
  public constructor(
    private readonly inventory: Inventory,
    private readonly parameters: ReadonlyMap<string, string>,
    stacks: readonly AppStack[],
  ) {
    this.references = new Map(stacks.flatMap(({ references }) => [...references]));
    this.scopesByPath = groupBy(inventory.scopes, ({ root }) => resolve(root.source.name));
  }

  /** Whether an app's firewall file says what the name is. */
  public isAppReference(name: string): boolean {
    return this.references.has(name);
  }

  /** There is at least one. */
  public valuesOf(name: string): VariableValue[] {
    this.used.add(name);
    const reference = this.references.get(name);
    const found = reference ? this.evaluate(reference) : this.lookUp(name);
    const values = [found].flat().map((each) => (typeof each === 'number' ? String(each) : each));
    const isUsable = (each: unknown): each is VariableValue =>
      (typeof each === 'string' && each !== '') || each instanceof Name;
    return values.length > 0 && values.every(isUsable) ? values : [unresolvedName(name)];
  }

  /** Gives nothing unless all of its values are text. */
  public textsOf(name: string): string[] | undefined {
    const values = this.valuesOf(name);
    // The file's reader refuses an empty value, which is mostly a shell variable that is not set.
    if (this.parameters.get(name) === '') return [''];
    if (!values.every((value) => typeof value === 'string')) return undefined;
    // A template's range may have host bits, which EC2 clears. One from the command line is held to the file's rules.
    return this.parameters.has(name) ? values : values.map((text) => parseCidr(text)?.cidr.text ?? text);
  }

  private evaluate({ template, value }: TemplateReference): unknown {
    return this.scopesByPath.get(resolve(template))?.[0].evaluate?.(value);
  }

  /** Files that disagree settle nothing. */
  private lookUp(name: string): unknown {
    const given = this.parameters.get(name);
    if (given !== undefined) return given.split(',').map((item) => item.trim());
    return only(this.valuesOfVariable(name) ?? this.valuesOfReference(name) ?? this.valuesOfArgument(name));
  }

  /**
   * Gives nothing if no file has such a parameter or variable. A CDKTF stack's file writes `$var.office`, and "render
   * cloudformation" makes `$vpc_id` the parameter `VpcId`.
   */
  private valuesOfVariable(name: string): unknown[] | undefined {
    for (const spelling of [name, name.replace(/^var\./, ''), alphanumericName(name)]) {
      const declaring = this.inventory.scopes.filter(({ variableNames }) => variableNames.includes(spelling));
      if (declaring.length > 0)
        return declaring.map((scope) => scope.valueOfVariable(spelling)).filter((value) => !isMapping(value));
    }
    return undefined;
  }

  /** A resource by its logical ID or address, or one of its attributes. Gives nothing if the files have neither. */
  private valuesOfReference(name: string): unknown[] | undefined {
    const { groups, subnets, vpcs, others } = this.inventory;
    const resources = [...groups.all, ...subnets.all, ...vpcs.all].map((resource) => resource.name);
    const spellings = [name, `var.${name}`, name.replace(/\.id$/, '')];
    const named = [...resources, ...others.values()].filter(({ text }) => spellings.includes(text));
    if (named.length > 0) return named;
    const attribute = this.inventory.valueOfAttribute(name);
    return attribute === undefined ? undefined : [attribute];
  }

  /**
   * What a plan's root module passes to a rendered module. A plan hides the functions around a reference, so only a
   * constant or an ID counts.
   */
  private valuesOfArgument(name: string): unknown[] {
    const expressions = this.inventory.moduleArguments.map((all) => all.get(name)).filter(({ isSet }) => isSet);
    return expressions.flatMap((expression) => {
      const [reference, ...others] = referencesIn(expression);
      if (reference === undefined) return [expression.get('constant_value').value];
      return (others.length === 0 && reference.endsWith('.id') && this.valuesOfReference(reference)) || [undefined];
    });
  }
}

function only(values: readonly unknown[]): unknown {
  const distinct = uniqueBy(values, (value) => JSON.stringify(value));
  return distinct.length === 1 ? distinct[0] : undefined;
}
