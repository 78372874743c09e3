// The file for the user's root module: Terraform takes `import` blocks only there.
import { comment, wrappedComment } from '../emit/comment';
import { GROUP_TYPE } from '../emit/terraform/addresses';
import { Expression, hclAttributes, hclBlock } from '../files/hcl';
import { groupBy } from '../model/collections';
import { paragraphs } from '../model/plain-text';
import { shellWord } from '../model/shell-word';
import { AWS_DIRECTIONS } from '../model/traffic';
import { keptResources } from './kept-rules';
import type { Migration } from './migration';
import { RuleIds } from './rule-ids';
import type { InlineBlocks } from './rules';
import type { Takeover } from './takeover';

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
  const { takeover, moves, forgotten, inlineBlocks, emptyLists, added, destroyed } = migration;
  const { state, inputs } = takeover;
  const stepFor = (text: string, items: readonly string[]): string[][] => (items.length > 0 ? [[text, ...items]] : []);
  const hasConstructs = moves.some(({ from }) => !state.isInModule(from));
  const place = state.hasModule ? 'as a new file, beside the one that calls the module' : 'file in your root module';
  const variables = [...inputs.values()].map(({ variable }) => variable);
  const removeConstructs = [
    "Remove cluster-firewall's constructs from the app, and synthesize it. Do not deploy it.",
    'Also remove each rule of yours that a construct left out, because it had the same one.',
  ];
  const passed = variables.length > 0 ? 'these variables, and no others:' : 'no variables.';
  const steps = [
    ...(hasConstructs ? [removeConstructs] : []),
    ...(state.hasModule ? [[`Have the module block pass ${passed}`, ...variables]] : []),
    ...stepFor('Change each reference to one of these groups:', changedReferences(takeover)),
    ...stepFor('Delete these resources from your code. Their rules stay in AWS:', [...forgotten.keys()]),
    ...([...forgotten.keys()].some(isInSomeModule)
      ? [['If you cannot edit one of those modules, follow the comments above its "removed" blocks.']]
      : []),
    ...stepFor(
      'Delete these inline blocks, if you have them. Their rules stay in AWS, unless you write "ingress = []":',
      blocksOf(inlineBlocks),
    ),
    ...stepFor(
      `If one of these is an empty list or a dynamic block, delete it. It would remove the module's rules:`,
      blocksOf(emptyLists),
    ),
    [
      `Run "terraform init" and "terraform plan". Apply the plan only if it has ${added} to add, and ${destroyed.length} to destroy.`,
      'If your groups use a provider with an alias, first give it to the module, resource and data blocks here.',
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

/** A rendered group's output has the name of its resource. */
function changedReferences(takeover: Takeover): string[] {
  const { stack, state, groups } = takeover;
  return [...groups].flatMap(([group, { name }]) => {
    const before = state.isInModule(name.text) ? name.text.replace(`.${GROUP_TYPE}.`, '.') : `${name.text}.id`;
    const after = state.inModule(stack.names.ofGroup(group));
    return before === after ? [] : `${before} becomes ${after}`;
  });
}

function blocksOf(blocks: readonly InlineBlocks[]): string[] {
  return [...groupBy(blocks, ({ group }) => group)].map(
    ([{ name }, ofGroup]) => `${name.text}: ${ofGroup.map(({ direction }) => AWS_DIRECTIONS[direction]).join(' and ')}`,
  );
}

function isInSomeModule(address: string): boolean {
  return address.startsWith('module.');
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
  if (!isInSomeModule(block)) return removed;
  // Terraform refuses the block while the resource is still in a module's code, even with no instance.
  const addresses = instances.map(shellWord).join(' ');
  return [
    comment('If you cannot edit that module, have it make no such rule, and run this in place of the block:'),
    comment(`terraform state rm ${addresses}`),
    ...removed,
  ];
}
