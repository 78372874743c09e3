// Works out which resource will have an ID that a plan does not know yet.
import { unique } from '../../../model/collections';
import { Name } from '../../inventory';
import type { Scope } from './plan-modules';
import type { PlanSources, Source } from './plan-sources';
import {
  GROUP,
  implicitOf,
  isDeployed,
  type Kind,
  leavesOf,
  SUBNET,
  type TerraformResource,
  valuesAt,
} from './resource';
import { Untraced } from './untraced';

/** The places in one attribute where an ID of one kind is unknown. Inline rules are all one attribute. */
export interface Holes {
  readonly kind: Kind;
  readonly scope: Scope;
  /** For each reference of the attribute's expression. */
  readonly sources: readonly (readonly Source[])[];
  readonly count: number;
  /** Whether a hole is a whole list. A plan hides all of a set if one member is unknown. */
  readonly isList: boolean;
  /** Set if the holes are in blocks, any of which may be dynamic: the values that those blocks show. */
  readonly shown?: readonly unknown[];
  /** Whether one of those blocks has no hole. */
  readonly hasKnownBlock: boolean;
}

/** What some sources may give. */
interface Yield {
  /** IDs that are not known yet. */
  readonly awaited: Name[];
  readonly known: Name[];
  readonly hiddenIn: Scope[];
  /** It may be any ID at all. */
  isOpen: boolean;
  /** Something may pick among the IDs. */
  hasChoice: boolean;
}

/** Absent if the holes may have any ID. */
type Outcome =
  | { readonly certain: Name | Name[] }
  | { readonly candidates: ReadonlyMap<string, Name>; readonly mayHoldLiterals: boolean }
  | undefined;

/** All the IDs of one kind that a module can see. */
interface Reach {
  readonly candidates: ReadonlyMap<string, Name>;
  readonly isOpen: boolean;
}

/** The AWS provider names an attribute for the IDs that it holds, but for these. */
const HOLDS_ANYTHING = /output|value|result|tags|content|body/;
/** What may hand on any ID, if its result is not known yet. */
const RELAYS = /^(terraform_data|aws_cloudformation_stack|aws_lambda_invocation|awscc_.*)$/;
const TEXT_MAKERS = /^(aws_iam_|tls_|cloudinit_config$|ct_config$|random_(id|integer|password|pet|string|uuid)$)/;
/** Data sources whose results are named for what they hold, like a resource's. */
const LOOKUPS = /^aws_(ami|availability_zones?|caller_identity|eks_addon_version|partition|region|subnet|vpc)$/;

export class PlanTracer {
  private readonly reaches = new Map<Scope, Map<Kind, Reach>>();
  /** The instances of one resource mostly have the very same lists of sources, which may be as long as the plan. */
  private readonly outcomes = new Map<string, Outcome>();
  private readonly listNumbers = new Map<readonly Source[], number>();

  public constructor(private readonly sources: PlanSources) {}

  /** What fills each of the holes if that is certain, and else `unresolved` with what it may be. */
  public trace(holes: Holes, unresolved: () => Name): Name | Name[] {
    const outcome = holes.shown ? this.outcomeOf(holes) : this.sharedOutcomeOf(holes);
    if (!outcome) return unresolved();
    if ('certain' in outcome) return outcome.certain;
    const mayBeLiteral = ({ key }: Name): boolean => holes.kind.id.test(key);
    return new Untraced(unresolved(), outcome.candidates, outcome.mayHoldLiterals ? mayBeLiteral : undefined);
  }

  private sharedOutcomeOf(holes: Holes): Outcome {
    const { listNumbers, outcomes } = this;
    for (const list of holes.sources) if (!listNumbers.has(list)) listNumbers.set(list, listNumbers.size);
    const key = [holes.kind.id, holes.isList, ...holes.sources.map((list) => listNumbers.get(list))].join(' ');
    if (!outcomes.has(key)) outcomes.set(key, this.outcomeOf(holes));
    return outcomes.get(key);
  }

  private outcomeOf(holes: Holes): Outcome {
    const { kind, scope, count, isList, sources, shown } = holes;
    const direct = this.yieldOf(sources.flat(), kind);
    const awaited = byKey(direct.awaited);
    const known = withoutShown(direct.known, shown ?? []);
    const all = byKey([...direct.awaited, ...known]);
    // Like a local value, a dynamic block may be made of anything in its module.
    if (shown && !this.isAccountedFor(holes, direct.hasChoice && known.length < direct.known.length))
      direct.hiddenIn.push(scope);
    const isTraced = awaited.size > 0 && !direct.isOpen && direct.hiddenIn.length === 0;

    if (isTraced && all.size === 1) return { certain: direct.awaited[0] };
    // A splat of groups looks the same as one group that is picked from them.
    const isSplat = kind !== SUBNET && sources.flat().some(isWholeResource);
    if (isTraced && isList && count === 1 && !direct.hasChoice && !isSplat) return { certain: [...all.values()] };

    const reaches = unique(direct.hiddenIn).map((each) => this.reachOf(each, kind));
    const candidates = unionOf([all, ...reaches.map((each) => each.candidates)]);
    const isOpen = [direct, ...reaches].some((each) => each.isOpen) || candidates.size === 0;
    if (isOpen) return undefined;
    // A rule is too much to pin on a group by elimination.
    if (candidates.size === 1 && !isList && kind !== GROUP) return { certain: [...candidates.values()][0] };
    return { candidates, mayHoldLiterals: isList && reaches.length > 0 };
  }

  /**
   * A dynamic block is not in the plan's configuration, so each hole needs a reference of its own, and one that no
   * condition may have passed over.
   */
  private isAccountedFor(holes: Holes, mayHaveChosenKnown: boolean): boolean {
    const { kind, sources, count, shown = [], hasKnownBlock } = holes;
    // A whole resource may be there only to be counted, as in `length(a) > 0 ? [a[0].id] : []`.
    const giving = sources
      .filter((each) => count === 1 || !each.some(isWholeResource))
      .filter((each) => this.yieldOf(each, kind).awaited.length > 0);
    const words = new Set(shown.flatMap((value) => [String(value), ...String(value).split(' ')]));
    const isShown = (value: unknown): boolean => typeof value !== 'boolean' && words.has(String(value));
    // What the blocks do not show may be a condition, which has left one of them without its group.
    const mayBeSwitch = (source: Source): boolean => {
      if (source.kind === 'attribute')
        return !valuesAt(source.resource.attributes, source.path).every(({ value }) => isShown(value));
      if (source.kind !== 'constant') return false;
      const leaves = leavesOf(source.value);
      return leaves.length === 0 || !leaves.every(({ value }) => isShown(value));
    };
    return giving.length >= count && !(hasKnownBlock && (mayHaveChosenKnown || sources.flat().some(mayBeSwitch)));
  }

  /** Known IDs count too: `lookup` and other functions give an unknown result if any part of an argument is unknown. */
  private reachOf(scope: Scope, kind: Kind): Reach {
    const byKind = this.reaches.get(scope) ?? new Map<Kind, Reach>();
    let reach = byKind.get(kind);
    if (!reach) {
      const { awaited, known, isOpen } = this.yieldOf(this.sources.inReachOf(scope), kind, true);
      reach = { candidates: byKey([...awaited, ...known]), isOpen };
      this.reaches.set(scope, byKind.set(kind, reach));
    }
    return reach;
  }

  /** `isWholeReach` says that the sources include whatever their resources' arguments are made of. */
  private yieldOf(sources: readonly Source[], kind: Kind, isWholeReach = false): Yield {
    const found: Yield = { awaited: [], known: [], hiddenIn: [], isOpen: false, hasChoice: false };
    for (const source of sources) {
      if (source.kind === 'choice') found.hasChoice = true;
      else if (source.kind === 'hidden') found.hiddenIn.push(source.scope);
      else if (source.kind === 'constant') addKnown(found, source.value, kind);
      else this.addAttribute(found, source.resource, source.path, kind, isWholeReach);
    }
    return found;
  }

  private addAttribute(found: Yield, resource: TerraformResource, path: string, kind: Kind, isReach: boolean): void {
    const { type, name, isData, attributes } = resource;
    const implicit = kind.implicit?.find(([types, own]) => types.test(type) && [own, ''].includes(path))?.[1];
    const isOwnId = kind.types.test(type) && /^(id|arn|name|)$/.test(path);
    const unknown = this.sources
      .unknownPathsOf(resource)
      .filter((each) => path === '' || `${path}.`.startsWith(`${each}.`) || each.startsWith(`${path}.`));
    const isDeferred = isData && unknown.length > 0;

    if (!isDeferred && (isOwnId || implicit !== undefined)) {
      const id = implicit === undefined ? name : implicitOf(resource, implicit);
      found[isDeployed(resource) || isData ? 'known' : 'awaited'].push(id);
    } else if (unknown.length === 0) {
      addKnown(found, path === '' ? attributes.value : valuesAt(attributes, path).map(({ value }) => value), kind);
    } else if (!TEXT_MAKERS.test(type)) {
      const mayHold = HOLDS_ANYTHING.test(path) || [path, ...unknown].some((each) => kind.heldIn.test(each));
      if (isDeferred) found.isOpen ||= !LOOKUPS.test(type) || isOwnId || mayHold;
      else if (RELAYS.test(type)) found.isOpen = true;
      else if (!type.startsWith('aws_')) found.isOpen ||= path === '' ? !isReach : path !== 'id';
      else if (path !== '' || !isReach) found.isOpen ||= mayHold;
    }
  }
}

function isWholeResource(source: Source): boolean {
  return source.kind === 'attribute' && source.path === '';
}

/** Any value but an ID may be a condition or an index. */
function addKnown(found: Yield, value: unknown, kind: Kind): void {
  const values = leavesOf(value).map((leaf) => leaf.value);
  const ids = values.filter((each): each is string => typeof each === 'string' && kind.id.test(each));
  for (const id of ids) found.known.push(Name.of(id));
  found.hasChoice ||= ids.length === 0 || ids.length < values.length;
}

/** A known ID that another inline rule shows was written there, and is not in the hole. */
function withoutShown(names: readonly Name[], shown: readonly unknown[]): Name[] {
  const left = new Map<unknown, number>();
  for (const text of shown) left.set(text, (left.get(text) ?? 0) + 1);
  return names.filter(({ key }) => {
    const times = left.get(key) ?? 0;
    left.set(key, times - 1);
    return times <= 0;
  });
}

/** The largest is not copied if it has the rest. */
function unionOf(maps: readonly ReadonlyMap<string, Name>[]): ReadonlyMap<string, Name> {
  const [largest, ...rest] = [...maps].sort((a, b) => b.size - a.size);
  const further = rest.flatMap((map) => [...map]).filter(([key]) => !largest.has(key));
  return further.length === 0 ? largest : new Map([...largest, ...further]);
}

function byKey(names: readonly Name[]): Map<string, Name> {
  return new Map(names.map((name) => [name.key, name]));
}
