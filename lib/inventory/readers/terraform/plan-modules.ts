// A plan's copy of the configuration. Of each expression it has only the references, or the value if there are none.
import type { Field } from '../../../files/field';
import { groupBy } from '../../../model/collections';
import { INDEX } from './address';
import type { TerraformResource } from './resource';

const MODULE_STEP = new RegExp(String.raw`^module\.([\w-]+)(${INDEX})?\.`);
const LAST_INDEX = new RegExp(`${INDEX}$`);
const MODULE_INSTANCE = new RegExp(String.raw`^module\.[\w-]+${INDEX}$`);

/** A resource or a module call, with the instance's own `[index]`. */
export interface Block {
  readonly scope: Scope;
  /** Not set if the plan lacks the configuration. */
  readonly configuration: Field;
  readonly index: string;
  /** All instances of the resource or the call, by their index. */
  readonly siblings?: ReadonlyMap<string, unknown>;
}

/** One instance of a module. */
export class Scope {
  /** By their address in the module, and then by their index. */
  public readonly resources = new Map<string, Map<string, TerraformResource>>();
  /** By the call's name, and then by its index. */
  public readonly children = new Map<string, Map<string, Scope>>();

  public constructor(
    /** What its resources' addresses start with. */
    public readonly prefix: string,
    public readonly module: Field,
    public readonly call?: Block,
  ) {}

  /** A module that has no resources is not among the children until it is asked for. */
  public instancesOf(name: string): ReadonlyMap<string, Scope> {
    if (!this.children.has(name) && !isRepeated(this.module.get('module_calls').get(name))) this.child(name, '');
    return this.children.get(name) ?? new Map();
  }

  public child(name: string, index: string): Scope {
    const instances = this.children.get(name) ?? new Map<string, Scope>();
    const configuration = this.module.get('module_calls').get(name);
    const prefix = `${this.prefix}module.${name}${index}.`;
    const call = { scope: this, configuration, index, siblings: instances };
    const child = instances.get(index) ?? new Scope(prefix, configuration.get('module'), call);
    this.children.set(name, instances.set(index, child));
    return child;
  }
}

export class PlanModules {
  public readonly root: Scope;
  private readonly blocks = new Map<string, Block>();
  private readonly configurations = new Map<unknown, Map<string, Field[]>>();

  public constructor(configuration: Field, resources: readonly TerraformResource[]) {
    this.root = new Scope('', configuration.get('root_module'));
    for (const resource of resources) this.put(resource);
  }

  /** A resource that the plan forgets has no configuration. */
  public blockOf({ name }: TerraformResource): Block {
    const { root } = this;
    return this.blocks.get(name.text) ?? { scope: root, configuration: root.module.with(undefined), index: '' };
  }

  /** Adds it, or replaces the one that has its address. */
  public put(resource: TerraformResource): void {
    let [scope, rest] = [this.root, resource.name.text];
    for (let step = MODULE_STEP.exec(rest); step; step = MODULE_STEP.exec(rest)) {
      [scope, rest] = [scope.child(step[1], step[2] ?? ''), rest.slice(step[0].length)];
    }
    const [address, index] = [rest.replace(LAST_INDEX, ''), LAST_INDEX.exec(rest)?.[0] ?? ''];
    scope.resources.set(address, (scope.resources.get(address) ?? new Map()).set(index, resource));
    const configuration = this.configurationsIn(scope.module).get(address)?.[0] ?? scope.module.with(undefined);
    this.blocks.set(resource.name.text, { scope, configuration, index, siblings: scope.resources.get(address) });
  }

  /** A resource that must have an instance, and has none. OpenTofu gives no other sign of `-target`. */
  public leftOut(scope = this.root): Field | undefined {
    const isLeftOut = (block: Field): boolean =>
      block.get('mode').value === 'managed' && !isRepeated(block) && !scope.resources.has(block.get('address').text());
    for (const { key } of scope.module.get('module_calls').members()) scope.instancesOf(String(key));
    const children = [...scope.children.values()].flatMap((instances) => [...instances.values()]);
    return (
      scope.module.get('resources').items().find(isLeftOut) ?? children.map((each) => this.leftOut(each)).find(Boolean)
    );
  }

  private configurationsIn(module: Field): Map<string, Field[]> {
    const byAddress =
      this.configurations.get(module.value) ??
      groupBy(module.get('resources').items(), (each) => each.get('address').text());
    this.configurations.set(module.value, byAddress);
    return byAddress;
  }
}

function isRepeated(block: Field): boolean {
  return block.hasAny('count_expression', 'for_each_expression');
}

export function isExpression(field: Field): boolean {
  return field.hasAny('constant_value') || (field.hasAny('references') && Array.isArray(field.get('references').value));
}

/** Of an expression, or of all in a block. A reference comes as often as it is written. */
export function referencesIn(expression: Field): string[] {
  if (Array.isArray(expression.value)) return expression.items().flatMap(referencesIn);
  if (typeof expression.value !== 'object') return [];
  if (!isExpression(expression)) return expression.members().flatMap(referencesIn);
  const listed = expression
    .get('references')
    .items()
    .map((reference) => reference.text());
  // Terraform follows each reference with all that lead up to it.
  const leadsUp = (reference: string, at: number): boolean =>
    at > 0 &&
    !MODULE_INSTANCE.test(listed[at - 1]) &&
    [`${reference}.`, `${reference}[`].some((start) => listed[at - 1].startsWith(start));
  // In JSON syntax, a reference may also hide in a constant.
  const hidden = JSON.stringify(expression.get('constant_value').value ?? '').matchAll(/\$\{([\w.[\]-]+)\}/g);
  return [...listed.filter((each, at) => !leadsUp(each, at)), ...[...hidden].map(([, reference]) => reference)];
}
