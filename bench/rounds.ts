import assert from 'node:assert/strict';
import { cpus } from 'node:os';

export const ROUNDS = Number(process.argv[2] ?? 31);
assert.ok(Number.isInteger(ROUNDS) && ROUNDS > 0, `${process.argv[2]} is no number of rounds. Give a whole number.`);

export function heading(): string {
  return `${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, medians of ${ROUNDS} rounds\n`;
}

/** Three cells of a table: both sides of the pairs, their ratio, and its target. */
export function compared<Field extends string>(
  pairs: readonly (readonly Record<Field, number>[])[],
  field: Field,
  unit: string,
  most = Infinity,
): { text: string; isMet: boolean } {
  const ratio = median(pairs.map(([ours, theirs]) => ours[field] / theirs[field]));
  const [ours, theirs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side][field])).toFixed(0));
  const target = most === Infinity ? '' : `${most}${ratio <= most ? '' : ', MISSED'}`;
  return { text: `${ours} / ${theirs} ${unit} | ${ratio.toFixed(2)} | ${target}`, isMet: ratio <= most };
}

function median(values: readonly number[]): number {
  return [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];
}
