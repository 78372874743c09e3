// The examples whose output of "render" is committed. `npm run docs` writes it, and a test fails while it is stale.
import { join } from 'node:path';
import { ROOT } from './project';

const OUTPUT_FOLDERS = { terraform: 'firewall', cloudformation: '.' };

/** The command's arguments for each. */
export const RENDERED_EXAMPLES = Object.entries(OUTPUT_FOLDERS).map(([target, out]) => {
  const example = join(ROOT, 'examples', target);
  return {
    target,
    words: ['render', target, '--firewall', join(example, 'firewall.yaml'), '--out', join(example, out)],
  };
});
