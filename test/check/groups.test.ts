import { dump, group, PLACED, QUERIES, resource, SHOP, tcp, template } from '../support/by-hand';
import { checked, command, fileOf, findingsOf, refusal } from '../support/command';

const CLOSED = ['missing Db ingress tcp 5432-5433 Web'];
const IN_DOUBT = ['unknown Db ingress tcp 5432-5433 Web'];
const withRules = (rules: unknown[], ...flags: string[]) => checked([template(rules)], PLACED, ...flags);

describe('a documented flow', () => {
  test('is missing with its purpose and citation', () => {
    expect(findingsOf([template([])], PLACED)).toMatchObject([
      {
        kind: 'missing',
        group: 'Db',
        direction: 'ingress',
        peer: 'Web',
        protocol: 'tcp',
        fromPort: 5432,
        toPort: 5433,
        message: 'Db does not allow inbound tcp 5432-5433 from web (Web). Needed for: Queries. See The handbook',
      },
    ]);
  });

  test('may pass through several rules, and only what is left is missing', () => {
    expect(withRules([tcp(5432, 'Web'), tcp(5433, 'Web')])).toEqual([]);
    expect(withRules([tcp(5433, 'Web')])).toEqual(['missing Db ingress tcp 5432 Web']);
    const clients = '--role admins=192.0.2.0/24';
    expect(withRules([QUERIES, tcp(8008, '192.0.2.0/25'), tcp(8008, '192.0.2.128/25')], clients)).toEqual([]);
    expect(withRules([QUERIES, tcp(8008, '192.0.2.0/25')], clients)).toEqual([
      'missing Db ingress tcp 8008 192.0.2.128/25',
    ]);
  });

  test('needs its outbound half where outbound is closed', () => {
    const closed = (rules: object[]) =>
      checked([template(undefined, { Web: group([], { SecurityGroupEgress: rules }) })], PLACED);
    const placeholder = { IpProtocol: 'icmp', FromPort: 252, ToPort: 86, CidrIp: '255.255.255.255/32' };
    expect(closed([placeholder])).toEqual(['missing Web egress tcp 5432-5433 Db']);
    expect(closed([tcp([5432, 5433], 'Db', 'Destination')])).toEqual([]);
    expect(closed([tcp([0, 65535], '0.0.0.0/0')])).toEqual([]);
    expect(closed([{ IpProtocol: -1, CidrIp: '0.0.0.0/0' }, tcp(25, '198.51.100.0/24')])).toEqual([]);
  });

  test('of each family is needed on its own', () => {
    expect(withRules([QUERIES, tcp(8008, '192.0.2.0/24')], '--role admins=192.0.2.0/24,2001:db8::/32')).toEqual([
      'missing Db ingress tcp 8008 2001:db8::/32',
    ]);
  });

  test("passes through any of a machine's groups, from any of the sender's", () => {
    const files = [template([], { Common: group([tcp([5432, 5433], 'Extra')]), Extra: group() })];
    expect(checked(files, SHOP, '--role web=Web,Extra --role db=Db --role db=Common')).toEqual([]);
    expect(checked(files, SHOP, '--role web=Web,Extra --role db=Db')).toEqual(CLOSED);
  });
});

describe('a rule', () => {
  test('that is wider than its flow is excess, with what is left over', () => {
    const [finding, ...others] = findingsOf([template([tcp([5000, 6000], 'Web')])], PLACED);
    expect([finding.kind, finding.fromPort, finding.toPort, others]).toEqual(['excess', 5000, 6000, []]);
    expect(finding.message).toContain('no flow explains tcp 5000-5431, tcp 5434-6000');
    expect(withRules([{ IpProtocol: '-1', SourceSecurityGroupId: { Ref: 'Web' } }])).toEqual([
      'excess Db ingress -1 Web',
    ]);
  });

  test('that an option would explain names the option', () => {
    const files = [template([QUERIES, tcp(6379, 'Web')])];
    expect(findingsOf(files, PLACED)[0].message).toContain('with --set cache=true');
    expect(checked(files, PLACED, '--set cache=TRUE')).toEqual([]);
  });

  test('comes first if it is open to the world, then what is missing, then the rest', () => {
    const rules = [tcp(25, '198.51.100.0/24'), tcp(26, { Ref: 'Unknown' }), tcp(27, '::/0'), tcp(28, '128.0.0.0/1')];
    expect(withRules(rules)).toEqual([
      'excess Db ingress tcp 27 ::/0',
      'excess Db ingress tcp 28 128.0.0.0/1',
      ...CLOSED,
      'excess Db ingress tcp 25 198.51.100.0/24',
      'unknown Db ingress tcp 26 Unknown',
    ]);
  });

  test('may be for an outside party that carries the group too', () => {
    const Web = group([], {
      SecurityGroupEgress: [tcp([5432, 5433], 'Db', 'Destination'), tcp(873, 'Db', 'Destination')],
    });
    expect(checked([template([QUERIES, tcp(873, 'Web')], { Web })], PLACED, '--role backup=Web')).toEqual([]);
  });

  test('of a group that is no part of the cluster is not judged', () => {
    expect(checked([template(undefined, { Other: group([tcp(22, '0.0.0.0/0')]) })], PLACED)).toEqual([]);
  });
});

describe('a range, where a role is known by its group', () => {
  const rules = [tcp([5432, 5433], '10.0.0.0/16')];
  const inVpc = (CidrBlock: string) =>
    checked(
      [template(rules, { Vpc: resource('VPC', { CidrBlock }), Web: group([], { VpcId: { Ref: 'Vpc' } }) })],
      PLACED,
    );
  const WIDER = 'excess Db ingress tcp 5432-5433 10.0.0.0/16';

  test('may or may not hold its machines', () => {
    expect(withRules(rules)).toEqual(IN_DOUBT);
    expect(inVpc('10.0.0.0/15')).toEqual(IN_DOUBT);
  });

  test('is decided by where they live', () => {
    expect(withRules(rules, '--role web=10.0.0.0/16')).toEqual([]);
    expect(withRules(rules, '--role web=10.0.1.0/24')).toEqual([WIDER]);
    expect(withRules(rules, '--role web=10.1.0.0/24')).toEqual([...CLOSED, WIDER]);
    expect(inVpc('10.0.0.0/16')).toEqual([WIDER]);
    expect(inVpc('10.9.0.0/16')).toEqual([...CLOSED, WIDER]);
  });

  test('holds them if it is the world, which is excess', () => {
    expect(withRules([tcp([5432, 5433], '0.0.0.0/0')])).toEqual(['excess Db ingress tcp 5432-5433 0.0.0.0/0']);
  });

  test('is no less in doubt as a prefix list', () => {
    expect(withRules([{ ...tcp([5432, 5433], undefined), SourcePrefixListId: 'pl-1' }])).toEqual(IN_DOUBT);
  });
});

describe('a party that is not placed', () => {
  test('has no missing flow, and is taken to be where a rule for it points', () => {
    const file = fileOf(template([QUERIES, tcp(8008, '192.0.2.0/24')], { Web: group([tcp(443, '0.0.0.0/0')]) }));
    const { output, status } = command('check', [file], PLACED);
    expect(status).toBe(0);
    expect(output).toContain('Assumed from the rules: clients is 0.0.0.0/0; admins is 192.0.2.0/24.');
    expect(output).toContain("the rules allow anyone>'),\n    admins: Hosts.cidrs('192.0.2.0/24'),");
  });

  test("is not taken for the world beyond the web's ports, nor at all if it is optional", () => {
    const rules = [QUERIES, tcp(8008, '0.0.0.0/0'), tcp(873, '192.0.2.0/24'), tcp(22, '192.0.2.0/24')];
    expect(findingsOf([template(rules)], PLACED).map(({ message }) => /--role (\S+)/.exec(message)?.[1])).toEqual([
      undefined,
      'backup=192.0.2.0/24',
      'sshClients=192.0.2.0/24',
    ]);
    expect(
      withRules(rules, '--role admins=0.0.0.0/0 --role backup=192.0.2.0/24', '--role sshClients=192.0.2.0/24'),
    ).toEqual(['missing Web ingress tcp 22 192.0.2.0/24']);
  });

  test('explains nothing once it is said to be nobody', () => {
    expect(withRules([QUERIES, tcp(8008, '192.0.2.0/24')], '--role admins=none')).toEqual([
      'excess Db ingress tcp 8008 192.0.2.0/24',
    ]);
  });

  test('is unknown if it is a role', () => {
    expect(checked([template([])], SHOP, '--role db=Db')).toEqual(['unknown web']);
    expect(checked([template([])], SHOP, '--role db=Db --role web=none')).toEqual([]);
  });
});

describe('placing', () => {
  const tagged = (role: string, more = {}) => ({ Tags: [{ Key: 'cluster-firewall:role', Value: role }], ...more });

  test('takes an ID, a name or a tag', () => {
    expect(checked([dump([])], SHOP, '--role web=sg-1 --role db=Db')).toEqual([
      'missing sg-2 ingress tcp 5432-5433 sg-1',
    ]);
    expect(checked([template([], { Web: group([], tagged('web')), Db: group([], tagged('db')) })], SHOP)).toEqual(
      CLOSED,
    );
  });

  test('refuses to judge two tagged clusters as one', () => {
    const [Db, Db2] = ['vpc-1', 'vpc-2'].map((VpcId) => group([], tagged('db', { VpcId })));
    expect(refusal('check', [fileOf(template([], { Db, Db2 }))], SHOP)).toMatch(
      /several clusters: \S+:Db, \S+:Db2\. .*--role db=GROUP/,
    );
  });

  test('tells apart what two files call the same', () => {
    const files = [fileOf(template()), fileOf(template([]))];
    expect(refusal('check', files, PLACED)).toContain(
      `"Web" is ambiguous. Give one of: ${files[0]}:Web, ${files[1]}:Web.`,
    );
    const statuses = files.map(
      (file) => command('check', files, SHOP, [`--role=web=${file}:Web`, `--role=db=${file}:Db`]).status,
    );
    expect(statuses).toEqual([0, 1]);
  });

  test.each([
    [
      '',
      /no security group or ACL of these files is tagged .* --role web=GROUP --role db=GROUP\. Their groups are: sg-1 "Web", sg-2 "Db"/,
    ],
    [
      '--role db=Dv',
      /--role db: "Dv" is not an address range, and these files have no security group or subnet of that name\. Their groups are/,
    ],
    ['--role db=Db --role web=sg-9', /--role web: "sg-9" is nowhere in these files/],
    ['--role database=Db', /"database" is not a party of Shop\. Give one of: web, db, clients/],
    ['--role db=Db,10.0.0.1/24', /--role db: "10.0.0.1\/24" has host bits set/],
    ['--role db=', /--role db: nothing is given/],
    ['--role db', /"db" is not in the form NAME=VALUE/],
  ])('refuses "%s"', (flags, message) => {
    expect(refusal('check', [fileOf(dump())], SHOP, flags)).toMatch(message);
  });
});
