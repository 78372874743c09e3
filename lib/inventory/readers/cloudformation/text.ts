// Fn::Join, Fn::Sub and Fn::Split, on text that may have holes.
import { Name } from '../../inventory';
import { isText, Joined, spell } from './names';

/** No ID, range or port comes near it, and text that is built from itself would grow without end. */
const LONGEST_TEXT = 4096;

/** Gives nothing if one of the parts is a list or a mapping. */
export function concatenate(parts: readonly unknown[], scope: string): string | Name | undefined {
  const pieces: (string | Name)[] = [];
  let length = 0;
  for (const part of parts.flatMap((each): readonly unknown[] => (each instanceof Joined ? each.pieces : [each]))) {
    if (!isText(part) && !(part instanceof Name)) return undefined;
    const piece = part instanceof Name ? part : String(part);
    length += spell(piece).length;
    if (length > LONGEST_TEXT) return undefined;
    if (typeof piece === 'string' && typeof pieces.at(-1) === 'string')
      pieces.push(`${pieces.pop() as string}${piece}`);
    else if (piece !== '') pieces.push(piece);
  }
  return pieces.length > 1 ? new Joined(pieces, scope) : (pieces[0] ?? '');
}

export function join(items: readonly unknown[], glue: string, scope: string): string | Name | undefined {
  const given = items.filter((item) => item !== undefined);
  return concatenate(
    given.flatMap((item, index) => (index === 0 ? [item] : [glue, item])),
    scope,
  );
}

/** `${!Name}` stands for the text `${Name}`. */
export function substitute(text: string, valueOf: (name: string) => unknown): unknown[] {
  return text
    .split(/\$\{([^{}]*)\}/)
    .map((part, at) => (at % 2 === 0 ? part : part.startsWith('!') ? `\${${part.slice(1)}}` : valueOf(part.trim())));
}

/** Gives nothing if a hole may hold the separator too. A resource's ID holds none. */
export function split(value: unknown, separator: string, scope: string): unknown[] | undefined {
  const items: unknown[][] = [[]];
  for (const piece of value instanceof Joined ? value.pieces : [value]) {
    if (!isText(piece) && !(piece instanceof Name && piece.isResolved)) return undefined;
    const [first, ...rest] = isText(piece) ? String(piece).split(separator) : [piece];
    items[items.length - 1].push(first);
    for (const each of rest) items.push([each]);
  }
  return items.map((pieces) => concatenate(pieces, scope));
}
