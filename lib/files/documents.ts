import type { YAMLException } from 'js-yaml';
import { fail } from '../model/errors';
import { Field } from './field';
import { MEGABYTE, type Source } from './source';
import { loadYaml, yamlSchema } from './yaml';

export const DEEPEST_NESTING = 100;
/** The YAML parser needs about twenty times the text's size in memory. */
export const LONGEST_YAML = 64 * MEGABYTE;
/** In characters, with one more for each value. */
const MOST_ADDED_BY_ALIASES = 8 * MEGABYTE;

/** The JSON value, or the YAML documents, that a file holds. There is at least one. */
export function parseDocuments(source: Source): Field[] {
  const values = parse(source).filter((value) => value !== null && value !== '');
  if (values.length === 0) fail(source.name, 'it is empty. If a command was to write it, see whether that failed.');
  refuseRunaway(source, values);
  return values.map((value, index) => Field.root(value, source, index));
}

/** JSON is YAML too, but its own parser takes a quarter of the time. The other one says where a fault is. */
function parse({ name, text }: Source): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch (error) {
    if (text.length > LONGEST_YAML) {
      const limit = `larger than the limit for YAML of ${LONGEST_YAML / MEGABYTE} MB`;
      fail(name, `it is no JSON (${(error as Error).message}), and ${limit}. Write it again as JSON.`);
    }
  }
  try {
    return loadYaml().loadAll(text, { schema: yamlSchema(), maxDepth: DEEPEST_NESTING });
  } catch (error) {
    const { mark, reason, message } = error as YAMLException;
    return fail(
      mark ? `${name}: line ${mark.line + 1}, column ${mark.column + 1}` : name,
      `${reason ?? message}. Give JSON or YAML, whole, and each command's output in a file of its own.`,
    );
  }
}

/** Aliases cost nothing to parse, so this measures what a reader of the values would have to walk. */
function refuseRunaway({ name, text }: Source, values: readonly unknown[]): void {
  let budget = text.length + MOST_ADDED_BY_ALIASES;
  const walk = (value: unknown, depth: number): void => {
    budget -= typeof value === 'string' ? value.length + 1 : 1;
    if (budget < 0) {
      fail(name, `its aliases add more than the limit of ${MOST_ADDED_BY_ALIASES / MEGABYTE} MB. Nest fewer of them.`);
    }
    if (typeof value !== 'object' || value === null) return;
    if (depth > DEEPEST_NESTING) {
      fail(
        name,
        `it is nested deeper than the limit of ${DEEPEST_NESTING} levels, or an alias holds itself. Flatten it.`,
      );
    }
    if (Array.isArray(value)) for (const item of value) walk(item, depth + 1);
    else for (const key in value) walk((value as Record<string, unknown>)[key], depth + 1);
  };
  walk(values, 0);
}
