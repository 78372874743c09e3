// The rules to add are pasted where the report says, and the input is checked again.
import { execFileSync } from 'node:child_process';
import { dump as toYaml } from 'js-yaml';
import { dump, group, PLACED, QUERIES, resource, SHOP, tcp, template } from '../support/by-hand';
import { checked, command, fileOf } from '../support/command';

const HOSTILE = 'it\'s "x" ${var.a} %{ if b } $(touch c) `d`; {{resolve:ssm:e}} # \\ &f';

/** The lines of code below the first heading that starts so. */
function snippetOf(contents: unknown[], flags: string[], heading: string) {
  const { output, messages } = command('check --fail-on never', [...contents.map((each) => fileOf(each)), ...flags]);
  expect(output).not.toMatch(/[^\P{Cc}\n]/u);
  const [, code] = new RegExp(`^${heading}.*?\n\n(.*?)\n\n(?:Add this|\\d+ finding)`, 'ms').exec(output) ?? [];
  if (code === undefined) throw new Error(`No snippet in:\n${output}${messages}`);
  return code;
}

function after(text: string, mark: string, code: string) {
  expect(text).toContain(mark);
  return text.replace(mark, () => `${mark}\n${code}`);
}

/** A table of one flow from web to db. */
const tableOf = (ports: string, purpose: string) => [
  '--platform',
  fileOf({
    formatVersion: 1,
    name: 'One',
    roles: ['web', 'db'],
    flows: [{ sources: 'web', destinations: 'db', ports, purpose }],
  }),
];
const ROLES = ['--role=web=Web', '--role=db=Db'];
const RANGES = ['--role=web=10.0.1.0/24', '--role=db=10.0.2.0/24'];

describe.each([
  ['YAML', (content: object) => toYaml(content, { noRefs: true }), 'Resources:'],
  ['JSON', (content: object) => JSON.stringify(content, undefined, 2), '"Resources": {'],
])('in a %s template, pasting', (_, write, mark) => {
  const pasted = (content: object, flags: string[]) =>
    after(write(content), mark, snippetOf([write(content)], flags, 'Add this at the top of Resources'));

  test.each<[string, object, string[]]>([
    ['a rule from a group', template([]), PLACED],
    ['rules from ranges', template(), [...PLACED, '--role=admins=192.0.2.0/24,2001:db8::/64']],
    ['a rule from a prefix list', template(), [...PLACED, '--role=admins=pl-1234']],
    ['an ICMP rule', template([]), [...tableOf('icmp', 'Ping'), ...ROLES]],
    ['a rule with a hostile purpose', template([]), [...tableOf('udp 53', HOSTILE), ...ROLES]],
    [
      'an outbound rule',
      template([QUERIES], { Web: group([], { SecurityGroupEgress: [tcp(5432, 'Db', 'Destination')] }) }),
      PLACED,
    ],
    ['a rule whose name is taken', template([], { DbInTcp5432to5433FromWeb: { Type: 'AWS::SNS::Topic' } }), PLACED],
  ])('%s ends the finding', (__, content, flags) => {
    expect(checked([pasted(content, flags)], flags)).toEqual([]);
  });

  test('the rules that a wide one carries lets it be removed', () => {
    const code = snippetOf([write(template([tcp([0, 65535], 'Web')]))], PLACED, 'Add this');
    expect(checked([after(write(template([])), mark, code)], PLACED)).toEqual([]);
  });

  test('one rule serves all the flows of a merged finding', () => {
    const flags = ['--platform=k3s', '--role=server=Web,Db', '--role=agent=Web'];
    expect(checked([pasted(template([]), flags)], flags)).toEqual([]);
  });

  test('ACL entries lets the flow and its replies pass, ahead of a denial', () => {
    const [NetworkAclId, SubnetId] = [{ Ref: 'Acl' }, { Ref: 'Subnet' }];
    const Resources = {
      Subnet: resource('Subnet', { CidrBlock: '10.0.2.0/24' }),
      Acl: resource('NetworkAcl', {}),
      Link: resource('SubnetNetworkAclAssociation', { NetworkAclId, SubnetId }),
      Deny: resource('NetworkAclEntry', {
        ...{ NetworkAclId, RuleNumber: 10, RuleAction: 'deny', Protocol: -1, CidrBlock: '0.0.0.0/0' },
      }),
    };
    const flags = [...SHOP, ...RANGES];
    expect(checked([pasted({ Resources }, flags)], flags)).toEqual([]);
  });

  test("a rule keeps a parameter's name and a hostile logical ID as text", () => {
    const content = {
      Parameters: { Office: { Type: 'String' } },
      Resources: { Web: group(), 'D"b #x': group([{ ...tcp(8008, undefined), CidrIp: { Ref: 'Office' } }]) },
    };
    const flags = [...SHOP, '--role=web=Web', '--role=db=D"b #x', '--role=admins=Office', '--role=backup=Office'];
    expect(checked([pasted(content, flags)], flags)).toEqual([]);
  });
});

describe('the commands for a dump', () => {
  /** Runs them in a shell whose `aws` only prints its arguments. */
  const callsOf = (code: string) =>
    execFileSync('sh', ['-ec', `aws() { printf '%s\\t' "$@"; echo; }\n${code}`], { encoding: 'utf8' })
      .trim()
      .split(/\t\n/)
      .map((line) => line.split('\t'));
  const valueOf = (call: string[], flag: string) => call[call.indexOf(flag) + 1];

  test('add the rules that end the findings', () => {
    const flags = [...PLACED, '--role=admins=192.0.2.0/24,2001:db8::/64,pl-1234'];
    const calls = callsOf(snippetOf([dump([])], flags, 'To add'));
    expect(new Set(calls.map((call) => call.slice(0, 4).join(' ')))).toEqual(
      new Set(['ec2 authorize-security-group-ingress --group-id sg-2']),
    );
    expect(checked([dump(calls.flatMap((call) => JSON.parse(valueOf(call, '--ip-permissions'))))], flags)).toEqual([]);
  });

  test('add ACL entries that end the findings', () => {
    const network = (Entries: object[]) => [
      { Subnets: [{ SubnetId: 'subnet-2', VpcId: 'vpc-1', CidrBlock: '10.0.2.0/24' }] },
      { NetworkAcls: [{ NetworkAclId: 'acl-1', VpcId: 'vpc-1', Associations: [{ SubnetId: 'subnet-2' }], Entries }] },
    ];
    const flags = [...SHOP, ...RANGES];
    const entries = callsOf(snippetOf(network([]), flags, 'To add')).map((call) => {
      const [From, To] = valueOf(call, '--port-range').match(/\d+/g)!.map(Number);
      expect(call.slice(0, 4).join(' ')).toBe('ec2 create-network-acl-entry --network-acl-id acl-1');
      return {
        RuleNumber: Number(valueOf(call, '--rule-number')),
        RuleAction: valueOf(call, '--rule-action'),
        Egress: call.includes('--egress'),
        Protocol: valueOf(call, '--protocol'),
        CidrBlock: valueOf(call, '--cidr-block'),
        PortRange: { From, To },
      };
    });
    expect(checked(network(entries), flags)).toEqual([]);
  });

  test.each([`sg-2'; echo $(id) \`id\`\n\u001b[2J"`, 'file:///etc/hostname', '--profile'])(
    'keep hostile text in its own argument: %j',
    (id) => {
      const content = dump([]);
      content.SecurityGroups[1].GroupId = id;
      const calls = callsOf(snippetOf([content], [...tableOf('tcp 1', HOSTILE), ...ROLES], 'To add'));
      expect(calls).toMatchObject([{ length: 6 }]);
      expect(valueOf(calls[0], '--group-id')).toMatch(/^<the value of /);
      expect(valueOf(calls[0], '--ip-permissions')).toContain('${var.a} { if b } $(touch c)');
    },
  );
});

describe('for Terraform', () => {
  const egress = [{ protocol: '-1', from_port: 0, to_port: 0, cidr_blocks: ['0.0.0.0/0'] }];
  const admin = { protocol: 'tcp', from_port: 8008, to_port: 8008, cidr_blocks: ['192.0.2.0/24'] };
  const roles = ['--role=web=web', '--role=db=db'];

  test('a resource in JSON ends the finding, and its text starts no expression', () => {
    const flags = [...tableOf('tcp 1', HOSTILE), ...roles];
    const configuration = (more = {}) => ({ resource: { aws_security_group: { web: { egress }, db: {} }, ...more } });
    const code = snippetOf(
      [configuration()],
      flags,
      'Add this at the top of resource.aws_vpc_security_group_ingress_rule',
    );
    const rules = JSON.parse(`{${code.slice(0, -1)}}`);
    expect(code).toContain(' $${var.a} ');
    expect(checked([configuration({ aws_vpc_security_group_ingress_rule: rules })], flags)).toEqual([]);
  });

  test('a group with inline rules gets one more of those', () => {
    const flags = [...SHOP, ...roles];
    const configuration = (...ingress: object[]) => ({
      resource: { aws_security_group: { web: { egress }, db: { ingress } } },
    });
    const code = snippetOf([configuration(admin)], flags, 'Add this at the top of the list');
    expect(checked([configuration(JSON.parse(code.slice(0, -1)), admin)], flags)).toEqual([]);
  });

  const stateOf = (webKey: string, ...more: object[]) => {
    const groupOf = (name: string, index: string, id: string) => ({
      ...{ address: `aws_security_group.${name}${index}`, mode: 'managed', type: 'aws_security_group', name },
      values: { id, name, ingress: [], egress: name === 'web' ? egress : [] },
    });
    const resources = [groupOf('web', webKey, 'sg-1'), groupOf('db', '', 'sg-2'), ...more];
    return { format_version: '1.0', terraform_version: '1.9.0', values: { root_module: { resources } } };
  };

  test('HCL follows the style of the rules that the group has', () => {
    const old = {
      ...{ address: 'aws_security_group_rule.admin', mode: 'managed', type: 'aws_security_group_rule', name: 'admin' },
      values: { ...admin, type: 'ingress', security_group_id: 'sg-2' },
    };
    expect(snippetOf([stateOf('', old)], [...SHOP, ...roles], 'Add this to the root module').split('\n')).toEqual([
      'resource "aws_security_group_rule" "db_in_tcp_5432to5433_from_web" {',
      '  security_group_id        = aws_security_group.db.id',
      '  type                     = "ingress"',
      '  protocol                 = "tcp"',
      '  from_port                = 5432',
      '  to_port                  = 5433',
      '  source_security_group_id = aws_security_group.web.id',
      '  description              = "Queries"',
      '}',
    ]);
  });

  test.each(['["a\\"${b}%{c}"]', '["a\\"$${b}%%{c}"]'])('the key %s starts no expression in HCL', (key) => {
    expect(snippetOf([stateOf(key)], [...SHOP, ...roles], 'Add this')).toContain(
      'referenced_security_group_id = aws_security_group.web["a\\"$${b}%%{c}"].id\n',
    );
  });
});
