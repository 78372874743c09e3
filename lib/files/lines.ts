// Where in its file a field is. The parsers keep no positions, so the text is walked once more, for all fields at once.
import { groupBy } from '../model/collections';
import type { Field } from './field';
import { seekInJson } from './seek-json';
import { type Sought, seekInYaml } from './seek-yaml';
import type { Source } from './source';

/** Counted from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
  /** The column after the line's last character. */
  readonly endColumn: number;
}

/** Where each field starts, or else the nearest thing around it that the file spells out. In the order of `fields`. */
export function positionsOf(fields: readonly Field[]): Position[] {
  const positions = new Array<Position>(fields.length);
  for (const [source, indexes] of groupBy(fields.keys(), (index) => fields[index].source)) {
    const sought = indexes.map((index) => ({ index, path: fields[index].path, offset: 0 }));
    seek(source, sought);
    const positionAt = lineCounter(source.text);
    for (const { index, offset } of sought.sort((a, b) => a.offset - b.offset)) positions[index] = positionAt(offset);
  }
  return positions;
}

export function linesOf(fields: readonly Field[]): Map<Field, number> {
  return new Map(positionsOf(fields).map(({ line }, index) => [fields[index], line]));
}

function seek({ text }: Source, sought: readonly Sought[]): void {
  (/^\s*[{[]/.test(text) ? seekInJson : seekInYaml)(text, sought);
}

/** It takes offsets in rising order. */
function lineCounter(text: string): (offset: number) => Position {
  const endFrom = (offset: number): number => {
    const newline = text.indexOf('\n', offset);
    return newline < 0 ? text.length : newline;
  };
  let [line, start, end] = [1, 0, endFrom(0)];
  return (offset) => {
    for (; end < offset; line++) {
      start = end + 1;
      end = endFrom(start);
    }
    return { line, column: offset - start + 1, endColumn: end - start + (text[end - 1] === '\r' ? 0 : 1) };
  };
}
