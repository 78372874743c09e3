// `check` against a firewall file that was written by hand.
import { dump, group, QUERIES, resource, SHOP, tcp, template } from '../support/by-hand';
import { command, fileOf, refusal, reportOf } from '../support/command';

const shop = (entry: object = {}, sections: object = {}) => ({
  formatVersion: 1,
  clusters: { shop: { platform: SHOP[1], parties: { web: { group: 'Web' }, db: { group: 'Db' } }, ...entry } },
  ...sections,
});
const withParties = (parties: object, sections = {}) =>
  shop({ parties: { web: { group: 'Web' }, db: { group: 'Db' }, ...parties } }, sections);
const report = (firewall: object, rules: unknown, ...flags: string[]) =>
  reportOf([fileOf(rules), '--firewall', fileOf(firewall)], ...flags);

describe('a firewall file', () => {
  test('counts among the inputs as it does after --firewall', () => {
    expect(reportOf([fileOf(template([])), fileOf(shop())]).lines).toEqual(['missing Db ingress tcp 5432-5433 Web']);
  });

  test('takes a party that it leaves out for nobody, where flags would guess', () => {
    const { lines, findings } = report(shop(), template([QUERIES, tcp(8008, '192.0.2.0/24')]));
    expect(lines).toEqual(['excess Db ingress tcp 8008 192.0.2.0/24']);
    expect(findings[0].message).toContain('Db (shop.db) allows inbound tcp 8008 from 192.0.2.0/24');
    expect(findings[0].message).toContain('in shop, set admins to 192.0.2.0/24');
  });

  test('advises first to narrow a rule that is open to the world, and knows a party that is none', () => {
    const adviceFor = (firewall: object) =>
      report(firewall, template([QUERIES, tcp(8008, '0.0.0.0/0')])).findings[0].message;
    expect(adviceFor(shop())).toMatch(/that\. Narrow the rule to the addresses of shop\.admins/);
    expect(adviceFor(withParties({ admins: 'none' }))).toMatch(
      /needs it\. The table has .* shop\.admins, which is set to none/,
    );
  });

  test('explains that a CIDR beside a group is more instances', () => {
    const { lines, findings } = report(withParties({ web: [{ group: 'Web' }, '10.0.0.0/24'] }), template());
    expect(lines).toEqual(['missing Db ingress tcp 5432-5433 10.0.0.0/24']);
    expect(findings[0].message).toContain('A CIDR beside a group stands for more instances');
  });

  test("does not call a rule excess if it may name a role's group that the files lack", () => {
    const Tags = [{ Key: 'cluster-firewall:role', Value: 'db' }];
    const from = (FromPort: number) => ({
      IpProtocol: 'tcp',
      FromPort,
      ToPort: 5433,
      UserIdGroupPairs: [{ GroupId: 'sg-1' }],
    });
    const kindsFor = (rule: object) =>
      report(shop({ parties: {} }), {
        SecurityGroups: [
          {
            GroupId: 'sg-2',
            Tags,
            IpPermissions: [rule],
            IpPermissionsEgress: [{ IpProtocol: '-1', IpRanges: [{ CidrIp: '0.0.0.0/0' }] }],
          },
        ],
      }).findings.map(({ kind }) => kind);
    expect(kindsFor(from(5432))).toEqual(['unknown']);
    expect(kindsFor(from(5431))).toEqual(['excess', 'unknown']);
  });

  test('requires its extra flows, and they explain their rules', () => {
    const firewall = shop({
      extraFlows: [{ source: '10.8.0.0/24', destination: 'db', ports: 'tcp 9187', purpose: 'Metrics' }],
    });
    expect(report(firewall, template([QUERIES, tcp(9187, '10.8.0.0/24')])).lines).toEqual([]);
    const { lines, findings } = report(firewall, template());
    expect(lines).toEqual(['missing Db ingress tcp 9187 10.8.0.0/24']);
    expect(findings[0].message).toContain('Needed for: Metrics. See extraFlows[0] of shop');
  });

  test('tells a list of groups, which are different machines, from one machine with several', () => {
    const rules = template([], { Common: group([QUERIES]) });
    expect(report(withParties({ db: { group: ['Db', 'Common'] } }), rules).lines).toEqual([]);
    expect(report(withParties({ db: [{ group: 'Db' }, { group: 'Common' }] }), rules).lines).toEqual([
      'missing Db ingress tcp 5432-5433 Web',
    ]);
  });

  test('never judges a peer group', () => {
    const rules = template([QUERIES, tcp(8008, 'Admins')], { Admins: group([tcp(22, '0.0.0.0/0')]) });
    expect(report(withParties({ admins: { peerGroup: '$Admins' } }), rules).lines).toEqual([]);
  });

  test("gives a variable the value of --parameter, or else that of the template's parameter", () => {
    const rules = (parameter: object) =>
      template([QUERIES, tcp(8008, { Ref: 'Office' })], {}, { Parameters: { Office: parameter } });
    const firewall = withParties({ admins: '$Office' });
    expect(report(firewall, rules({ Default: '192.0.2.0/24' })).lines).toEqual([]);
    expect(report(firewall, rules({})).lines).toEqual([]);
    const deployed = dump([
      { IpProtocol: 'tcp', FromPort: 5432, ToPort: 5433, UserIdGroupPairs: [{ GroupId: 'sg-1' }] },
      { IpProtocol: 'tcp', FromPort: 8008, ToPort: 8008, IpRanges: [{ CidrIp: '192.0.2.0/24' }] },
    ]);
    expect(report(firewall, deployed).lines).toEqual(['unknown sg-2 ingress tcp 8008 Office']);
    expect(report(firewall, deployed).findings[0].message).toContain('Give the value of Office with --parameter');
    expect(report(firewall, deployed, '--parameter Office=192.0.2.0/24').lines).toEqual([]);
  });

  test('with allowAllOutbound: false, finds open outbound', () => {
    expect(report(shop({ allowAllOutbound: false }), dump()).lines).toEqual([
      'excess sg-1 egress -1 0.0.0.0/0',
      'excess sg-2 egress -1 0.0.0.0/0',
    ]);
    expect(report(shop(), dump()).lines).toEqual([]);
  });

  test('with networkAcls, does not pass a subnet that has no ACL, or one that allows everything', () => {
    const home = (name: string) => [{ group: name }, { subnet: '$Subnet', cidr: '10.0.0.0/24' }];
    const firewall = shop({ networkAcls: true, parties: { web: home('Web'), db: home('Db') } });
    const Subnet = resource('Subnet', { CidrBlock: '10.0.0.0/24' });
    expect(report(firewall, template(undefined, { Subnet })).findings).toMatchObject([
      { kind: 'unknown', message: expect.stringContaining('these files show none') },
    ]);
    const entry = (Egress: boolean) =>
      resource('NetworkAclEntry', {
        NetworkAclId: { Ref: 'Acl' },
        Egress,
        RuleNumber: 100,
        RuleAction: 'allow',
        Protocol: -1,
        CidrBlock: '0.0.0.0/0',
      });
    const association = resource('SubnetNetworkAclAssociation', {
      NetworkAclId: { Ref: 'Acl' },
      SubnetId: { Ref: 'Subnet' },
    });
    const open = { Subnet, Acl: resource('NetworkAcl', {}), In: entry(false), Out: entry(true), association };
    expect(report(firewall, template(undefined, open)).lines).toEqual(['excess Acl ingress -1 0.0.0.0/0']);
    // In accept, a party stands for the ACLs of its subnets too.
    const accept = [{ group: 'shop.db', peer: 'anywhere', ports: 'all traffic', reason: 'Later' }];
    expect(report({ ...firewall, accept }, template(undefined, open)).status).toBe(0);
  });

  test('finds the groups of omitted roles by their tag, and says if one is not there', () => {
    const tagged = (role: string, more = {}) => ({ Tags: [{ Key: 'cluster-firewall:role', Value: role }], ...more });
    const firewall = shop({ parties: {} });
    const both = { Web: group([], tagged('web')), Db: group([QUERIES], tagged('db')) };
    expect(report(firewall, template([], both)).lines).toEqual([]);
    expect(report(firewall, template([], { Db: group([], tagged('db')) })).findings).toMatchObject([
      { kind: 'unknown', message: expect.stringContaining('The security group of shop.web is not in these files') },
    ]);
    const twins = fileOf(
      template([], {
        ...both,
        Db: group([QUERIES], tagged('db', { VpcId: 'vpc-1' })),
        Db2: group([], tagged('db', { VpcId: 'vpc-2' })),
      }),
    );
    expect(refusal('check', [twins, fileOf(firewall)])).toMatch(
      /line \d+: clusters.shop: .* several clusters.*db: \{ group: GROUP \}/,
    );
    expect(['vpc-1', 'vpc-2'].map((vpc) => reportOf([twins, fileOf({ ...firewall, vpc })]).status)).toEqual([0, 1]);
  });

  test.each([
    [
      withParties({ db: { group: 'Dv' } }),
      /line \d+: clusters.shop.parties.db: "Dv" is not an address range, and these files have no .* Their groups are: Web, Db/,
    ],
    [shop({ parties: {} }), /clusters.shop: no security group .* web: \{ group: GROUP \}/],
  ])('is refused if it names no group of the files: %#', (firewall, message) => {
    expect(refusal('check', [fileOf(template()), fileOf(firewall)])).toMatch(message);
  });
});

describe('accept', () => {
  const SUPPORT = {
    group: 'shop.db',
    peer: '10.9.0.4/31',
    ports: ['tcp 22'],
    reason: 'Support host',
    until: '2027-03-31',
  };
  const accepting = (rule: object, entry: object = {}, ...flags: string[]) =>
    report(shop({}, { accept: [{ ...SUPPORT, ...entry }] }), template([QUERIES, rule]), ...flags);
  const onDay = (day: string) => jest.useFakeTimers({ now: new Date(day) });
  beforeEach(() => onDay('2027-03-31T23:59:00Z'));
  afterEach(() => jest.useRealTimers());

  test('sets aside a finding that lies inside an entry, and lists it', () => {
    expect(accepting(tcp(22, '10.9.0.5/32'))).toMatchObject({
      status: 0,
      findings: [],
      accepted: [
        { kind: 'excess', group: 'Db', peer: '10.9.0.5/32', fromPort: 22, reason: 'Support host', until: '2027-03-31' },
      ],
      messages: expect.not.stringContaining('entry'),
    });
  });

  test.each([
    ['a wider range', tcp(22, '10.9.0.4/30'), {}],
    ['one port more', tcp([22, 23], '10.9.0.5/32'), {}],
    ['all protocols', { IpProtocol: '-1', CidrIp: '10.9.0.5/32' }, {}],
    ['another group', tcp(22, '10.9.0.5/32'), { group: 'web' }],
    ['the other direction', tcp(22, '10.9.0.5/32'), { direction: 'egress' }],
    ['another kind', tcp(22, '10.9.0.5/32'), { kind: 'missing' }],
    ['a group, where the entry has every range', tcp(22, 'Web'), { peer: ['anywhere', 'anywhere-ipv6'] }],
  ])('does not cover %s, and says that the entry is unused', (_, rule, entry) => {
    expect(accepting(rule, entry)).toMatchObject({
      status: 1,
      accepted: [],
      messages: expect.stringMatching(/line \d+: accept\[0\]: this entry matches no finding/),
    });
  });

  test('covers nothing after its last day', () => {
    onDay('2027-04-01T00:00:00Z');
    expect(accepting(tcp(22, '10.9.0.5/32'))).toMatchObject({
      status: 1,
      accepted: [],
      messages: expect.stringContaining('expired after 2027-03-31'),
    });
  });

  test.each([
    [tcp(22, 'Web'), { group: 'Db', peer: 'web' }],
    [tcp(22, 'Web'), { group: { group: 'Db' }, peer: { group: 'Web' } }],
    [tcp([5431, 5433], 'Web'), { peer: 'shop.web', ports: 'tcp 5431' }],
    [tcp(22, { Ref: 'Unset' }), { kind: 'unknown', peer: '$Unset' }],
  ])('takes parties, groups and variables, and needs to cover only what no flow explains: %#', (rule, entry) => {
    expect(accepting(rule, entry)).toMatchObject({ status: 0, accepted: [expect.anything()] });
  });

  test('takes a missing flow', () => {
    const accept = [{ kind: 'missing', group: 'db', ports: 'tcp 5433', reason: 'One port will do' }];
    expect(report(shop({}, { accept }), template([tcp(5432, 'Web')])).status).toBe(0);
    expect(report(shop({}, { accept }), template([])).status).toBe(1);
  });

  test('is counted in the text, and suppressed in SARIF', () => {
    const files = [
      fileOf(template([QUERIES, tcp(22, '10.9.0.5/32'), tcp(23, '10.9.0.5/32')])),
      fileOf(shop({}, { accept: [SUPPORT] })),
    ];
    expect(command('check', files).output).toMatch(
      /Accepted \(1\):\n.*tcp 22.*\n +Reason: Support host \(until 2027-03-31\)\n\n1 finding, and 1 accepted\.\n$/,
    );
    const { results } = JSON.parse(command('check --format sarif', files).output).runs[0];
    expect(results.map(({ suppressions }) => suppressions)).toEqual([
      undefined,
      [{ kind: 'external', justification: 'Support host' }],
    ]);
  });
});

test('--fail-on names the mildest finding that gives exit 1', () => {
  const mildestFirst = [
    [QUERIES, tcp(25, { Ref: 'Unset' })],
    [QUERIES, tcp(25, '192.0.2.0/24')],
    [],
    [QUERIES, tcp(25, '0.0.0.0/0')],
  ];
  const statuses = (flag: string) => mildestFirst.map((rules) => report(shop(), template(rules), flag).status).join('');
  expect(
    ['', ...['unknown', 'excess', 'missing', 'world', 'never'].map((kind) => `--fail-on ${kind}`)].map(statuses),
  ).toEqual(['1111', '1111', '0111', '0011', '0001', '0000']);
  expect(refusal('check x --fail-on all')).toContain('Give one of: unknown, excess, missing, world, never.');
});
