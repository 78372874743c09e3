import { type Field, isMapping } from '../../files/field';
import { parseCidr, subnetsOf } from '../../model/cidr';
import { Name, type ValueScope } from '../inventory';
import { type SharedValues, interpolate, Memo, resourceName } from './values';

/** The two outcomes of an `Fn::If`. Conditions are not evaluated: the same template may deploy either way. */
export class Either extends Name {
  public constructor(
    public readonly condition: string,
    public readonly outcomes: readonly unknown[],
    { key, text }: Name,
  ) {
    super(key, text, false);
  }
}

const ID_ATTRIBUTES = ['GroupId', 'Id', 'SubnetId', 'VpcId', 'PrefixListId'];
/** A reference to any other kind of resource may come to any text. */
const HAS_OWN_ID = /^AWS::EC2::(SecurityGroup|Subnet|VPC|NetworkAcl|PrefixList)$/;
/** The most that `Fn::Cidr` takes. */
const MOST_BLOCKS = 256;

/** Works out CloudFormation's functions, as far as a template alone allows. The rest becomes an unresolved `Name`. */
export class TemplateValues implements ValueScope {
  public readonly variableNames: readonly string[];
  private readonly memo = new Memo();

  public constructor(
    public readonly root: Field,
    private readonly shared: SharedValues,
  ) {
    this.variableNames = root
      .get('Parameters')
      .members()
      .map(({ key }) => String(key));
  }

  public valueOfVariable(name: string): unknown {
    return this.evaluate({ Ref: name });
  }

  public nameOf(resource: Field): Name {
    return resourceName(this.root, String(resource.key));
  }

  /** Lets the other templates import what this one exports. */
  public shareExports(): void {
    for (const output of this.root
      .get('Outputs')
      .members()
      .filter(({ value }) => isMapping(value))) {
      const name = this.evaluate(output.get('Export').get('Name').value);
      const value = (): unknown =>
        this.memo.once(`output ${output.key}`, () => this.evaluate(output.get('Value').value));
      if (typeof name === 'string' && !output.get('Condition').isSet) this.shared.share(`export ${name}`, value);
    }
  }

  public evaluate(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.evaluate(item));
    if (typeof value === 'string' && value.includes('{{resolve:')) return this.shared.inventory.unresolved(value);
    if (!isMapping(value)) return value;
    const entries = Object.entries(value);
    const [[name, argument] = ['']] = entries;
    if (entries.length !== 1 || !/^(Ref$|Fn::)/.test(name)) {
      return Object.fromEntries(entries.map(([key, each]) => [key, this.evaluate(each)]));
    }
    if (name === 'Ref' && argument === 'AWS::NoValue') return undefined;
    const unresolved = (): Name => this.shared.inventory.unresolved(describeExpression(value));
    const evaluated = this.evaluate(argument);
    if (name !== 'Fn::If' || !Array.isArray(evaluated)) return this.call(name, evaluated) ?? unresolved();
    return new Either(describeExpression(evaluated[0]), evaluated.slice(1), unresolved());
  }

  private call(name: string, argument: unknown): unknown {
    const [first, second, third] = Array.isArray(argument) ? argument : [argument];
    switch (name) {
      case 'Ref':
        return typeof first === 'string' ? this.reference(first) : undefined;
      case 'Fn::GetAtt':
        return [argument].flat().every(isText) ? this.attribute([argument].flat().join('.')) : undefined;
      case 'Fn::ImportValue':
        return isText(first) ? this.shared.outputNamed(`export ${first}`) : undefined;
      case 'Fn::Sub':
        return isText(first)
          ? interpolate(String(first), /\$\{([^!}][^}]*)\}/g, (key) => this.variable(key, second))
          : undefined;
      case 'Fn::Join':
        return isText(first) && Array.isArray(second) ? join(second, String(first)) : undefined;
      case 'Fn::Split':
        return isText(first) && isText(second) ? String(second).split(String(first)) : undefined;
      case 'Fn::Select':
        return isText(first) && Array.isArray(second) ? second[Number(first)] : undefined;
      case 'Fn::FindInMap':
        return [first, second, third].every(isText) ? this.lookUp([first, second, third].map(String)) : undefined;
      case 'Fn::Cidr':
        return blocksOf(first, Number(second), Number(third));
      default:
        return undefined;
    }
  }

  private variable(key: string, variables: unknown): unknown {
    if (isMapping(variables) && Object.keys(variables).includes(key)) return variables[key];
    return key.includes('.') ? this.attribute(key) : this.reference(key);
  }

  private reference(id: string): unknown {
    const parameter = this.root.get('Parameters').get(id);
    if (!parameter.isSet) return this.idOf(id) ?? this.shared.parameters.get(id);
    const type = parameter.get('Type').textIfAny() ?? '';
    // The default of such a parameter only says where its value is kept.
    const usual = type.startsWith('AWS::SSM::Parameter::Value') ? undefined : parameter.get('Default').value;
    const value = this.shared.parameters.get(id) ?? usual;
    const isList = /List<|CommaDelimitedList/.test(type) && isText(value);
    return isList
      ? String(value)
          .split(',')
          .map((item) => item.trim())
      : value;
  }

  private attribute(path: string): unknown {
    const [id, name] = path.split('.');
    if (ID_ATTRIBUTES.includes(name) && path === `${id}.${name}`) {
      return name === 'VpcId' && this.typeOf(id) !== 'AWS::EC2::VPC' ? this.property(id, name) : this.idOf(id);
    }
    return name === 'CidrBlock' ? this.property(id, name) : undefined;
  }

  private property(id: string, name: string): unknown {
    const { value } = this.root.get('Resources').get(id).get('Properties').get(name);
    return this.memo.once(`${id}.${name}`, () => this.evaluate(value));
  }

  private idOf(id: string): Name | undefined {
    return HAS_OWN_ID.test(this.typeOf(id)) ? resourceName(this.root, id) : undefined;
  }

  private typeOf(id: string): string {
    return this.root.get('Resources').get(id).get('Type').textIfAny() ?? '';
  }

  private lookUp(keys: readonly string[]): unknown {
    return keys.reduce((field, key) => field.get(key), this.root.get('Mappings')).value;
  }
}

function isText(value: unknown): value is string | number {
  return typeof value === 'string' || typeof value === 'number';
}

function join(parts: readonly unknown[], glue: string): unknown {
  const given = parts.filter((part) => part !== undefined);
  let next = 0;
  return interpolate(given.map(() => '\0').join(glue), /(\0)/g, () => given[next++]);
}

function blocksOf(range: unknown, count: number, hostBits: number): string[] | undefined {
  const cidr = typeof range === 'string' ? parseCidr(range)?.cidr : undefined;
  return cidr && count <= MOST_BLOCKS ? subnetsOf(cidr, count, hostBits)?.map(({ text }) => text) : undefined;
}

/** A parameter, an export or an attribute goes by its name, so that `--role` can take it. */
function describeExpression(value: unknown): string {
  if (isText(value)) return String(value);
  const [[name, argument] = []] = isMapping(value) ? Object.entries(value) : [];
  const parts = [argument].flat();
  const isNamed = name === 'Ref' || name === 'Fn::GetAtt' || name === 'Fn::ImportValue';
  return isNamed && parts.every(isText) ? parts.join('.') : JSON.stringify(value);
}
