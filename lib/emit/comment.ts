import { oneLine } from '../model/plain-text';

/** A comment line for a shell script, nftables and YAML. */
export function comment(text: string): string {
  return `# ${oneLine(text).replace(/\\$/, '\\.')}`;
}
