import { createHash } from 'node:crypto';
import { type PartyRange, isKnown } from '../model/cluster';
import { readCidr } from '../model/range-text';
import type { Cidr } from '../model/cidr';
import type { Range, AppQueries, Value } from './types';

export interface Identity extends Value {
  readonly isLiteral: boolean;
  /** The path of the stack that it comes from, if it is a plain reference to a construct. */
  readonly stackPath?: string;
}

const REFERENCE = /^\$\{<([^<>]*)>[^{}<>]*\}$/;
/** The attributes under which CloudFormation and Terraform give a VPC's or a subnet's IPv6 range. */
const IPV6_ATTRIBUTE = /\.(Ipv6CidrBlocks?|ipv6_cidr_block)\b/;

/** What a back end puts before a reference, to say which stack holds its target. */
export function stackMark(stackPath: string): string {
  return `<${stackPath}>`;
}

/** Says what a text or token stands for. A token's own number changes with the order of the program. */
export function identify(text: string, app: AppQueries): Identity {
  const spelled = app.spell(text);
  const isLiteral = !spelled.includes('${');
  return {
    text: isLiteral ? spelled : text,
    // Leaving out the stack's own path lets the stack move within the app.
    key: spelled.split(stackMark(app.stackPath)).join(''),
    isLiteral,
    stackPath: REFERENCE.exec(spelled)?.[1],
  };
}

/** Whether it means the same thing in every stack, which an import's name or a variable does not. */
export function isAppWide(identity: Identity): boolean {
  return identity.isLiteral || identity.stackPath !== undefined;
}

export function knownRange(cidr: Cidr): Range {
  return { kind: cidr.family, text: cidr.text, key: cidr.text, cidr };
}

export function identifyRange(where: string, range: PartyRange, app: AppQueries): Range {
  if (isKnown(range)) return knownRange(range);
  const { text, key, isLiteral } = identify(range.text, app);
  if (isLiteral) return knownRange(readCidr(where, text, range.family));
  return { kind: range.family ?? (IPV6_ATTRIBUTE.test(key) ? 'ipv6' : 'ipv4'), text, key };
}

export function isWorld(range: Range): boolean {
  return range.cidr?.prefix === 0;
}

/** 48 bits of a hash, in hexadecimal. Deployed IDs and rule numbers come from it, so it must never change. */
export function fingerprint(...parts: readonly string[]): string {
  return createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, 12);
}
