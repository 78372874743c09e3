import type * as Yaml from 'js-yaml';

/** On first use: most apps and commands need no YAML. */
export function loadYaml(): typeof Yaml {
  return require('js-yaml') as typeof Yaml;
}

/** Numbers stay text, so that version 3.10 is not 3.1. CloudFormation's short tags become their long forms. */
export function yamlSchema(): Yaml.Schema {
  const yaml = loadYaml();
  const anyTag = { matchByTagPrefix: true, identify: () => false };
  return yaml.FAILSAFE_SCHEMA.withTags(
    yaml.nullCoreTag,
    yaml.boolCoreTag,
    yaml.mergeTag,
    yaml.defineScalarTag('!', { ...anyTag, resolve: (text, _, tag) => longForm(tag, text) }),
    yaml.defineSequenceTag('!', {
      ...anyTag,
      create: (tag) => ({ tag, items: [] as unknown[] }),
      addItem: ({ items }, item) => void items.push(item),
      finalize: ({ tag, items }) => longForm(tag, items),
    }),
    yaml.defineMappingTag('!', {
      ...anyTag,
      create: (tag) => ({ tag, pairs: {} as Record<string, unknown> }),
      addPair: ({ pairs }, key, value) => yaml.mapTag.addPair(pairs, key, value),
      has: ({ pairs }, key) => yaml.mapTag.has(pairs, key),
      keys: yaml.mapTag.keys,
      get: yaml.mapTag.get,
      finalize: ({ tag, pairs }) => longForm(tag, pairs),
    }),
  );
}

function longForm(tag: string, argument: unknown): Record<string, unknown> {
  const name = tag.slice(1);
  return { [name === 'Ref' || name === 'Condition' ? name : `Fn::${name}`]: argument };
}
