import type { FileValue } from '../../files/file-value';
import { fail, quote } from '../../model/errors';
import { variableText } from '../../model/firewall';
import { VARIABLE } from '../notation';
import { type FirewallFile, qualified, textOf } from './open';

/** The text that a variable holds, if it is known. A list gives several. */
export type VariableValues = (name: string) => readonly string[] | undefined;

/** Reads a file's IDs and ranges, any of which may be a `$name`. */
export class Variables {
  public constructor(
    public readonly file: FirewallFile,
    private readonly valuesOf: VariableValues,
  ) {}

  /** A variable gives its values or, if those are not known, a text that stands for it. */
  public texts(value: FileValue): readonly string[] {
    // JSON has numbers, and an account's ID looks like one.
    const text = typeof value.value === 'number' ? String(value.value) : textOf(value);
    if (text === '') fail('bad-hosts', value, 'it is empty. Give an ID, a range or a $name.');
    if (!text.startsWith('$')) return [text];
    const [, braced, bare] =
      VARIABLE.exec(text) ??
      fail('bad-hosts', value, `${quote(text)} is not a valid variable. Write $ and one name, such as $vpc_id.`);
    const name = qualified(this.file, braced ?? bare);
    return this.valuesOf(name) ?? [variableText(name)];
  }

  public text(value: FileValue): string {
    const texts = this.texts(value);
    if (texts.length === 1) return texts[0];
    return fail(
      'bad-hosts',
      value,
      `${quote(value.value)} has ${texts.length} values, where one belongs. Give it one.`,
    );
  }
}
