// Writes dist/: declarations by tsc, and the code of both entry points and the command.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundle, bundleCommand } from './bundle';
import { ROOT, run } from './project';

rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
run(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', 'tsconfig.build.json']);
bundle(ROOT, ['index', 'cdktf/index']);
bundleCommand(ROOT);
