import type { InputSyntax } from '../model/cluster';
import { LONGEST_TEXT, MOST_TAGS, ROLE_TAG } from '../model/description';
import { fail, quote } from '../model/errors';
import type { Origin } from '../model/origin';
import { readEntries, readText } from './values';

const LONGEST_TAG_KEY = 128;
const LONGEST_TAG_VALUE = 256;

const NOT_FOR_GROUPS = /[^a-zA-Z0-9 ._\-:/()#,@[\]+=&;{}!$*]/u;
/** CloudFormation replaces this wherever it stands, and has no escape for it. */
const DYNAMIC_REFERENCE = '{{resolve:';

/** A group's name or description. Either identifies the group, so it is refused and never altered. */
export function readGroupText(where: Origin, value: unknown, syntax: InputSyntax): string {
  const text = readBoundedText(where, value, 1, LONGEST_TEXT, syntax);
  const misfit = NOT_FOR_GROUPS.exec(text)?.[0];
  if (misfit === undefined) return text;
  return fail(
    'bad-text',
    where,
    `${quote(text)} has ${quote(misfit)}, which EC2 refuses. Use letters, digits, spaces and ._-:/()#,@[]+=&;{}!$* only.`,
  );
}

export function readGroupName(where: Origin, value: unknown, syntax: InputSyntax): string {
  const name = readGroupText(where, value, syntax);
  if (name.trim().toLowerCase() === 'default')
    fail('bad-text', where, `${quote(name)} is the name of the VPC's own group. Rename it.`);
  return /^\s*sg-/i.test(name)
    ? fail('bad-text', where, `${quote(name)} starts with sg-, which EC2 refuses. Rename it.`)
    : name;
}

export function readTags(where: Origin, value: unknown, syntax: InputSyntax): Record<string, string> {
  const entries = readEntries(where, value);
  if (entries.length > MOST_TAGS)
    fail('bad-text', where, `${entries.length} tags are too many for EC2. Give at most ${MOST_TAGS}.`);
  return Object.fromEntries(
    entries.map(([key, text]) => {
      readBoundedText(where.at(key), key, 1, LONGEST_TAG_KEY, syntax);
      if (/^aws:/i.test(key) || key === ROLE_TAG)
        fail('bad-text', where.at(key), `the key ${quote(key)} is reserved. Choose another.`);
      return [key, readBoundedText(where.at(key), text, 0, LONGEST_TAG_VALUE, syntax)];
    }),
  );
}

function readBoundedText(
  where: Origin,
  value: unknown,
  shortest: number,
  longest: number,
  syntax: InputSyntax,
): string {
  const text = readText(where, value);
  if (text.includes(DYNAMIC_REFERENCE)) {
    fail(
      'bad-text',
      where,
      `${quote(text)} would be read as a dynamic reference. Reword it${syntax.notation === 'props' ? ', or pass a token if you mean one' : ''}.`,
    );
  }
  const { length } = Array.from(text);
  if (syntax.kindOf(text) !== 'token' && (length < shortest || length > longest)) {
    fail('bad-text', where, `${quote(text)} has ${length} characters. EC2 takes ${shortest} to ${longest}.`);
  }
  return text;
}
