import { type Field, isMapping } from '../../../files/field';
import type { ValueScope } from '../../inventory';
import type { Uncertainty } from '../../uncertainty';
import { Memo } from '../values';
import { Conditions } from './conditions';
import type { Deployment } from './deployment';
import { Created } from './names';
import { typeFor } from './resource-types';
import { TemplateValues } from './template-values';

/** An entry of `Resources` that is deployed, or may be. */
export interface Declared {
  readonly type: string;
  readonly name: Created;
  readonly at: Field;
  /** With their functions worked out. */
  readonly props: Field;
  readonly uncertainty?: Uncertainty;
}

/** One use of a template: by itself, or as the nested stack that `parent` declares. */
export class Stack implements ValueScope {
  public readonly key: string;
  /** The logical IDs of the nested stacks that lead to it. */
  public readonly path: readonly string[];
  public readonly variableNames: readonly string[];
  public readonly values: TemplateValues;
  public readonly conditions: Conditions;
  /** The nested stacks whose templates are given, by logical ID. */
  public readonly children = new Map<string, Stack>();
  /** Whether another stack has the same template. */
  public hasTwin = false;
  private readonly memo = new Memo();

  public constructor(
    public readonly root: Field,
    public readonly deployment: Deployment,
    public readonly parent?: { readonly stack: Stack; readonly at: Field },
  ) {
    this.path = parent ? [...parent.stack.path, String(parent.at.key)] : [];
    this.key = parent ? `${parent.stack.key} ${parent.at.key}` : `${root.source.name} ${root.document.key}`;
    this.variableNames = root
      .get('Parameters')
      .members()
      .map(({ key }) => String(key));
    this.values = new TemplateValues(this);
    this.conditions = new Conditions(root.get('Conditions'), (expression) => this.evaluate(expression));
  }

  /** Whether it is deployed, or why that is not known. */
  public get outcome(): boolean | Uncertainty {
    return this.parent ? this.parent.stack.outcomeWithin(this.parent.at) : true;
  }

  /** The `Parameters` that the parent gives it. */
  public get passedParameters(): unknown {
    if (!this.parent) return undefined;
    const { stack, at } = this.parent;
    return this.memo.once('parameters', () => {
      const props = stack.evaluate(at.get('Properties').value);
      return isMapping(props) ? props.Parameters : props;
    });
  }

  public valueOfVariable(name: string): unknown {
    return this.evaluate({ Ref: name });
  }

  public evaluate(expression: unknown): unknown {
    return this.values.evaluate(expression);
  }

  public isWithin(other: Stack): boolean {
    return this === other || (this.parent?.stack.isWithin(other) ?? false);
  }

  /** What reports call a resource: `Workers/Group` if the template is used twice, and otherwise `Group`. */
  public labelOf(id: string): string {
    return [...(this.hasTwin ? this.path : []), id].join('/');
  }

  /** The reverse of `labelOf`. */
  public idLabelled(label: string): string {
    const prefix = this.labelOf('');
    return label.startsWith(prefix) ? label.slice(prefix.length) : label;
  }

  /** Of the condition of a resource or an output. */
  public outcomeOf(entry: Field): boolean | Uncertainty {
    const condition = entry.get('Condition');
    return condition.isSet ? this.conditions.outcomeOf(condition.text()) : true;
  }

  /** Gives nothing for a resource that the template lacks, or that a condition leaves out. */
  public typeOf(id: string): string | undefined {
    const at = this.root.get('Resources').get(id);
    return at.hasAny('Type') && this.outcomeOf(at) !== false ? at.get('Type').textIfAny() : undefined;
  }

  public resources(): Declared[] {
    return this.root
      .get('Resources')
      .members()
      .filter((at) => !String(at.key).startsWith('Fn::') && !at.hasAny('Fn::Transform'))
      .flatMap((at) => {
        const [type, outcome] = [at.get('Type').text(), this.outcomeWithin(at)];
        if (outcome === false) return [];
        const props = at.get('Properties').with(this.evaluate(at.get('Properties').value));
        const uncertainty = outcome === true ? undefined : outcome;
        return { type: typeFor(type, props.value), name: new Created(this, String(at.key)), at, props, uncertainty };
      });
  }

  /** Of a resource's condition, and those of the stacks around it. */
  private outcomeWithin(at: Field): boolean | Uncertainty {
    const [outer, own] = [this.outcome, this.outcomeOf(at)];
    return outer === false || own === true ? outer : own;
  }
}
