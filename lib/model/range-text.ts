import { type Cidr, type Family, FAMILY_WORDS, parseCidr } from './cidr';
import { fail, quote } from './errors';
import type { Origin } from './origin';

/** For ranges in our own data. */
export function knownCidrs(texts: readonly string[]): Cidr[] {
  return texts.map((text) => readCidr('cluster-firewall', text));
}

/** Reads a range that a user gave, and refuses what might not mean what they think. */
export function readCidr(where: string | Origin, text: string, family?: Family): Cidr {
  const parsed = parseCidr(text.trim());
  if (!parsed) {
    fail(
      'bad-range',
      where,
      `${quote(text)} is not a valid address range. Give each range as a string of its own, such as '192.0.2.0/24', ` +
        "'192.0.2.7' or '2001:db8::/32', without leading zeros.",
    );
  }
  if (parsed.hasHostBits) {
    fail(
      'bad-range',
      where,
      `${quote(text)} has host bits set. Write '${parsed.cidr.text}' for the whole range, ` +
        'or leave out the prefix length for the one address.',
    );
  }
  if (family && family !== parsed.cidr.family) {
    fail(
      'bad-range',
      where,
      `${quote(text)} stands where an ${FAMILY_WORDS[family]} range belongs. Give an ${FAMILY_WORDS[family]} range here.`,
    );
  }
  return parsed.cidr;
}
