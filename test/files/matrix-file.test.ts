import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { load } from 'js-yaml';
import * as lib from '../../lib';
import schema from '../../schema/matrix-1.schema.json';
import { command, fileOf, QUEUE_FILE, refusal } from '../support/command';
import { synthOne } from '../support/fixture';
import { FRAMEWORKS } from '../support/frameworks';
import { queueMatrix } from '../vendors/matrix';

const { MatrixFile, Ports } = lib;
const TEXT = readFileSync(QUEUE_FILE, 'utf8');
const DATA: any = load(TEXT);
const fitsSchema = new Ajv({ allowUnionTypes: true }).compile(schema);
const withFlow = (change: object) => ({ ...DATA, flows: [{ ...DATA.flows[0], ...change }] });

test.each(FRAMEWORKS)('a file gives what the same matrix does in code, in $name', (framework) => {
  const [fromFile, fromCode] = [framework.lib.MatrixFile.read(QUEUE_FILE), queueMatrix(framework.lib)].map(
    (matrix) => synthOne(framework, 'MatrixRules', { matrix, options: { gossip: true } }).raw,
  );
  expect(fromFile).toEqual(fromCode);
});

test.each([
  ['JSON', { $schema: 'matrix-1.schema.json', ...DATA }],
  ['UTF-16 with CRLF', Buffer.from(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['versions without quotes', TEXT.replace(/'(3\.\d+)'/g, '$1')],
  ['lists of one without brackets', TEXT.replace(/\[(\w+|tcp \d+)\]/g, '$1')],
])('it may be saved as %s', (_, content) => {
  expect(MatrixFile.read(fileOf(content))).toEqual(queueMatrix(lib));
});

test.each([
  ['tcp 80', Ports.tcp(80)],
  ['TCP/80', Ports.tcp(80)],
  ['6 80', Ports.tcp(80)],
  ['80/tcp', Ports.tcp(80)],
  ['500-510/udp', Ports.udpRange(500, 510)],
  ['udp 500 - 510', Ports.udpRange(500, 510)],
  ['icmp', Ports.icmp()],
  ['icmp type 0 code 0', Ports.icmp(0, 0)],
  ['protocol 50', Ports.protocol(50)],
  ['all traffic', Ports.allTraffic()],
])('ports may be written "%s", by the schema too', (ports, expected) => {
  expect(MatrixFile.read(fileOf(withFlow({ ports }))).flows[0].ports).toEqual([expected]);
  expect(fitsSchema(withFlow({ ports }))).toBe(true);
});

test.each([
  [{ ...DATA, formatVersion: undefined }, 'formatVersion is missing'],
  [{ ...DATA, formatVersion: 2 }, 'formatVersion: this release reads format 1, not 2.'],
  [{ ...DATA, role: ['a'] }, 'role: unknown key "role". Did you mean "roles"?'],
  [{ ...DATA, roles: ['a b'] }, 'roles: "a b" is not a valid name'],
  [{ ...DATA, versions: [3.1] }, 'versions: 3.1 is not a valid version'],
  [{ ...DATA, flows: [] }, 'flows: no flow is listed'],
  [
    withFlow({ ports: [443] }),
    'flows[0].ports[0]: 443 is not a protocol followed by its ports. Give text such as "tcp 1234"',
  ],
  [withFlow({ ports: ['tcp'] }), 'flows[0].ports[0]: "tcp" is not a protocol followed by its ports'],
  [withFlow({ ports: undefined }), 'flows[0].ports ("Messages"): no port is listed'],
  [withFlow({ purpose: undefined }), 'flows[0].purpose: it is missing'],
  [withFlow({ oneWay: 'yes' }), 'flows[0].oneWay ("Messages"): "yes" is a string, not a boolean'],
])('the reader, the command and the schema all refuse fault %#', (content, message) => {
  const file = fileOf(content);
  expect(() => MatrixFile.read(file)).toThrow(message);
  expect(refusal('ports', [file])).toContain(`${file}: `);
  expect(fitsSchema(JSON.parse(JSON.stringify(content)))).toBe(false);
});

test('the reader refuses what a schema cannot', () => {
  expect(() => MatrixFile.read(fileOf(withFlow({ ports: 'tcp 70000' })))).toThrow(
    'flows[0].ports: 70000 is not a valid port',
  );
  expect(() => MatrixFile.read(fileOf(withFlow({ sources: 'brokers' })))).toThrow('"brokers" is not a declared party');
});

test('the command takes a version after the path, which may hold an @ itself', () => {
  const file = fileOf(TEXT, 'queue@home');
  const hasLocks = (platform: string) => command('ports', [platform]).output.includes('Locks');
  expect([file, `${file}@3.9`, `${file}@3.10`].map(hasLocks)).toEqual([true, true, false]);
});
