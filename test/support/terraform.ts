// Plans and states in the shape that `tofu show -json` prints. test/integration/check.test.ts has real ones.
import { parseDocuments } from '../../lib/files/documents';
import type { Inventory, Name } from '../../lib/inventory/inventory';
import { machinesOf } from '../../lib/inventory/machines';
import { readInventory } from '../../lib/inventory/read-inventory';
import { describeTraffic } from '../../lib/model/traffic';

class Unknown {
  public constructor(public readonly references: string[]) {}
}

/** A value that is known after apply. Without references, it is the provider's own, or comes from a dynamic block. */
export const after = (...references: string[]) => new Unknown(references);

/** By address. `$` has more of the resource's configuration, and `$before` what a plan deletes. */
export type Resources = Record<string, any>;

const MODULE = /^module\.([\w-]+)(?:\[[^\]]*\])?\./;

function mapValues(value: any, map: (each: any) => unknown) {
  if (Array.isArray(value)) return value.map(map);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, map(each)]));
}
const isNested = (value: unknown) => typeof value === 'object' && value !== null;
const known = (value: any) =>
  value instanceof Unknown ? undefined : isNested(value) ? mapValues(value, known) : value;
const marks = (value: any) => value instanceof Unknown || (isNested(value) ? mapValues(value, marks) : undefined);
const pooled = (value: any): string[] =>
  value instanceof Unknown ? value.references : isNested(value) ? Object.values(value).flatMap(pooled) : [];

/** Each reference is followed by those that lead up to it. */
export function refer(...references: string[]) {
  const withLeads = (reference: string): string[] => {
    const shorter = reference.replace(/(\.[\w-]+|\[[^\]]*\])$/, '');
    return /^(data\.)?(?!data\.)\w+\./.test(shorter) ? [reference, ...withLeads(shorter)] : [reference];
  };
  return { references: references.flatMap(withLeads) };
}

function expressionsOf(block: object): object {
  const entries = Object.entries(block).flatMap(([key, value]) => {
    const references = pooled(value);
    if (references.length === 0)
      return JSON.stringify(marks(value) ?? '').includes('true') ? [] : [[key, { constant_value: value }]];
    // Inline rules are one attribute, whose references are pooled.
    const isBlocks = Array.isArray(value) && !/^(in|e)gress$/.test(key);
    return [[key, isBlocks ? value.map(expressionsOf) : refer(...references)]];
  });
  return Object.fromEntries(entries);
}

function headOf(address: string) {
  const [, data, type, name] = /(data\.)?(\w+)\.([\w-]+)(\[[^\]]*\])?$/.exec(address)!;
  return { address, mode: data ? 'data' : 'managed', type, name };
}

export function stateOf(resources: Resources) {
  const all = Object.entries(resources).map(([address, values]) => ({ ...headOf(address), values }));
  return { format_version: '1.0', values: { root_module: { resources: all } } };
}

/** `calls` has each module's arguments and outputs, by its name. */
export function planOf(resources: Resources, { variables = {}, calls = {} }: Record<string, Record<string, any>> = {}) {
  const module_calls = mapValues(calls, ({ given = {}, outputs = {}, ...more }) => ({
    ...more,
    expressions: expressionsOf(given),
    module: { resources: [], outputs: mapValues(outputs, (each) => ({ expression: refer(...pooled(each)) })) },
  }));
  const root_module = { resources: [], module_calls };
  const planned: object[] = [];
  const resource_changes = Object.entries(resources).map(([address, { $, $before, ...values }]) => {
    const head = headOf(address);
    if ($before) return { ...head, change: { actions: ['delete'], before: $before, after_unknown: {} } };
    const own = address.replace(MODULE, '').replace(/\[[^\]]*\]$/, '');
    const module = MODULE.test(address) ? module_calls[MODULE.exec(address)![1]].module : root_module;
    const { expressions, ...more } = $ ?? {};
    if (!module.resources.some((each) => each.address === own))
      module.resources.push({
        ...head,
        address: own,
        expressions: { ...expressionsOf(values), ...expressions },
        ...more,
      });
    planned.push({ ...head, values: known(values) });
    const after_unknown = { ...marks(values), ...(!values.id && { id: true, arn: true }) };
    return { ...head, change: { actions: [values.id ? 'no-op' : 'create'], after_unknown } };
  });
  return {
    format_version: '1.2',
    variables: mapValues(variables, (value) => ({ value })),
    planned_values: { root_module: { resources: planned } },
    resource_changes,
    configuration: { root_module },
  };
}

/** As CDKTF writes it. */
export function configurationOf(resources: Resources, blocks = {}) {
  const file: any = { resource: {}, data: {}, ...blocks };
  for (const [address, values] of Object.entries(resources)) {
    const { mode, type, name } = headOf(address);
    (file[mode === 'data' ? 'data' : 'resource'][type] ??= {})[name] = values;
  }
  return file;
}

export const inventoryOf = (...files: object[]) =>
  readInventory(
    files.flatMap((each, at) => parseDocuments({ name: `${at}.json`, text: JSON.stringify(each) })),
    new Map(),
  );

/** A group's address without its type. What is not resolved is `?`, with the groups that it may be unless that is all. */
function shortName({ groups }: Inventory, name: Name): string {
  const short = ({ text }: Name) => text.replace('aws_security_group.', '');
  if (name.isResolved) return short(groups.find(name)?.name ?? name);
  const all = groups.all.filter(({ isDescribed }) => isDescribed).map((group) => group.name);
  const possible = all.filter((each) => name.mayBe(each));
  return possible.length === all.length ? '?' : `?(${possible.map(short)})`;
}

/** `db in tcp 5432 web`. */
export function rulesIn(inventory: Inventory) {
  return inventory.groups.all.flatMap(({ name, rules }) =>
    rules.map(({ direction, traffic, peer }) =>
      [shortName(inventory, name), direction, describeTraffic(traffic), shortName(inventory, peer.name)].join(' '),
    ),
  );
}

/** `aws_instance.a: web,db | other`, with a bar between interfaces. */
export function machinesIn(inventory: Inventory) {
  return machinesOf(inventory).map(({ carrier, interfaces }) => {
    const groups = interfaces.map((each) => each.groups.map((name) => shortName(inventory, name)));
    return `${carrier.name.text}: ${groups.join(' | ')}`;
  });
}
