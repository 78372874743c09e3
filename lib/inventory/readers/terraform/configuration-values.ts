// Works out the values of a configuration in Terraform's JSON syntax. Functions and operators are left unresolved.
import { type Field, isMapping } from '../../../files/field';
import { Name, type ValueScope } from '../../inventory';
import { interpolate, Memo, resourceName, type SharedValues } from '../values';
import type { DeployedAttributes } from './deployed-attributes';
import { DEFAULT_ACL, DEFAULT_GROUP, implicitName, KINDS, PREFIX_LIST } from './resource';

const EXPRESSION = /(?<!\$)\$\{([^{}]*)\}/g;
const REFERENCE = /^[\w-]+(\.[\w-]+)+$/;
const ATTRIBUTE = /(?<![\w.-])(?:data\.)?(?!(?:var|local|each|count|path|self)\.)[\w-]+(?:\.[\w-]+){2,}/g;

export class ConfigurationValues implements ValueScope {
  private readonly memo = new Memo();

  public constructor(
    public readonly root: Field,
    private readonly shared: SharedValues,
    private readonly deployed: DeployedAttributes,
  ) {
    for (const output of membersOf(root.get('output'))) {
      shared.share(`output ${output.key}`, () => this.valueOf(`output.${output.key}`, member(output, 'value')));
    }
  }

  /** `--parameter` may also give an attribute that is known only after deployment, such as `aws_eip.nat.public_ip`. */
  public get variableNames(): string[] {
    const variables = membersOf(this.root.get('variable')).map(({ key }) => String(key));
    const given = [...this.shared.parameters.keys()].filter((name) => name.includes('.'));
    const written = new Set(given.length > 0 ? JSON.stringify(this.root.value).match(ATTRIBUTE) : []);
    return [...variables, ...given.filter((name) => written.has(name))];
  }

  public valueOfVariable(name: string): unknown {
    return this.evaluate(name.includes('.') ? `\${${name}}` : `\${var.${name}}`);
  }

  public blockAt(address: string): Field {
    const path = address.split('.');
    return (path[0] === 'data' ? path : ['resource', ...path]).reduce(member, this.root);
  }

  /** A data source that is looked up by its ID is known by that. A default group or ACL is what its VPC has. */
  public nameOf(address: string): Name {
    const argument = (key: string): Name | undefined => {
      const value = this.valueOf(`${address}.${key} as written`, member(this.blockAt(address), key));
      return value instanceof Name ? value : typeof value === 'string' ? Name.of(value) : undefined;
    };
    const called = (same?: Name): Name | undefined =>
      same?.isResolved ? new Name(same.key, address, true) : undefined;
    if (address.startsWith('data.')) {
      const id = argument('id');
      if (id && id.key !== id.text) return id;
      return called(id) ?? this.shared.inventory.unresolved(address);
    }
    const vpc = address.startsWith('aws_default_security_group.') ? argument('vpc_id') : undefined;
    const acl = address.startsWith('aws_default_network_acl.') ? argument(DEFAULT_ACL) : undefined;
    return called(acl ?? (vpc && implicitName(vpc, DEFAULT_GROUP))) ?? resourceName(this.root, address);
  }

  public evaluate(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.evaluate(item)).flat();
    if (isMapping(value))
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [this.keyOf(key), this.evaluate(each)]));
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

  private keyOf(key: string): string {
    const text = this.evaluate(key);
    return typeof text === 'string' ? text : key;
  }

  private expression(text: string): unknown {
    // The one instance of a resource with a count of 1, or the one block of its kind.
    const reference = /^(data\.)?aws_/.test(text) ? text.replace(/\[0\]\./g, '.') : text;
    if (!REFERENCE.test(reference)) return undefined;
    const [head, ...rest] = reference.split('.');
    if (head === 'var') return rest.length === 1 ? this.variable(rest[0]) : undefined;
    if (head === 'local')
      return rest.length === 1 ? this.valueOf(reference, member(this.root.get('locals'), rest[0])) : undefined;

    const [type, label, ...path] = head === 'data' ? rest : [head, ...rest];
    const address = `${head === 'data' ? 'data.' : ''}${type}.${label}`;
    const value =
      type === 'terraform_remote_state'
        ? this.shared.outputNamed(`output ${path.slice(1).join('.')}`)
        : this.attribute(address, type, path.join('.'));
    return value ?? (this.shared.parameters.get(reference) || this.deployed.valueOf(address, path.join('.')));
  }

  private attribute(address: string, type: string, path: string): unknown {
    const block = this.blockAt(address);
    if (!block.isSet || !type.startsWith('aws_')) return undefined;
    const written = path === 'id' ? undefined : this.valueOf(`${address}.${path}`, member(block, path));
    if (KINDS.some(({ types }) => types.test(type)) && /^(id|arn|name)$/.test(path))
      return typeof written === 'string' ? written : this.nameOf(address);
    // An endpoint's prefix list is AWS's own, which other endpoints have too.
    const isImplicit = KINDS.some(
      (kind) => kind !== PREFIX_LIST && kind.implicit?.some(([types, own]) => types.test(type) && own === path),
    );
    return isImplicit ? implicitName(this.nameOf(address), path) : written;
  }

  private variable(name: string): unknown {
    const declaration = member(this.root.get('variable'), name);
    const given = this.shared.parameters.get(name);
    if (given === undefined) return member(declaration, 'default').value;
    const isList =
      /list|set/.test(member(declaration, 'type').textIfAny() ?? '') ||
      Array.isArray(member(declaration, 'default').value);
    const items = isList ? given.split(',').map((item) => item.trim()) : [given];
    // Mostly a shell variable that is not set. A rule with an empty range would vanish.
    if (items.some((item) => item.trim() === '')) return undefined;
    return isList ? items : given;
  }

  private valueOf(reference: string, { value }: Field): unknown {
    return this.memo.once(reference, () => this.evaluate(value));
  }
}

/** A block may be written as a list of blocks, and `//` is a comment. */
export function membersOf(block: Field): Field[] {
  return block
    .items()
    .flatMap((each) => each.members())
    .filter(({ key }) => key !== '//');
}

export function member(block: Field, key: string): Field {
  return (
    block
      .items()
      .map((each) => each.get(key))
      .find(({ isSet }) => isSet) ?? block.with(undefined)
  );
}
