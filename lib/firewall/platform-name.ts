import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { PLATFORMS } from '../catalog';
import { fail, quote } from '../model/errors';
import type { Platform } from '../model/matrix';
import type { Origin } from '../model/origin';
import { closestTo } from '../model/suggest';
import { readMatrixFile } from './matrix-file';

/** What `--platform`, or an entry's `platform`, names. */
export interface NamedPlatform {
  /** A key of `PLATFORMS`, or the path of a matrix file. */
  readonly name: string;
  readonly platform: Platform;
  /** From `@VERSION`. */
  readonly version?: string;
}

export const A_PLATFORM = `one of ${Object.keys(PLATFORMS).join(', ')}, or a matrix file`;

/** The path of a matrix file counts from `folder`. */
export function readPlatformName(where: string | Origin, word: string, folder = '.'): NamedPlatform {
  const pathOf = (text: string): string => (isAbsolute(text) || folder === '.' ? text : join(folder, text));
  const [, name = word, version] = (!existsSync(pathOf(word)) && /^(.+)@([^@/\\]*)$/.exec(word)) || [];
  const [key, platform] = Object.entries(PLATFORMS).find(([each]) => each === name.toLowerCase()) ?? [];
  if (key !== undefined && platform) return { name: key, platform, version };

  const path = pathOf(name);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory() === false)
    return { name: path, platform: readMatrixFile(path).platform, version };
  const closest = closestTo(name, Object.keys(PLATFORMS));
  const wayOut = closest === undefined ? `Give ${A_PLATFORM}.` : `Did you mean ${quote(closest)}?`;
  return fail('bad-argument', where, `there is no platform or matrix file ${quote(name)}. ${wayOut}`);
}
