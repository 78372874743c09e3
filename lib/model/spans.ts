// Sets of numbers, each stored as a sorted list of intervals that neither overlap nor touch.

/** An interval that includes `start` and excludes `end`. */
export interface Span<T extends number | bigint> {
  readonly start: T;
  readonly end: T;
}

export function overlap<T extends number | bigint>(a: Span<T>, b: Span<T>): boolean {
  return a.start < b.end && b.start < a.end;
}

export function encloses<T extends number | bigint>(outer: Span<T>, inner: Span<T>): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Sorts the spans, and merges those that overlap or touch. */
export function joined<T extends number | bigint>(spans: readonly Span<T>[]): Span<T>[] {
  const set: Span<T>[] = [];
  for (const span of [...spans].sort((a, b) => (a.start < b.start ? -1 : Number(a.start > b.start)))) {
    const last = set.at(-1);
    if (!last || last.end < span.start) set.push(span);
    else if (last.end < span.end) set[set.length - 1] = { start: last.start, end: span.end };
  }
  return set;
}

/** The numbers of `set` that are not in `cuts`. */
export function without<T extends number | bigint>(set: readonly Span<T>[], cuts: readonly Span<T>[]): Span<T>[] {
  const rest: Span<T>[] = [];
  for (const span of set) {
    let { start } = span;
    for (let at = firstPast(cuts, start); at < cuts.length && cuts[at].start < span.end; at++) {
      if (start < cuts[at].start) rest.push({ start, end: cuts[at].start });
      start = cuts[at].end;
    }
    if (start < span.end) rest.push(start === span.start ? span : { start, end: span.end });
  }
  return rest;
}

/** The intersection of two sets. It goes through the shorter one, and shares the spans of the longer. */
export function common<T extends number | bigint>(a: readonly Span<T>[], b: readonly Span<T>[]): Span<T>[] {
  if (a.length > b.length) return common(b, a);
  const parts = a.map((span) => {
    const part = touching(b, span);
    const last = part.length - 1;
    if (last >= 0 && part[0].start < span.start) part[0] = { start: span.start, end: part[0].end };
    if (last >= 0 && part[last].end > span.end) part[last] = { start: part[last].start, end: span.end };
    return part;
  });
  return parts.length === 1 ? parts[0] : parts.flat();
}

/** Whether two sets have a number in common. */
export function meet<T extends number | bigint>(a: readonly Span<T>[], b: readonly Span<T>[]): boolean {
  if (a.length > b.length) return meet(b, a);
  return a.some((span) => {
    const next = b.at(firstPast(b, span.start));
    return next !== undefined && next.start < span.end;
  });
}

/** Those spans of the set that overlap this one, whole. */
export function touching<T extends number | bigint>(set: readonly Span<T>[], { start, end }: Span<T>): Span<T>[] {
  const last = firstPast(set, end);
  return set.slice(firstPast(set, start), last < set.length && set[last].start < end ? last + 1 : last);
}

/** The index of the first span that holds `number` or lies above it. */
function firstPast<T extends number | bigint>(set: readonly Span<T>[], number: T): number {
  let [low, high] = [0, set.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (set[middle].end <= number) low = middle + 1;
    else high = middle;
  }
  return low;
}
