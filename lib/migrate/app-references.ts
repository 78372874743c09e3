// What the names in a CDKTF stack's firewall file stand for in that stack.
import { Expression } from '../files/hcl';
import { parseAddress } from '../inventory/readers/terraform/address';
import { fail } from '../model/errors';
import type { AppStack } from '../model/firewall';
import type { State } from './state';

/** A file that no app wrote has no references. */
export class AppReferences {
  public constructor(private readonly stack: AppStack | undefined) {
    if (stack?.name === undefined) return;
    const problem = 'an AWS CDK app wrote this firewall file, and its resources are not in a Terraform state.';
    fail('bad-argument', '--state', `${problem} Give the file of a CDKTF stack, or one of your own.`);
  }

  public get exist(): boolean {
    return this.stack !== undefined;
  }

  /** Gives nothing for a value that only another stack can refer to. */
  public expressionOf(name: string): Expression | undefined {
    const reference = this.stack?.references.get(`${this.stack.path}/${name}`);
    if (typeof reference?.value !== 'string' || reference.template !== this.stack?.template) return undefined;
    const [, whole] = /^\$\{([^{}]+)\}$/.exec(reference.value) ?? [];
    return new Expression(whole ?? `"${reference.value}"`);
  }

  /** Of the resource whose ID the name stands for. */
  public addressOf(name: string): string | undefined {
    return this.expressionOf(name)?.code.replace(/\.id$/, '');
  }
}

/** The value of an expression such as `aws_subnet.a.cidr_block`, if the state has it. */
export function attributeIn({ attributes }: State, expression: string): string | undefined {
  const address = parseAddress(expression);
  if (!address?.attribute) return undefined;
  const value = attributes.valueOf(expression.slice(0, -address.attribute.length), address.attribute.slice(1));
  return typeof value === 'string' ? value : undefined;
}
