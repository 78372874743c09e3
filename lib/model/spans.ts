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
  let first = 0;
  for (const span of set) {
    let { start } = span;
    while (first < cuts.length && cuts[first].end <= start) first++;
    for (let at = first; at < cuts.length && cuts[at].start < span.end; at++) {
      if (start < cuts[at].start) rest.push({ start, end: cuts[at].start });
      start = cuts[at].end;
    }
    if (start < span.end) rest.push({ start, end: span.end });
  }
  return rest;
}

/** The intersection of two sets. */
export function common<T extends number | bigint>(a: readonly Span<T>[], b: readonly Span<T>[]): Span<T>[] {
  return without(a, without(a, b));
}
