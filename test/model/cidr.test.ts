import { mergeCidrs, parseCidr } from '../../lib/model/cidr';

const merge = (...texts: string[]) => mergeCidrs(texts.map((text) => parseCidr(text)!.cidr)).map((cidr) => cidr.text);

test.each([
  ['192.0.2.7', '192.0.2.7/32'],
  ['0.0.0.0/0', '0.0.0.0/0'],
  ['2001:DB8:0000:0:0:0:0:1', '2001:db8::1/128'],
  ['2001:db8:0:0::/64', '2001:db8::/64'],
  ['::ffff:192.0.2.0/120', '::ffff:c000:200/120'],
  ['0::0/0', '::/0'],
])('%s is spelled %s', (text, canonical) => {
  expect(parseCidr(text)).toMatchObject({ cidr: { text: canonical }, hasHostBits: false });
});

test.each([
  '',
  '10.1',
  '010.0.0.1',
  '10.0.0.0/08',
  '10.0.0.0/00',
  '10.0.0.0/33',
  '10.0.0.0/',
  '10.0.0.0/-1',
  '10.0.0.0/8/8',
  '10.0.0.256',
  '10.0.0.0 /8',
  '10.0.0.0/255.0.0.0',
  '10.0.0.1-10.0.0.9',
  '10.0.0.0/8,10.1.0.0/16',
  '10.0.0.1:443',
  '１0.0.0.0/8',
  '::/129',
  '::/8/8',
  '2001:db8::/032',
  'fe80::1%eth0',
  '[::1]',
  '1::2::3',
  '::ffff:010.0.0.1',
  'example.com',
])('%j is no range', (text) => {
  expect(parseCidr(text)).toBeUndefined();
});

test('host bits are cleared and reported', () => {
  expect(parseCidr('10.0.0.5/24')).toMatchObject({ cidr: { text: '10.0.0.0/24' }, hasHostBits: true });
  expect(parseCidr('2001:db8::1/64')).toMatchObject({ cidr: { text: '2001:db8::/64' }, hasHostBits: true });
});

test('ranges merge only where they make up a whole one', () => {
  expect(merge('10.0.1.0/24', '10.0.2.0/24')).toEqual(['10.0.1.0/24', '10.0.2.0/24']);
  expect(merge('10.0.3.0/24', '10.0.0.0/23', '10.0.2.0/24', '10.0.2.9')).toEqual(['10.0.0.0/22']);
  expect(merge('128.0.0.0/1', '0.0.0.0/1', '8000::/1', '::/1')).toEqual(['0.0.0.0/0', '::/0']);
  expect(merge('0.0.0.0/32', '::1/128')).toEqual(['0.0.0.0/32', '::1/128']);
});
