import { fail, quote } from '../model/errors';
import { type Key, keyPath } from '../model/origin';
import type { Source } from './source';

export function isMapping(value: unknown): value is Record<string, unknown> {
  // Not by the prototype itself, which differs between JavaScript contexts.
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null
  );
}

/** A value of a file that knows its place, so that whoever finds fault with it can say where it is. */
export class Field {
  public static root(value: unknown, source: Source, document: number): Field {
    return new Field(value, source, document);
  }

  private constructor(
    public readonly value: unknown,
    public readonly source: Source,
    public readonly key: Key,
    private readonly parent?: Field,
  ) {}

  public get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** The document's index in the file, and the keys that lead here from it. */
  public get path(): Key[] {
    return [...(this.parent?.path ?? []), this.key];
  }

  /** The whole document that it is part of. */
  public get document(): Field {
    return this.parent?.document ?? this;
  }

  /** `file.json: Resources.Group.Properties.Tags[0]`. */
  public get where(): string {
    const keys = this.path.slice(1);
    return keys.length > 0 ? `${this.source.name}: ${keyPath(keys)}` : this.source.name;
  }

  public fail(problem: string): never {
    return fail('bad-content', this.where, problem);
  }

  /** Refuses the value because it is not a `what`, and gives an `example` of one. */
  public refuse(what: string, example: string): never {
    return this.fail(
      `${this.isSet ? `${quote(this.value)} is not a valid ${what}` : `the ${what} is missing`}. Give ${example}.`,
    );
  }

  /** Another value in the same place. */
  public with(value: unknown): Field {
    return new Field(value, this.source, this.key, this.parent);
  }

  public get(key: string): Field {
    const mapping = this.mapping();
    return new Field(
      Object.prototype.hasOwnProperty.call(mapping, key) ? mapping[key] : undefined,
      this.source,
      key,
      this,
    );
  }

  /** Whether it is a mapping with one of these keys. */
  public hasAny(...keys: string[]): boolean {
    const { value } = this;
    return isMapping(value) && keys.some((key) => key in value);
  }

  /** Of a mapping. One that is not set has none. */
  public members(): Field[] {
    return Object.keys(this.mapping()).map((key) => this.get(key));
  }

  /** Of a list. A lone value counts as a list of one, and one that is not set as empty. */
  public items(): Field[] {
    if (Array.isArray(this.value)) return this.value.map((item, index) => new Field(item, this.source, index, this));
    return this.isSet ? [this] : [];
  }

  /** Of a list. */
  public item(index: number): Field {
    return new Field((this.value as unknown[])[index], this.source, index, this);
  }

  public text(): string {
    const { value } = this;
    return typeof value === 'string' || typeof value === 'number'
      ? String(value).trim()
      : this.refuse('string', 'text');
  }

  /** For what is only ever shown or compared, and may as well be absent. */
  public textIfAny(): string | undefined {
    return typeof this.value === 'string' && this.value !== '' ? this.value : undefined;
  }

  public integer(what: string, lowest: number, highest: number): number {
    const { value } = this;
    const number = typeof value === 'string' && /^\s*-?\d+\s*$/.test(value) ? Number(value) : value;
    if (typeof number === 'number' && Number.isInteger(number) && number >= lowest && number <= highest) return number;
    return this.refuse(what, highest === Infinity ? 'a whole number' : `a whole number from ${lowest} to ${highest}`);
  }

  /** False unless it is set. */
  public flag(): boolean {
    const text = String(this.value ?? false).toLowerCase();
    return text === 'true' || (text !== 'false' && this.refuse('boolean', 'true or false'));
  }

  private mapping(): Record<string, unknown> {
    if (!this.isSet) return {};
    return isMapping(this.value) ? this.value : this.refuse('mapping', 'names and values');
  }
}
