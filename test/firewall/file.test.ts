// Firewall files that people write: what they mean, and what each mistake in one gives.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Ajv from 'ajv';
import { load } from 'js-yaml';
import schema from '../../schema/firewall-1.schema.json';
import { firewallSchema } from '../../scripts/firewall-schema';
import { command, fileOf, inFolder, QUEUE_FILE, refusal } from '../support/command';
import { core } from '../support/core';
import { FIREWALL_FILE, FIREWALL_TEXT, synthExampleFirewall } from '../support/example-firewall';

const fitsSchema = new Ajv({ allowUnionTypes: true, strictTypes: false }).compile(schema);
const portsOf = (content: unknown, ...flags: string[]) =>
  command('ports --format json --firewall', [fileOf(content)], ...flags);
const flowsOf = (content: unknown, ...flags: string[]) => JSON.parse(portsOf(content, ...flags).output).flows;
const k3s = (keys: string, sections = '') =>
  `formatVersion: 1\n${sections}\nclusters:\n  c: { platform: k3s, ${keys} }`;
const apiClients = (content: unknown, ...flags: string[]) =>
  flowsOf(content, ...flags).find(({ source }) => source === 'apiClients')?.sourceAddresses;

describe('the example', () => {
  test('has the flows and the warnings of the same constructs', () => {
    const { flows, warningIds } = synthExampleFirewall(core);
    const fromFile = flowsOf(FIREWALL_TEXT).map((flow) => ({
      ...flow,
      cluster: undefined,
      sourceAddresses: undefined,
      destinationAddresses: undefined,
    }));
    expect(fromFile).toEqual(flows.map((flow) => ({ ...flow, citation: flow.citation.replace('Test/', '') })));
    const ids = [...portsOf(FIREWALL_TEXT).messages.matchAll(/\[cluster-firewall:([\w-]+)\]/g)].map(([, id]) => id);
    expect(ids.sort()).toEqual(warningIds);
    expect(warningIds).toEqual(['extra-addresses', 'open-to-world']);
  });

  test('is listed with its addresses and its extra flow', () => {
    const { output } = command('ports', [FIREWALL_FILE]);
    expect(output).toMatch(/^agent +10\.8\.0\.0\/24 +tcp 5432 +Orders database/m);
    expect(output).toMatch(/^apiClients +192\.0\.2\.0\/24, 198\.51\.100\.7\/32$/m);
    expect(output).toMatch(/^hub +group of prod\.agent$/m);
    expect(output).toMatch(/^spokes +10\.20\.0\.0\/20, 10\.21\.0\.0\/22$/m);
    expect(output).not.toMatch(/nodePortClients|sshClients/);
    expect(command('ports --port 5432 --format csv --firewall', [FIREWALL_FILE]).output.split('\n').slice(1)).toEqual([
      'agent,extraFlows[0].destination,tcp,5432,5432,Orders database,extraFlows[0] of prod,,prod,group of prod.agent,10.8.0.0/24',
      '',
    ]);
    expect(command('ports --port 4244', [FIREWALL_FILE]).output).toContain('With hubble: true in prod: tcp 4244');
  });

  test.each([
    ['JSON', load(FIREWALL_TEXT.replace('2027-03-31', "'2027-03-31'"))],
    ['UTF-16 with CRLF', Buffer.from(`\ufeff${FIREWALL_TEXT.replaceAll('\n', '\r\n')}`, 'utf16le')],
    [
      'enums as in TypeScript, and a version without quotes',
      FIREWALL_TEXT.replace('cilium', 'CILIUM').replace("'2.12'", '2.12'),
    ],
    ['the version in the platform', FIREWALL_TEXT.replace("acm\n    version: '2.12'", 'acm@2.12')],
    ['lists of one without brackets', FIREWALL_TEXT.replace(/\[(tcp \d+)\]/g, '$1')],
  ])('may be saved with %s', (_, content) => {
    expect(portsOf(content)).toEqual(portsOf(FIREWALL_TEXT));
  });

  test('fits the schema, which `npm run docs` keeps up with the catalog', () => {
    expect(fitsSchema(load(FIREWALL_TEXT))).toBe(true);
    expect(schema).toEqual(JSON.parse(JSON.stringify(firewallSchema())));
  });
});

test.each([
  ['203.0.113.7', ['203.0.113.7/32']],
  ['[anywhere, anywhere-ipv6]', ['0.0.0.0/0', '::/0']],
  ['none', undefined],
  ['[]', undefined],
  ['[both, [office]]', ['192.0.2.0/24', '2001:db8::/32']],
  ['c.agent', ['group of c.agent']],
  ['{ group: [Bastion, Common] }', ['group Bastion and Common']],
  ['{ peerGroup: sg-0a1b, account: 011122223333 }', ['group sg-0a1b']],
  ['{ prefixList: pl-0a1b, maxEntries: 5 }', ['prefix list pl-0a1b']],
  ['{ subnet: $private, cidr: 10.0.1.0/24 }', ['subnet $private 10.0.1.0/24']],
  ['$office', ['$office']],
])('the hosts %s are %j', (hosts, addresses) => {
  const text = k3s(`apiClients: ${hosts}`, "hosts: { both: [office, '2001:db8::/32'], office: 192.0.2.0/24 }");
  expect(apiClients(text)).toEqual(addresses);
  expect(fitsSchema(load(text))).toBe(true);
});

test('--parameter gives a variable its ranges, which are checked like any other', () => {
  const file = k3s('apiClients: $office');
  expect(apiClients(file, '--parameter office=192.0.2.0/24,198.51.100.7')).toEqual(['192.0.2.0/24', '198.51.100.7/32']);
  expect(portsOf(file, '--parameter office=192.0.2.1/24').messages).toMatch(
    /line 4: clusters.c.apiClients: .* host bits/,
  );
  expect(portsOf(file, '--parameter ofice=192.0.2.0/24').messages).toContain('Did you mean "office"?');
  expect(portsOf(file, '--parameter office=').messages).toMatch(
    /line 4: clusters.c.apiClients: "" is not a valid address range/,
  );
});

test('2.10 without quotes is not 2.1', () => {
  const { output, messages } = portsOf('formatVersion: 1\nclusters: { c: { platform: acm, version: 2.10 } }');
  expect([JSON.parse(output).title, messages]).toEqual(['c: ACM 2.8 to 2.12', '']);
});

test("a matrix file's path counts from the firewall file, and its entry has parties and options", () => {
  const file = fileOf(
    'formatVersion: 1\nclusters:\n  q: { platform: q.yaml@3.10, parties: { producers: 10.8.0.0/16 }, options: { gossip: true } }',
  );
  writeFileSync(join(dirname(file), 'q.yaml'), readFileSync(QUEUE_FILE));
  const { output } = command('ports --firewall', [file]);
  expect(output).toMatch(/^producers +10\.8\.0\.0\/16$/m);
  expect(output).toContain('udp 7946');
});

test('firewall.yaml in the current folder needs no flag', () => {
  inFolder(dirname(FIREWALL_FILE), () => {
    expect(command('ports').output).toBe(command('ports', [FIREWALL_FILE]).output);
  });
});

test("users' text stays text in a diagram", () => {
  const file = fileOf({ formatVersion: 1, clusters: { 'a"] --> b': { platform: 'k3s' } } });
  expect(command('ports --format mermaid', [file]).output).toContain('subgraph c0 ["a#34;#93; --#62; b"]');
});

describe('a mistake gives the file, the line and the way out', () => {
  const lineOf = (text: string, part: string) => text.slice(0, text.indexOf(part)).split('\n').length;

  // The text to replace in the example, its replacement, the message, and whether the schema has to refuse it too.
  test.each<[string, string, string, boolean?]>([
    ['formatVersion: 1', 'formatVersion: 2', 'reads format 1, not "2". Upgrade cluster-firewall.', true],
    ['hosts:', 'host:', 'unknown key "host". Did you mean "hosts"?', true],
    ['$vpc_id', 'main', '"main" is not a valid VPC ID. Give one such as'],
    ['apiClients: office', 'apiClients: !Ref Office', 'a firewall file has no !Ref. Write $ and the name'],
    ['apiClients: office', 'apiClients: { group: Web, Db }', 'a comma starts a new key: put a list in [ ]'],
    ['apiClients: office', 'apiClients: Nodes', "If it is a security group's name, write { group: NAME }."],
    ['$vpc_id', '$', '"$" is not a valid variable. Write $ and one name'],
    ['198.51.100.7]', '198.51.100.7/24]', "has host bits set. Write '198.51.100.0/24'"],
    ['198.51.100.7]', '198.51.100.777]', '"198.51.100.777" is not a valid address range. Give each range'],
    ['198.51.100.7]', 'office]', '"office" is defined in terms of itself. Give it ranges'],
    ['office: [', 'anywhere: [', '"anywhere" has a meaning of its own. Choose another name.'],
    ['platform: rke2', 'platform: rke', 'no platform or matrix file "rke". Did you mean "rke2"?'],
    ['platform: rke2', 'platfrom: rke2', 'unknown key "platfrom". Did you mean "platform"?', true],
    ['cni: cilium', 'cni: cillium', '"cillium" is not a valid choice. Give one of "canal"', true],
    ['cni: cilium', 'hubble: true', 'does not apply with cni "canal". Remove it, or set cni "cilium".'],
    ['cni: cilium', 'encapsulation: none', "Set pods to the pods' CIDRs"],
    ['cni: cilium', 'embeddedEtcd: true', 'unknown key "embeddedEtcd". Remove it, or use one of:', true],
    ['cni: cilium', 'networkAcls: yes', '"yes" is a string, not a boolean. Give true or false.', true],
    ['cni: cilium', 'ephemeralPorts: high', '"high" is not a valid range of ports. Give FIRST-LAST.', true],
    [
      'cni: cilium',
      'quotas: { rulesPerGroup: 2000 }',
      '2000 is out of range. Give a whole number from 1 to 1000.',
      true,
    ],
    ['cni: cilium', 'acknowledge: open-to-world', 'Did you mean "cluster-firewall:open-to-world"?', true],
    ['cni: cilium', 'tags: [team]', 'it is a list, not an object with names and values. Give', true],
    ['apiClients: office', 'apiClient: office', 'unknown key "apiClient". Did you mean "apiClients"?', true],
    ['apiClients: office', 'apiClients: ofice', 'a name under hosts, or a party. Did you mean "office"?'],
    ['apiClients: office', 'apiClients:', 'it is empty. Give a range such as', true],
    ['apiClients: office', 'apiClients: sg-0a1b', 'Write { group: sg-0a1b }'],
    ['apiClients: office', 'apiClients: { grup: sg-0a1b }', 'Did you mean "group"?', true],
    [
      'apiClients: office',
      'apiClients: { peerGroup: pl-0a1b }',
      '"pl-0a1b" is not a valid security group ID. Give one such as',
    ],
    [
      'apiClients: office',
      'apiClients: { prefixList: pl-0a1b }',
      'maxEntries: it is missing. Give a whole number',
      true,
    ],
    ['apiClients: office', 'apiClients: { subnet: subnet-0a1b }', "cidr: it is missing. Give the subnet's range."],
    ['source: agent', 'source: agnet', 'Did you mean "agent"?'],
    ['source: agent', 'source: sshClients', '"sshClients" is not set. Say where that party is, or give it none.'],
    ['source: agent, ', 'ports2: x, ', 'unknown key "ports2". Did you mean "ports"?', true],
    ['destination: 10.8.0.0/24, ports', 'ports', 'destination: it is missing. Give a range', true],
    ['[tcp 5432]', '[5432]', '"5432" is not a protocol followed by its ports. Give text such as "tcp 1234"', true],
    ['[tcp 5432]', '[tcp 70000]', '70000 is not a valid port. Give a whole number from 0 to 65535'],
    ['[tcp 5432]', '[]', 'no port is listed. List some, or "all traffic" for all.', true],
    [', purpose: Orders database', '   ', 'purpose: it is missing. Give text.', true],
    ["version: '2.12'", "version: '9.1'", 'no table serves ACM "9.1". There are tables for'],
    ["version: '2.12'", "verison: '2.12'", 'unknown key "verison". Did you mean "version"?', true],
    [
      "fleet:\n    platform: acm\n    version: '2.12'",
      'fleet2:\n    platform: acm',
      "version: it is missing. Give your cluster's version.",
      true,
    ],
    ['prod.agent', 'prod.agents', 'Did you mean "prod.agent"?'],
    ['prod.agent', 'fleet.hub', '"hub" is defined in terms of itself.'],
    ['prod.agent', 'prod.sshClients', '"prod.sshClients" is not set. Give the entry prod the key sshClients.'],
    ['covering: 2', 'covering: 0', '0 is out of range. Give a whole number from 1 to 1000.', true],
    ['10.21.0.0/22]', '$west]', 'has no value, and a covering needs each'],
    ['prod.server', 'prod.sever', '"prod.sever" is not a party. Did you mean "prod.server"?'],
    [
      'prod.server',
      'sshClients',
      'several clusters have "sshClients". Give one of: prod.sshClients, fleet.sshClients.',
    ],
    ['reason: Support host, ', 'kind: excess, ', 'reason: it is missing. Say why', true],
    ['peer: 10.9.0.5/32, ports', 'direction: ingress, ports', "peer: it is missing. Give the rule's source", true],
    ['reason: Support', 'kind: exces, reason: Support', 'Did you mean "excess"?', true],
    ['2027-03-31', '2027-02-30', '"2027-02-30" is not a valid date. Give year, month and day'],
    ['2027-03-31', '03/04/2027', '"03/04/2027" is not a valid date.', true],
  ])('%s as %s', (right, wrong, message, isRefusedBySchema = false) => {
    const text = FIREWALL_TEXT.replace(right, () => wrong);
    const file = fileOf(text);
    const error = refusal('ports --firewall', [file]);
    expect(error).toContain(`${file}: line ${lineOf(FIREWALL_TEXT, right)}: `);
    expect(error).toContain(message);
    expect(error).not.toMatch(/Hosts\.|Ports\.|[a-z]\.[A-Z]{3}/);
    if (isRefusedBySchema) expect(fitsSchema(load(text))).toBe(false);
  });

  test.each([
    [
      k3s(
        'extraFlows: [{ source: agent, destination: server, ports: tcp 1, purpose: x }]',
        'hosts: { agent: 10.0.0.1 }',
      ),
      'line 4: clusters.c.extraFlows[0].source: "agent" is both a name in hosts and a party. Rename',
    ],
    [k3s('networkAcls: true'), 'line 4: clusters.c: networkAcls is true, but no'],
    [k3s('quotas: { rulesPerGroup: 1 }'), 'line 4: clusters.c: security group c.agent needs'],
    [k3s('', 'hosts: { unused: 10.0.0.1/8 }'), 'line 2: hosts.unused: "10.0.0.1/8" has host bits set'],
    ['formatVersion: 1\nclusters:\n', 'line 1: it has no cluster. Add one'],
    ['clusters: { c: { platform: k3s } }', 'formatVersion is missing. A firewall file has the line'],
    ['formatVersion: 1\nvpc:\u00a0vpc-0a1b\nclusters: {}', 'Line 2 has a no-break space'],
    ['Resources: {}', 'this is not a firewall file.'],
    [
      '{ "formatVersion": 1, "clusters": { "c": { "platform": "acm",\n"version": 2.10 } } }',
      'line 2: clusters.c.version: 2.1 is a number, not a string.',
    ],
  ])('%j', (text, message) => {
    const error = refusal('ports --firewall', [fileOf(text)]);
    expect(error).toContain(message);
    expect(error).not.toMatch(/Hosts\.|Ports\./);
  });

  test.each([
    ['ports rke2', 'it is given both a platform and --firewall. Keep one'],
    ['ports --set cni=calico', '--set: it does not go with a firewall file.'],
    ['render nftables --for agent --role agent=10.0.0.0/24', '--role: it does not go with a firewall file.'],
    ['render nftables --for agnet', '"agnet" is not a role of'],
  ])('%s with --firewall', (words, message) => {
    expect(refusal(words, '--firewall', [FIREWALL_FILE])).toContain(message);
  });
});

test('names that double at each step cost no more than their text', () => {
  const steps = Array.from({ length: 40 }, (_, at) => `  n${at + 1}: [n${at}, n${at}]`);
  expect(apiClients(k3s('apiClients: n40', ['hosts:', '  n0: 192.0.2.0/24', ...steps].join('\n')))).toEqual([
    '192.0.2.0/24',
  ]);
});
