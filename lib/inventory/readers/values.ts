// What working out a template's values and a Terraform configuration's have in common.
import type { Field } from '../../files/field';
import { Name, type Inventory } from '../inventory';

/** No ID, range or port comes near it, and text that is built from itself would grow without end. */
const LONGEST_VALUE = 4096;
/** Of values that each refer to the next. */
const LONGEST_CHAIN = 50;

/** What reaches a file from outside it: the parameters, and other stacks' outputs. */
export class SharedValues {
  private readonly outputs = new Map<string, (() => unknown)[]>();

  public constructor(
    public readonly inventory: Inventory,
    public readonly parameters: ReadonlyMap<string, string>,
  ) {}

  public share(name: string, value: () => unknown): void {
    this.outputs.set(name, [...(this.outputs.get(name) ?? []), value]);
  }

  /** What one other stack, and no second, gives under this name. */
  public outputNamed(name: string): unknown {
    const values = this.outputs.get(name) ?? [];
    return values.length === 1 ? values[0]() : undefined;
  }
}

/** Works each value out once. One that refers to itself comes to nothing. */
export class Memo {
  private readonly values = new Map<string, unknown>();
  private depth = 0;

  public once(key: string, compute: () => unknown): unknown {
    if (!this.values.has(key) && this.depth < LONGEST_CHAIN) {
      this.values.set(key, undefined);
      this.depth++;
      this.values.set(key, compute());
      this.depth--;
    }
    return this.values.get(key);
  }
}

/** A resource that has no ID yet. Another stack may have one of the same name. */
export function resourceName(root: Field, text: string): Name {
  return new Name(`${root.source.name} ${root.key} ${text}`, text, true);
}

/** Fills in each match of `hole`. A lone hole may stand for any value. Gives nothing if text cannot be made. */
export function interpolate(text: string, hole: RegExp, valueOf: (inside: string) => unknown): unknown {
  const parts = text.split(hole).map((part, at) => (at % 2 === 0 ? part : valueOf(part)));
  if (parts.length === 3 && parts[0] === '' && parts[2] === '') return parts[1];
  if (!parts.every((part) => typeof part === 'string' || typeof part === 'number')) return undefined;
  const length = parts.reduce((sum: number, part) => sum + String(part).length, 0);
  return length <= LONGEST_VALUE ? parts.join('') : undefined;
}
