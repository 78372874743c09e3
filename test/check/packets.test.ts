import fc from 'fast-check';
import { blockedPart } from '../../lib/analyze/evaluate';
import { runs } from '../properties/programs';

const SIZE = 12;
const span = fc
  .tuple(fc.nat(SIZE - 1), fc.integer({ min: 1, max: SIZE }))
  .map(([start, length]) => ({ start, end: Math.min(start + length, SIZE) }));
const box = fc.record({
  packets: span,
  addresses: span.map(({ start, end }) => [{ start: BigInt(start), end: BigInt(end) }]),
  denies: fc.boolean(),
});
const holds = ({ packets, addresses }, packet: number, address: number) =>
  packets.start <= packet &&
  packet < packets.end &&
  addresses.some(({ start, end }) => start <= address && address < end);

test('what is blocked is what trying each packet on each rule in turn finds', () => {
  fc.assert(
    fc.property(box, fc.array(box, { maxLength: 6 }), (wanted, rules) => {
      const boxes = blockedPart(wanted, rules);
      const points = Array.from({ length: SIZE * SIZE }, (_, at) => [at % SIZE, Math.floor(at / SIZE)] as const);
      expect(points.map((point) => boxes.filter((each) => holds(each, ...point)).length)).toEqual(
        points.map((point) =>
          Number(holds(wanted, ...point) && (rules.find((rule) => holds(rule, ...point))?.denies ?? true)),
        ),
      );
    }),
    runs(200),
  );
});
