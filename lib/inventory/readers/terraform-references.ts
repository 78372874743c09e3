import type { Field } from '../../files/field';
import { groupBy, unique } from '../../model/collections';
import type { Name } from '../inventory';
import type { TerraformResource } from './terraform';

/** One instance of a module. */
interface Scope {
  /** What its resources' addresses start with. */
  readonly prefix: string;
  readonly module: Field;
  readonly caller?: { readonly scope: Scope; readonly expressions: Field };
}

const INDEX = String.raw`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`;
const MODULE_STEP = new RegExp(String.raw`^module\.([\w-]+)(${INDEX})?\.?`);
const RESOURCE = new RegExp(String.raw`^(\w+\.[\w-]+)(${INDEX})?`);
const LAST_INDEX = new RegExp(`${INDEX}$`);

/** Traces an ID that a plan does not know yet to the resource that will have it, by the plan's copy of the configuration. */
export class PlanReferences {
  private readonly root: Scope;
  private readonly instances: Map<string, TerraformResource[]>;
  private readonly blocks = new Map<unknown, Map<string, Field[]>>();

  public constructor(configuration: Field, resources: readonly TerraformResource[]) {
    this.root = { prefix: '', module: configuration.get('root_module') };
    this.instances = groupBy(resources, ({ name }) => name.text.replace(LAST_INDEX, ''));
  }

  public isConfigured(address: string, attribute: string): boolean {
    const { block } = this.locate(address);
    // Without the configuration, only what every such resource must have is sure to be there.
    return block
      ? block.get('expressions').get(attribute).isSet
      : /^(security_group|network_acl|subnet)_id$/.test(attribute);
  }

  /** For messages, and for `--role`. */
  public describeExpression(address: string, attribute: string): string {
    const { scope, references } = this.expressionOf(address, attribute);
    return references.length === 1 ? scope.prefix + references[0] : `${address}.${attribute}`;
  }

  /** The resources of these types that the attribute may refer to. Gives nothing if part of it cannot be traced. */
  public targetsOf(address: string, attribute: string, types: RegExp): Name[] | undefined {
    const { scope, references } = this.expressionOf(address, attribute);
    const ownKey = references.includes('each.key') ? LAST_INDEX.exec(address)?.[0] : undefined;
    const targets = this.follow(
      scope,
      references.filter((each) => each !== 'each.key'),
      new Set(),
    )?.filter(({ type }) => types.test(type));
    const ofOwnKey = targets?.filter(({ name }) => ownKey !== undefined && name.text.endsWith(ownKey)) ?? [];
    return targets && unique((ofOwnKey.length > 0 ? ofOwnKey : targets).map(({ name }) => name));
  }

  private follow(scope: Scope, references: readonly string[], seen: Set<string>): TerraformResource[] | undefined {
    const found = references.map((reference) => {
      if (seen.has(scope.prefix + reference)) return [];
      seen.add(scope.prefix + reference);
      return this.followOne(scope, reference, seen);
    });
    return found.every((each) => each !== undefined) ? found.flat() : undefined;
  }

  private followOne(scope: Scope, reference: string, seen: Set<string>): TerraformResource[] | undefined {
    const [head, name] = reference.split(/[.[]/);
    if (head === 'var') {
      const { caller } = scope;
      return caller ? this.follow(caller.scope, referencesIn(caller.expressions.get(name)), seen) : [];
    }
    const step = MODULE_STEP.exec(reference);
    if (step) {
      const inner = enter(scope, step);
      const output = inner.module.get('outputs').get(reference.slice(step[0].length).split(/[.[]/)[0]);
      return output.isSet ? this.follow(inner, referencesIn(output.get('expression')), seen) : undefined;
    }
    // A plan does not say what a local, a data source or `each.value` is made of.
    const [, address, index] = (head.startsWith('aws_') && RESOURCE.exec(reference)) || [];
    if (address === undefined) return reference === 'count.index' ? [] : undefined;
    const instances = this.instances.get(scope.prefix + address) ?? [];
    return index === undefined ? instances : instances.filter(({ name: { text } }) => text.endsWith(index));
  }

  private expressionOf(address: string, attribute: string): { scope: Scope; references: string[] } {
    const { scope, block } = this.locate(address);
    return { scope, references: block ? referencesIn(block.get('expressions').get(attribute)) : [] };
  }

  private locate(address: string): { scope: Scope; block?: Field } {
    let [scope, rest] = [this.root, address];
    for (let step = MODULE_STEP.exec(rest); step; step = MODULE_STEP.exec(rest)) {
      [scope, rest] = [enter(scope, step), rest.slice(step[0].length)];
    }
    const { module } = scope;
    const byAddress =
      this.blocks.get(module.value) ?? groupBy(module.get('resources').items(), (each) => each.get('address').text());
    this.blocks.set(module.value, byAddress);
    return { scope, block: byAddress.get(rest.replace(LAST_INDEX, ''))?.[0] };
  }
}

function enter(scope: Scope, [, name, index = '']: RegExpExecArray): Scope {
  const call = scope.module.get('module_calls').get(name);
  return {
    prefix: `${scope.prefix}module.${name}${index}.`,
    module: call.get('module'),
    caller: { scope, expressions: call.get('expressions') },
  };
}

/** Terraform lists each reference with all that lead up to it. In JSON syntax, one may also hide in a constant. */
function referencesIn(expression: Field): string[] {
  const listed = expression.items().flatMap((each) =>
    each
      .get('references')
      .items()
      .map((reference) => reference.text()),
  );
  const hidden = [...JSON.stringify(expression.value ?? '').matchAll(/\$\{([\w.[\]-]+)\}/g)].map(
    ([, reference]) => reference,
  );
  const leadsOn = (reference: string, at: number): boolean =>
    at > 0 && [`${reference}.`, `${reference}[`].some((start) => listed[at - 1].startsWith(start));
  return unique([...listed.filter((reference, at) => !leadsOn(reference, at)), ...hidden]);
}
