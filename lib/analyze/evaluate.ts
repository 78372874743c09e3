// The one evaluator: which packets a list of rules allows.
import { unique } from '../model/collections';
import { common, encloses, overlap } from '../model/spans';
import { type Addresses, intersect, type PacketSet } from './packets';
import { unionOf, withoutAll } from './unions';

/** A security group rule or an ACL entry, as the packets that it matches. */
export interface Matcher extends PacketSet {
  readonly denies?: boolean;
}

export interface Evaluation<T> {
  /** Blocked whichever way the uncertain rules turn out. */
  readonly blocked: PacketSet[];
  /** Blocked or not, depending on them. */
  readonly uncertain: PacketSet[];
  /** The uncertain rules that this depends on. */
  readonly causes: T[];
}

/** The part of `wanted` that is not allowed. The first rule that matches a packet decides, and without one it is blocked. */
export function blockedPart(wanted: PacketSet, allRules: readonly Matcher[]): PacketSet[] {
  const rules = allRules.filter(({ packets }) => overlap(packets, wanted.packets));
  if (rules.length === 0) return wanted.addresses.length > 0 ? [wanted] : [];
  const { start: first, end: last } = wanted.packets;
  const inner = rules
    .flatMap(({ packets }) => [packets.start, packets.end])
    .filter((edge) => first < edge && edge < last);
  const edges = unique([first, ...inner, last]).sort((a, b) => a - b);

  const sets: PacketSet[] = [];
  for (let at = 1; at < edges.length; at++) {
    const packets = { start: edges[at - 1], end: edges[at] };
    const addresses = blockedAddresses(
      wanted.addresses,
      rules.filter((rule) => encloses(rule.packets, packets)),
    );
    const previous = sets.at(-1);
    if (previous?.packets.end === packets.start && areSame(previous.addresses, addresses)) {
      sets[sets.length - 1] = { packets: { ...packets, start: previous.packets.start }, addresses };
    } else if (addresses.length > 0) sets.push({ packets, addresses });
  }
  return sets;
}

export function isCoveredBy(sets: readonly PacketSet[], covering: readonly PacketSet[]): boolean {
  return sets.every((set) => blockedPart(set, covering).length === 0);
}

/** Evaluates once as if every uncertain rule worked against the traffic, and once as if each worked for it. */
export function evaluateBestAndWorstCase<T extends Matcher & { readonly uncertainty?: unknown }>(
  wanted: PacketSet,
  rules: readonly T[],
): Evaluation<T> {
  const atWorst = blockedPart(
    wanted,
    rules.filter(({ uncertainty, denies }) => !uncertainty || denies),
  );
  if (atWorst.length === 0) return { blocked: [], uncertain: [], causes: [] };
  const blocked = blockedPart(
    wanted,
    rules.filter(({ uncertainty, denies }) => !uncertainty || !denies),
  );
  const uncertain = atWorst.flatMap((set) => blockedPart(set, blocked));
  const causes = rules.filter((rule) => rule.uncertainty && uncertain.some((set) => intersect(set, rule)));
  return { blocked, uncertain, causes };
}

/** Neighbouring rules that allow are taken in one step, since each may cut the rest into more pieces. */
function blockedAddresses(wanted: Addresses, rules: readonly Matcher[]): Addresses {
  let [undecided, denied]: Addresses[] = [wanted, []];
  let allowing: Addresses[] = [];
  for (const rule of [...rules, { addresses: wanted, denies: true }]) {
    if (rule.denies) {
      undecided = withoutAll(undecided, allowing);
      denied = unionOf([denied, common(undecided, rule.addresses)]);
      allowing = [];
    }
    allowing.push(rule.addresses);
  }
  return denied;
}

function areSame(a: Addresses, b: Addresses): boolean {
  return a.length === b.length && a.every(({ start, end }, at) => start === b[at].start && end === b[at].end);
}
