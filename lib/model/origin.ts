export type Key = string | number;

/** Where a user wrote a value: in a construct's props, a file or a flag. An error about the value starts with it. */
export interface Origin {
  /** The origin of a part of the value. */
  at(key: Key): Origin;
  toString(): string;
}

/** For props: `Stack/K3s: extraFlows[0].ports`. */
export function originIn(owner: string, keys: readonly Key[] = []): Origin {
  return {
    at: (key) => originIn(owner, [...keys, key]),
    toString: () => (keys.length > 0 ? `${owner}: ${keyPath(keys)}` : owner),
  };
}

/** `extraFlows[0].ports`. */
export function keyPath(keys: readonly Key[]): string {
  return keys.map((key, at) => (typeof key === 'number' ? `[${key}]` : at === 0 ? key : `.${key}`)).join('');
}

/** The same place, with a few words that help the user to find it. */
export function annotated(origin: Origin, note: string): Origin {
  return { at: (key) => origin.at(key), toString: () => `${origin} (${note})` };
}
