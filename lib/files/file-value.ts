import { type Key, keyPath, type Origin } from '../model/origin';
import { type Field, isMapping } from './field';
import { linesOf } from './lines';

/** A value of a file that people write by hand. An error about it names its line, which is looked up only then. */
export class FileValue implements Origin {
  public constructor(
    public readonly field: Field,
    /** Keys that lead on from the field to something that the file does not have. */
    private readonly absentKeys: readonly Key[] = [],
  ) {}

  public get value(): unknown {
    return this.absentKeys.length === 0 ? this.field.value : undefined;
  }

  public get key(): string {
    return String(this.field.key);
  }

  /** A key that is left empty counts as not set. */
  public get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  public at(key: Key): FileValue {
    const { value, field } = this;
    if (typeof key === 'string' && isMapping(value)) return new FileValue(field.get(key));
    // A lone value stands for a list of one.
    if (typeof key === 'number' && this.isSet) return Array.isArray(value) ? new FileValue(field.item(key)) : this;
    return new FileValue(field, [...this.absentKeys, key]);
  }

  /** Of a list. A lone value counts as a list of one, and one that is not set as empty. */
  public items(): FileValue[] {
    return this.isSet ? this.field.items().map((item) => new FileValue(item)) : [];
  }

  /** `firewall.yaml: line 7: clusters.prod.cni`. */
  public toString(): string {
    const { field } = this;
    const keys = [...field.path.slice(1), ...this.absentKeys];
    const place = `${field.source.name}: line ${linesOf([field]).get(field)}`;
    return keys.length > 0 ? `${place}: ${keyPath(keys)}` : place;
  }
}

/** The place in its file of something that a firewall file says. */
export function fieldOf(origin: Origin): Field {
  return (origin as FileValue).field;
}
