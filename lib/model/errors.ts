const LONGEST_QUOTE = 120;

/** Refuses input. `where` is a construct's path, often with a prop; `problem` gives the value and the way out. */
export function fail(where: string, problem: string): never {
  throw new Error(`${where}: ${problem}`);
}

/** A user's value as a message shows it: on one line, and short whatever its size. */
export function quote(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object' && value !== null) return 'an object';
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}...` : value);
}
