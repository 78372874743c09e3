// Finds fields in text that is known to be valid JSON: one value, or several in a row. A library's scanner makes a token
// of everything, and takes three times as long as parsing did. This only counts brackets where nothing is sought.
import { byStep, type Sought } from './seek-yaml';

const [QUOTE, BACKSLASH, COMMA, SPACE, BYTE_ORDER_MARK] = [...'"\\, \ufeff'].map((character) =>
  character.charCodeAt(0),
);
const [OPEN_MAPPING, CLOSE_MAPPING, OPEN_LIST, CLOSE_LIST] = [...'{}[]'].map((character) => character.charCodeAt(0));
/** The depth of a dump's list, which may go on for megabytes after the last item that is sought. */
const LONG_LIST = 2;

export function seekInJson(text: string, all: readonly Sought[]): void {
  /** Walks the members or items that start at `from`, and gives the offset after their closing bracket. */
  const walk = (from: number, isMapping: boolean, sought: readonly Sought[], depth: number): number => {
    const byKey = byStep(sought, depth);
    if (byKey.size === 0) return endOfBrackets(text, from);
    let [at, left] = [nextToken(text, from), all.length];
    for (let index = 0; at < text.length && !isClosing(text.charCodeAt(at)); index++) {
      const start = at;
      const keyEnd = isMapping ? endOfString(text, at) : at;
      const below = byKey.get(isMapping ? keyAt(text, at, keyEnd) : String(index));
      if (isMapping) at = nextToken(text, text.indexOf(':', keyEnd) + 1);
      for (const each of below ?? []) each.offset = start;

      const code = text.charCodeAt(at);
      if (!isOpening(code)) at = code === QUOTE ? endOfString(text, at) : endOfWord(text, at);
      else at = below ? walk(at + 1, code === OPEN_MAPPING, below, depth + 1) : endOfBrackets(text, at + 1);
      left -= below?.length ?? 0;
      if (left === 0 && !isMapping && depth <= LONG_LIST) return text.length;
      at = nextToken(text, at);
    }
    return at + 1;
  };
  walk(0, false, all, 0);
}

function keyAt(text: string, start: number, end: number): string {
  const key = text.slice(start + 1, end - 1);
  return key.includes('\\') ? (JSON.parse(`"${key}"`) as string) : key;
}

function isOpening(code: number): boolean {
  return code === OPEN_MAPPING || code === OPEN_LIST;
}

function isClosing(code: number): boolean {
  return code === CLOSE_MAPPING || code === CLOSE_LIST;
}

function isSeparator(code: number): boolean {
  return code <= SPACE || code === COMMA || code === BYTE_ORDER_MARK;
}

function nextToken(text: string, from: number): number {
  let at = from;
  while (at < text.length && isSeparator(text.charCodeAt(at))) at++;
  return at;
}

/** Of a number, `true`, `false` or `null`. */
function endOfWord(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && !isSeparator(text.charCodeAt(at)) && !isClosing(text.charCodeAt(at))) at++;
  return at;
}

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length) {
    const code = text.charCodeAt(at++);
    if (code === QUOTE) break;
    if (code === BACKSLASH) at++;
  }
  return at;
}

/** `from` is inside the brackets. */
function endOfBrackets(text: string, from: number): number {
  let at = from;
  for (let depth = 1; depth > 0 && at < text.length;) {
    const code = text.charCodeAt(at++);
    if (code < QUOTE) continue;
    if (code === QUOTE) at = endOfString(text, at - 1);
    else if (isOpening(code)) depth++;
    else if (isClosing(code)) depth--;
  }
  return at;
}
