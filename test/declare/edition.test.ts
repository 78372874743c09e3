import { chooseEdition } from '../../lib/declare/edition';

const platform = {
  name: 'Product',
  roles: [],
  editions: ['1.5', '2.9', '2.12', '4.22'].map((version) => ({ version, outsideParties: {}, options: {}, rows: [] })),
};
const choose = (version: unknown) => chooseEdition('Here', platform, version);

test.each([
  ['2.12', '2.12', []],
  [' v2.12.3 ', '2.12', []],
  ['2.9.1-rc1', '2.9', []],
  ['2.10', '2.9', ['cluster-firewall:nearest-edition']],
  ['2.100', '2.12', ['cluster-firewall:nearest-edition']],
  ['4.1', '4.22', ['cluster-firewall:nearest-edition']],
  [undefined, '1.5', ['cluster-firewall:old-edition']],
])('version %j takes the table of %s', (version, expected, warningIds) => {
  const { edition, warnings } = choose(version);
  expect(edition.version).toBe(expected);
  expect(warnings.map(({ id }) => id)).toEqual(warningIds);
});

test('an omitted version names the newer editions', () => {
  expect(choose(undefined).warnings[0].text).toContain('2.9, 2.12, 4.22');
});

test.each([
  ['3.11', 'no table serves Product "3.11". There are tables for Product 1.5, 2.9, 2.12, 4.22.'],
  ['latest', '"latest" is no version'],
  ['2', '"2" is no version'],
  [2.1, '2.1 is no version. Give it as text'],
])('version %j is refused', (version, message) => {
  expect(() => choose(version)).toThrow(`Here: ${message}`);
});
