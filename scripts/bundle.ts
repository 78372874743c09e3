import { buildSync } from 'esbuild';

/**
 * Writes one file of code to `dist/` for each entry point of `lib/`. Loading the source's files one by one would add a
 * twentieth to the synthesis of a small app (docs/benchmark.md).
 */
export function bundle(folder: string, entries: readonly string[]): void {
  buildSync({
    absWorkingDir: folder,
    entryPoints: entries.map((entry) => `lib/${entry}.ts`),
    outbase: 'lib',
    outdir: 'dist',
    bundle: true,
    packages: 'external',
    platform: 'node',
    target: 'node20',
  });
}
