import { groupBy } from '../model/collections';
import type { Key } from '../model/origin';
import { loadYaml } from './yaml';

/** A field that is looked for. `offset` moves to each step of its path that the text has. */
export interface Sought {
  readonly path: readonly Key[];
  offset: number;
}

/** A mapping, a list or the whole file, while it is being walked. */
interface Frame {
  readonly byKey?: ReadonlyMap<string, readonly Sought[]>;
  readonly isMapping: boolean;
  count: number;
  /** What the last key or index leads to. */
  next?: readonly Sought[];
}

/** By the step of their paths at `depth`. */
export function byStep(sought: readonly Sought[], depth: number): Map<string, Sought[]> {
  return groupBy(
    sought.filter(({ path }) => path.length > depth),
    ({ path }) => String(path[depth]),
  );
}

export function seekInYaml(text: string, sought: readonly Sought[]): void {
  const { parseEvents, getScalarValue, EVENT_ID } = loadYaml();
  const stack: Frame[] = [];
  const file: Frame = { byKey: byStep(sought, 0), isMapping: false, count: 0 };
  for (const event of parseEvents(text, { maxDepth: Infinity })) {
    if (event.type === EVENT_ID.POP) stack.pop();
    else if (event.type === EVENT_ID.DOCUMENT) stack.push(file);
    else {
      const frame = stack[stack.length - 1];
      const isScalar = event.type === EVENT_ID.SCALAR;
      const index = frame.count++;
      const isValue = frame.isMapping && index % 2 === 1;
      if (!frame.isMapping) frame.next = frame.byKey?.get(String(index));
      else if (!isValue) frame.next = isScalar ? frame.byKey?.get(getScalarValue(text, event)) : undefined;
      const offset = event.type === EVENT_ID.ALIAS ? event.anchorStart : isScalar ? event.valueStart : event.start;
      if (!isValue && offset >= 0) for (const each of frame.next ?? []) each.offset = offset;
      if (isScalar || event.type === EVENT_ID.ALIAS) continue;
      const byKey = frame.next && byStep(frame.next, stack.length);
      stack.push({ byKey, isMapping: event.type === EVENT_ID.MAPPING, count: 0 });
    }
  }
}
