import fc from 'fast-check';
import { stopped } from '../../lib/analyze/packets';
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

test('what is stopped is what trying each packet on each gate in turn finds', () => {
  fc.assert(
    fc.property(box, fc.array(box, { maxLength: 6 }), (wanted, gates) => {
      const boxes = stopped(wanted, gates);
      const points = Array.from({ length: SIZE * SIZE }, (_, at) => [at % SIZE, Math.floor(at / SIZE)] as const);
      expect(points.map((point) => boxes.filter((each) => holds(each, ...point)).length)).toEqual(
        points.map((point) =>
          Number(holds(wanted, ...point) && (gates.find((gate) => holds(gate, ...point))?.denies ?? true)),
        ),
      );
    }),
    runs(200),
  );
});
