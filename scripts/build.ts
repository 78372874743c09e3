// Writes dist/: declarations by tsc, and one file of code for each entry point. Loading the source's files one by one
// would add a twentieth to the synthesis of a small app (docs/benchmark.md).
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { ROOT, run } from './project';

rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
run(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', 'tsconfig.build.json']);
buildSync({
  absWorkingDir: ROOT,
  entryPoints: ['lib/index.ts', 'lib/cdktf/index.ts', 'lib/cli/main.ts'],
  outdir: 'dist',
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20',
});
