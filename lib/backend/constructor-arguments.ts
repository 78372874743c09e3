import type { Construct } from 'constructs';
import { fail, quote } from '../model/errors';

export interface Framework {
  isStack(construct: Construct): boolean;
  /** Such as `a TerraformStack`. */
  readonly stack: string;
  /** What an app in the other framework should import. */
  readonly otherImport: string;
}

/**
 * Checks a construct's arguments, which a JavaScript caller can get wrong, and returns the scope. Call it inside
 * `super(...)`, because the framework's own constructor fails on them with an obscure TypeError.
 *
 * @param id The ID after its default was applied.
 * @param args The constructor's `arguments`.
 */
export function checkedArguments(
  framework: Framework,
  type: { readonly name: string },
  scope: unknown,
  id: unknown,
  args: ArrayLike<unknown>,
): Construct {
  const [props, ...rest] = Array.from(args).slice(2);
  const refuse = (problem: string): never =>
    fail('bad-value', type.name, `${problem} Write new ${type.name}(stack, 'MyId', { ... }).`);

  if (!isConstruct(scope)) return refuse(`the scope must be a construct, such as a stack, but it is ${quote(scope)}.`);
  if (!scope.node.scopes.some(framework.isStack))
    fail(
      'bad-value',
      type.name,
      `the scope is not inside ${framework.stack}. Pass your stack. ${framework.otherImport}`,
    );
  if (isRecord(id)) refuse('the second argument must be the id, but it is an object. The props come third.');
  if (typeof id !== 'string' || id === '') refuse(`the id must be a non-empty string, but it is ${describe(id)}.`);
  if (props !== undefined && !isRecord(props)) refuse(`the props must be an object, but they are ${describe(props)}.`);

  const surplus = rest.find((each) => each !== undefined && each !== null);
  if (surplus !== undefined) {
    refuse(
      `the constructor takes three arguments, but was also given ${describe(surplus)}. All props go in one object.`,
    );
  }
  return scope;
}

/** Early versions of `Construct.isConstruct` use `instanceof`, which fails when an app has two copies of `constructs`. */
function isConstruct(value: unknown): value is Construct {
  return typeof (value as Partial<Construct> | undefined)?.node?.path === 'string';
}

function isRecord(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isConstruct(value);
}

function describe(value: unknown): string {
  return isConstruct(value) ? `the construct ${quote(value.node.path)}` : quote(value);
}
