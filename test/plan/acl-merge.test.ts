import { parseCidr } from '../../lib/model/cidr';
import { trafficOf } from '../../lib/model/traffic';
import { type UnnumberedEntry, mergeEntries } from '../../lib/plan/acls/merge';
import { numberEntries } from '../../lib/plan/acls/rule-numbers';
import { knownRange } from '../../lib/plan/identity';

const allow = (range: string, protocol: string, from?: number, to = from): UnnumberedEntry => ({
  traffic: trafficOf(protocol, from, to),
  range: knownRange(parseCidr(range)!.cidr),
});

describe('mergeEntries', () => {
  test('joins ports, and then the ranges that this makes alike', () => {
    const merged = mergeEntries([
      allow('10.0.0.0/24', 'tcp', 1),
      allow('10.0.0.0/24', 'tcp', 2),
      allow('10.0.1.0/24', 'tcp', 1, 2),
    ]);
    expect(merged).toEqual([allow('10.0.0.0/23', 'tcp', 1, 2)]);
  });

  test('keeps families, protocols and ICMP types apart', () => {
    const distinct = [allow('0.0.0.0/0', 'tcp', 1), allow('0.0.0.0/0', 'udp', 2), allow('::/0', 'tcp', 1)];
    distinct.push(allow('10.0.0.0/8', 'icmp', 3, 4), allow('10.0.0.0/8', 'icmp', 4, 4));
    expect(new Set(mergeEntries(distinct))).toEqual(new Set(distinct));
  });

  test('drops a token only for the whole of its family', () => {
    const token: UnnumberedEntry = { traffic: trafficOf('tcp', 5, 5), range: { kind: 'ipv4', key: '${x}', text: 'x' } };
    expect(mergeEntries([token, token, allow('::/0', '-1'), allow('0.0.0.0/1', '-1')])).toContainEqual(token);
    expect(mergeEntries([token, allow('0.0.0.0/0', 'tcp', 1, 9)])).toHaveLength(1);
  });

  test('passes exactly the same packets, whatever the order, for 300 seeded inputs', () => {
    let seed = 1;
    const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
    const passed = (allowances: UnnumberedEntry[]) =>
      Array.from({ length: 16 * 8 }, (_, at) => {
        const [address, port] = [at >> 3, at & 7];
        return allowances.some(({ traffic, range }) => {
          const [first, prefix] = range.text.replace('10.0.0.', '').split('/').map(Number);
          const isInRange = address >= first && address < first + 2 ** (32 - prefix);
          return isInRange && traffic.fromPort! <= port && port <= traffic.toPort!;
        });
      });

    for (let round = 0; round < 300; round++) {
      const input = Array.from({ length: 1 + below(20) }, () => {
        const from = below(6);
        return allow(`10.0.0.${below(16)}/${29 + below(4)}`, 'tcp', from, from + below(3));
      });
      const merged = mergeEntries(input);
      expect(passed(merged)).toEqual(passed(input));
      expect(numberEntries('in', mergeEntries([...input].reverse()))).toEqual(numberEntries('in', merged));
    }
  });
});

describe('numberEntries', () => {
  const alone = (allowance: UnnumberedEntry) => numberEntries('in', [allowance])[0].ruleNumber;
  const many = Array.from({ length: 2000 }, (_, port) => allow('10.0.0.0/8', 'tcp', port));

  test('moves only the losers of clashes, and only to numbers that nobody wants', () => {
    const entries = numberEntries('in', many);
    const wanted = new Set(many.map(alone));
    const moved = entries.filter((entry) => entry.ruleNumber !== alone(entry));

    expect(new Set(entries.map((entry) => entry.ruleNumber)).size).toBe(many.length);
    expect(moved.length).toBeGreaterThan(0);
    expect(moved).toHaveLength(many.length - wanted.size);
    expect(moved.filter((entry) => wanted.has(entry.ruleNumber))).toEqual([]);
    expect(entries.filter(({ ruleNumber }) => ruleNumber < 1 || ruleNumber > 32766)).toEqual([]);
    expect(numberEntries('in', [...many].reverse())).toEqual(entries);
  });
});
