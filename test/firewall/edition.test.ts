import { chooseEditions } from '../../lib/firewall/edition';
import { originIn } from '../../lib/model/origin';

const EMPTY = { outsideParties: {}, options: [], rows: [], errata: [] };
const platform = {
  name: 'Product',
  roles: [],
  editions: [['1.5'], ['2.9'], ['2.12', '2.15'], ['4.22']].map(([version, lastVersion]) => ({
    version,
    lastVersion,
    ...EMPTY,
  })),
};
const choose = (version: any, upgradeFrom?: string) =>
  chooseEditions(originIn('Here'), platform, { version, upgradeFrom });

test.each([
  ['2.12', '2.12', []],
  [' v2.12.3 ', '2.12', []],
  ['2.9.1-rc1', '2.9', []],
  ['2.15', '2.12', []],
  ['2.16', '2.12', ['cluster-firewall:nearest-edition']],
  ['2.10', '2.9', ['cluster-firewall:nearest-edition']],
  ['2.100', '2.12', ['cluster-firewall:nearest-edition']],
  ['4.1', '4.22', ['cluster-firewall:nearest-edition']],
  [undefined, '1.5', ['cluster-firewall:old-edition']],
])('version %j takes the table of %s', (version, expected, warningIds) => {
  const { editions, warnings } = choose(version);
  expect(editions.map((edition) => edition.version)).toEqual([expected]);
  expect(warnings.map(({ id }) => id)).toEqual(warningIds);
});

test('an omitted version names the newer editions', () => {
  expect(choose(undefined).warnings[0].text).toContain('2.9, 2.12 to 2.15, 4.22');
});

test.each([
  ['3.11', 'no table serves Product "3.11". There are tables for Product 1.5, 2.9, 2.12 to 2.15, 4.22.'],
  ['latest', '"latest" is not a valid version'],
  ['2', `"2" is not a valid version. Give major.minor as text, such as '4.22'.`],
  [2.1, '2.1 is a number, not a string. Give major.minor as text'],
])('version %j is refused', (version, message) => {
  expect(() => choose(version)).toThrow(`Here: version: ${message}`);
});

test.each([
  ['4.22', '2.9', ['4.22', '2.9'], 0],
  ['2.15', '2.13', ['2.12'], 0],
  ['2.12.4', '2.12.1', ['2.12'], 0],
  ['2.12', '2.10', ['2.12', '2.9'], 1],
])('an upgrade to %s from %s takes the tables of %j', (version, upgradeFrom, expected, warningCount) => {
  const { editions, warnings } = choose(version, upgradeFrom);
  expect(editions.map((edition) => edition.version)).toEqual(expected);
  expect(warnings).toHaveLength(warningCount);
});
