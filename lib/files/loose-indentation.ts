// CloudFormation lets the lines inside brackets and quotes start anywhere. YAML 1.2 wants them further in than their key.
import type { YAMLException } from 'js-yaml';
import { MEGABYTE } from './source';

const WIDE_INDENT = ' '.repeat(200);
/** In characters. Each mended line means parsing the text again. */
const MOST_PARSED_AGAIN = 16 * MEGABYTE;

/** Indents such lines. They keep their numbers. */
export class LooseIndentation {
  private parsedAgain = 0;
  private firstComplaint?: YAMLException;

  public constructor(public text: string) {}

  /** Whether the text has changed, and is worth parsing again. */
  public mend(error: YAMLException): boolean {
    const { text } = this;
    if (error.reason !== 'deficient indentation' || this.parsedAgain > MOST_PARSED_AGAIN) return false;
    this.parsedAgain += text.length;
    this.text = withBracketsIndented(text);
    if (this.text !== text) return true;
    if (this.isOnMendedLine(error)) return false;
    this.firstComplaint ??= error;
    const start = this.lineStartOf(error);
    this.text = text.slice(0, start) + WIDE_INDENT + text.slice(start).replace(/^[ \t]+/, '');
    return true;
  }

  /** If mending a line did not help, the bracket or quote above it was never closed. */
  public causeOf(error: YAMLException): YAMLException {
    return (this.isOnMendedLine(error) && this.firstComplaint) || error;
  }

  private isOnMendedLine(error: YAMLException): boolean {
    return this.text.startsWith(WIDE_INDENT, this.lineStartOf(error));
  }

  private lineStartOf({ mark }: YAMLException): number {
    return this.text.lastIndexOf('\n', (mark?.position ?? 0) - 1) + 1;
  }
}

/** Lines that only close brackets are the usual case, and can all be mended at once. */
function withBracketsIndented(text: string): string {
  let indentAbove = 0;
  return text.replace(/^( *)(\S.*)$/gm, (line, { length }: string, rest: string) => {
    if (/^[\]}][\]}, ]*(#.*)?$/.test(rest))
      return ' '.repeat(Math.min(Math.max(length, indentAbove), WIDE_INDENT.length)) + rest;
    if (!rest.startsWith('#')) indentAbove = length + 1;
    return line;
  });
}
