// Follows a plan's references through variables and outputs, to where a value may come from.
import { type Field, isMapping } from '../../../files/field';
import { unique } from '../../../model/collections';
import { Memo } from '../values';
import { INDEX } from './address';
import { type Block, type PlanModules, referencesIn, type Scope } from './plan-modules';
import { leavesOf, type TerraformResource } from './resource';

export type Source =
  /** The path has no indexes. It is empty for a splat or a computed index, behind which a plan shows no attribute. */
  | { readonly kind: 'attribute'; readonly resource: TerraformResource; readonly path: string }
  | { readonly kind: 'constant'; readonly value: unknown }
  /** A local value, of which a plan says nothing. It may be made of anything in its module. */
  | { readonly kind: 'hidden'; readonly scope: Scope }
  /** Says that the expression may take only some of its other sources. */
  | { readonly kind: 'choice' };

const CHOICE: Source = { kind: 'choice' };
const REFERENCE = new RegExp(String.raw`^((?:data\.)?[\w-]+)\.([\w-]+)(${INDEX})?(.*)$`, 's');
const INDEXES = new RegExp(INDEX, 'g');
const OWN_KEY = /^(each\.key|count\.index)$/;

export class PlanSources {
  private readonly memo = new Memo();
  private readonly followed = new Map<string, Source[]>();
  private readonly unknownPaths = new Map<string, string[]>();
  private readonly reaches = new Map<Scope, Source[]>();

  /** `unknowns` has each resource's `after_unknown`, by its address. */
  public constructor(
    private readonly modules: PlanModules,
    private readonly variables: Field,
    private readonly unknowns: ReadonlyMap<string, unknown>,
  ) {}

  /** One list for each reference of the expression. `mayBeByOwnKey` is false if an index may be any other's. */
  public byReference(block: Block, expression: Field, mayBeByOwnKey = true): Source[][] {
    const references = referencesIn(expression);
    const indexed = mayBeByOwnKey ? indexedBy(references) : undefined;
    const own = indexed === undefined ? undefined : this.instanceOf(block, indexed);
    return own ? [own] : references.map((reference) => this.follow(block, reference));
  }

  public of(block: Block, expression: Field): Source[] {
    const constant = expression.hasAny('constant_value') ? [constantOf(expression.get('constant_value'))] : [];
    return unique([...constant, ...this.byReference(block, expression).flat()]);
  }

  /** All that a local value of this module can be made of. */
  public inReachOf(start: Scope): Source[] {
    const known = this.reaches.get(start);
    if (known) return known;
    const [scopes, found] = [new Set([start]), new Set<Source>()];
    for (const scope of scopes) {
      for (const source of this.visibleIn(scope)) {
        if (source.kind === 'hidden') scopes.add(source.scope);
        else found.add(source);
      }
    }
    this.reaches.set(start, [...found]);
    return [...found];
  }

  /** The paths of the attributes that are not known until the plan is applied. */
  public unknownPathsOf({ name }: TerraformResource): string[] {
    const paths =
      this.unknownPaths.get(name.text) ??
      leavesOf(this.unknowns.get(name.text)).flatMap(({ path, value }) => (value === true ? path : []));
    this.unknownPaths.set(name.text, paths);
    return paths;
  }

  private visibleIn(scope: Scope): Source[] {
    const variables = [scope.module.get('variables'), scope.call?.configuration.get('expressions') ?? this.variables];
    return [
      ...[...scope.resources.values()].flatMap((instances) => [...instances.values()].map(wholeOf)),
      ...variables.flatMap((each) => each.members()).flatMap(({ key }) => this.variable(scope, String(key))),
      ...[...scope.children.values()].flatMap((calls) => [...calls.values()].flatMap((each) => this.output(each))),
    ];
  }

  /** `aws_subnet.nodes[each.key]`: the instance that has the block's own key. */
  private instanceOf({ scope, index, siblings }: Block, address: string): Source[] | undefined {
    const resources = scope.resources.get(address);
    const module = address.startsWith('module.') ? scope.children.get(address.slice('module.'.length)) : undefined;
    // The plan does not show the `+ 3` of `[count.index + 3]`.
    if (/^\[\d/.test(index) && (resources ?? module)?.size !== siblings?.size) return undefined;
    const [resource, child] = [resources?.get(index), module?.get(index)];
    return resource ? [wholeOf(resource)] : child && this.output(child);
  }

  /** Each instance of a resource gets the same list, unless the reference is to its own `each.value`. */
  private follow(block: Block, reference: string): Source[] {
    const isOwn = reference.startsWith('each.value');
    const own = isOwn ? this.ownValueOf(block) : undefined;
    if (own) return this.attribute(own, reference.slice('each.value'.length));
    const key = `${block.scope.prefix} ${isOwn ? block.configuration.where : reference}`;
    const sources = this.followed.get(key) ?? (isOwn ? this.anyValueOf(block) : this.sourcesAt(block.scope, reference));
    this.followed.set(key, sources);
    return sources;
  }

  private sourcesAt(scope: Scope, reference: string): Source[] {
    const [, head, name, index, rest] = REFERENCE.exec(reference) ?? [];
    const part = index || rest ? [CHOICE] : [];
    if (OWN_KEY.test(reference) || ['path', 'terraform', 'self'].includes(head)) return [CHOICE];
    if (head === undefined || head === 'local') return [{ kind: 'hidden', scope }];
    if (head === 'var') return [...this.variable(scope, name), ...part];
    const chosen = <T>(instances: ReadonlyMap<string, T> = new Map()): T[] =>
      index === undefined ? [...instances.values()] : ([instances.get(index) ?? []].flat() as T[]);
    if (head === 'module') {
      const [, output, inner] = /^\.([\w-]+)(.*)$/s.exec(rest) ?? [];
      const children = chosen(scope.instancesOf(name));
      const sources = children.flatMap((child) => this.output(child, output));
      return children.length === 0 ? this.absentModule(scope, name) : [...sources, ...(inner ? [CHOICE] : [])];
    }
    return chosen(scope.resources.get(`${head}.${name}`)).flatMap((resource) => this.attribute(resource, rest));
  }

  /** A repeated module that has no resources in the plan may still pass its arguments on. */
  private absentModule(scope: Scope, name: string): Source[] {
    const module = scope.module.get('module_calls').get(name).get('module');
    return module.get('resources').items().length > 0 ? [] : [{ kind: 'hidden', scope }];
  }

  /** With `for_each = aws_subnet.nodes`, the instance that has the block's own key. */
  private ownValueOf({ scope, configuration, index }: Block): TerraformResource | undefined {
    const references = referencesIn(configuration.get('for_each_expression'));
    return references.length === 1 ? scope.resources.get(references[0])?.get(index) : undefined;
  }

  private anyValueOf(block: Block): Source[] {
    const { scope, configuration } = block;
    const collection = configuration.get('for_each_expression');
    // The plan leaves out a `for_each` that is a function of constants.
    if (!collection.isSet) return [CHOICE];
    return [...this.once(scope, configuration.where, () => this.of({ ...block, index: '' }, collection)), CHOICE];
  }

  private attribute(resource: TerraformResource, rest: string): Source[] {
    const path = rest.replace(INDEXES, '').replace(/^\./, '');
    const [top] = path.split('.');
    const block = this.modules.blockOf(resource);
    const expression = block.configuration.get('expressions').get(top);
    const marks = this.unknowns.get(resource.name.text);
    const isKnown = !leavesOf(isMapping(marks) ? marks[top] : undefined).some(({ value }) => value === true);
    if (path === '' || /^(id|arn|name)$/.test(path)) return [{ kind: 'attribute', resource, path }];
    if (isKnown || !expression.hasAny('references'))
      return [{ kind: 'attribute', resource, path }, ...(isKnown && /\]$/.test(rest) ? [CHOICE] : [])];
    // An argument, such as a subnet's `vpc_id`, is what the configuration gives it.
    const sources = this.once(block.scope, `${resource.name.text}.${top}`, () => this.of(block, expression));
    return rest === `.${top}` ? sources : [...sources, CHOICE];
  }

  private variable(scope: Scope, name: string): Source[] {
    return this.once(scope, `var.${name}`, () => {
      const { call, module } = scope;
      if (!call) return [constantOf(this.variables.get(name).get('value'))];
      const given = call.configuration.get('expressions').get(name);
      return given.isSet ? this.of(call, given) : [constantOf(module.get('variables').get(name).get('default'))];
    });
  }

  /** Without a name, any of the module's outputs. */
  private output(scope: Scope, name?: string): Source[] {
    const outputs = scope.module.get('outputs');
    if (name === undefined) return [...outputs.members().flatMap(({ key }) => this.output(scope, String(key))), CHOICE];
    const block = { scope, configuration: outputs.get(name), index: '' };
    if (!block.configuration.isSet) return [{ kind: 'hidden', scope }];
    return this.once(scope, `output.${name}`, () => this.of(block, block.configuration.get('expression')));
  }

  private once(scope: Scope, key: string, compute: () => Source[]): Source[] {
    return (this.memo.once(`${scope.prefix} ${key}`, compute) as Source[] | undefined) ?? [{ kind: 'hidden', scope }];
  }
}

/** The `a` of `a[each.key]` or `a[count.index]`, if these are all that an expression refers to. */
export function indexedBy(references: readonly string[]): string | undefined {
  const others = references.filter((each) => !OWN_KEY.test(each));
  return references.length === 2 && others.length === 1 ? others[0] : undefined;
}

function constantOf({ value }: Field): Source {
  return { kind: 'constant', value };
}

function wholeOf(resource: TerraformResource): Source {
  return { kind: 'attribute', resource, path: '' };
}
