import type { YAMLException } from 'js-yaml';
import { fail } from '../model/errors';
import { Field } from './field';
import { LooseIndentation } from './loose-indentation';
import { MEGABYTE, type Source } from './source';
import { loadYaml, yamlSchema } from './yaml';

const DEEPEST_NESTING = 100;
/** The YAML parser needs about twenty times the text's size in memory. */
const LONGEST_YAML = 64 * MEGABYTE;
/** In characters, with one more for each value. */
const MOST_ADDED_BY_ALIASES = 8 * MEGABYTE;

const WAY_OUT = 'Give valid JSON or YAML, whole.';

interface Parsed {
  /** The text that the values were read from. It has the lines of the file. */
  readonly source: Source;
  readonly values: unknown[];
}

/** The JSON values, or the YAML documents, that a file holds. There is at least one. */
export function parseDocuments(given: Source): Field[] {
  const { source, values } = parse(given);
  const roots = values.map((value, index) => Field.root(value, source, index));
  const documents = roots.filter(({ value }) => value !== null && value !== '');
  if (documents.length === 0)
    fail('unreadable-file', source.name, 'it is empty. If a command was to write it, see whether that failed.');
  refuseRunaway(source, values);
  return documents;
}

/** As YAML, JSON would take four times as long, and a comment in it would become part of the next key. */
function parse(source: Source): Parsed {
  return /^\s*[{[]/.test(source.text) ? { source, values: parseJson(source) } : parseYaml(source);
}

/** `cat` joins several values. `JSON.parse` stops where the next one starts, and says where that is. */
function parseJson(source: Source): unknown[] {
  const values: unknown[] = [];
  const starts = [0];
  for (;;) {
    const start = starts[values.length];
    const rest = source.text.slice(start);
    const parsed = tryJson(rest);
    if (!(parsed instanceof JsonFault)) return [...values, parsed];

    const end = offsetOf(parsed.message, rest);
    // Each of the joined files may have had a byte order mark.
    const [next] = /^\ufeff?\s*(?=[{[])/.exec(rest.slice(end)) ?? [];
    const value = next === undefined ? parsed : tryJson(rest.slice(0, end));
    if (next === undefined || value instanceof JsonFault) return refuseJson(source, start + end, parsed.message);
    values.push(value);
    starts.push(start + end + next.length);
  }
}

class JsonFault {
  public constructor(public readonly message: string) {}
}

function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    return new JsonFault((error as SyntaxError).message);
  }
}

function refuseJson({ name, text }: Source, offset: number, message: string): never {
  const before = text.slice(0, offset);
  const column = before.length - before.lastIndexOf('\n');
  const cause = message.replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, '');
  return fail('bad-syntax', `${name}: line ${before.split('\n').length}, column ${column}`, `${cause}. ${WAY_OUT}`);
}

/** V8 gives a position, or the ten characters on either side of the fault, or neither at the end of the text. */
function offsetOf(message: string, text: string): number {
  const [, position] = /at position (\d+)/.exec(message) ?? [];
  const [, token, isCut, around] = /^Unexpected token '(.+?)', (\.\.\.)?"(.*)"/s.exec(message) ?? [];
  if (around === undefined) return Number(position ?? text.length);
  return isCut ? text.indexOf(around) + 10 : text.indexOf(token);
}

function parseYaml({ name, text: given }: Source): Parsed {
  if (given.length > LONGEST_YAML) {
    fail(
      'over-limit',
      name,
      `it is larger than the limit for YAML of ${LONGEST_YAML / MEGABYTE} MB. Write it again as JSON.`,
    );
  }
  const loose = new LooseIndentation(given);
  for (;;) {
    const { text } = loose;
    try {
      const values = loadYaml().loadAll(text, { schema: yamlSchema(), maxDepth: DEEPEST_NESTING });
      return { source: { name, text }, values };
    } catch (error) {
      if (loose.mend(error as YAMLException)) continue;
      const { mark, reason, message } = loose.causeOf(error as YAMLException);
      return fail(
        'bad-syntax',
        mark ? `${name}: line ${mark.line + 1}, column ${mark.column + 1}` : name,
        `${reason ?? message}.${aboutNoBreakSpace(text)} ${WAY_OUT}`,
      );
    }
  }
}

/** Text that is pasted from a web page may have these. They look like spaces, and YAML takes them for letters. */
function aboutNoBreakSpace(text: string): string {
  const at = text.indexOf('\u00a0');
  return at < 0
    ? ''
    : ` Line ${text.slice(0, at).split('\n').length} has a no-break space: replace it with a plain one.`;
}

/** Aliases cost nothing to parse, so this measures what a reader of the values would have to walk. */
function refuseRunaway({ name, text }: Source, values: readonly unknown[]): void {
  let budget = text.length + MOST_ADDED_BY_ALIASES;
  const walk = (value: unknown, depth: number): void => {
    budget -= typeof value === 'string' ? value.length + 1 : 1;
    if (budget < 0) {
      fail(
        'over-limit',
        name,
        `its aliases add more than the limit of ${MOST_ADDED_BY_ALIASES / MEGABYTE} MB. Nest fewer of them.`,
      );
    }
    if (typeof value !== 'object' || value === null) return;
    if (depth > DEEPEST_NESTING) {
      fail(
        'over-limit',
        name,
        `it is nested deeper than the limit of ${DEEPEST_NESTING} levels, or an alias holds itself. Flatten it.`,
      );
    }
    if (Array.isArray(value)) for (const item of value) walk(item, depth + 1);
    else for (const key in value) walk((value as Record<string, unknown>)[key], depth + 1);
  };
  walk(values, 0);
}
