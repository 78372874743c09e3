import { unique } from '../model/collections';
import { fail, quote } from '../model/errors';
import { type Edition, type Platform, titleOf } from '../model/matrix';
import { listVersions } from './edition';
import { readGiven, refuseUnknownKeys } from './values';

/** Where the user put a platform's parties and what they gave its options, by name. */
export type Inputs = ReadonlyMap<string, unknown>;

export function partyNamesOf(platform: Platform, edition: Edition): string[] {
  return [...platform.roles, ...Object.keys(edition.outsideParties)];
}

/** Reads a vendor's construct, which has a prop for each party and option, beside `otherProps`. */
export function readInputs(
  path: string,
  props: object,
  { platform, editions, otherProps }: { platform: Platform; editions: readonly Edition[]; otherProps: string[] },
): Inputs {
  const namesOf = (edition: Edition): string[] => [
    ...partyNamesOf(platform, edition),
    ...edition.options.map(({ name }) => name),
  ];
  const known = unique([...otherProps, ...editions.flatMap(namesOf)]);
  const owner = editions.map((edition) => titleOf(platform, edition)).join(' or ');
  const inputs = new Map(readGiven(path, props));

  for (const [name, value] of inputs) {
    const having = known.includes(name) ? [] : platform.editions.filter((edition) => namesOf(edition).includes(name));
    if (having.length > 0) {
      const wayOut = `Remove it, or set version to one that has it: ${listVersions(having)}.`;
      fail('does-not-apply', path, `${name}: ${quote(value)} does not apply to ${owner}. ${wayOut}`);
    }
  }
  refuseUnknownKeys(path, props, known, owner);
  return inputs;
}
