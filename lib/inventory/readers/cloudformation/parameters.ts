import { basename, resolve } from 'node:path';
import { type Field, isMapping } from '../../../files/field';
import { fail, quote } from '../../../model/errors';
import { listSome } from '../../../model/suggest';
import { AWS_ID, Name } from '../../inventory';
import { Memo } from '../values';
import { Created, Either, type Input, isText, Joined, Unresolved } from './names';
import type { Stack } from './stack';
import { join, split } from './text';

const GROUP_TYPE = 'AWS::EC2::SecurityGroup::Id';
/** The default of such a parameter only says where its value is kept. */
const STORED_TYPE = 'AWS::SSM::Parameter::Value';

/** A stack's parameters take their values from `--parameter`, from the parent stack, or from their defaults. */
export class Parameters {
  private readonly memo = new Memo();

  public constructor(private readonly stack: Stack) {}

  /** Gives nothing if it is not a parameter. */
  public valueOf(name: string): unknown {
    const { deployment, root } = this.stack;
    if (root.get('Parameters').get(name).isSet) return this.memo.once(name, () => this.declared(name));
    if (!name.startsWith('AWS::')) return undefined;
    // A nested stack gets a name of its own.
    if (this.stack.parent && name.startsWith('AWS::Stack')) return undefined;
    return deployment.parameters.get(name) ?? this.missing(name, '');
  }

  private declared(name: string): unknown {
    const parameter = this.stack.root.get('Parameters').get(name);
    const type = parameter.get('Type').textIfAny() ?? '';
    const isStored = type.startsWith(STORED_TYPE);
    const usual = (): unknown => (isStored ? undefined : (this.passed(name) ?? parameter.get('Default').value));
    const value = this.flagged(name, type) ?? usual() ?? this.missing(name, type);
    if (typeof value === 'string' && value.includes('{{resolve:')) return this.stack.values.evaluate(value);
    const items = /List<|CommaDelimitedList/.test(type) ? split(value, ',', this.stack.key) : undefined;
    return items?.map((item) => (typeof item === 'string' ? item.trim() : item)) ?? value;
  }

  private passed(name: string): unknown {
    const passed = this.stack.passedParameters;
    const value = isMapping(passed) ? passed[name] : passed;
    // Without the parameter in one outcome, the default would count there.
    const mayBeDefault = value instanceof Either && value.parts.includes(undefined);
    return passed instanceof Name || mayBeDefault ? new Unresolved(name, [value], this.stack.key) : value;
  }

  /** A flag that a top-level template takes reaches a nested stack only through its parent. */
  private flagged(name: string, type: string): unknown {
    const { deployment, parent } = this.stack;
    const text = deployment.parameters.get(name);
    if (text === undefined || (parent && deployment.tops.some((top) => top.variableNames.includes(name))))
      return undefined;
    if (!type.startsWith(STORED_TYPE)) refuseUnlessAllowed(text, this.stack.root.get('Parameters').get(name));
    const items = text.split(',').map((item) => this.resourceCalled(item.trim(), name, type) ?? item);
    return items.every(isText) ? text : join(items, ',', this.stack.key);
  }

  /** `LogicalId` or `FILE:LogicalId`, of another template. */
  private resourceCalled(word: string, parameter: string, type: string): Name | undefined {
    const colon = word.lastIndexOf(':');
    const [file, id] = [word.slice(0, Math.max(colon, 0)), word.slice(colon + 1)];
    const stacks = this.others().filter(({ root: { source } }) =>
      ['', basename(source.name)].includes(file) ? true : resolve(file) === resolve(source.name),
    );
    const matches = stacks
      .map((stack) => stack.values.resource(stack.idLabelled(id)))
      .filter((value) => value instanceof Created);
    const refuse = (problem: string): never => fail('bad-argument', `--parameter ${parameter}`, problem);
    if (matches.length > 1)
      refuse(`${quote(word)} could be any of ${listSome(matches.map(flagValueOf))}. Give one of those.`);
    const mustBeResource =
      (file !== '' && stacks.length > 0) || (type.includes(GROUP_TYPE) && word !== '' && !AWS_ID.test(word));
    if (matches.length === 0 && mustBeResource) {
      refuse(
        `no other template has a resource ${quote(word)} that it can stand for. Give an ID, a logical ID or FILE:LogicalId.`,
      );
    }
    return matches.at(0);
  }

  private missing(name: string, type: string): Input {
    const input = this.stack.deployment.input(name, this.stack);
    input.isParameter = true;
    input.isGroup ||= type.includes(GROUP_TYPE);
    return input;
  }

  private others(): Stack[] {
    return this.stack.deployment.all.filter((other) => !other.isWithin(this.stack));
  }
}

/** Where one other template, and no second, has an output of the parameter's name, that is likely its value. */
export function likelyValueOf(input: Input, stacks: readonly Stack[]): string | undefined {
  const [source, ...more] = stacks.filter(
    (stack) => stack.root.get('Outputs').hasAny(input.text) && ![...input.users].some((user) => stack.isWithin(user)),
  );
  const output = more.length === 0 ? source?.values.output(input.text) : undefined;
  const pieces = output instanceof Joined ? output.pieces : [output];
  if (!pieces.every((piece) => isText(piece) || piece instanceof Created)) return undefined;
  return pieces.map((piece) => (piece instanceof Created ? flagValueOf(piece) : piece)).join('');
}

/** A mistyped value would settle a condition the wrong way, without a word. */
function refuseUnlessAllowed(text: string, parameter: Field): void {
  const allowed = parameter
    .get('AllowedValues')
    .items()
    .map(({ value }) => String(value));
  const isAllowed = (item: string): boolean => allowed.includes(item.trim());
  if (allowed.length === 0 || isAllowed(text) || text.split(',').every(isAllowed)) return;
  fail(
    'bad-argument',
    `--parameter ${parameter.key}`,
    `${parameter.source.name} does not allow ${quote(text)}. Give one of ${listSome(allowed.map((each) => quote(each)))}.`,
  );
}

function flagValueOf({ stack, text }: Created): string {
  return `${stack.root.source.name}:${text}`;
}
