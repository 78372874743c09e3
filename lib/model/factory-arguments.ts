// JavaScript drops the arguments that a function does not declare, so `Hosts.anywhere('10.0.0.0/8')` would allow
// 0.0.0.0/0. The factories of `Hosts` and `Ports` report those, except the ones that `list.map(Ports.tcp)` adds.
import { quote } from './errors';

export interface Factory {
  /** As the user writes it, such as `Ports.tcp`. */
  readonly name: string;
  /** How many parameters it declares. */
  readonly takes: 0 | 1 | 2 | 3;
  /** What to write instead. */
  readonly advice: string;
}

const COUNTS = ['no arguments', 'one argument', 'two arguments', 'three arguments'];

/** By factory: the index that `Array.from` would pass next. */
const nextIndexes = new Map<string, number>();

/** Whether the arguments are the item, index and list that `map` and `flatMap` pass to their callback. */
export function isMapCall(args: ArrayLike<unknown>): boolean {
  if (args.length !== 3) return false;
  const [item, key, list] = Array.from(args);
  if (typeof list !== 'object' || list === null || (typeof key !== 'number' && typeof key !== 'string')) return false;
  return key in list && Object.is(Reflect.get(list, key), item);
}

/** For a factory that takes any number of arguments: those that the user meant. */
export function withoutMapArguments<T>(args: readonly T[]): readonly T[] {
  return isMapCall(args) ? [args[0]] : args;
}

/** The message for a call with too many arguments, or undefined. A surplus `undefined` or `null` does not count. */
export function surplusProblem(args: ArrayLike<unknown>, { name, takes, advice }: Factory): string | undefined {
  if (takes > 1 && isMapCall(args)) {
    return `${name} needs two arguments, and map passes it one item. Write list.map((item) => ${name}(...)).`;
  }
  const isCallback = isMapCall(args) || (takes <= 1 && isArrayFromCall(args, name));
  const surplus = Array.from(args)
    .slice(takes, isCallback ? 1 : undefined)
    .find((each) => each !== undefined && each !== null);
  if (surplus === undefined) return undefined;
  return `${name} takes ${COUNTS[takes]}, but was ${takes > 0 ? 'also ' : ''}given ${quote(surplus)}. ${advice}`;
}

/**
 * `Array.from(list, Ports.tcp)` passes only an item and its index, so one call looks like `Ports.tcp(443, 80)`. The
 * sequence of calls tells them apart: indexes start at 0 and go up by one.
 */
function isArrayFromCall(args: ArrayLike<unknown>, name: string): boolean {
  const index = args[1];
  if (args.length !== 2 || typeof index !== 'number' || (index !== 0 && index !== nextIndexes.get(name))) return false;
  nextIndexes.set(name, index + 1);
  return true;
}
