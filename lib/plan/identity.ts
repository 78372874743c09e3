import { createHash } from 'node:crypto';
import { type PartyRange, isKnown } from '../model/cluster';
import { readCidr } from '../model/range-text';
import type { Cidr } from '../model/cidr';
import type { Range, AppQueries, Value } from './types';

export interface Identity extends Value {
  readonly isLiteral: boolean;
  /** If the text is just a reference to a resource: the path of the stack that has the resource. */
  readonly stackPath?: string;
}

const REFERENCE = /^\$\{<([^<>]*)>[^{}<>]*\}$/;
/** The attributes under which CloudFormation and Terraform give a VPC's or a subnet's IPv6 range. */
const IPV6_ATTRIBUTE = /\.(Ipv6CidrBlocks?|ipv6_cidr_block)\b/;

/** The prefix that a back end puts before a reference, to say which stack has the resource. */
export function stackMark(stackPath: string): string {
  return `<${stackPath}>`;
}

/**
 * Finds out what a text or token refers to. Tokens cannot be compared directly: their numbers depend on the order in
 * which the app creates them.
 */
export function identify(text: string, app: AppQueries): Identity {
  const resolvedText = app.spell(text);
  const isLiteral = !resolvedText.includes('${');
  return {
    text: isLiteral ? resolvedText : text,
    // The stack's own path is left out, so that moving the stack within the app changes no key.
    key: resolvedText.split(stackMark(app.stackPath)).join(''),
    isLiteral,
    stackPath: REFERENCE.exec(resolvedText)?.[1],
  };
}

/** Whether the value means the same in every stack. A variable or an import's name does not. */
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
