// Leaves a stack's firewall file beside its template, for `check` to read.
import { rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import type { IConstruct } from 'constructs';
import { type SynthesizedStack, writeFirewallFile } from '../firewall/file/write';
import type { Cluster } from '../model/cluster';
import { byText } from '../model/collections';
import { firewallFileBeside } from '../model/firewall';
import { identify, identifyRange } from '../plan/identity';
import type { AppQueries } from '../plan/types';

/** How a framework writes its stacks. */
export interface StackOutput {
  /** CloudFormation's name for the stack. */
  readonly name?: string;
  /** The path of a stack's template. */
  templateOf(stack: IConstruct): string;
  /** A token as that stack's template writes it. */
  resolve(token: string, stack: IConstruct): unknown;
  /** The stack whose template says best what a reference to something in `home` means. */
  stackToResolveIn(home: IConstruct): IConstruct;
}

export function saveFirewallFile(
  clusters: readonly Cluster[],
  app: AppQueries,
  stack: IConstruct,
  output: StackOutput,
): void {
  const template = output.templateOf(stack);
  const file = firewallFileBeside(template);
  // A template that is made from a lookup's placeholders is never deployed.
  if (clusters.some(({ parties }) => parties.some(({ awaitsLookup }) => awaitsLookup))) {
    rmSync(file, { force: true });
    return;
  }

  // Only a reference to another stack needs the app's whole tree.
  let constructsByPath: ReadonlyMap<string, IConstruct> | undefined;
  const describe: SynthesizedStack['describe'] = (text) => {
    const { text: literal, key, isLiteral, stackPath = stack.node.path } = identify(text, app);
    if (isLiteral) return { literal };
    const reference = (): { value: unknown; template?: string } => {
      if (stackPath === stack.node.path) return { value: output.resolve(text, stack) };
      constructsByPath ??= new Map(stack.node.root.node.findAll().map((each) => [each.node.path, each]));
      const home = constructsByPath.get(stackPath);
      const resolver = home ? output.stackToResolveIn(home) : stack;
      const other = relative(dirname(file), output.templateOf(resolver)).split(sep).join('/');
      return { value: output.resolve(text, resolver), template: other };
    };
    return { key, isIpv6: identifyRange(stack.node.path, { text }, app).kind === 'ipv6', reference };
  };
  const sorted = [...clusters].sort(byText(({ path }) => path));
  const content = writeFirewallFile(sorted, {
    path: stack.node.path,
    name: output.name,
    template: basename(template),
    describe,
  });
  writeFileSync(file, `${JSON.stringify(content, undefined, 2)}\n`);
}
