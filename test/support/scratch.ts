import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A folder outside the project for one test file, which goes when that ends. */
export const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'cluster-firewall-')));
afterAll(() => rmSync(scratch, { recursive: true }));

export const emptyFolder = () => mkdtempSync(join(scratch, 'folder-'));
