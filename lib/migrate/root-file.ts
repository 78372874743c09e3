// The file for the user's root module: Terraform takes `import` blocks only there.
import { comment, wrappedComment } from '../emit/comment';
import { Expression, hclAttributes, hclBlock } from '../files/hcl';
import { groupBy, unique } from '../model/collections';
import { paragraphs } from '../model/plain-text';
import { shellWord } from '../model/shell-word';
import { keptResources } from './kept-rules';
import type { Migration } from './migration';
import { RuleIds } from './rule-ids';

const ONCE_ONLY = 'Needed once';

/** `source` is the rendered module's path from the root module. */
export function rootFileOf(migration: Migration, source: string): string {
  const { takeover, moves, adopted, forgotten } = migration;
  const name = takeover.state.module.replace(/^module\./, '');
  const kept = keptResources(takeover, migration.kept);
  const ids = new RuleIds(`${name}_migration`);
  const once = [
    ...moves.map(({ from, to }) => hclBlock('moved', { from: new Expression(from), to: new Expression(to) })),
    ...[...forgotten].map(([block, instances]) => removedBlock(block, instances)),
    ...[...adopted, ...kept].map((rule) => hclBlock('import', { to: new Expression(rule.to), id: ids.of(rule) })),
    ...ids.lookups,
  ];
  const values = Object.fromEntries(
    [...takeover.inputs.values()].map(({ variable, argument }) => [variable, argument]),
  );
  return paragraphs([
    instructions(migration, once.length > 0),
    takeover.state.hasModule ? [] : hclBlock(`module "${name}"`, { source }, hclAttributes(values)),
    kept.length > 0 ? aboutKeptRules() : [],
    ...kept.map(({ lines }) => lines),
    once.length > 0 ? [comment(`---- ${ONCE_ONLY}`)] : [],
    ...once,
  ]).join('\n');
}

function instructions(migration: Migration, hasOnceOnly: boolean): string[] {
  const { takeover, moves, forgotten, inlineBlocks, newResources } = migration;
  const { stack, state, groups } = takeover;
  const references = [...groups]
    .filter(([, { name }]) => !state.isInModule(name.text))
    .map(([group, { name }]) => `${name.text}.id becomes ${takeover.inModule(stack.names.ofGroup(group))}`);
  const blocks = [...groupBy(inlineBlocks, ({ group }) => group)].map(
    ([{ name }, ofGroup]) =>
      `${name.text}: ${ofGroup.map(({ direction }) => (direction === 'in' ? 'ingress' : 'egress')).join(' and ')}`,
  );
  const stepFor = (text: string, items: readonly string[]): string[][] => (items.length > 0 ? [[text, ...items]] : []);
  const hasConstructs = moves.some(({ from }) => !state.isInModule(from));
  const destroyed = state.hasModule ? 'destroys only what you took out of the firewall file' : '0 to destroy';
  const place = state.hasModule ? 'as a new file, beside the one that calls the module' : 'file in your root module';
  const steps = [
    ...(hasConstructs ? [["Remove cluster-firewall's constructs from the app."]] : []),
    ...stepFor('Change each reference to one of these groups:', references),
    ...stepFor('Delete these resources from your code. Their rules stay in AWS:', [...forgotten.keys()]),
    ...stepFor('Delete these inline blocks. Their rules stay in AWS too, unless you write "ingress = []":', blocks),
    [
      `Run "terraform init" and "terraform plan". Apply the plan if it has ${newResources} to add, and ${destroyed}.`,
      'If your groups use a provider with an alias, first pass that to the module with "providers".',
    ],
    ...(hasOnceOnly ? [[`Delete everything below "${ONCE_ONLY}".`]] : []),
  ];
  return [
    comment(`Printed by "cluster-firewall render terraform --state". Save this ${place}, and then:`),
    ...steps.flatMap(([text, ...items], at) => [
      comment(`${at + 1}. ${text}`),
      ...items.map((item) => comment(item).replace('#', '#     ')),
    ]),
  ];
}

function aboutKeptRules(): string[] {
  return [
    comment('---- Your other rules'),
    ...wrappedComment(
      'These were in the code that you delete, and the module does not have them. They stay in force until you ' +
        'delete them here.',
    ),
  ];
}

function removedBlock(block: string, instances: readonly string[]): string[] {
  const removed = hclBlock('removed', { from: new Expression(block) }, hclBlock('lifecycle', { destroy: false }));
  if (!block.startsWith('module.')) return removed;
  // Terraform refuses the block while the resource is still in a module's code, even with no instance.
  const addresses = unique(instances).map(shellWord).join(' ');
  return [
    comment('If you cannot edit that module, have it make no such rule, and run this in place of the block:'),
    comment(`terraform state rm ${addresses}`),
    ...removed,
  ];
}
