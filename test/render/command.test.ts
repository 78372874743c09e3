// The inputs of "render terraform" and "render cloudformation", and what they say of bad ones.
import { readFileSync } from 'node:fs';
import { readJson } from '../../scripts/project';
import { firewallFileBeside } from '../../lib/model/firewall';
import { AWKWARD_FIREWALL, expectAwkwardText } from '../support/awkward-text';
import { cdk } from '../support/cdk';
import { cdktf } from '../support/cdktf';
import { command, fileOf, QUEUE_FILE, refusal, reportOf } from '../support/command';
import { firewallLines } from '../support/firewall';
import { synthProgram } from '../support/program';
import { programFile } from '../support/program-file';
import { filesIn, TARGETS, templateIn } from '../support/read-rendered';
import { readRendered, render, renderedOutput } from '../support/rendered';
import { emptyFolder } from '../support/scratch';
import { wholeCluster } from '../support/whole-cluster';
import { TABLE_NAMES } from '../vendors';

/** The first entry is on line 3. */
const fileWith = (...entries: string[]) =>
  ['formatVersion: 1', 'clusters:', ...entries.map((each) => `  ${each}`)].join('\n');
const k3s = (more = '', name = 'prod') => `${name}: { platform: k3s, ingressClients: none, ${more} }`;

function refused(target: string, content: unknown, ...flags: string[]) {
  const file = fileOf(content, 'firewall.yaml');
  return refusal('render', target, ['--firewall', file, '--out', emptyFolder()], flags).replace(file, 'firewall.yaml');
}

describe.each(TARGETS)('render %s', (target) => {
  const filesOf = (...flags: (string | string[])[]) => {
    const folder = emptyFolder();
    expect(command('render', target, ['--out', folder], ...flags)).toMatchObject({ status: 0 });
    return filesIn(folder);
  };
  const filesFor = (content: unknown, ...flags: string[]) => filesOf(['--firewall', fileOf(content)], flags);

  test('--platform, --set and --role give what the same entry gives', () => {
    const flags = '--platform rke2 --set cni=cilium --role server=sg-0a1b --role apiClients=192.0.2.0/24,198.51.100.7';
    const entry =
      'rke2: { platform: rke2, cni: cilium, server: { group: sg-0a1b }, apiClients: [192.0.2.0/24, 198.51.100.7] }';
    expect(filesOf(flags)).toEqual(filesFor(fileWith(entry)));
  });

  test("a matrix file's path is in no name", () => {
    const copy = fileOf(readFileSync(QUEUE_FILE), 'other.yaml');
    expect(filesOf(['--platform', copy])).toEqual(filesOf(['--platform', QUEUE_FILE]));
  });

  test('--parameter gives the VPC of an entry that has none', () => {
    const given = filesFor(fileWith(k3s('apiClients: none')), '--parameter', 'vpc_id=vpc-0a1b2c3d');
    expect(given).toEqual(filesFor(fileWith(k3s('apiClients: none, vpc: vpc-0a1b2c3d'))));
  });

  test('--parameter writes a value in place of the variable', () => {
    const given = filesFor(fileWith(k3s('apiClients: $office')), '--parameter', 'office=192.0.2.0/24,2001:db8::/32');
    expect(given).toEqual(filesFor(fileWith(k3s("apiClients: [192.0.2.0/24, '2001:db8::/32']"))));
  });

  test('several files are one firewall', () => {
    const [prod, lab] = [k3s(), k3s('', 'lab')];
    expect(filesFor(fileWith(prod), '--firewall', fileOf(fileWith(lab)))).toEqual(filesFor(fileWith(prod, lab)));
  });

  test.each([
    [[], /--out is missing/],
    [['--out', ''], /--out: no folder is given/],
    [['--out', 'OUT', '--for', 'agent'], /--for/],
    [['--out', 'OUT', '--platform', 'k3s'], /both a platform and --firewall/],
    [['--out', 'OUT', '--parameter', 'ofice=192.0.2.0/24'], /"ofice"\. Did you mean "office"\?/],
    [['--out', 'OUT', '--parameter', 'office='], /line 3: clusters\.prod\.apiClients: .*""/],
  ])('refuses %j', (flags, message) => {
    const [file, folder] = [fileOf(fileWith(k3s('apiClients: $office'))), emptyFolder()];
    const words = flags.map((flag) => flag.replace('OUT', folder));
    expect(refusal('render', target, ['--firewall', file, ...words])).toMatch(message);
    expect(filesIn(folder)).toEqual({});
  });

  test('refuses a name in --role, which could be anything', () => {
    expect(refusal('render', target, '--platform k3s --role server=Servers', ['--out', emptyFolder()])).toContain(
      `--role server: "Servers" is not a range or a security group's ID.`,
    );
  });

  describe.each([cdk, cdktf])('the file that an app of $name wrote', (framework) => {
    test('renders the same with and without its stack section, and with as many rules as the app has', () => {
      const app = synthProgram(framework, wholeCluster('K3S'));
      const file = firewallFileBeside(app.file!);
      const { stack, ...plain } = readJson<any>(file);
      expect(stack).toBeDefined();
      for (const given of [file, app.folder!]) expect(filesOf(['--firewall', given])).toEqual(filesFor(plain));
      expect(firewallLines(renderedOutput(target, plain))).toHaveLength(firewallLines(app).length);
    });
  });

  test('refuses the folder of an app with two stacks', () => {
    const first = cdktf.emptyStack();
    for (const fixture of [first, first.sibling('Second')])
      new cdktf.lib.K3sRules(fixture.stack, 'Rules', fixture.vpc());
    expect(refusal('render', target, ['--firewall', first.synth().folder!, '--out', emptyFolder()])).toMatch(
      /each stack of an app is rendered by itself\. Give one of these: .*Second.*Test/,
    );
  });

  const ACLS = 'networkAcls: true, server: { subnet: $private, cidr: 10.0.0.0/24 }';
  test.each([
    [
      [k3s('server: 10.0.0.0/24, agent: none')],
      'there is nothing to render, because no party has a security group. Leave a role out',
    ],
    [[k3s('server: { group: $mine }, agent: none, quotas: { rulesPerGroup: 1 }')], 'security group $mine needs'],
    [[k3s(`${ACLS}, agent: none, quotas: { entriesPerAcl: 2 }`)], 'the network ACL of subnet $private needs'],
    [[k3s(ACLS)], 'Give it { subnet: ID, cidr: RANGE } or ranges (use a list to keep its group too)'],
    [[k3s('networkAcls: true')], 'Give the roles { subnet: ID, cidr: RANGE }.'],
    [
      [k3s('server: { group: $mine }, tags: { a: b }'), k3s('server: { group: $mine }, tags: { a: c }', 'lab')],
      'it shares security group $mine with lab',
    ],
    [
      [k3s('server: { group: $x }, apiClients: $x')],
      '"$x" is used as the ID of a security group, in prod.server, and as an IPv4 CIDR, in prod.apiClients. Give each its own name.',
    ],
    [
      [k3s('apiClients: [$x, { ipv6Cidr: $x }]')],
      '"$x" is used as an IPv4 CIDR, in prod.apiClients, and as an IPv6 CIDR',
    ],
    [[k3s('apiClients: $vpc_id')], '"$vpc_id" is used as the ID of the VPC, in prod, and as an IPv4 CIDR'],
    [[k3s('apiClients: $prod.server')], '"$prod.server" is used as the ID of a security group'],
    [
      [k3s('server: { group: $mine, allowAllOutbound: false }, agent: { group: $mine, allowAllOutbound: true }')],
      'allowAllOutbound of security group $mine is false in prod.server, and true in prod.agent. Give both the same value.',
    ],
    [[k3s('', 'prod_a'), k3s('', 'prod.a')], 'prod_a.server and prod.a.server would both be called'],
    [[k3s('server: { group: $prod_agent }')], 'Rename a cluster or a variable'],
  ])("says in the file's words what is wrong with %j", (entries, problem) => {
    const message = refused(target, fileWith(...entries));
    expect(message).toMatch(/^cluster-firewall: firewall\.yaml: line 3: clusters\.prod/);
    expect(message).toContain(problem);
    expect(message.replace(/\[cluster-firewall:.*/, '')).not.toMatch(/Hosts\.|construct|the stack|\$\{/);
  });

  test("warns in the file's words", () => {
    const open = k3s('allowAllOutbound: false, imageRegistry: none, server: { group: $mine, allowAllOutbound: true }');
    const { warnings } = render(target, fileWith(open, k3s('server: 10.0.0.0/24, agent: none', 'lab')));
    expect(warnings.filter((text) => !text.includes('missing-party'))).toEqual([
      expect.stringMatching(/^lab: The entry adds no rules, .* give it \{ group: ID \}\./),
      expect.stringMatching(
        /^prod: Security group \$mine allows all outbound traffic, so it gets no outbound rules\. To close it/,
      ),
    ]);
  });

  test('keeps names apart that differ only in another alphabet, or far from their start', () => {
    const names = ['生产', '测试', 'тест-1', 'прод-1', ...['a', 'b'].map((end) => `${'long'.repeat(100)}${end}`)];
    const { groups } = renderedOutput(target, fileWith(...names.map((name) => k3s('', name))));
    expect(groups).toHaveLength(names.length * 2);
  });

  test("keeps users' text as it is", () => {
    expectAwkwardText(readRendered(target, render(target, AWKWARD_FIREWALL).folder).firewall);
  });

  test('gives what two clusters share the tags of both', () => {
    const shared = 'networkAcls: true, agent: none, server: [{ group: sg-1 }, { subnet: subnet-1, cidr: 10.0.0.0/24 }]';
    const file = fileWith(k3s(`${shared}, tags: { a: b }`), k3s(`${shared}, tags: { c: d }`, 'lab'));
    const { acls, raw } = renderedOutput(target, file);
    // CloudFormation's rules have no tags.
    const rules = Object.values<any>(raw.resource?.aws_vpc_security_group_ingress_rule ?? {});
    for (const { tags } of [acls[0], ...rules]) expect(tags).toEqual({ a: 'b', c: 'd' });
  });

  test('makes an input of a group that the file gives by name', () => {
    const file = fileWith(k3s("server: { group: [Servers, Nodes] }, agent: { group: 'sg-{{resolve:ssm:x}}' }"));
    const { rules } = renderedOutput(target, file, (name) => `input ${name}`);
    expect([...new Set(rules.map(({ group }) => group))].sort()).toEqual(
      target === 'terraform'
        ? ['input Servers_group_id', 'input sg-__resolve_ssm_x___group_id']
        : ['input Servers', 'input SgResolveSsmX'],
    );
  });
});

test.each(['count', 'provider', '_'])('Terraform allows no variable called %s', (name) => {
  expect(refused('terraform', fileWith(k3s(`apiClients: $${name}`)))).toContain(
    `line 3: clusters.prod: Terraform allows no variable called "${name}". Rename $${name}.`,
  );
});

describe('a template', () => {
  test.each(TABLE_NAMES)('for the whole cluster of %s is clean by its own firewall file', (table) => {
    const { file, folder } = render('cloudformation', programFile(wholeCluster(table), 'cloudformation'));
    expect(reportOf([folder, '--firewall', file])).toMatchObject({ lines: [], status: 0 });
  });

  test.each([
    ['_', 'needs 1 to 255 letters or digits'],
    ['ProdServerGroup', '$ProdServerGroup and prod.server would both be called "ProdServerGroup"'],
  ])('has no parameter for $%s', (name, problem) => {
    expect(refused('cloudformation', fileWith(k3s(`apiClients: $${name}`)))).toContain(problem);
  });

  test('associates an ACL only once it has all its entries, since it denies everything without them', () => {
    const { folder } = render('cloudformation', programFile(wholeCluster('SUBMARINER'), 'cloudformation'));
    const resources = Object.entries<any>(templateIn(folder).Resources);
    const associations = resources.filter(([, { Type }]) => Type.endsWith('Association'));
    expect(associations.length).toBeGreaterThan(1);
    for (const [, { DependsOn, Properties }] of associations) {
      const entries = resources.filter(
        ([, each]) => each.Type.endsWith('Entry') && each.Properties.NetworkAclId.Ref === Properties.NetworkAclId.Ref,
      );
      expect(DependsOn).toEqual(entries.map(([id]) => id));
    }
  });

  // A first outbound rule would take allow-all away from whatever else has the group.
  test.each([
    ['server: { group: sg-1 }', false, false],
    ['server: { group: sg-1 }, allowAllOutbound: false', true, false],
    ['server: { group: sg-1, allowAllOutbound: false }', true, false],
    ['server: { group: sg-1, allowAllOutbound: true }, allowAllOutbound: false', false, true],
    ['apiClients: { group: sg-1 }, allowAllOutbound: false', false, true],
    ['apiClients: { group: sg-1, allowAllOutbound: true }', false, false],
    ['apiClients: { group: sg-1, allowAllOutbound: false }', true, false],
  ])("with %s gives the user's group outbound rules: %s, and warns: %s", (entry, hasRules, warns) => {
    const { lines, warningIds } = renderedOutput('cloudformation', fileWith(k3s(entry)));
    expect([lines.some((line) => line.startsWith('sg-1 out')), warningIds.includes('outbound-not-written')]).toEqual([
      hasRules,
      warns,
    ]);
  });

  describe('that is too large', () => {
    const ranges = (count: number) => Array.from({ length: count }, (_, at) => `10.${at >> 7}.${(at % 128) * 2}.0/24`);
    const quotas = { rulesPerGroup: 1000 };
    const entry = (count: number, more = {}) => ({ platform: 'k3s', quotas, apiClients: ranges(count), ...more });
    const fileOfEntries = (clusters: object) => ({ formatVersion: 1, clusters });

    test('is one with 501 resources. One with 500 has to go through S3', () => {
      const { folder, output } = render('cloudformation', fileOfEntries({ prod: entry(488) }));
      expect(Object.keys(templateIn(folder).Resources)).toHaveLength(500);
      expect(output).toContain('--s3-bucket');
      expect(refused('cloudformation', fileOfEntries({ prod: entry(489) }))).toMatch(
        /firewall\.yaml: line \d+: clusters\.prod: the template would have 501 resources, .* prod is too large by itself\. .* covering/,
      );
      render('cloudformation', fileOfEntries({ prod: entry(0, { apiClients: { covering: 50, cidrs: ranges(489) } }) }));
    });

    test.each([true, false])(
      'can be split as the error says, into stacks with the same rules (allowAllOutbound: %s)',
      (allowAllOutbound) => {
        const prod = entry(200, { allowAllOutbound });
        const lab = (agents: unknown) =>
          entry(0, { allowAllOutbound: !allowAllOutbound, apiClients: [...ranges(300), agents] });
        const whole = fileOfEntries({ prod, lab: lab('prod.agent') });
        const message = refused('cloudformation', whole);
        expect(message).toMatch(/Resources by cluster: lab: \d+, prod: \d+\. Split the firewall file/);
        expect(message).toContain("write { group: $ProdAgent, allowAllOutbound: BOOLEAN } with prod's setting");

        const first = render('cloudformation', fileOfEntries({ prod })).folder;
        const second = render(
          'cloudformation',
          fileOfEntries({ lab: lab({ group: '$ProdAgent', allowAllOutbound }) }),
        ).folder;
        expect(Object.keys(templateIn(first).Outputs)).toContain('ProdAgent');
        const lines = [first, second].flatMap((folder) =>
          firewallLines(
            readRendered('cloudformation', folder, (name) => name.replace('ProdAgent', 'prod.agent')).firewall,
          ),
        );
        expect(lines.sort()).toEqual(firewallLines(renderedOutput('terraform', whole)));
        expect(reportOf([first, '--firewall', fileOf(fileOfEntries({ prod }))]).lines).toEqual([]);
      },
    );
  });
});
