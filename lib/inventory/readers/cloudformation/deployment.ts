import { basename } from 'node:path';
import { type Field, isMapping } from '../../../files/field';
import { groupBy } from '../../../model/collections';
import { fail } from '../../../model/errors';
import { type Inventory, Name } from '../../inventory';
import { Memo } from '../values';
import { Input, isText, spell } from './names';
import { type Nesting, nestingsOf } from './nesting';
import { likelyValueOf } from './parameters';
import { Stack } from './stack';

/** Templates that each use the next one twice would make stacks without end. */
const MOST_NESTED_STACKS = 2500;

/** The stacks that the given templates make together, and the values that pass between them. */
export class Deployment {
  /** Also those that a condition leaves out. */
  public readonly all: Stack[] = [];
  public readonly tops: Stack[] = [];
  private readonly nestings: ReadonlyMap<Field, readonly Nesting[]>;
  private readonly inputs = new Map<string, Input>();
  private readonly memo = new Memo();

  public constructor(
    templates: readonly Field[],
    public readonly inventory: Inventory,
    public readonly parameters: ReadonlyMap<string, string>,
  ) {
    this.nestings = nestingsOf(templates);
    const children = new Set([...this.nestings.values()].flat().map(({ child }) => child));
    for (const root of templates) if (!children.has(root)) this.tops.push(this.add(new Stack(root, this)));
    // Templates that nest each other have no top.
    for (const root of children) {
      if (!this.all.some((stack) => stack.root === root)) this.tops.push(this.add(new Stack(root, this)));
    }
    for (const twins of groupBy(this.all, ({ root }) => root).values()) {
      for (const stack of twins) stack.hasTwin = twins.length > 1;
    }
  }

  /** Those that are deployed, or may be. */
  public get stacks(): Stack[] {
    return this.all.filter(({ outcome }) => outcome !== false);
  }

  /** What one stack, and no second, exports under this name. */
  public imported(name: unknown, importer: Stack): unknown {
    if (!isText(name) && !(name instanceof Name)) return undefined;
    const exports = this.memo.once('exports', () => this.exports()) as ReturnType<Deployment['exports']> | undefined;
    const [only, ...more] = (isText(name) && exports?.get(String(name))) || [];
    const value = more.length === 0 ? only?.stack.values.output(only.output) : undefined;
    return value ?? this.input(isText(name) ? String(name) : `the export ${spell(name)}`, importer);
  }

  /** One `--parameter` sets a parameter in all templates, so they share its name. */
  public input(text: string, user: Stack): Input {
    const input = this.inputs.get(text) ?? new Input(text);
    this.inputs.set(text, input);
    this.inventory.other(input);
    input.users.add(user);
    return input;
  }

  /** What `Fn::GetStackOutput` gives. CDK calls a template after its stack. */
  public outputOf(stackName: unknown, output: unknown): unknown {
    if (!isText(stackName) || !isText(output)) return undefined;
    const [only, ...more] = this.tops.filter(({ root }) => basename(root.source.name) === `${stackName}.template.json`);
    return more.length === 0 ? only?.values.output(String(output)) : undefined;
  }

  /** The argument of `--parameter` for a parameter that has no value. Gives nothing for any other word. */
  public settingFor(word: string): string | undefined {
    const input = this.inputs.get(word);
    return input?.isParameter ? `${word}=${likelyValueOf(input, this.stacks) ?? 'VALUE'}` : undefined;
  }

  private add(stack: Stack): Stack {
    if (this.all.push(stack) > MOST_NESTED_STACKS + this.nestings.size) {
      fail(
        'over-limit',
        stack.root.source.name,
        `it is among more than ${MOST_NESTED_STACKS} nested stacks. Check fewer at a time.`,
      );
    }
    for (const { at, child } of this.nestings.get(stack.root) ?? []) {
      if (!isInside(stack, child)) stack.children.set(String(at.key), this.add(new Stack(child, this, { stack, at })));
    }
    return stack;
  }

  private exports(): Map<unknown, { stack: Stack; output: string }[]> {
    const exports = this.stacks.flatMap((stack) =>
      stack.root
        .get('Outputs')
        .members()
        .filter((at) => isMapping(at.value) && at.get('Export').isSet && stack.outcomeOf(at) !== false)
        .map((at) => ({ stack, output: String(at.key), name: stack.evaluate(at.get('Export').get('Name').value) })),
    );
    return groupBy(exports, ({ name }) => name);
  }
}

function isInside({ root, parent }: Stack, template: Field): boolean {
  return root === template || (parent !== undefined && isInside(parent.stack, template));
}
