// The folder that "render terraform" and "render cloudformation" write. It may hold the user's own files too.
import { lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GENERATED_MARK } from '../emit/stack/comments';
import { readSource } from '../files/source';
import { fail } from '../model/errors';

/** A file that is missing, or that holds something else than it should. */
export interface StaleFile {
  readonly path: string;
  readonly wanted: string;
  readonly old?: string;
}

export function staleFilesIn(folder: string, files: ReadonlyMap<string, string>): StaleFile[] {
  return (
    [...files]
      .map(([name, wanted]) => ({ path: join(folder, name), wanted, old: readOwnFile(folder, join(folder, name)) }))
      // Git on Windows checks files out with other line ends.
      .filter(({ wanted, old }) => old?.replace(/\r\n/g, '\n') !== wanted)
  );
}

/** Replaces all of the files or none: each is written beside its place first, and then they are renamed. */
export function replaceFiles(folder: string, files: readonly StaleFile[]): void {
  const draftOf = ({ path }: StaleFile): string => `${path}.${process.pid}.tmp`;
  const [drafted, replaced]: StaleFile[][] = [[], []];
  try {
    mkdirSync(folder, { recursive: true });
    for (const file of files) {
      drafted.push(file);
      writeFileSync(draftOf(file), file.wanted);
    }
    for (const file of files) {
      renameSync(draftOf(file), file.path);
      replaced.push(file);
    }
  } catch (error) {
    for (const file of drafted) rmSync(draftOf(file), { force: true });
    for (const { path, old } of replaced) {
      if (old === undefined) rmSync(path);
      else writeFileSync(path, old);
    }
    refuseFolder(folder, error);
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
