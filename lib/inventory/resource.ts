import type { Field } from '../files/field';
import type { Gap } from './uncertainty';

export const AWS_ID = /^(sg|pl|subnet)-\w+$/;

/** What a value of a file stands for: an ID that AWS gave, a resource that has no ID yet, or something unresolved. */
export class Name {
  public static of(text: string): Name {
    return new Name(text, text, true);
  }

  public constructor(
    /** Equal keys are one thing, in all files. */
    public readonly key: string,
    public readonly text: string,
    public readonly isResolved: boolean,
  ) {}

  /** Whether it may turn out to be that thing. A reader that knows more of an unresolved value overrides this. */
  public mayBe(other: Name): boolean {
    return !this.isResolved || this.key === other.key;
  }
}

/** Something that the files describe, or only refer to. */
export class Resource {
  /** What else users may call it. */
  public readonly aliases = new Set<string>();
  /** Those whose values are known, at least in part. */
  public readonly tags = new Map<string, string>();
  /** The keys of the tags whose key or value has an unresolved part, which is spelled `${Name}`. */
  public readonly tagsWithHoles = new Set<string>();
  public isDescribed = false;
  public vpc?: Name;
  public readonly gaps: Gap[] = [];

  public constructor(
    public name: Name,
    public at: Field,
  ) {}

  public describe(name: Name, at: Field, vpc: Name | undefined, aliases: readonly (string | undefined)[] = []): this {
    if (!this.isDescribed) [this.name, this.at, this.isDescribed] = [name, at, true];
    this.vpc ??= vpc;
    for (const alias of [name.text, ...aliases]) if (alias !== undefined) this.aliases.add(alias);
    return this;
  }
}
