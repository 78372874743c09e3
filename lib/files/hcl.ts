// Writes Terraform's language, laid out as `terraform fmt` would.
import { paragraphs } from '../model/plain-text';

/** Code, where a string would be quoted. */
export class Expression {
  public constructor(public readonly code: string) {}
}

export type Value = string | number | boolean | Expression | readonly Value[];
/** Those that are not set are left out. */
export type Attributes = Readonly<Record<string, Value | undefined>>;

/** A block. `parts` follow the attributes, each after an empty line: nested blocks, maps and more attributes. */
export function hclBlock(head: string, attributes: Attributes, ...parts: (readonly string[])[]): string[] {
  const body = paragraphs([hclAttributes(attributes), ...parts]);
  return [`${head} {`, ...body.map((line) => line && `  ${line}`), '}'];
}

export function hclAttributes(attributes: Attributes): string[] {
  const given = Object.entries(attributes).filter((entry): entry is [string, Value] => entry[1] !== undefined);
  const width = given.reduce((widest, [key]) => Math.max(widest, widthOf(key)), 0);
  return given.map(([key, value]) => `${key}${' '.repeat(width - widthOf(key))} = ${hclValue(value)}`);
}

/** An attribute whose value is a map with any text as keys. */
export function hclMap(name: string, entries: Readonly<Record<string, string>>): string[] {
  const quoted = Object.entries(entries).map(([key, value]) => [hclValue(key), value] as const);
  return hclBlock(`${name} =`, Object.fromEntries(quoted));
}

export function hclValue(value: Value): string {
  if (value instanceof Expression) return value.code;
  if (typeof value === 'object') return `[${value.map(hclValue).join(', ')}]`;
  if (typeof value !== 'string') return String(value);
  // HCL lacks JSON's \b and \f. A line separator or a change of direction would mislead whoever reads the code.
  return JSON.stringify(withoutTemplates(value)).replace(/\\.|[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, (text) => {
    const character = { '\\b': '\b', '\\f': '\f' }[text] ?? text;
    return character.length > 1 ? text : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

/** In HCL and in Terraform's JSON, `${` would start an expression and `%{` a directive. */
export function withoutTemplates(text: string): string {
  return text.replace(/([$%])\{/g, '$1$1{');
}

/** `terraform fmt` counts a letter and its accents as one column. */
function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...new Intl.Segmenter().segment(text)].length;
}
