// Functions that build one table out of others, so that shared rows are written once.
import { unique, uniqueBy } from './collections';
import { type Condition, type Edition, type Option, type OptionValue, portsAt, type Row, type Section } from './matrix';

export function combine(...sections: readonly Partial<Section>[]): Section {
  return {
    options: sections.flatMap(({ options = [] }) => options),
    rows: sections.flatMap(({ rows = [] }) => rows),
    errata: uniqueBy(
      sections.flatMap(({ errata = [] }) => errata),
      ({ note }) => note,
    ),
  };
}

export function onlyWhen(condition: Condition, section: Section): Section {
  const restrict = <T extends Option | Row>(item: T): T => ({ ...item, when: { ...condition, ...item.when } });
  return { ...section, options: section.options.map(restrict), rows: section.rows.map(restrict) };
}

/** Replaces each party with those that `replacements` lists for it. A party with no entry is removed. */
export function replaceParties(section: Section, replacements: Readonly<Record<string, readonly string[]>>): Section {
  const replace = (names: readonly string[]): string[] => unique(names.flatMap((name) => replacements[name] ?? []));
  const rows = section.rows.map((row) => ({ ...row, from: replace(row.from), to: replace(row.to) }));
  return { ...section, rows: rows.filter(({ from, to }) => from.length > 0 && to.length > 0) };
}

/** Changes an option, and removes the rows that need a choice which the option no longer has. */
export function withOption(section: Section, change: Option): Section {
  const { name, choices } = change;
  const isKept = ({ when }: Row): boolean => when?.[name] === undefined || !choices || choices.includes(when[name]);
  return {
    ...section,
    options: section.options.map((option) => (option.name === name ? { ...option, ...change } : option)),
    rows: section.rows.filter(isKept),
  };
}

/** Removes an option by giving it a constant value, and keeps only the rows that apply with that value. */
export function withConstantOption(section: Section, name: string, value?: OptionValue): Section {
  const resolveRow = ({ when = {}, ...row }: Row): Row[] => {
    const { [name]: needed = value, ...rest } = when;
    const ports = row.ports.flatMap((each): Row['ports'] =>
      'option' in each && each.option === name ? portsAt(each, value) : [each],
    );
    return needed === value && ports.length > 0 ? [{ ...row, ports, when: rest }] : [];
  };
  return {
    ...section,
    options: section.options.filter((option) => option.name !== name),
    rows: section.rows.flatMap(resolveRow),
  };
}

/** An edition whose table is built on first use, so that an app spends no time on platforms that it does not use. */
export function lazyEdition(head: Omit<Edition, keyof Section>, build: () => Section): Edition {
  let section: Section | undefined;
  const built = (): Section => (section ??= build());
  return {
    ...head,
    get options() {
      return built().options;
    },
    get rows() {
      return built().rows;
    },
    get errata() {
      return built().errata;
    },
  };
}
