import { isMapping } from '../../../files/field';
import { parseCidr, subnetsOf } from '../../../model/cidr';
import { Name } from '../../inventory';
import { Memo } from '../values';
import { Created, Either, isText, leavesOf, Unresolved } from './names';
import { Parameters } from './parameters';
import { ATTRIBUTE_PROPERTIES, ID_ATTRIBUTES, IMPLIED_ATTRIBUTES, isEksCluster } from './resource-types';
import type { Stack } from './stack';
import { concatenate, join, split, substitute } from './text';

/** The most that `Fn::Cidr` takes. */
const MOST_BLOCKS = 256;
const REFERENCE = /^(Ref|Fn::GetAtt)$/;

/** Works out CloudFormation's functions, as far as the given templates allow. The rest becomes an unresolved `Name`. */
export class TemplateValues {
  private readonly memo = new Memo();
  private readonly parameters: Parameters;

  public constructor(private readonly stack: Stack) {
    this.parameters = new Parameters(stack);
  }

  public evaluate(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.evaluate(item));
    if (typeof value === 'string' && value.includes('{{resolve:')) return this.unresolved(value, [value]);
    if (!isMapping(value)) return value;
    const entries = Object.entries(value);
    const [[name, argument] = ['']] = entries;
    if (entries.length !== 1 || !/^(Ref$|Fn::)/.test(name)) {
      return Object.fromEntries(entries.map(([key, each]) => [key, this.evaluate(each)]));
    }
    if (name === 'Ref' && argument === 'AWS::NoValue') return undefined;
    if (name === 'Fn::If' && Array.isArray(argument) && argument.length === 3) return this.choose(value, argument);
    const parts = name === 'Fn::Sub' ? this.substitute(argument) : [this.evaluate(argument)];
    return (
      this.call(name, parts) ??
      this.unresolved(describeExpression(value), [...parts, this.candidatesOf(name, parts)], REFERENCE.test(name))
    );
  }

  /** Gives nothing for an output that the stack may not have. */
  public output(name: string): unknown {
    const output = this.stack.root.get('Outputs').get(name);
    return this.memo.once(`output ${name}`, () =>
      isMapping(output.value) && this.stack.outcomeOf(output) === true
        ? this.evaluate(output.get('Value').value)
        : undefined,
    );
  }

  /** What `Ref` gives for a logical ID, or `Fn::GetAtt` for `ID.Attribute`. */
  public resource(path: string): unknown {
    const [id, ...names] = path.split('.');
    const [type, attribute] = [this.stack.typeOf(id), names.join('.')];
    if (type === undefined) return undefined;
    if (names[0] === 'Outputs') return this.stack.children.get(id)?.values.output(names.slice(1).join('.'));
    if (names.length === 0 && isEksCluster(type) && isText(this.property(id, 'Name'))) return this.property(id, 'Name');
    if (ID_ATTRIBUTES.has(type) && (names.length === 0 || ID_ATTRIBUTES.get(type)?.includes(attribute))) {
      return new Created(this.stack, id);
    }
    if (IMPLIED_ATTRIBUTES.get(type)?.includes(attribute)) return new Created(this.stack, path);
    const property = type.startsWith('AWS::EC2::') ? ATTRIBUTE_PROPERTIES.get(attribute) : undefined;
    return property && this.property(id, property);
  }

  /** The scope of a value that is made of these. */
  public scopeOf(parts: readonly unknown[]): string {
    const isOwn = (leaf: unknown): boolean =>
      leaf instanceof Created || (leaf instanceof Unresolved && leaf.scope !== '');
    return this.stack.parent || leavesOf(parts, () => false).some(isOwn) ? this.stack.key : '';
  }

  private choose(expression: unknown, [condition, ...branches]: readonly unknown[]): unknown {
    const outcome = this.stack.conditions.outcomeOf(describeExpression(condition));
    if (typeof outcome === 'boolean') return this.evaluate(branches[outcome ? 0 : 1]);
    const outcomes = branches.map((branch) => this.evaluate(branch));
    if (areSame(outcomes[0], outcomes[1])) return outcomes[0];
    return this.record(new Either(describeExpression(expression), outcomes, this.stack.key, outcome));
  }

  private substitute(argument: unknown): unknown[] {
    const [text, variables]: unknown[] = Array.isArray(argument) ? argument : [argument];
    const values = this.evaluate(variables);
    if (!isText(text)) return [[this.evaluate(text), values]];
    const parts = substitute(String(text), (key) =>
      isMapping(values) && Object.hasOwn(values, key)
        ? values[key]
        : this.evaluate({ [key.includes('.') ? 'Fn::GetAtt' : 'Ref']: key }),
    );
    // A list cannot be joined, so what a dynamic reference or a function gives stays unresolved.
    return String(text).includes('{{resolve:') || values instanceof Name ? [[...parts, values]] : parts;
  }

  private call(name: string, parts: readonly unknown[]): unknown {
    const list: unknown[] = parts.flat();
    const [first, second, third] = list;
    switch (name) {
      case 'Ref':
        return typeof first === 'string' ? (this.parameters.valueOf(first) ?? this.resource(first)) : undefined;
      case 'Fn::GetAtt':
        return list.every(isText) ? this.resource(list.join('.')) : undefined;
      case 'Fn::ImportValue':
        return this.stack.deployment.imported(first, this.stack);
      case 'Fn::GetStackOutput':
        return isMapping(first) ? this.stack.deployment.outputOf(first.StackName, first.OutputName) : undefined;
      case 'Fn::Sub':
        return this.record(concatenate(parts, this.scopeOf(parts)));
      case 'Fn::Join':
        return isText(first) && Array.isArray(second)
          ? this.record(join(second, String(first), this.scopeOf(second)))
          : undefined;
      case 'Fn::Split':
        return isText(first) ? split(second, String(first), this.scopeOf(list)) : undefined;
      case 'Fn::Select':
        return isText(first) && Array.isArray(second) ? select(second, Number(first)) : undefined;
      case 'Fn::FindInMap':
        return [first, second, third].every(isText) ? this.lookUp([first, second, third].map(String)) : undefined;
      case 'Fn::Cidr':
        return blocksOf(first, Number(second), Number(third));
      default:
        return undefined;
    }
  }

  /** What a look-up or a reference may give whose key is not resolved. */
  private candidatesOf(name: string, parts: readonly unknown[]): unknown {
    const { root } = this.stack;
    const [first] = parts.flat();
    if (name === 'Fn::FindInMap') {
      return (typeof first === 'string' ? root.get('Mappings').get(first) : root.get('Mappings')).value;
    }
    if (!REFERENCE.test(name) || isText(first)) return undefined;
    return root
      .get('Resources')
      .members()
      .map(({ key }) => new Created(this.stack, String(key)));
  }

  private property(id: string, name: string): unknown {
    const { value } = this.stack.root.get('Resources').get(id).get('Properties');
    return this.memo.once(`${id}.${name}`, () => (isMapping(value) ? this.evaluate(value[name]) : undefined));
  }

  /** A macro may change any entry of the mapping that it is in. */
  private lookUp(keys: readonly string[]): unknown {
    const entry = keys.reduce(
      (map: unknown, key) =>
        isMapping(map) && Object.hasOwn(map, key) && !('Fn::Transform' in map) ? map[key] : undefined,
      this.stack.root.get('Mappings').value,
    );
    return this.memo.once(`mapping ${JSON.stringify(keys)}`, () => this.evaluate(entry));
  }

  private unresolved(text: string, parts: readonly unknown[], isOwn = false): Name {
    return this.record(new Unresolved(text, parts, isOwn ? this.stack.key : this.scopeOf(parts)));
  }

  /** Lets `--role` name it. */
  private record<T>(value: T): T {
    if (value instanceof Unresolved) this.stack.deployment.inventory.other(value);
    return value;
  }
}

/** An item that is or may be left out moves those after it. */
function select(items: readonly unknown[], index: number): unknown {
  const mayBeLeftOut = (item: unknown): boolean =>
    item === undefined || (item instanceof Either && item.parts.includes(undefined));
  return items.slice(0, index).some(mayBeLeftOut) ? undefined : items[index];
}

function blocksOf(range: unknown, count: number, hostBits: number): string[] | undefined {
  const cidr = typeof range === 'string' ? parseCidr(range)?.cidr : undefined;
  return cidr && count <= MOST_BLOCKS ? subnetsOf(cidr, count, hostBits)?.map(({ text }) => text) : undefined;
}

function areSame(left: unknown, right: unknown): boolean {
  return left === right || (left instanceof Name && right instanceof Name && left.key === right.key);
}

/** A parameter, an export or an attribute goes by its name, so that `--role` can take it. */
function describeExpression(value: unknown): string {
  if (isText(value)) return String(value);
  const [[name, argument] = []] = isMapping(value) ? Object.entries(value) : [];
  const parts = [argument].flat();
  const isNamed = name === 'Ref' || name === 'Fn::GetAtt' || name === 'Fn::ImportValue';
  return isNamed && parts.every(isText) ? parts.join('.') : JSON.stringify(value);
}
