import { group, PLACED, QUERIES, resource, SHOP, tcp, template } from '../support/by-hand';
import { checked, command, fileOf, findingsOf, refusal } from '../support/command';
import { att, inventoryOf, ref, typed } from '../support/templates';

const IN_DOUBT = ['unknown Db ingress tcp 5432-5433 Web'];
const ADMINS = '--role admins=192.0.2.0/24';
const separate = (rule: object, more = {}, type = 'Ingress') =>
  resource(`SecurityGroup${type}`, { GroupId: { Ref: 'Db' }, ...rule }, more);

describe('in YAML with short tags, a range', () => {
  const yaml = (range: string) => `
Parameters:
  Office: { Type: String, Default: 192.0.2.0/24 }
  Offices: { Type: CommaDelimitedList, Default: '198.51.100.0/24, 192.0.2.0/24' }
  Octet: { Type: Number, Default: 2 }
  Stored: { Type: 'AWS::SSM::Parameter::Value<String>', Default: /office }
Mappings:
  Sites: { Head: { Range: 192.0.2.0/24 } }
Conditions:
  Live: !And [!Equals [!Ref Stored, ''], !Not [!Condition Other]]
Resources:
  Vpc: { Type: AWS::EC2::VPC, Properties: { CidrBlock: 192.0.2.0/24 } }
  Web: { Type: AWS::EC2::SecurityGroup, Metadata: !Transform { Name: Any } }
  Db:
    Type: AWS::EC2::SecurityGroup
    Properties:
      SecurityGroupIngress:
        - &rule { IpProtocol: tcp, FromPort: 5432, ToPort: 5432, SourceSecurityGroupId: !GetAtt [Web, GroupId] }
        - { <<: *rule, FromPort: 5433, ToPort: 5433, SourceSecurityGroupId: !GetAtt Web.GroupId }
        - IpProtocol: tcp
          FromPort: 8008
          ToPort: 8008
          CidrIpv6: !Ref AWS::NoValue
          CidrIp: ${range}`;

  test.each([
    '!Ref Office',
    '!Select [1, !Ref Offices]',
    "!Sub '192.0.${Octet}.0/24'",
    "!Sub ['${Net}.0/24', { Net: !Join ['.', [192, 0, !Ref Octet]] }]",
    "!Select [0, !Split ['|', '192.0.2.0/24|x']]",
    '!FindInMap [Sites, Head, Range]',
    '!GetAtt Vpc.CidrBlock',
    '!Select [2, !Cidr [192.0.0.0/16, 4, 8]]',
    '192.0.2.9/24',
  ])('may be %s', (range) => {
    expect(checked([yaml(range)], PLACED, ADMINS)).toEqual([]);
    expect(checked([yaml(range)], PLACED, '--role admins=none')).toEqual(['excess Db ingress tcp 8008 192.0.2.0/24']);
  });

  test.each([
    '!Ref Stored',
    '!ImportValue office',
    '!If [Live, 192.0.2.0/24, 0.0.0.0/0]',
    "'{{resolve:ssm:office}}'",
    '!Mine x',
    '!FindInMap [Sites, !Ref AWS::Region, Range]',
  ])('is unknown as %s', (range) => {
    expect(checked([yaml(range)], PLACED, ADMINS)).toEqual(['unknown Db ingress tcp 8008 192.0.2.0/24']);
    expect(checked([yaml(range)], PLACED)).toEqual([expect.stringMatching(/^unknown Db ingress tcp 8008 /)]);
  });

  test('takes --parameter before the default, and refuses a name that no file has', () => {
    expect(checked([yaml('!Ref Office')], PLACED, '--parameter Office=0.0.0.0/0')).toEqual([
      'excess Db ingress tcp 8008 0.0.0.0/0',
    ]);
    expect(checked([yaml('!Ref Stored')], PLACED, ADMINS, '--parameter Stored=192.0.2.0/24')).toEqual([]);
    expect(refusal('check', [fileOf(yaml('!Ref Office'))], PLACED, '--parameter office=x')).toMatch(
      /"office".*Did you mean "Office"/,
    );
  });
});

test('a condition makes a needed rule unknown, and an unexplained one too', () => {
  const Condition = 'Live';
  expect(checked([template([], { Rule: separate(QUERIES, { Condition }) })], PLACED)).toEqual(IN_DOUBT);
  expect(checked([template([{ 'Fn::If': [Condition, QUERIES, { Ref: 'AWS::NoValue' }] }])], PLACED)).toEqual(IN_DOUBT);
  expect(checked([template({ 'Fn::If': [Condition, [], [QUERIES]] })], PLACED)).toEqual(IN_DOUBT);
  expect(
    findingsOf([template(undefined, { Rule: separate(tcp(22, '0.0.0.0/0'), { Condition }) })], PLACED),
  ).toMatchObject([
    { kind: 'unknown', fromPort: 22, message: expect.stringContaining('depends on the condition Live') },
  ]);
  expect(checked([template([], { Db: { ...group([QUERIES]), Condition } })], PLACED)).toEqual(['unknown Db']);
});

describe('a condition', () => {
  const SSH = 'Db ingress tcp 22 0.0.0.0/0';
  const equals = (...operands: unknown[]) => ({ 'Fn::Equals': operands });
  const [yes, no, open] = [equals(ref('Debug'), true), equals(ref('Debug'), 'false'), equals(ref('Stage'), 'test')];
  const Parameters = {
    Debug: { Type: 'String', Default: 'true', AllowedValues: [true, false] },
    Stage: { Type: 'String' },
  };
  const withRule = (On: unknown) =>
    template(
      undefined,
      { Rule: separate(tcp(22, '0.0.0.0/0'), { Condition: 'On' }) },
      { Parameters, Conditions: { On, Yes: yes } },
    );

  test.each([
    [yes, [`excess ${SSH}`]],
    [no, []],
    [open, [`unknown ${SSH}`]],
    [{ 'Fn::Not': [{ Condition: 'Yes' }] }, []],
    [{ 'Fn::Not': [open] }, [`unknown ${SSH}`]],
    [{ 'Fn::And': [open, no] }, []],
    [{ 'Fn::And': [open, yes] }, [`unknown ${SSH}`]],
    [{ 'Fn::Or': [open, yes] }, [`excess ${SSH}`]],
    [{ 'Fn::Or': [no, no] }, []],
    [{ Condition: 'On' }, [`unknown ${SSH}`]],
    [equals('one'), [`unknown ${SSH}`]],
  ])('%j gives %j', (condition, findings) => {
    expect(checked([withRule(condition)], PLACED)).toEqual(findings);
  });

  test('follows --parameter, which must be a value that the template allows', () => {
    expect(checked([withRule(yes)], PLACED, '--parameter Debug=false')).toEqual([]);
    expect(checked([withRule(open)], PLACED, '--parameter Stage=test')).toEqual([`excess ${SSH}`]);
    expect(refusal('check', [fileOf(withRule(yes))], PLACED, '--parameter Debug=True')).toContain(
      'does not allow "True"',
    );
  });

  test('that is not settled names the parameter that would settle it', () => {
    const { output } = command('check', [fileOf(withRule({ 'Fn::And': [yes, open] }))], PLACED);
    expect(output.replace(/\s+/g, ' ')).toContain('Give --parameter Stage=VALUE to settle');
  });

  test('chooses values, rules and exports', () => {
    const sections = { Parameters, Conditions: { Yes: yes, No: no } };
    const rules = { 'Fn::If': ['Yes', [{ ...QUERIES, ToPort: { 'Fn::If': ['No', 9999, 5433] } }], []] };
    expect(checked([template(rules, {}, sections)], PLACED)).toEqual([]);
    const output = (Condition: string, Value: string) => ({ Condition, Value, Export: { Name: 'from' } });
    const exporter = {
      ...sections,
      Resources: {},
      Outputs: { A: output('No', '10.0.0.0/8'), B: output('Yes', '0.0.0.0/0') },
    };
    const importer = template([QUERIES, tcp(22, { 'Fn::ImportValue': 'from' })]);
    expect(checked([importer, exporter], PLACED)).toEqual([`excess ${SSH}`]);
  });
});

describe("a VPC's default", () => {
  const subnet = (CidrBlock: string) => resource('Subnet', { VpcId: ref('Vpc'), CidrBlock });
  const networks = {
    Vpc: resource('VPC', { CidrBlock: '10.0.0.0/16' }),
    A: subnet('10.0.1.0/24'),
    B: subnet('10.0.2.0/24'),
  };

  test('ACL filters the subnets that have no other, and allows all at 100', () => {
    const withDeny = (RuleNumber: number) => {
      const entry = {
        NetworkAclId: att('Vpc.DefaultNetworkAcl'),
        RuleNumber,
        RuleAction: 'deny',
        CidrBlock: '0.0.0.0/0',
      };
      const Deny = resource('NetworkAclEntry', { ...entry, Protocol: 6, PortRange: { From: 5432, To: 5432 } });
      return checked([template(undefined, { ...networks, Deny })], SHOP, '--role web=Web,A --role db=Db,B');
    };
    expect(withDeny(50)).toContainEqual(expect.stringMatching(/^missing Vpc.DefaultNetworkAcl ingress tcp 5432 /));
    expect(withDeny(150)).toEqual([]);
  });

  test('ACL allows IPv6 only if the VPC has it', () => {
    const entry = { NetworkAclId: att('Vpc.DefaultNetworkAcl'), RuleNumber: 50, RuleAction: 'allow', Protocol: 6 };
    const Ssh = resource('NetworkAclEntry', { ...entry, CidrBlock: '0.0.0.0/0', PortRange: { From: 22, To: 22 } });
    const peersWith = (more: object) =>
      checked([template(undefined, { ...networks, Ssh, ...more })], SHOP, '--role web=Web,A --role db=Db,B').join();
    const Block = resource('VPCCidrBlock', { VpcId: { Ref: 'Vpc' }, AmazonProvidedIpv6CidrBlock: true });
    expect(peersWith({})).not.toContain('::/0');
    expect(peersWith({ Block })).toContain('::/0');
  });

  test('group lets its members in, unless CDK restricts it', () => {
    const id = att('Vpc.DefaultSecurityGroup');
    const Box = resource('Instance', { SecurityGroupIds: [id] });
    const rulesWith = (more: object) =>
      inventoryOf([{ Resources: { ...networks, Box, ...more } }]).groups.all[0].rules.map(
        ({ direction, peer }) => `${direction} ${peer.name.text}`,
      );
    expect(rulesWith({})).toEqual(['in Vpc.DefaultSecurityGroup', 'out 0.0.0.0/0']);
    expect(rulesWith({ Restrict: typed('Custom::VpcRestrictDefaultSG', { DefaultSecurityGroupId: id }) })).toEqual([]);
  });
});

test('what get-template prints is read, with the template as an object, as JSON or as YAML', () => {
  const body = template([QUERIES, tcp(22, '0.0.0.0/0')]);
  for (const TemplateBody of [body, JSON.stringify(body), `# YAML\nResources: ${JSON.stringify(body.Resources)}`]) {
    expect(checked([{ TemplateBody, StagesAvailable: ['Original'] }], PLACED)).toEqual([
      'excess Db ingress tcp 22 0.0.0.0/0',
    ]);
  }
  expect(refusal('check', [fileOf({ TemplateBody: 'text' })], PLACED)).toContain(
    'TemplateBody: it is not one template',
  );
});

test('a port, a peer or a group that is not resolved is never a pass', () => {
  const value = { Ref: 'Value' };
  const kinds = (rule: object) =>
    new Set(
      findingsOf(
        [template([], { Rule: separate({ ...QUERIES, ...rule }) }, { Parameters: { Value: { Type: 'String' } } })],
        PLACED,
      ).map(({ kind }) => kind),
    );
  for (const key of ['FromPort', 'IpProtocol', 'SourceSecurityGroupId', 'GroupId'])
    expect(kinds({ [key]: value })).toEqual(new Set(['unknown']));
});

test('a separate outbound rule takes the allow-all away', () => {
  const Rule = separate({ ...tcp(53, '10.9.0.2/32'), GroupId: { Ref: 'Web' } }, {}, 'Egress');
  const excess = 'excess Web egress tcp 53 10.9.0.2/32';
  expect(checked([template(undefined, { Rule })], PLACED, '--role db=10.0.0.0/24')).toEqual([
    'missing Web egress tcp 5432-5433 Db',
    excess,
  ]);
  const Web = group([], { SecurityGroupEgress: [{ IpProtocol: '-1', CidrIp: '0.0.0.0/0' }] });
  expect(checked([template(undefined, { Rule, Web })], PLACED, '--role db=10.0.0.0/24')).toEqual([
    excess,
    'unknown Web egress tcp 5432-5433 Db',
  ]);
});

test('groups may go by their names', () => {
  const resources = { Web: group([], { GroupName: 'web' }), Db: group([], { GroupName: 'db' }) };
  const Rule = resource('SecurityGroupIngress', {
    GroupName: 'db',
    ...tcp([5432, 5433], undefined),
    SourceSecurityGroupName: 'web',
  });
  expect(checked([template([], { ...resources, Rule })], SHOP, '--role web=web --role db=db')).toEqual([]);
});

test("one template's export is another's import, in either order", () => {
  const web = { Resources: { Web: group() }, Outputs: { Id: { Value: { Ref: 'Web' }, Export: { Name: 'web-id' } } } };
  const db = { Resources: { Db: group([{ ...QUERIES, SourceSecurityGroupId: { 'Fn::ImportValue': 'web-id' } }]) } };
  expect([checked([web, db], PLACED), checked([db, web], PLACED)]).toEqual([[], []]);
  expect(checked([db], SHOP, '--role db=Db --role web=web-id')).toEqual([]);
});

test('a group that the template only adds rules to may have more', () => {
  const Resources = { Web: group(), Rule: separate({ ...tcp(5432, 'Web'), GroupId: 'sg-2' }) };
  expect(checked([{ Resources }], SHOP, '--role web=Web --role db=sg-2')).toEqual([
    'unknown sg-2 ingress tcp 5433 Web',
    'unknown sg-2',
  ]);
});

test('what a loop or a nested stack may add is unknown', () => {
  const loop = { 'Fn::ForEach::Rules': ['Port', [22], { 'Rule${Port}': separate(tcp(22, '0.0.0.0/0')) }] };
  const nested = (Parameters: object) => ({
    Inner: { Type: 'AWS::CloudFormation::Stack', Properties: { Parameters } },
  });
  expect(checked([template(undefined, loop)], PLACED)).toEqual(['unknown']);
  expect(checked([template(undefined, nested({ Group: { Ref: 'Db' } }))], PLACED)).toEqual(['unknown Db']);
  expect(checked([template(undefined, nested({ Size: 3 }))], PLACED)).toEqual([]);
});

test('values that are made of themselves, or double at each step, are unknown and end at once', () => {
  const doubled = Array.from({ length: 30 }).reduce((a) => ({ 'Fn::Sub': ['${a}${a}', { a }] }), 'x');
  const own = { 'Fn::GetAtt': ['Vpc', 'CidrBlock'] };
  for (const range of [doubled, own]) {
    const files = [template([QUERIES, tcp(22, range)], { Vpc: resource('VPC', { CidrBlock: own }) })];
    expect(findingsOf(files, PLACED).map(({ kind }) => kind)).toEqual(['unknown']);
  }
});

test.each([
  [{ FromPort: 70000 }, '[0].FromPort: 70000 is not a valid port. Give a whole number from 0 to 65535.'],
  [{ FromPort: 5434 }, '[0].FromPort: the port range 5434-5433 ends before it starts.'],
  [{ ToPort: 'ssh' }, '[0].ToPort: "ssh" is not a valid port.'],
  [{ ToPort: undefined }, '[0].ToPort: the port is missing.'],
  [{ FromPort: null }, '[0].FromPort: the port is missing.'],
  [{ IpProtocol: 'tpc' }, '[0].IpProtocol: "tpc" is not a valid protocol.'],
  [{ IpProtocol: undefined }, '[0].IpProtocol: the protocol is missing.'],
  [{ CidrIp: '10.0.0.0/33' }, '[0].CidrIp: "10.0.0.0/33" is not a valid address range.'],
  [{ SourceSecurityGroupId: undefined }, '[0]: the rule has no peer.'],
])('%j is refused with its file and place', (fault, message) => {
  const file = fileOf(template([{ ...QUERIES, ...fault }]));
  expect(refusal('check', [file], PLACED)).toContain(`${file}: Resources.Db.Properties.SecurityGroupIngress${message}`);
});
