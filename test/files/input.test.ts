import { truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import { dump as toYaml } from 'js-yaml';
import { dump, PLACED } from '../support/by-hand';
import { checked, fileOf, findingsOf, refusal } from '../support/command';

const rule = (IpProtocol: unknown, FromPort: unknown, ToPort: unknown) => ({
  IpProtocol,
  FromPort,
  ToPort,
  UserIdGroupPairs: [{ GroupId: 'sg-1' }],
});
const CLEAN = dump([rule('tcp', 5433, 5434)]);
const EXPECTED = ['missing sg-2 ingress tcp 5432 sg-1', 'excess sg-2 ingress tcp 5433-5434 sg-1'];

describe.each([
  ['JSON', JSON.stringify(CLEAN, undefined, 4)],
  ['YAML', toYaml(CLEAN, { noRefs: true })],
])('%s gives the same result', (_, text) => {
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;
  test.each<[string, string | Buffer]>([
    ['as it is', text],
    ['with CRLF and a byte order mark', windows],
    ["in PowerShell's UTF-16", Buffer.from(windows, 'utf16le')],
    ['in big-endian UTF-16', Buffer.from(windows, 'utf16le').swap16()],
    ['with a comment in Latin-1', Buffer.from(`# caf\u00e9\n${text}`, 'latin1')],
  ])('%s', (__, content) => expect(checked([content], PLACED)).toEqual(EXPECTED));
});

test.each([rule('TCP', '5433', '5434'), rule(6, 5433, 5434), rule('6', ' 5433', '5434 ')])('so does %j', (each) => {
  expect(checked([dump([each])], PLACED)).toEqual(EXPECTED);
});

test('so do several YAML documents in one file', () => {
  const documents = CLEAN.SecurityGroups.map((each) => `---\n${toYaml({ SecurityGroups: [each] })}`);
  expect(checked([documents.join('')], PLACED)).toEqual(EXPECTED);
});

test('a bracket may close under the start of its line, as CloudFormation allows, and lines keep their numbers', () => {
  const text = `
Resources:
  Web: { Type: AWS::EC2::SecurityGroup }
  Db:
    Type: AWS::EC2::SecurityGroup
    Properties:
      Tags: [
        { Key: a, Value: b }
      ]
      SecurityGroupIngress:
      - {
        IpProtocol: tcp, FromPort: 5432, ToPort: 5433, SourceSecurityGroupId: !Ref Web
      }
      - { IpProtocol: tcp, FromPort: 23, ToPort: 23, SourceSecurityGroupId: !Ref Web }`;
  expect(findingsOf([text], PLACED)).toMatchObject([{ kind: 'excess', fromPort: 23, location: { line: 14 } }]);
});

test('any line inside braces or quotes may start as far out as their key, as CloudFormation allows', () => {
  const text = `
Resources:
  Web: { Type: AWS::EC2::SecurityGroup }
  Db:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: "The
      database"
      SecurityGroupIngress: [
      { IpProtocol: tcp, FromPort: 5432, ToPort: 5433,
      SourceSecurityGroupId: !Ref Web },
      { IpProtocol: tcp, FromPort: 23, ToPort: 23, SourceSecurityGroupId: !Ref Web }]`;
  expect(findingsOf([text], PLACED)).toMatchObject([{ kind: 'excess', fromPort: 23, location: { line: 12 } }]);
});

const bomb = Array.from({ length: 40 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`).join('\n');

test.each([
  ['an empty file', '\n', /: it is empty\./],
  [
    'JSON that breaks off',
    '{\n  "SecurityGroups": [\n    { "GroupId": "sg-1"',
    /: line 3, column 24: Expected ',' or '}'/,
  ],
  ['a bracket that is not closed', 'Resources:\n  A: [a, b\n  B: 1\n  C: 2\n', /: line 3, column 3: deficient/],
  ['a quote that is not closed', 'Resources:\n  A: "a\n  B: 1\n  C: 2\n', /: line 3, column 3: deficient/],
  ['JSON that ends too soon', '{\n"a":\n', /: line 3, column 1: Unexpected end/],
  [
    'a comma too many',
    '{\n  "SecurityGroups": [\n    {},\n  ],\n  "NextToken": null\n}',
    /: line 4, column 3: Unexpected token ']'\./,
  ],
  ['a comment in JSON', '{\n  // Ours\n  "SecurityGroups": []\n}', /: line 2, column 3: Expected property name/],
  ['a second output that breaks off', '{"Subnets": []}\n{"NetworkAcls": [}', /: line 2, column 18: Unexpected token/],
  ['an error after the output', '{"Subnets": []}\nAn error occurred', /: line 2, column 1: Unexpected/],
  ['a missing comma', '[{"Subnets": []}\n{"Subnets": []}]', /: line 2, column 1: Expected ','/],
  ['a repeated key', 'Resources:\n  A: 1\n  A: 2', /: line 3, column \d+: duplicated mapping key/],
  ['--output text', 'SECURITYGROUPS\tdefault\tsg-1\nIPPERMISSIONS\t-1', /`--output text`.* `--output json`/],
  ['--output text of a query', 'sg-1\tdefault\nsg-2\tweb', /`--output json`/],
  ['--output table', '------------\n|  DescribeSubnets |\n+----------+', /`--output table`.* `--output json`/],
  ['a saved plan', Buffer.from(`PK\x03\x04${'\0'.repeat(26)}tfplan`), /`terraform show -json`/],
  ['a query for IDs', ['sg-1', 'sg-2'], /: it is not a CloudFormation template, .* --query/],
  ['a binary file', Buffer.from([0x50, 0x4b, 3, 4, 0, 0]), /: line 1, column \d+: /],
  ['a list of something else', { SecurityGroups: [7] }, /: SecurityGroups\[0\]: 7 is not a valid mapping\./],
  ['a group without its ID', { SecurityGroups: [{}] }, /: SecurityGroups\[0\]\.GroupId: the ID is missing\./],
  ['runaway aliases', `a0: &a0 x\n${bomb}`, /: its aliases add more than the limit of 8 MB/],
  ['an alias that holds itself', 'Resources: &a [*a]', /an alias holds itself/],
  ['deep JSON', '['.repeat(100_000) + ']'.repeat(100_000), /deeper than the limit of 100 levels/],
  ['deep YAML', `a: ${'['.repeat(100_000)}`, /: line 1, column \d+: nesting exceeded .*100/],
])('%s is refused, with the file and the cause', (_, content, message) => {
  const file = fileOf(content);
  const text = refusal('check', [file], PLACED);
  expect(text).toContain(`cluster-firewall: ${file}: `);
  expect(text).toMatch(message);
});

test('so is a file that is not there, a folder, and a file past the limits', () => {
  const file = fileOf('');
  expect(refusal('check', [`${file}.json`], PLACED)).toContain('there is no such file');
  expect(refusal('check', [dirname(file)], PLACED)).toContain('this folder has no template');
  truncateSync(file, 65 * 2 ** 20);
  expect(refusal('check', [file], PLACED)).toContain('the limit for YAML of 64 MB');
  truncateSync(file, 257 * 2 ** 20);
  expect(refusal('check', [file], PLACED)).toContain('larger than the limit of 256 MB');
});
