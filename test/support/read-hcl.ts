// Reads the part of HCL that "render terraform" writes, and refuses the rest. It shares no code with the library.
// test/integration/rendered-terraform.test.ts shows that OpenTofu reads the same from it.

/** What a name in an expression stands for. */
type Scope = (reference: string) => any;
type Evaluate = (scope: Scope) => any;

export interface Block {
  type: string;
  labels: string[];
  attributes: Map<string, Evaluate>;
  blocks: Block[];
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };

export function parseHcl(text: string): Block[] {
  let at = 0;
  const take = (pattern: RegExp) => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };
  const refuse = (): never => {
    throw new Error(`unexpected HCL: ${text.slice(at, at + 80)}`);
  };
  const need = (pattern: RegExp) => take(pattern) ?? refuse();
  const until = <T>(end: RegExp, read: () => T) => {
    const items: T[] = [];
    while (take(/(\s|#[^\n]*)*/y) && !take(end)) items.push(read());
    return items;
  };

  function template(): Evaluate {
    const parts: Evaluate[] = [];
    while (!take(/"/y)) {
      const [, escaped, reference, unicode, letter, plain] = need(
        /(?:\$(?=\$\{)|%(?=%\{))(..)|\$\{([\w.-]+)\}|\\u([\da-f]{4})|\\([nrt"\\])|((?![$%]\{)[^\\\n])/suy,
      );
      const literal = escaped ?? plain ?? ESCAPES[letter] ?? String.fromCharCode(parseInt(unicode, 16));
      parts.push((scope) => (reference ? scope(reference) : literal));
    }
    return (scope) => parts.map((part) => part(scope)).join('');
  }

  function expression(): Evaluate {
    if (take(/"/y)) return template();
    if (take(/\{/y)) {
      const members = until<[string, Evaluate]>(/\}/y, () => [
        need(/(?=")|(\w+)/y)[1] ?? expression()(refuse),
        need(/ += /y) && expression(),
      ]);
      return (scope) => Object.fromEntries(members.map(([key, value]) => [key, value(scope)]));
    }
    if (take(/merge\(/y)) {
      const maps = until(/\)/y, () => [expression(), take(/,/y)][0] as Evaluate);
      return (scope) => Object.fromEntries(maps.flatMap((map) => Object.entries(map(scope))));
    }
    // A variable's condition is left to the real tools.
    if (take(/can\(.*/y)) return () => undefined;
    const [word] = need(/[\w.-]+/y);
    return /^(-?\d+|true|false)$/.test(word) ? () => JSON.parse(word) : (scope) => scope(word);
  }

  function body(end: RegExp) {
    const [attributes, blocks] = [new Map<string, Evaluate>(), [] as Block[]];
    until(end, () => {
      const [type] = need(/[A-Za-z_][\w-]*/y);
      if (take(/ += /y)) attributes.set(attributes.has(type) ? refuse() : type, expression());
      else blocks.push({ type, labels: need(/((?: "[\w-]+")*) \{/y)[1].match(/[\w-]+/g) ?? [], ...body(/\}/y) });
      need(/\n/y);
    });
    return { attributes, blocks };
  }

  return body(/$/y).blocks;
}

/**
 * A module in the shape of Terraform's JSON, with its variables and locals filled in. A reference to a resource stays
 * `${ADDRESS.id}`. It fails on a name that is declared twice, not declared, or declared and not used.
 */
export function readModule(text: string, valueOf: (variable: string) => string) {
  const blocks = parseHcl(text);
  const ofType = (wanted: string) => blocks.filter(({ type }) => type === wanted);
  const declared = [
    ...ofType('variable').map(({ labels: [name] }) => [`var.${name}`, () => valueOf(name)]),
    ...ofType('locals').flatMap(({ attributes }) => [...attributes].map(([name, value]) => [`local.${name}`, value])),
    ...ofType('resource').map(({ labels }) => [`${labels.join('.')}.id`, () => `\${${labels.join('.')}.id}`]),
  ] as [string, Evaluate][];
  const names = new Map(declared);
  if (names.size < declared.length) throw new Error('a name is declared twice');

  const unused = new Set([...names.keys()].filter((name) => /^(var|local)\./.test(name)));
  const scope: Scope = (name) => {
    if (!names.has(name)) throw new Error(`${name} is not declared`);
    unused.delete(name);
    return names.get(name)!(scope);
  };
  const valuesOf = ({ attributes, blocks: nested }: Block): any => {
    const values = Object.fromEntries([...attributes].map(([name, value]) => [name, value(scope)]));
    for (const block of nested) (values[block.type] ??= []).push(valuesOf(block));
    return values;
  };

  const resource: Record<string, Record<string, any>> = {};
  for (const block of ofType('resource')) {
    const [type, name] = block.labels;
    (resource[type] ??= {})[name] = {
      ...(type === 'aws_network_acl' && { ingress: [], egress: [] }),
      ...valuesOf(block),
    };
  }
  const output = Object.fromEntries(ofType('output').map((block) => [block.labels[0], valuesOf(block)]));
  if (unused.size > 0) throw new Error(`nothing uses ${[...unused]}`);
  return { resource, output, variables: ofType('variable').map(({ labels: [name] }) => name) };
}
