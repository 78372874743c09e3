import type { Field } from '../files/field';
import type { Cidr } from '../model/cidr';
import { uniqueBy } from '../model/collections';
import { type Direction, ruleKey, type Traffic } from '../model/traffic';

/** What a value of a file stands for: an ID that AWS gave, a resource that has none yet, or nobody knows what. */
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
}

export interface Peer {
  readonly kind: 'range' | 'group' | 'prefixList';
  readonly name: Name;
  /** Of a range that is resolved. */
  readonly cidr?: Cidr;
}

export interface Rule {
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly peer: Peer;
  readonly description?: string;
  /** Why it may not be deployed as it reads here. It follows "the rule". */
  readonly doubt?: string;
  readonly at: Field;
}

export interface Entry extends Rule {
  readonly ruleNumber: number;
  readonly allows: boolean;
}

/** Something that the files describe, or only refer to. */
export class Resource {
  /** What else users may call it. */
  public readonly aliases = new Set<string>();
  public isDescribed = false;
  public vpc?: Name;
  /** Why the files may not show all of it. Each follows its name. */
  public readonly gaps = new Set<string>();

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

/** A group or an ACL. An account has thousands, so rules are read only for those that are judged. */
export class Filter<T extends Rule> extends Resource {
  private readonly readers: (() => T[])[] = [];
  private read?: T[];

  public get hasRules(): boolean {
    return this.readers.length > 0;
  }

  public get rules(): readonly T[] {
    // Of two equal rules, one that is certain counts.
    this.read ??= uniqueBy(
      this.readers.flatMap((reader) => reader()).sort((a, b) => Number(!!a.doubt) - Number(!!b.doubt)),
      keyOfRule,
    );
    return this.read;
  }

  public addRules(reader: () => T[]): void {
    this.readers.push(reader);
  }
}

export class Group extends Filter<Rule> {
  public role?: string;
  public description?: string;
}

export class Acl extends Filter<Entry> {}

/** A subnet or a VPC. */
export class Network extends Resource {
  public readonly ranges: Peer[] = [];

  public get cidrs(): Cidr[] {
    return this.ranges.flatMap(({ cidr }) => cidr ?? []);
  }
}

export class Subnet extends Network {
  public acl?: Acl;
  /** Why it may not have that ACL. It follows "the association". */
  public doubt?: string;
}

export function keyOfRule(rule: Rule | Entry): string {
  const key = ruleKey(rule.direction, rule.traffic, rule.peer.name.key);
  return 'ruleNumber' in rule ? `${rule.ruleNumber} ${rule.allows} ${key}` : key;
}

class Register<T> {
  private readonly byKey = new Map<string, T>();

  public constructor(private readonly kind: new (name: Name, at: Field) => T) {}

  public get all(): T[] {
    return [...this.byKey.values()];
  }

  public find(name: Name | undefined): T | undefined {
    return name && this.byKey.get(name.key);
  }

  /** Adds it if it is new. */
  public mention(name: Name, at: Field): T {
    const known = this.byKey.get(name.key) ?? new this.kind(name, at);
    this.byKey.set(name.key, known);
    return known;
  }
}

/** All that the files say together. */
export class Inventory {
  public readonly groups = new Register(Group);
  public readonly acls = new Register(Acl);
  public readonly subnets = new Register(Subnet);
  public readonly vpcs = new Register(Network);
  /** Other things that a party can be placed by: prefix lists, and values that are not resolved. */
  public readonly others = new Map<string, Name>();
  /** What keeps whole files from being judged. */
  public readonly gaps: { readonly summary: string; readonly detail: string; readonly at: Field }[] = [];

  public unresolved(text: string): Name {
    return this.other(new Name(`unresolved ${text}`, text, false));
  }

  public other(name: Name): Name {
    this.others.set(name.text, name);
    return name;
  }

  public associate(subnet: Name, acl: Name, at: Field, doubt?: string): void {
    const known = this.subnets.mention(subnet, at);
    const next = this.acls.mention(acl, at);
    const rival = known.acl && known.acl !== next ? `has a rival, with ${known.acl.name.text}` : undefined;
    [known.acl, known.doubt] = [next, rival ?? doubt ?? known.doubt];
  }
}
