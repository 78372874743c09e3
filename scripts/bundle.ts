import { type BuildOptions, buildSync } from 'esbuild';

/**
 * Writes one file of code to `dist/` for each entry point of `lib/`. Loading the source's files one by one would add a
 * twentieth to the synthesis of a small app (docs/benchmark.md).
 */
export function bundle(folder: string, entries: readonly string[], options: BuildOptions = {}): void {
  buildSync({
    absWorkingDir: folder,
    entryPoints: entries.map((entry) => `lib/${entry}.ts`),
    outbase: 'lib',
    outdir: 'dist',
    bundle: true,
    packages: 'external',
    platform: 'node',
    target: 'node20',
    ...options,
  });
}

/** No error of the command shows a line of its code, and V8 loads less text sooner. */
export function bundleCommand(folder: string): void {
  const parts = ['audit-commands', 'table-commands', 'render'];
  const options = { external: parts.map((part) => `./${part}`), minifyWhitespace: true, minifySyntax: true };
  bundle(
    folder,
    ['main', ...parts].map((part) => `cli/${part}`),
    options,
  );
}
