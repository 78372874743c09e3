// How one module of a Terraform configuration can refer to a resource.
import type { Field } from '../../files/field';

const INDEX = String.raw`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`;
const MODULE_STEP = String.raw`module\.[\w-]+(?:${INDEX})?`;
const ADDRESS = new RegExp(
  String.raw`^((?:${MODULE_STEP}\.)*)((?:data\.)?aws_\w+\.[\w-]+)(${INDEX})?((?:\.[\w[\]]+)*)$`,
);

/** `module.a.aws_security_group.b["c"]`, in parts. */
export interface Address {
  /** From the root: `module.a`. */
  readonly modules: readonly string[];
  readonly block: string;
  readonly index: string;
  /** What holds the ID, if not `.id`: a VPC's default group has no resource of its own. */
  readonly attribute: string;
}

export function parseAddress(text: string): Address | undefined {
  const [, prefix, block, index = '', attribute] = ADDRESS.exec(text) ?? [];
  if (!block) return undefined;
  // A key is pasted into HCL as it is. Older releases of Terraform do not escape what would start an expression there.
  const key = index.replace(/(?<!\$)\$\{|(?<!%)%\{/g, (start) => start[0] + start);
  return { modules: prefix.match(new RegExp(MODULE_STEP, 'g')) ?? [], block, index: key, attribute };
}

/** A plan's copy of a module's configuration. A state has none. */
export function moduleAt(document: Field, modules: readonly string[]): Field {
  const root = document.get('configuration').get('root_module');
  return modules.reduce((module, step) => callOf(module, step).get('module'), root);
}

/** The expression for the target's ID in the module `from`. Gives nothing unless variables and outputs lead there. */
export function referenceFrom(document: Field, from: readonly string[], target: Address): string | undefined {
  const { modules, block, index, attribute } = target;
  const isBelow = from.every((step, at) => step === modules[at]);
  if (isBelow && from.length === modules.length)
    return block + index + (attribute.replace(/^\.vpc_config\./, '.vpc_config[0].') || '.id');

  const neighbour = isBelow ? modules.slice(0, from.length + 1) : from.slice(0, -1);
  const there = referenceFrom(document, neighbour, target);
  const carriers = isBelow
    ? moduleAt(document, neighbour)
        .get('outputs')
        .members()
        .map((output) => [output.key, output.get('expression')] as const)
    : callOf(moduleAt(document, neighbour), from[from.length - 1])
        .get('expressions')
        .members()
        .map((input) => [input.key, input] as const);
  // A plan does not say whether a value is a list. A name in the plural suggests it.
  const [name] = carriers.find(([key, expression]) => !String(key).endsWith('s') && isJust(expression, there)) ?? [];
  return name === undefined ? undefined : `${isBelow ? neighbour.at(-1) : 'var'}.${name}`;
}

function callOf(module: Field, step: string): Field {
  return module.get('module_calls').get(step.replace(/^module\.|\[.*$/g, ''));
}

/** Terraform lists each reference with all that lead up to it. */
function isJust(expression: Field, reference: string | undefined): boolean {
  const listed = expression.hasAny('references') ? expression.get('references').items() : [];
  const texts = listed.map(({ value }) => String(value));
  return reference !== undefined && texts[0] === reference && texts.every((text) => reference.startsWith(text));
}
