// A plan leaves out what is not known until it is applied, and marks the places in a tree of its own.
import { type Field, isMapping } from '../../../files/field';
import { unique } from '../../../model/collections';
import { type Inventory, Name } from '../../inventory';
import { type Block, isExpression, PlanModules, referencesIn } from './plan-modules';
import { indexedBy, PlanSources, type Source } from './plan-sources';
import { PlanTracer } from './plan-tracing';
import { GROUP, KINDS, leavesOf, PREFIX_LIST, type TerraformResource } from './resource';

/** Without the configuration, these are taken for what the provider fills in. Any other may have been given. */
const COMPUTED =
  /^(id|arn|name|ingress|egress|entry|subnet_ids|ipv6_cidr_block|default_\w+|\w+\.cluster_security_group_id)$/;
/** A block that the provider fills in. A dynamic one would show its arguments. */
const COMPUTED_BLOCK = /\.launch_template\.override$/;
/** The provider fills these in if they are given null. */
const OPTIONAL = /^(source_security_group_id|vpc_security_group_ids|security_groups|subnet_ids?|subnets)$/;
const PEER = /^(source|referenced)_security_group_id$/;
const LIST = /(s|_list|vpc_zone_identifier)$/;

/** A place in a resource's values. */
interface Place {
  /** Without indexes. */
  readonly path: string;
  /** As a user would write it. */
  readonly text: string;
  /** What the configuration has for it. */
  readonly expression: Field;
  /** Set if the expression is not the place's own, but that of a whole attribute, or is not in the plan. */
  readonly whole?: { readonly value: unknown; readonly marks: unknown };
}

export class PlanValues {
  public readonly modules: PlanModules;
  public readonly sources: PlanSources;
  /** Whether an ID was traced through a list or an index, of which the plan does not show all. */
  public hasAssumed = false;
  private readonly tracer: PlanTracer;

  /** `unknowns` has each resource's `after_unknown`, by its address. */
  public constructor(
    root: Field,
    resources: readonly TerraformResource[],
    private readonly unknowns: ReadonlyMap<string, unknown>,
    private readonly inventory: Inventory,
  ) {
    this.modules = new PlanModules(root.get('configuration'), resources);
    this.sources = new PlanSources(this.modules, root.get('variables'), unknowns);
    this.tracer = new PlanTracer(this.sources);
  }

  /** With a `Name` for each unknown value that the configuration gives. The rest are only the provider's to fill in. */
  public filled(resource: TerraformResource): TerraformResource {
    const { name, attributes } = resource;
    const block = this.modules.blockOf(resource);
    const place = { path: '', text: name.text, expression: block.configuration.get('expressions') };
    const value = this.merge(block, attributes.value, marksOf(resource, this.unknowns.get(name.text)), place);
    return { ...resource, attributes: attributes.with(value) };
  }

  private merge(block: Block, value: unknown, marks: unknown, place: Place): unknown {
    if (marks === true) return this.standIn(block, place);
    const { path, text, expression } = place;
    if (Array.isArray(marks)) {
      const items: unknown[] = Array.isArray(value) ? value : [];
      const length = Math.max(items.length, marks.length);
      // Several blocks may be in another order than the configuration's, or come from a dynamic block.
      const isOneBlock = length === 1 && Array.isArray(expression.value) && expression.value.length === 1;
      const inner = isOneBlock ? { expression: expression.item(0) } : { whole: place.whole ?? { value, marks } };
      const at = (index: number): Place => ({ ...place, ...inner, text: `${text}[${index}]` });
      return Array.from({ length }, (_, index) => this.merge(block, items[index], marks[index], at(index))).flat();
    }
    if (!isMapping(marks)) return value;
    const known = isMapping(value) ? value : {};
    const whole = place.whole ?? (path !== '' && isExpression(expression) ? { value, marks } : undefined);
    const filled = Object.entries(marks).map(([key, each]) => {
      const inner = { path: path === '' ? key : `${path}.${key}`, text: `${text}.${key}`, whole };
      return [
        key,
        this.merge(block, known[key], each, { ...inner, expression: whole ? expression : expression.get(key) }),
      ];
    });
    return { ...known, ...Object.fromEntries(filled) };
  }

  private standIn(block: Block, { path, text, expression: all, whole }: Place): unknown {
    if (COMPUTED_BLOCK.test(path) || (COMPUTED.test(path) && !all.isSet)) return undefined;
    if (!whole && !all.isSet && block.configuration.isSet) return undefined;
    const key = path.slice(path.lastIndexOf('.') + 1);
    const isBlocks = Array.isArray(all.value) && whole !== undefined;
    const expression = isBlocks ? all.with(all.items().map((each) => each.get(key).value)) : all;
    const kind = KINDS.find(({ heldIn }) => heldIn.test(path));
    const holes = whole ? leavesOf(whole.marks).filter(({ value }) => value === true) : [];
    const references = referencesIn(expression);
    const isList = LIST.test(key) && !text.endsWith(']');
    const unresolved = (): Name => {
      // The same reference is the same value, unless it is one of several instances or the block may be dynamic.
      // A list of ranges may have any that are written out beside it, also 0.0.0.0/0.
      const [only, ...more] = unique(references);
      const isShared =
        more.length === 0 &&
        !(isList && !kind) &&
        holes.length <= references.length &&
        (kind ? /^(local|var|data)\./ : /^(?!each\.)/).test(only ?? 'each.');
      return this.inventory.unresolved(isShared ? block.scope.prefix + only : text);
    };
    if (!kind) return unresolved();
    const sources = this.sources.byReference(block, expression, !(PEER.test(path) && isAmongOwn(block, references)));
    const isNull = (source: Source): boolean => source.kind === 'constant' && leavesOf(source.value).length === 0;
    if (OPTIONAL.test(path) && sources.length > 0 && sources.every((list) => list.length > 0 && list.every(isNull)))
      return undefined;

    const ownHoles = holes.filter((hole) => hole.path === '' || hole.path.endsWith(key));
    // A description may have an ID in it, and so account for a reference.
    const rivals = [...ownHoles, ...holes.filter((hole) => hole.path === 'description')];
    const name = this.tracer.trace(
      {
        kind,
        scope: block.scope,
        sources,
        count: Math.max(rivals.length, 1),
        isList,
        shown: whole && leavesOf(whole.value).map(({ value }) => value),
        hasKnownBlock: Array.isArray(whole?.value) && whole.value.length > ownHoles.length,
      },
      unresolved,
    );
    if (name instanceof Name && !name.isResolved) return this.inventory.other(name);
    // An app's firewall file may refer to an endpoint's prefix list.
    if (kind === PREFIX_LIST) for (const each of [name].flat()) this.inventory.other(each);
    this.hasAssumed ||= (isList && kind === GROUP) || indexedBy(references) !== undefined;
    return name;
  }
}

/** The provider refuses a source group beside `self` or a range, so there an unknown one is its own to fill in. */
function marksOf({ type, attributes }: TerraformResource, marks: unknown): unknown {
  if (type !== 'aws_security_group_rule' || !isMapping(marks)) return marks;
  const hasOtherPeer =
    attributes.get('self').value === true ||
    ['cidr_blocks', 'ipv6_cidr_blocks'].some((key) => attributes.get(key).items().length > 0);
  return hasOtherPeer ? { ...marks, source_security_group_id: false } : marks;
}

/**
 * Whether a rule's peer is picked by an index from the groups among which the rule's own is. A plan shows the same for
 * `a[count.index]` as for `a[1 - count.index]`, and here both are usual.
 */
function isAmongOwn({ configuration }: Block, references: readonly string[]): boolean {
  const own = referencesIn(configuration.get('expressions').get('security_group_id'));
  const all = own.some((each) => each.startsWith('each.value'))
    ? referencesIn(configuration.get('for_each_expression'))
    : own;
  return all.some((each) => each === indexedBy(references));
}
