import type * as Tty from 'node:tty';
import { inspect } from 'node:util';

export type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'cyan' | 'green';
export type Paint = (text: string, ...styles: Style[]) => string;

export const PLAIN: Paint = (text) => text;

// `styleText` would do, but the first releases of Node.js 20 lack it.
export const COLOURED: Paint = (text, ...styles) =>
  styles.reduce((inner, style) => {
    const [on, off] = inspect.colors[style] as [number, number];
    return `\u001b[${on}m${inner}\u001b[${off}m`;
  }, text);

/** Node.js reads `NO_COLOR`, `FORCE_COLOR` and `TERM`. */
export function paintFor({ isTTY }: { readonly isTTY?: boolean }, env: NodeJS.ProcessEnv): Paint {
  const mayHaveColour = isTTY === true || env.FORCE_COLOR !== undefined;
  return mayHaveColour && (require('node:tty') as typeof Tty).WriteStream.prototype.hasColors(env) ? COLOURED : PLAIN;
}
