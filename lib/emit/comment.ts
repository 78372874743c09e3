import { commentText, oneLine } from '../model/plain-text';

/** As many words as fit a line of 120 columns, or else one long word. */
const LINE_OF_WORDS = /\S.{0,111}(?=\s|$)|\S+/gu;

/** A comment line for a shell script, nftables, HCL and YAML. */
export function comment(text: string): string {
  return `# ${commentText(text).replace(/\\$/, '\\.')}`;
}

/** A comment of as many lines as the text needs. */
export function wrappedComment(text: string): string[] {
  return (oneLine(text).match(LINE_OF_WORDS) ?? []).map(comment);
}
