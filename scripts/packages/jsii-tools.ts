import { join } from 'node:path';
import { ROOT, runQuietly } from '../project';

type Tool = 'jsii' | 'jsii-diff' | 'jsii-docgen' | 'jsii-pacmak';

const [NODE_MAJOR] = process.versions.node.split('.');
/** These tools print a banner on a Node release that they count as too old or too new. */
export const NO_NODE_BANNER = {
  JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION: NODE_MAJOR,
  JSII_SILENCE_WARNING_DEPRECATED_NODE_VERSION: '1',
  JSII_SILENCE_WARNING_UNTESTED_NODE_VERSION: '1',
};

export function runTool(tool: Tool, args: readonly string[], cwd: string): Promise<string> {
  return runQuietly(process.execPath, [join(ROOT, 'node_modules', tool, 'bin', tool), ...args], cwd, NO_NODE_BANNER);
}
