import { Address4, Address6 } from 'ip-address';

export const isIpv6 = (text: string) => text.includes(':');

const spans = new Map<string, { value: bigint; first: bigint; last: bigint }>();

/** Of a range or a bare address. */
export function spanOf(text: string) {
  if (!spans.has(text)) {
    const address = isIpv6(text) ? new Address6(text) : new Address4(text);
    const [value, first, last] = [address, address.startAddress(), address.endAddress()].map((each) => each.bigInt());
    spans.set(text, { value, first, last });
  }
  return spans.get(text)!;
}

/** Whether `range` holds all of `inner`, which is a range or an address. */
export function holds(range: string, inner: string) {
  const [outerSpan, innerSpan] = [spanOf(range), spanOf(inner)];
  return isIpv6(range) === isIpv6(inner) && outerSpan.first <= innerSpan.first && innerSpan.last <= outerSpan.last;
}

export const hasHostBits = (range: string) => spanOf(range).value !== spanOf(range).first;

export function addressAt(value: bigint, sameFamilyAs: string) {
  return (isIpv6(sameFamilyAs) ? Address6 : Address4).fromBigInt(value).correctForm();
}

/** The first and the last address. */
export const endsOf = (range: string) => [spanOf(range).first, spanOf(range).last].map((end) => addressAt(end, range));

/** The ends, and their neighbours outside. */
export function edgesOf(range: string) {
  const { first, last } = spanOf(range);
  const highest = spanOf(isIpv6(range) ? '::/0' : '0.0.0.0/0').last;
  return [first - 1n, first, last, last + 1n]
    .filter((at) => at >= 0n && at <= highest)
    .map((at) => addressAt(at, range));
}
