// What the writers of the rules to add have in common.
import type { NewRule } from '../../analyze/finding';
import type { Name } from '../../inventory/inventory';
import { ruleDescription } from '../../model/description';
import { oneLine, withoutDynamicReferences } from '../../model/plain-text';
import { describeTraffic } from '../../model/traffic';

/** Code to paste, in the language of the file that was checked. */
export interface Snippet {
  /** Where it goes. Snippets with the same place are printed as one. */
  readonly place: string;
  /** Indented as it will be in the file. Empty if there is nothing to paste. */
  readonly lines: readonly string[];
  /** What to know before pasting it. */
  readonly notes: readonly string[];
}

export function isIpv6({ peer }: NewRule): boolean {
  return peer.cidr?.family === 'ipv6';
}

/** Only characters that EC2 takes. */
export function descriptionOf({ purpose }: NewRule): string {
  return ruleDescription(purpose);
}

/** For what the file has no way to refer to. Nothing deploys until it is filled in. */
export function placeholderOf({ text }: Name): string {
  return `<the value of ${withoutDynamicReferences(oneLine(text))}>`;
}

export function placeholderNote(name: Name): string {
  return `Nothing there refers to ${name.text} yet: pass it in, and fill in the placeholder.`;
}

const LONGEST_PART = 60;

/** The words of a name for the rule's resource: `Nodes in udp 8472 from Servers`. */
export function wordsOf({ on, direction, traffic, peer }: NewRule): string[] {
  const short = ({ text }: Name): string => text.replace(/^(.*\.)?aws_\w+\./, '').slice(0, LONGEST_PART);
  const far = peer.cidr ? peer.name.text.replace(/\W+/g, 'x') : short(peer.name);
  const text = `${short(on.name)} ${direction} ${describeTraffic(traffic).replace('-', 'to')} ${direction === 'in' ? 'from' : 'to'} ${far}`;
  return text.match(/[A-Za-z\d]+/g) ?? [];
}

/** Takes a name that is not among `taken`. */
export function claim(name: string, taken: Set<string>): string {
  let free = name;
  for (let count = 2; taken.has(free); count++) free = `${name}v${count}`;
  taken.add(free);
  return free;
}

export function indented(lines: readonly string[], width: number): string[] {
  return lines.map((line) => ' '.repeat(width) + line);
}

/** JSON on one line, with spaces. */
export function jsonLine(value: unknown): string {
  return JSON.stringify(value, undefined, 1).replace(/\n */g, ' ');
}
