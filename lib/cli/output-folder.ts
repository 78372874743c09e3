// The folder that "render terraform" and "render cloudformation" write. It may hold the user's own files too.
import { copyFileSync, lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { GENERATED_MARK } from '../emit/stack/comments';
import { readSource } from '../files/source';
import { fail } from '../model/errors';

/** A file that is missing, or that holds something else than it should. */
export interface StaleFile {
  readonly path: string;
  readonly wanted: string;
  readonly old?: string;
}

/** Terraform reads no subfolder, so one that a killed run leaves behind does no harm. */
const DRAFTS_PREFIX = '.cluster-firewall-';

export function staleFilesIn(folder: string, files: ReadonlyMap<string, string>): StaleFile[] {
  return (
    [...files]
      .map(([name, wanted]) => ({ path: join(folder, name), wanted, old: readOwnFile(folder, join(folder, name)) }))
      // Git on Windows checks files out with other line ends.
      .filter(({ wanted, old }) => old?.replace(/\r\n/g, '\n') !== wanted)
  );
}

/**
 * Replaces all of the files or none. The new files and copies of the old ones are written first. Then only renames are
 * left, to go forward or back, and those need no room on the disk.
 */
export function replaceFiles(folder: string, files: readonly StaleFile[]): void {
  const drafts = newDraftsFolder(folder);
  const draftOf = (kind: 'new' | 'old', path: string): string => join(drafts, `${basename(path)}.${kind}`);
  const replaced: StaleFile[] = [];
  try {
    for (const { path, wanted, old } of files) {
      writeFileSync(draftOf('new', path), wanted);
      if (old !== undefined) copyFileSync(path, draftOf('old', path));
    }
    for (const file of files) {
      renameSync(draftOf('new', file.path), file.path);
      replaced.push(file);
    }
  } catch (error) {
    try {
      for (const { path, old } of replaced) {
        if (old === undefined) rmSync(path);
        else renameSync(draftOf('old', path), path);
      }
    } catch {
      const problem = `only some of its files could be replaced (${(error as Error).message}).`;
      fail('unwritable-file', folder, `${problem} Render again before you deploy it. The old files are in ${drafts}.`);
    }
    rmSync(drafts, { recursive: true });
    refuseFolder(folder, error);
  }
  rmSync(drafts, { recursive: true });
}

/** It is inside the folder, because a rename cannot cross file systems. */
function newDraftsFolder(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true });
    return mkdtempSync(join(folder, DRAFTS_PREFIX));
  } catch (error) {
    return refuseFolder(folder, error);
  }
}

/** Gives nothing if there is no such file yet. */
function readOwnFile(folder: string, path: string): string | undefined {
  let isFile: boolean | undefined;
  try {
    isFile = lstatSync(path, { throwIfNoEntry: false })?.isFile();
  } catch (error) {
    refuseFolder(folder, error);
  }
  if (isFile === undefined) return undefined;
  const text = isFile ? readSource(path).text : '';
  if (text.startsWith(GENERATED_MARK)) return text;
  const why = isFile ? `its first line does not start with "${GENERATED_MARK}"` : 'it is a folder or a link';
  return fail('unwritable-file', path, `it is not ours to replace: ${why}. Give --out a folder of its own.`);
}

function refuseFolder(folder: string, error: unknown): never {
  const problem = `it cannot be written (${(error as Error).message}), and nothing in it was changed.`;
  return fail('unwritable-file', folder, `${problem} Give --out a folder that you may write to.`);
}
