// The catalog's tables, for the many option values that discovery tries.
import { PLATFORMS } from '../catalog';
import { chooseTable } from '../firewall/table';
import { type Edition, type Option, type OptionValue, type Setting, valuesOf } from '../model/matrix';
import { originIn } from '../model/origin';
import type { ChosenTable } from '../model/table';

export type Options = ReadonlyMap<string, Setting>;

/** A platform, by its key in `PLATFORMS`, at one version. */
export interface Product {
  readonly name: string;
  readonly edition: Edition;
}

const TABLES = new WeakMap<Edition, Map<string, ChosenTable>>();

/** A load balancer that is not among `values` may be there. */
export function tableOf({ name, edition }: Product, values: ReadonlyMap<string, unknown>): ChosenTable {
  const known = TABLES.get(edition) ?? new Map<string, ChosenTable>();
  const key = JSON.stringify([name, ...values]);
  const editions = { editions: [edition], versions: new Map<string, string>(), warnings: [] };
  const inputs = { values, originOf: (option: string) => originIn(`--set ${option}`) };
  const table = known.get(key) ?? chooseTable(PLATFORMS[name], editions, inputs, 'flags').table;
  TABLES.set(edition, known.set(key, table));
  return table;
}

/** The options that apply with these values, each with the value that it then has. */
export function optionsInForce({ options }: Edition, values: Options): Map<string, Option & { value?: Setting }> {
  const inForce = new Map<string, Option & { value?: Setting }>();
  const holds = ([name, wanted]: [string, Setting]): boolean =>
    valuesOf(wanted).includes(inForce.get(name)?.value as OptionValue);
  for (const option of options) {
    if (inForce.has(option.name) || !Object.entries(option.when ?? {}).every(holds)) continue;
    const given = values.get(option.name);
    const isValid = given !== undefined && (option.isList || (option.choices?.includes(given as OptionValue) ?? true));
    // An option without a default would have the flows of all its choices.
    inForce.set(option.name, { ...option, value: isValid ? given : (option.defaultChoice ?? option.choices?.[0]) });
  }
  return inForce;
}

/** Without the values that do not apply, and with one for each option that needs it. */
export function settled(edition: Edition, values: Options): Options {
  return new Map(
    [...optionsInForce(edition, values)].flatMap(([name, { value, isList, defaultChoice }]): [string, Setting][] => {
      const isNeeded = values.get(name) === value || (!isList && defaultChoice === undefined);
      return value !== undefined && isNeeded ? [[name, value]] : [];
    }),
  );
}
