import { groupBy } from '../model/collections';
import { LONGEST_YAML, pieceStartsOf } from './documents';
import type { Field } from './field';
import type { Source } from './source';
import { loadYaml } from './yaml';

/** The fields that are looked for, as a tree of their keys. */
interface Wanted {
  readonly below: Map<string, Wanted>;
  line?: number;
}

interface Frame {
  readonly wanted?: Wanted;
  readonly isMapping: boolean;
  count: number;
  /** In a mapping: what the last key leads to. */
  next?: Wanted;
}

/** The line on which each field starts, or the nearest thing around it that the file spells out. */
export function linesOf(fields: readonly Field[]): Map<Field, number> {
  const lines = new Map<Field, number>();
  for (const [source, ofSource] of groupBy(fields, (field) => field.source)) {
    const root: Wanted = { below: new Map(), line: 1 };
    const trails = ofSource.map((field) => trailTo(root, field));
    if (source.text.length <= LONGEST_YAML) findLines(source, root);
    trails.forEach((trail, at) => lines.set(ofSource[at], Math.max(...trail.map(({ line = 1 }) => line))));
  }
  return lines;
}

function trailTo(root: Wanted, field: Field): Wanted[] {
  let step = root;
  return field.path.map(String).map((key) => {
    const next = step.below.get(key) ?? { below: new Map() };
    step.below.set(key, next);
    return (step = next);
  });
}

function findLines(source: Source, root: Wanted): void {
  const { text } = source;
  const { parseEvents, getScalarValue, EVENT_ID } = loadYaml();
  let [line, newline] = [1, text.indexOf('\n')];
  const mark = (wanted: Wanted | undefined, offset: number): void => {
    if (!wanted) return;
    for (; newline >= 0 && newline < offset; line++) newline = text.indexOf('\n', newline + 1);
    wanted.line ??= line;
  };

  const stack: Frame[] = [];
  const file: Frame = { wanted: root, isMapping: false, count: 0 };
  const starts = pieceStartsOf(source);
  for (const [at, start] of starts.entries()) {
    const piece = text.slice(start, starts[at + 1]).trimEnd();
    for (const event of parseEvents(piece, { maxDepth: Infinity })) {
      if (event.type === EVENT_ID.POP) stack.pop();
      else if (event.type === EVENT_ID.DOCUMENT) stack.push(file);
      else {
        const frame = stack[stack.length - 1];
        const index = frame.count++;
        const isScalar = event.type === EVENT_ID.SCALAR;
        if (!frame.isMapping) frame.next = frame.wanted?.below.get(String(index));
        else if (index % 2 === 0)
          frame.next = isScalar ? frame.wanted?.below.get(getScalarValue(piece, event)) : undefined;
        if (event.type === EVENT_ID.ALIAS) continue;
        mark(frame.next, start + (isScalar ? event.valueStart : event.start));
        if (!isScalar) stack.push({ wanted: frame.next, isMapping: event.type === EVENT_ID.MAPPING, count: 0 });
      }
    }
  }
}
