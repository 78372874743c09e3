import fc from 'fast-check';
import { parseCidr } from '../../lib/model/cidr';
import { coverOf } from '../../lib/model/covering';
import { addressAt, holds, spanOf } from '../support/addresses';
import { quotaViolations } from '../support/aws-limits';
import { core } from '../support/core';
import { synthOne } from '../support/fixture';
import { runs } from './programs';

const sizeOf = (range: string) => spanOf(range).last - spanOf(range).first + 1n;
const totalOf = (ranges: string[]) => ranges.reduce((sum, range) => sum + sizeOf(range), 0n);

/** Ranges among the 256 cells of `universe`. In IPv6, a cell is more addresses than a double can count. */
function rangesIn(universe: string, maxLength: number) {
  const prefix = Number(universe.split('/')[1]);
  const one = fc.tuple(fc.nat(255), fc.constantFrom(8, 8, 8, 8, 8, 7, 6, 4)).map(([cell, depth]) => {
    const first = spanOf(universe).first + (sizeOf(universe) / 256n) * BigInt(cell - (cell % 2 ** (8 - depth)));
    return `${addressAt(first, universe)}/${prefix + depth}`;
  });
  return fc.array(one, { minLength: 1, maxLength, size: 'max' });
}

/**
 * The fewest cells that hold `wanted` in at most 1, 2, ... `most` aligned blocks. It walks the cells from left to
 * right and tries every block that ends at each, which has nothing in common with the library's method.
 */
function fewestCells(wanted: boolean[], most: number) {
  const best = [Array<number>(most + 1).fill(0)];
  for (let end = 1; end <= 256; end++) {
    best[end] = best[end - 1].map((cells) => (wanted[end - 1] ? Infinity : cells));
    for (let size = 1; end % size === 0; size *= 2) {
      for (let blocks = 1; blocks <= most; blocks++) {
        best[end][blocks] = Math.min(best[end][blocks], best[end - size][blocks - 1] + size);
      }
    }
  }
  return best[256];
}

test.each(['10.7.0.0/24', '0.0.0.0/0', '2001:db8::/32'])(
  'a cover within %s is the smallest, and then the shortest',
  (universe) => {
    const cell = sizeOf(universe) / 256n;
    const cells = Array.from({ length: 256 }, (_, at) =>
      addressAt(spanOf(universe).first + cell * BigInt(at), universe),
    );
    fc.assert(
      fc.property(rangesIn(universe, 90), fc.integer({ min: 1, max: 40 }), (listed, maxRanges) => {
        const cidrs = listed.map((text) => parseCidr(text)!.cidr);
        const { ranges, others } = coverOf(cidrs, maxRanges);
        const cover = ranges.map(({ text }) => text);
        const wanted = cells.map((address) => listed.some((range) => holds(range, address)));
        const fewest = fewestCells(wanted, maxRanges);

        expect(listed.filter((range) => !cover.some((wide) => holds(wide, range)))).toEqual([]);
        expect(totalOf(cover)).toBe(BigInt(fewest[maxRanges]) * cell);
        expect(cover).toHaveLength(fewest.indexOf(fewest[maxRanges]));
        expect(others.ipv4 + others.ipv6).toBe(totalOf(cover) - BigInt(wanted.filter(Boolean).length) * cell);
      }),
      runs(100),
    );
  },
);

test('the coverings that a quota error proposes fit, and allow what it says', () => {
  const { Hosts } = core.lib;
  const fleets = fc.record({
    ingressClients: rangesIn('172.24.0.0/16', 90),
    nodePortClients: rangesIn('2001:db8::/32', 60),
    sshClients: rangesIn('100.70.0.0/16', 12),
  });
  fc.assert(
    fc.property(fleets, fc.boolean(), fc.boolean(), (listed, networkAcls, allowAllOutbound) => {
      const synth = (maxRanges: Record<string, number>) =>
        synthOne(core, 'RancherClusterRules', (fixture) => ({
          server: Hosts.cidrs('203.0.113.10'),
          ...Object.fromEntries(
            ['etcd', 'controlPlane', 'worker'].map((role, at) => [
              role,
              Hosts.subnets(fixture.subnet(role, `10.0.${at}.0/24`)),
            ]),
          ),
          ...Object.fromEntries(
            Object.entries(listed).map(([name, ranges]) => [
              name,
              name in maxRanges ? Hosts.covering(maxRanges[name], ranges) : Hosts.cidrs(...ranges),
            ]),
          ),
          networkAcls,
          allowAllOutbound,
          quotas: { entriesPerAcl: 40 },
        }));

      // An error speaks for the parties that it names. Another may be next.
      const maxRanges: Record<string, number> = {};
      const admitted: Record<string, string> = {};
      for (let errors = 0; ; errors++) {
        try {
          const output = synth(maxRanges);
          fc.pre(errors > 0);
          expect(quotaViolations(output, { rulesPerGroup: 60, entriesPerAcl: 40 })).toEqual([]);
          for (const [name, others] of Object.entries(admitted)) {
            const warning = output.warnings.find((text) => text.includes(`Hosts.covering of ${name}`));
            expect(/allows (.*) besides/.exec(warning ?? '')?.[1] ?? 'no other address').toBe(others);
          }
          return;
        } catch (error) {
          const calls = [...String(error).matchAll(/of (\w+) as Hosts\.covering\((\d+), .*? allow (.*?)(?: too)?\. /g)];
          if (calls.length === 0 || calls.some(([, name]) => name in maxRanges)) throw error;
          for (const [, name, count, others] of calls) [maxRanges[name], admitted[name]] = [Number(count), others];
        }
      }
    }),
    runs(24),
  );
});
