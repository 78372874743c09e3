// What a template's expressions come to when they are not plain text.
import { isMapping } from '../../../files/field';
import { Name } from '../../inventory';
import type { Uncertainty } from '../../uncertainty';
import type { Stack } from './stack';

/** Names are compared as JSON, which must leave out the stacks and the values that they link to. */
class LinkedName extends Name {
  public toJSON(): Name {
    return new Name(this.key, this.text, this.isResolved);
  }
}

/** A resource that a stack creates, and that has no ID yet. */
export class Created extends LinkedName {
  public constructor(
    public readonly stack: Stack,
    /** The logical ID, with the attribute for something that AWS makes along with that resource. */
    public readonly id: string,
  ) {
    super(`${stack.key} ${id}`, stack.labelOf(id), true);
  }
}

/** An expression that cannot be worked out. `parts` are its arguments, as far as they can. */
export class Unresolved extends LinkedName {
  public constructor(
    text: string,
    public readonly parts: readonly unknown[] = [],
    /** Tells it from what reads the same in another stack. */
    public readonly scope = '',
  ) {
    super(`unresolved ${text}${scope && ` in ${scope}`}`, text, false);
  }
}

/** A parameter without a value, or an import that no given template exports. */
export class Input extends Unresolved {
  public readonly users = new Set<Stack>();
  public isParameter = false;
  /** Its type says that it is a security group. */
  public isGroup = false;

  /** It has its value before the stack creates anything. */
  public override mayBe(other: Name): boolean {
    return !(other instanceof Created) || [...this.users].some((user) => !other.stack.isWithin(user));
  }
}

/** A group that AWS makes, and that no given template has a name for. */
export class MadeByAws extends Unresolved {
  public override mayBe(other: Name): boolean {
    return !(other instanceof Created) || other.id.endsWith('.DefaultSecurityGroup');
  }
}

/** The two outcomes of an `Fn::If` whose condition is not settled. */
export class Either extends Unresolved {
  public constructor(
    text: string,
    outcomes: readonly unknown[],
    scope: string,
    public readonly uncertainty: Uncertainty,
  ) {
    super(text, outcomes, scope);
  }

  public override mayBe(other: Name): boolean {
    const allows = (leaf: unknown): boolean =>
      leaf instanceof Name && !(leaf instanceof Either) ? leaf.mayBe(other) : leaf === other.key;
    return leavesOf(this, (each) => each instanceof Either).some(allows);
  }
}

/** Text with holes, such as `kubernetes.io/cluster/${Name}`. */
export class Joined extends Unresolved {
  public constructor(
    public readonly pieces: readonly (string | Name)[],
    scope: string,
  ) {
    super(pieces.map(spell).join(''), pieces, scope);
  }
}

/** Text, with `${...}` for each hole. */
export function spell(value: string | Name): string {
  if (typeof value === 'string') return value;
  return value instanceof Joined ? value.text : `\${${value.text}}`;
}

export function isText(value: unknown): value is string | number | boolean {
  return ['string', 'number', 'boolean'].includes(typeof value);
}

/** The texts and names in a value, at any depth. An unresolved name comes with what it is made of, if it `opens`. */
export function leavesOf(value: unknown, opens: (name: Unresolved) => boolean = () => true): unknown[] {
  // A set is also a queue that takes each value once, however many expressions share it.
  const found = new Set([value]);
  for (const each of found) {
    const inside = each instanceof Unresolved && opens(each) ? each.parts : membersOf(each);
    for (const member of inside) found.add(member);
  }
  return [...found].filter((each) => each instanceof Name || isText(each));
}

function membersOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) || isMapping(value) ? Object.values(value) : [];
}
