import { type Field, isMapping } from '../../../files/field';
import { unique } from '../../../model/collections';
import { Name } from '../../inventory';
import type { Uncertainty } from '../../uncertainty';
import { Memo } from '../values';
import { Created, Input, isText, Joined, leavesOf } from './names';

/** True, false, or else the parameters whose values would decide. */
type Truth = boolean | readonly string[];

/** A template's `Conditions`, as far as the parameters' values settle them. */
export class Conditions {
  private readonly memo = new Memo();
  private readonly uncertainties = new Map<string, Uncertainty>();

  public constructor(
    private readonly section: Field,
    private readonly evaluate: (expression: unknown) => unknown,
  ) {}

  /** One condition always gives the same object. */
  public outcomeOf(name: string): boolean | Uncertainty {
    const truth = this.truthOf({ Condition: name });
    if (typeof truth === 'boolean') return truth;
    const uncertainty = this.uncertainties.get(name) ?? { kind: 'condition', name, parameters: truth };
    this.uncertainties.set(name, uncertainty);
    return uncertainty;
  }

  private truthOf(expression: unknown): Truth {
    const [[name, argument] = [], ...more] = isMapping(expression) ? Object.entries(expression) : [];
    if (more.length > 0) return [];
    if (name === 'Condition' && typeof argument === 'string') {
      return (this.memo.once(argument, () => this.truthOf(this.section.get(argument).value)) ?? []) as Truth;
    }
    const operands: unknown[] = Array.isArray(argument) ? argument : [];
    if (name === 'Fn::Equals' && operands.length === 2) {
      const [left, right] = operands.map(this.evaluate);
      return areEqual(left, right) ?? parametersIn([left, right]);
    }
    if (name === 'Fn::Not' && operands.length === 1) {
      const truth = this.truthOf(operands[0]);
      return typeof truth === 'boolean' ? !truth : truth;
    }
    if ((name === 'Fn::And' || name === 'Fn::Or') && operands.length > 0) {
      const truths = operands.map((operand) => this.truthOf(operand));
      const deciding = name === 'Fn::Or';
      if (truths.includes(deciding)) return deciding;
      const open = truths.filter((truth) => typeof truth !== 'boolean');
      return open.length > 0 ? unique(open.flat()) : !deciding;
    }
    const value = this.evaluate(expression);
    return isText(value) && /^(true|false)$/.test(String(value)) ? String(value) === 'true' : parametersIn(value);
  }
}

function areEqual(left: unknown, right: unknown): boolean | undefined {
  if (isText(left) && isText(right)) return String(left) === String(right);
  if (left instanceof Name && right instanceof Name && left.key === right.key) return true;
  // No template can spell the ID of a resource that is yet to be made.
  const isNew = (value: unknown): boolean =>
    value instanceof Created || (value instanceof Joined && value.pieces.some((piece) => piece instanceof Created));
  return (isNew(left) && isText(right)) || (isText(left) && isNew(right)) ? false : undefined;
}

function parametersIn(value: unknown): string[] {
  return unique(leavesOf(value).flatMap((leaf) => (leaf instanceof Input && leaf.isParameter ? leaf.text : [])));
}
