import { Address4, Address6 } from 'ip-address';
import { memoize } from './memoize';

export const isIpv6 = (text: string) => text.includes(':');

/** Of a range or a bare address. */
export const spanOf = memoize((text: string) => {
  const address = isIpv6(text) ? new Address6(text) : new Address4(text);
  const [value, first, last] = [address, address.startAddress(), address.endAddress()].map((each) => each.bigInt());
  return { value, first, last, isIpv6: isIpv6(text) };
});

/** Whether `range` holds all of `inner`, which is a range or an address. */
export function holds(range: string, inner: string) {
  const outerSpan = spanOf(range);
  const innerSpan = spanOf(inner);
  return (
    outerSpan.isIpv6 === innerSpan.isIpv6 && outerSpan.first <= innerSpan.first && innerSpan.last <= outerSpan.last
  );
}

export const hasHostBits = (range: string) => spanOf(range).value !== spanOf(range).first;

export function addressAt(value: bigint, sameFamilyAs: string) {
  return (isIpv6(sameFamilyAs) ? Address6 : Address4).fromBigInt(value).correctForm();
}

/** The first and the last address. */
export const endsOf = memoize((range: string) =>
  [spanOf(range).first, spanOf(range).last].map((end) => addressAt(end, range)),
);

/** The ends, and their neighbours outside. */
export const edgesOf = memoize((range: string) => {
  const { first, last } = spanOf(range);
  const highest = spanOf(isIpv6(range) ? '::/0' : '0.0.0.0/0').last;
  return [first - 1n, first, last, last + 1n]
    .filter((at) => at >= 0n && at <= highest)
    .map((at) => addressAt(at, range));
});
