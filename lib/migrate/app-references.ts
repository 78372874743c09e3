// What the names in a CDKTF stack's firewall file stand for in that stack.
import { basename, dirname } from 'node:path';
import { Expression } from '../files/hcl';
import { fail } from '../model/errors';
import type { AppStack, TemplateReference } from '../model/firewall';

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

  public has(name: string): boolean {
    return this.referenceTo(name) !== undefined;
  }

  /** Gives nothing for a value that only another stack can refer to. */
  public expressionOf(name: string): Expression | undefined {
    const reference = this.referenceTo(name);
    if (typeof reference?.value !== 'string' || reference.template !== this.stack?.template) return undefined;
    const [, whole] = /^\$\{([^{}]+)\}$/.exec(reference.value) ?? [];
    return new Expression(whole ?? `"${reference.value}"`);
  }

  /** For a value of another stack: that stack's name, and the output under which CDKTF passes the value on. */
  public crossStackOutputOf(name: string): { stack: string; output: string } | undefined {
    const { value, template = '' } = this.referenceTo(name) ?? {};
    if (typeof value !== 'string' || template === this.stack?.template) return undefined;
    return { stack: basename(dirname(template)), output: `cross-stack-output-${value.replace(/[^\w-]/g, '')}` };
  }

  /** Of the resource whose ID the name stands for. */
  public addressOf(name: string): string | undefined {
    return this.expressionOf(name)?.code.replace(/\.id$/, '');
  }

  private referenceTo(name: string): TemplateReference | undefined {
    return this.stack?.references.get(`${this.stack.path}/${name}`);
  }
}
