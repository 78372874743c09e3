import { Address4, Address6, AddressError } from 'ip-address';

export type Family = 'ipv4' | 'ipv6';

/** An address range whose value is known. */
export interface Cidr {
  readonly family: Family;
  /** The canonical spelling. */
  readonly text: string;
  readonly first: bigint;
  readonly prefix: number;
}

/** What a text says about a range. Each caller decides how strict to be. */
export interface ParsedCidr {
  /** The range, with host bits cleared as EC2 clears them. */
  readonly cidr: Cidr;
  readonly hasHostBits: boolean;
}

const BITS: Record<Family, number> = { ipv4: 32, ipv6: 128 };

export const ANYWHERE: Record<Family, Cidr> = {
  ipv4: { family: 'ipv4', text: '0.0.0.0/0', first: 0n, prefix: 0 },
  ipv6: { family: 'ipv6', text: '::/0', first: 0n, prefix: 0 },
};

/** The address parser accepts a zone and a zero-padded prefix length. AWS takes neither. */
const ZONE_OR_PADDED_PREFIX = /%|\/0\d/;

/** Reads a range or a bare address. Gives nothing for any other text. */
export function parseCidr(text: string): ParsedCidr | undefined {
  if (ZONE_OR_PADDED_PREFIX.test(text)) return undefined;
  const family = text.includes(':') ? 'ipv6' : 'ipv4';
  try {
    const address = family === 'ipv6' ? new Address6(text) : new Address4(text);
    const prefix = address.subnetMask;
    const value = address.bigInt();
    const first = value - (value % sizeOf(family, prefix));
    const hasHostBits = first !== value;
    const network = hasHostBits ? address.startAddress() : address;
    return { cidr: { family, text: `${network.correctForm()}/${prefix}`, first, prefix }, hasHostBits };
  } catch (error) {
    if (error instanceof AddressError) return undefined;
    throw error;
  }
}

export function contains(outer: Cidr, inner: Cidr): boolean {
  return (
    outer.family === inner.family &&
    outer.prefix <= inner.prefix &&
    outer.first <= inner.first &&
    inner.first < endOf(outer)
  );
}

/** Orders by family and address, a range before those inside it. */
export function byAddress(a: Cidr, b: Cidr): number {
  return BITS[a.family] - BITS[b.family] || Number(a.first - b.first) || a.prefix - b.prefix;
}

/** The fewest ranges that hold exactly the same addresses. */
export function mergeCidrs(cidrs: readonly Cidr[]): Cidr[] {
  const merged: Cidr[] = [];
  for (let cidr of [...cidrs].sort(byAddress)) {
    let last = merged.at(-1);
    if (last && contains(last, cidr)) continue;
    while (last && areHalves(last, cidr)) {
      cidr = parentOf(last);
      merged.pop();
      last = merged.at(-1);
    }
    merged.push(cidr);
  }
  return merged;
}

function areHalves(lower: Cidr, upper: Cidr): boolean {
  return (
    lower.family === upper.family &&
    lower.prefix === upper.prefix &&
    endOf(lower) === upper.first &&
    lower.first % sizeOf(lower.family, lower.prefix - 1) === 0n
  );
}

function parentOf(lowerHalf: Cidr): Cidr {
  const prefix = lowerHalf.prefix - 1;
  return { ...lowerHalf, prefix, text: `${lowerHalf.text.split('/')[0]}/${prefix}` };
}

function endOf(cidr: Cidr): bigint {
  return cidr.first + sizeOf(cidr.family, cidr.prefix);
}

function sizeOf(family: Family, prefix: number): bigint {
  return 1n << BigInt(BITS[family] - prefix);
}
