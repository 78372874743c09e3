// How one module of a Terraform configuration can refer to a resource.
import type { Field } from '../../files/field';
import type { Address } from '../../inventory/readers/terraform/address';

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
