// A configuration in Terraform's JSON syntax, as CDKTF writes it.
import { type Field, isMapping } from '../../files/field';
import { Name, type ValueScope } from '../inventory';
import { isRead, readResources, type TerraformResource } from './terraform';
import { type SharedValues, interpolate, Memo, resourceName } from './values';

const EXPRESSION = /(?<!\$)\$\{([^{}]*)\}/g;
const REFERENCE = /^[\w-]+(\.[\w-]+)+$/;

export function isConfiguration(root: Field): boolean {
  return root.hasAny('resource', 'terraform', 'provider', 'module', 'data', 'variable');
}

export class Configuration implements ValueScope {
  public readonly variableNames: readonly string[];
  private readonly memo = new Memo();

  public constructor(
    public readonly root: Field,
    private readonly shared: SharedValues,
  ) {
    this.variableNames = this.blocks('variable').map(({ key }) => String(key));
    for (const output of this.blocks('output')) {
      shared.share(`output ${output.key}`, () => this.valueOf(`output.${output.key}`, output.get('value')));
    }
  }

  public valueOfVariable(name: string): unknown {
    return this.evaluate(`\${var.${name}}`);
  }

  public read(): void {
    const { inventory } = this.shared;
    const resources = ['resource', 'data'].flatMap((mode) =>
      this.blocks(mode)
        .filter(({ key }) => isRead(String(key)))
        .flatMap((ofType) =>
          membersOf(ofType).flatMap((at) => this.resourceAt(at, String(ofType.key), mode === 'data')),
        ),
    );
    readResources(resources, inventory);
    for (const module of this.blocks('module')) {
      const given = membersOf(module).flatMap(({ value }) => this.evaluate(value));
      for (const value of given.filter((each) => each instanceof Name)) {
        inventory.groups.find(value)?.gaps.push({ kind: 'module', name: String(module.key) });
      }
    }
  }

  private blocks(kind: string): Field[] {
    return membersOf(this.root.get(kind));
  }

  private resourceAt(at: Field, type: string, isData: boolean): TerraformResource[] {
    const attributes = at.with(this.evaluate(at.items()[0]?.value));
    const count = attributes.get('count');
    if (count.isSet && Number(count.value) === 0) return [];
    const repeater = attributes.get('for_each').isSet
      ? 'for_each'
      : Number(count.value ?? 1) === 1
        ? undefined
        : 'count';
    const address = `${isData ? 'data.' : ''}${type}.${at.key}`;
    const name = this.nameOf(address, attributes.get('id').value);
    return [
      {
        type,
        isData,
        name,
        label: String(at.key),
        at,
        attributes,
        uncertainty: repeater && { kind: 'repeated', name: repeater },
      },
    ];
  }

  /** A data source that is looked up by its ID is known by that. */
  private nameOf(address: string, id: unknown): Name {
    if (!address.startsWith('data.')) return resourceName(this.root, address);
    if (id instanceof Name) return id;
    return typeof id === 'string' ? new Name(id, address, true) : this.shared.inventory.unresolved(address);
  }

  public evaluate(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.evaluate(item)).flat();
    if (isMapping(value))
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, this.evaluate(each)]));
    if (typeof value !== 'string' || !/[$%]\{/.test(value)) return value;
    // Any other use of braces is a directive, or an expression with more of them inside.
    const isSimple = !/(?<![$%])[$%]\{/.test(value.replace(EXPRESSION, ''));
    const filled = isSimple ? interpolate(value, EXPRESSION, (inside) => this.expression(inside.trim())) : undefined;
    if (typeof filled === 'string') return filled.replace(/([$%])\1\{/g, '$1{');
    // The owner's account before a group's ID.
    const [, group] = /^\$\{[^{}]*\}\/(.+)$/.exec(value) ?? /^\d+\/(\$\{.+)$/.exec(value) ?? [];
    if (group !== undefined && /^(sg-|\$\{(data\.)?aws_security_group\.)/.test(group)) return this.evaluate(group);
    return filled ?? this.shared.inventory.unresolved(value.replace(/^\$\{([^{}]*?)(\.id)?\}$/, '$1'));
  }

  private expression(text: string): unknown {
    // The one instance of a resource with a count of 1.
    const reference = text.replace(/^(aws_[\w.-]+)\[0\]\./, '$1.');
    if (!REFERENCE.test(reference)) return undefined;
    const [head, ...rest] = reference.split('.');
    if (head === 'var') return rest.length === 1 ? this.variable(rest[0]) : undefined;
    if (head === 'local')
      return rest.length === 1 ? this.valueOf(reference, member(this.root.get('locals'), rest[0])) : undefined;

    const [type, label, attribute, ...more] = head === 'data' ? rest : [head, ...rest];
    if (type === 'terraform_remote_state') return this.shared.outputNamed(`output ${more.join('.')}`);
    const resource = member(member(this.root.get(head === 'data' ? 'data' : 'resource'), type), label);
    if (!resource.isSet || !isRead(type) || more.length > 0) return undefined;
    const value = this.valueOf(reference, member(resource, attribute));
    return attribute === 'id' ? this.nameOf(reference.replace(/\.id$/, ''), value) : value;
  }

  private variable(name: string): unknown {
    const declaration = member(this.root.get('variable'), name);
    const given = this.shared.parameters.get(name);
    if (given === undefined) return member(declaration, 'default').value;
    const isList =
      /list|set/.test(member(declaration, 'type').textIfAny() ?? '') ||
      Array.isArray(member(declaration, 'default').value);
    return isList ? given.split(',').map((item) => item.trim()) : given;
  }

  private valueOf(reference: string, { value }: Field): unknown {
    return this.memo.once(reference, () => this.evaluate(value));
  }
}

/** A block may be written as a list of blocks, and `//` is a comment. */
function membersOf(block: Field): Field[] {
  return block
    .items()
    .flatMap((each) => each.members())
    .filter(({ key }) => key !== '//');
}

function member(block: Field, key: string): Field {
  return (
    block
      .items()
      .map((each) => each.get(key))
      .find(({ isSet }) => isSet) ?? block.with(undefined)
  );
}
