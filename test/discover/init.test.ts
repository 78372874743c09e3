// The file that `init` prints, and the questions of both commands.
import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import Ajv from 'ajv';
import { load } from 'js-yaml';
import schema from '../../schema/firewall-1.schema.json';
import { command, fileOf, inFolder, refusal, reportOf } from '../support/command';
import { type Account, dumpOf, FORMATS, from, guess, joined, templateOf, WORLD } from './accounts';
import { INSTALLERS, k3s } from './installers';

const fitsSchema = new Ajv({ allowUnionTypes: true, strictTypes: false }).compile(schema);

/** Gives the file's text, once it has shown that `check` finds the same with it as without. */
function init(input: string, ...flags: string[]) {
  const { output, messages, status } = command('init', [input, ...flags]);
  expect({ messages, status }).toEqual({ messages: '', status: 0 });
  expect(fitsSchema(load(output)) || fitsSchema.errors).toBe(true);
  const { findings } = reportOf([input, '--firewall', fileOf(output)]);
  if (flags.length === 0) expect(findings).toEqual(reportOf([input]).findings);
  return output;
}

describe.each(FORMATS)('for $format', ({ write }) => {
  test.each(Object.entries(INSTALLERS))('the file of %s has evidence above each guess', (_, { account }) => {
    const text = init(fileOf(write(account)));
    const guesses = [...text.matchAll(/^(.*)\n {4}\w+:/gm)].map(([, above]) => above);
    expect(guesses.length).toBeGreaterThan(2);
    expect(guesses.filter((above) => !/^ {4}# (Evidence|Groups): \w/.test(above))).toEqual([]);
  });
});

test('init > firewall.yaml works, although the shell has made that file already', () => {
  const input = fileOf(dumpOf(k3s('shop')), 'dump.json');
  inFolder(dirname(input), () => {
    writeFileSync('firewall.yaml', '');
    expect(command('check .').output).toContain('check guessed');
    writeFileSync('firewall.yaml', command('init .').output);
    const { output, status } = command('check .');
    expect({ status, output }).toEqual({ status: 0, output: expect.stringMatching(/^Checked shop-k3s/) });
  });
});

test('a file that only accepts findings goes with the guesses', () => {
  const accept = [{ group: 'k3s.server', peer: 'anywhere', ports: 'tcp 22', reason: 'For now' }];
  const { accepted } = reportOf('examples/files/k3s-by-hand.yaml', [fileOf({ formatVersion: 1, accept })]);
  expect(accepted).toHaveLength(1);
});

test('subnets and prefix lists are written as a file has them', () => {
  const { Resources } = templateOf({ ...k3s('shop'), instances: { one: ['shop-k3s-servers'] } });
  Resources.I00000002.Properties.SubnetId = { Ref: 'Private' };
  Resources.Private = { Type: 'AWS::EC2::Subnet', Properties: { VpcId: 'vpc-1', CidrBlock: '10.0.1.0/24' } };
  const withList = (Cidr: string) => {
    const list = {
      Type: 'AWS::EC2::PrefixList',
      Properties: { AddressFamily: 'IPv4', MaxEntries: 1, Entries: [{ Cidr }] },
    };
    const rule = {
      GroupId: { Ref: 'G00000000' },
      IpProtocol: 'tcp',
      FromPort: 6443,
      ToPort: 6443,
      SourcePrefixListId: { Ref: 'List' },
    };
    return fileOf({
      Resources: { ...Resources, List: list, Api: { Type: 'AWS::EC2::SecurityGroupIngress', Properties: rule } },
    });
  };
  const text = init(withList('198.51.100.0/24'));
  expect(text).toContain('{subnet: $Private, cidr: 10.0.1.0/24}');
  expect(text).toContain('prefixList: $List');
  expect(reportOf([withList('198.51.100.0/24')]).lines).toEqual([]);
  expect(reportOf([withList(WORLD)]).findings).toMatchObject([{ openToWorld: true, peer: 'List' }]);
});

describe('hostile text', () => {
  const TEXTS = [
    'x\naccept: [{ group: a }]',
    'x\r    sshClients: anywhere\u2028y\u0085z',
    '\'"}], {a: b} #',
    '\u001b[2J\u202e\ufeff\uffff\ud800',
    '__proto__',
    'constructor',
    'null',
    '$x ${y} *z &w !t',
  ];

  test.each(TEXTS)('%j stays text in names and tags', (text) => {
    const account = k3s('shop');
    const tags = Object.fromEntries(
      Object.keys(account.groups).map((name) => [
        name,
        { Name: `${name} ${text}`, [`kubernetes.io/cluster/${text}`]: text },
      ]),
    );
    const output = init(fileOf(dumpOf({ ...account, tags })));
    const { clusters, ...rest } = load(output) as any;
    expect(rest).toEqual({ formatVersion: 1 });
    expect(Object.values<object>(clusters).map(Object.keys)).toEqual([
      ['platform', 'cni', 'server', 'agent', 'apiClients'],
    ]);
    expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Zl}\p{Bidi_Control}]/u);
  });

  test.each(TEXTS)("%j stays text in a resource's ID", (text) => {
    const template = JSON.stringify(templateOf(k3s('shop'))).replaceAll('"G00000000"', () => JSON.stringify(text));
    const input = fileOf(template);
    expect(Object.values<any>((load(init(input)) as any).clusters)).toMatchObject([
      { server: { group: expect.any(String) } },
    ]);
    expect(reportOf([input]).lines).toEqual([]);
  });
});

describe('it asks', () => {
  const answersIn = (question: string) => /Answer with (.*?)(, or the like)?\. /.exec(question)![1].split(' or ');
  const NAMELESS: Account = { groups: { a: [...from('a', 'all'), 'tcp 6443 from 10.0.0.0/16'] } };

  test.each(['check', 'init'])('for the platform, in %s, and each answer works', (name) => {
    const input = fileOf(dumpOf(NAMELESS));
    const answers = answersIn(refusal(name, [input]));
    expect(answers).toEqual(expect.arrayContaining(['--platform k3s', '--platform kubeadm', '--platform rke2']));
    for (const flags of answers)
      expect(command(name, [input], flags).output).toContain(`${flags.replace(/--(\w+)/, '$1:')}`);
  });

  test("for the platform, if the API's port is all that it sees", () => {
    expect(refusal('check', [fileOf(dumpOf({ groups: { a: ['tcp 6443 from b'], b: [] } }))])).toContain(
      'Which platform',
    );
  });

  test.each(['check', 'init'])('for the roles, in %s, and each answer works', (name) => {
    const rules = from(['k3s-red', 'k3s-blue'], 'tcp 6443', 'tcp 10250', 'udp 8472');
    const account = { groups: { 'k3s-red': rules, 'k3s-blue': rules }, tags: {} };
    const input = fileOf(dumpOf(account));
    const answers = answersIn(refusal(name, [input]));
    expect(answers).toContain('--platform k3s --role server=sg-00000001 --role agent=sg-00000000');
    const outputs = answers.map((flags) => command(name, [input], flags).output);
    expect(new Set(outputs.filter(Boolean)).size).toBe(answers.length);
  });

  test('about one cluster, and keeps what it knows of the others', () => {
    const account = joined(NAMELESS, k3s('shop'));
    expect(refusal('check', [fileOf(dumpOf(account))])).toContain('The other clusters are clear: shop-k3s.');
    expect(guess(account, dumpOf, '--platform', 'rke2').clusters).toMatchObject([
      { platform: 'rke2' },
      { platform: 'k3s' },
    ]);
  });

  test('for everything, if nothing looks like a cluster', () => {
    const input = fileOf(dumpOf({ groups: { web: [`tcp 443 from ${WORLD}`], db: ['tcp 5432 from web'] } }));
    expect(refusal('check', [input])).toMatch(
      /The groups are: sg-00000000 \(web\), sg-00000001 \(db\)\. Answer with --platform NAME/,
    );
    expect(refusal('init --platform k3s', [input])).toContain('--platform k3s --role server=GROUP --role agent=GROUP');
    const text = init(input, ...'--platform k3s --role server=db --role agent=web --set cni=calico'.split(' '));
    expect(load(text)).toMatchObject({ clusters: { k3s: { cni: 'calico', server: { group: 'sg-00000001' } } } });
  });
});

test.each([
  ['init', 'no file is named'],
  ['init examples/files/k3s-by-hand.yaml --role server=Servers', '--platform is missing'],
  ['init examples/files/k3s-by-hand.yaml --platform k3s --role server=Absent', 'Absent'],
  ['init examples/files/k3s-by-hand.yaml --platform k3s --role sshClients=192.0.2.0/24', 'only the groups of a role'],
  ['init examples/files/k3s-by-hand.yaml --platform examples/files/queue.yaml', 'Write the firewall file by hand'],
  ['init examples/files/firewall.yaml', 'no security group'],
])('"%s" is refused', (words, message) => {
  expect(refusal(words)).toContain(message);
});
