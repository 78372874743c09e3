// "render terraform --state" on states in the shape that OpenTofu prints. test/integration/migrations.test.ts applies it.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { command, inFolder, refusal } from '../support/command';
import { emptyFolder } from '../support/scratch';
import { type Resources, stateOf } from '../support/terraform';

const RENDER = 'render terraform --out firewall --state state.json';
const NEW_STYLE = 'aws_vpc_security_group_ingress_rule';
const MATRIX = {
  name: 'Queue',
  roles: ['broker'],
  outsideParties: ['clients'],
  flows: [{ sources: ['clients'], destinations: ['broker'], ports: ['tcp 5671'], purpose: 'Messages' }],
};

/** An entry whose one flow is tcp 5671 from `clients` to `broker`. */
const entry = (parties: object, more = {}) => ({
  matrix: MATRIX,
  parties: { clients: '192.0.2.0/24', ...parties },
  ...more,
});
const onGroup = (parties = {}, more = {}) => ({
  clusters: { queue: entry({ broker: { group: 'aws_security_group.mq' }, ...parties }, more) },
});

const inline = (port: number, ranges: string[], more = {}) => ({
  protocol: 'tcp',
  from_port: port,
  to_port: port,
  cidr_blocks: ranges,
  ...more,
});
const group = (more = {}) => ({ 'aws_security_group.mq': { id: 'sg-1', vpc_id: 'vpc-1', ...more } });
const rule = (id: string, port: number, cidr_ipv4: string, more = {}) => ({
  id,
  security_group_rule_id: id,
  security_group_id: 'sg-1',
  ip_protocol: 'tcp',
  from_port: port,
  to_port: port,
  cidr_ipv4,
  ...more,
});

function folderWith(file: object, resources: Resources) {
  const folder = emptyFolder();
  writeFileSync(join(folder, 'firewall.yaml'), JSON.stringify({ formatVersion: 1, ...file }));
  writeFileSync(join(folder, 'state.json'), JSON.stringify(stateOf(resources)));
  return folder;
}

function migrate(file: object, resources: Resources, flags = '') {
  const { output, messages, status } = inFolder(folderWith(file, resources), () => command(RENDER, flags));
  if (status !== 0) throw new Error(messages);
  const pairs = (pattern: RegExp) => [...output.matchAll(pattern)].map(([, ...parts]) => parts.join(' '));
  return {
    output,
    messages,
    imports: pairs(/^import \{\n {2}to = (.*)\n {2}id = (.*)/gm),
    moves: pairs(/^moved \{\n {2}from = (.*)\n {2}to {3}= (.*)/gm),
    removed: pairs(/^removed \{\n {2}from = (.*)\n\n {2}lifecycle \{\n {4}destroy = false/gm),
    kept: pairs(/^resource "\w+" "(.*)"/gm),
  };
}

function refused(file: object, resources: Resources, flags = '') {
  const folder = folderWith(file, resources);
  const message = inFolder(folder, () => refusal(RENDER, flags));
  expect(existsSync(join(folder, 'firewall'))).toBe(false);
  return message;
}

describe('from rules by hand', () => {
  const OURS = `module.firewall.${NEW_STYLE}.mq_tcp_5671_from_192_0_2_0_24`;

  test('a rule that the module has too is imported by its ID, and its old resource is forgotten', () => {
    const { output, ...blocks } = migrate(onGroup(), {
      ...group({ ingress: [inline(5671, ['192.0.2.0/24']), inline(22, ['10.0.0.0/8'])] }),
      [`${NEW_STYLE}.clients`]: rule('sgr-1', 5671, '192.0.2.0/24'),
      [`${NEW_STYLE}.ssh`]: rule('sgr-2', 22, '10.0.0.0/8'),
    });
    expect(blocks).toEqual({
      imports: [`${OURS} "sgr-1"`],
      removed: [`${NEW_STYLE}.clients`],
      kept: [],
      moves: [],
      messages: '',
    });
    expect(output).toContain(
      'module "firewall" {\n  source = "./firewall"\n\n  mq_group_id = aws_security_group.mq.id\n}',
    );
    expect(output).not.toMatch(/inline|^data /m);
  });

  test("a forgotten resource's other instances are kept, on whichever group, with their tags and text", () => {
    const other = { security_group_id: 'sg-2', description: 'Costs ${x}', tags: { 'a"b': '%{c}' } };
    const { output, imports, removed, kept } = migrate(onGroup(), {
      ...group(),
      [`module.rules["a"].${NEW_STYLE}.this[0]`]: rule('sgr-1', 5671, '192.0.2.0/24'),
      [`module.rules["b's"].${NEW_STYLE}.this[0]`]: rule('sgr-2', 80, '10.0.0.0/8', other),
    });
    expect(removed).toEqual([`module.rules.${NEW_STYLE}.this`]);
    expect(kept).toEqual(['sg-2_tcp_80_from_10_0_0_0_8']);
    expect(imports).toEqual([`${OURS} "sgr-1"`, `${NEW_STYLE}.${kept[0]} "sgr-2"`]);
    expect(output).toContain('"Costs $${x}"');
    expect(output).toContain('"a\\"b" = "%%{c}"');
    expect(output).toContain(`'module.rules["b'\\''s"].${NEW_STYLE}.this[0]'`);
  });

  test('inline rules are looked up in EC2, and the other direction is left alone', () => {
    const partner = inline(443, [], { security_groups: ['111122223333/sg-9'] });
    const { output, imports, kept } = migrate(
      onGroup(),
      group({ ingress: [inline(5671, ['192.0.2.0/24']), partner], egress: [inline(53, ['10.0.0.2/32'])] }),
    );
    expect(imports).toEqual([
      `${OURS} local.firewall_migration_rule_ids["sg-1 ingress tcp 5671 5671 192.0.2.0/24"]`,
      `${NEW_STYLE}.${kept[0]} local.firewall_migration_rule_ids["sg-1 ingress tcp 443 443 sg-9"]`,
    ]);
    expect(output).toContain('referenced_security_group_id = "111122223333/sg-9"');
    expect(output).toMatch(/^# +aws_security_group.mq: ingress$/m);
  });

  test.each([
    ['a rule resource', { [`${NEW_STYLE}.ssh`]: rule('sgr-2', 22, '10.0.0.0/8') }, []],
    ["a controller's rule", {}, [inline(30080, ['10.0.0.0/16'], { description: 'kubernetes.io/rule/nlb/client=a' })]],
  ])('beside %s, a rule that no resource has is not taken for an inline one', (_, resources, more) => {
    const ingress = [inline(5671, ['192.0.2.0/24']), inline(30443, ['10.0.0.0/16']), ...more];
    const { imports, kept, messages } = migrate(onGroup(), { ...group({ ingress }), ...resources });
    expect([imports.length, kept]).toEqual([1, []]);
    expect(messages).toContain('made outside this state: tcp 5671 with 192.0.2.0/24 on aws_security_group.mq');
  });

  test('a group that the state lacks is warned of', () => {
    expect(migrate(onGroup({ broker: { group: 'sg-7' } }), group()).messages).toContain(
      'The state does not have security group sg-7',
    );
  });

  test("a variable's value comes from --var, and the module keeps the variable", () => {
    const state = { ...group(), [`${NEW_STYLE}.clients`]: rule('sgr-1', 5671, '192.0.2.0/24') };
    const file = onGroup({ clients: '$office' });
    expect(refused(file, state)).toContain(
      'does not show the value of $office, so rules cannot be compared. Add --var office=VALUE.',
    );
    const { imports, output } = migrate(file, state, '--var office=192.0.2.0/24');
    expect(imports).toEqual([`module.firewall.${NEW_STYLE}.mq_tcp_5671_from_office "sgr-1"`]);
    expect(output).toContain('office      = "192.0.2.0/24"');
    expect(refused(file, state, '--var ofice=192.0.2.0/24')).toContain('Did you mean "office"?');
    expect(refused(file, state, '--var office=2001:db8::/32')).toContain('--var office');
  });

  test("a new group goes into the VPC of its cluster's other groups", () => {
    const file = { clusters: { queue: entry({ clients: { group: 'mq' } }) } };
    const { output } = migrate(file, { ...group(), 'aws_vpc.main': { id: 'vpc-1' } });
    expect(output).toMatch(/vpc_id += aws_vpc.main.id/);
  });

  const subnet = { subnet: 'subnet-1', cidr: '10.0.0.0/24' };
  const others = Array.from({ length: 60 }, (_, at) => `10.${at}.0.0/16`);
  test.each([
    [
      'the rules that stay count toward the quota',
      onGroup(),
      group({ ingress: [inline(22, others)] }),
      /needs 61 inbound IPv4 rules.*other rules of the group: 60/,
    ],
    [
      'a mistyped group',
      onGroup({ broker: { group: 'aws_security_group.mw' } }),
      group(),
      /no security group "aws_security_group.mw". Did you mean "aws_security_group.mq"/,
    ],
    [
      'one group under two names',
      onGroup({ clients: { group: 'sg-1' } }),
      group(),
      /are the same security group, sg-1/,
    ],
    [
      'one rule under two names',
      onGroup({ clients: ['10.0.0.0/16', '$aws_vpc.main.cidr_block'] }),
      { ...group(), 'aws_vpc.main': { id: 'vpc-1', cidr_block: '10.0.0.0/16' } },
      /is the same as that for .*EC2 refuses the second/,
    ],
    [
      "a VPC's default group",
      onGroup({ broker: { group: 'sg-1' } }),
      { 'aws_default_security_group.this': { id: 'sg-1' } },
      /removes every rule that it does not list/,
    ],
    [
      "a subnet with the user's ACL",
      onGroup({ broker: [{ group: 'sg-1' }, subnet] }, { networkAcls: true, vpc: 'vpc-1' }),
      { ...group(), 'aws_network_acl.own': { id: 'acl-1', subnet_ids: ['subnet-1'] } },
      /already gets a network ACL from aws_network_acl.own/,
    ],
  ])('refused: %s', (_, file, resources, message) => {
    expect(refused(file, resources)).toMatch(message);
  });
});

describe('from CDKTF', () => {
  const OLD_RULE = `${NEW_STYLE}.Queue_broker_1A_in_tcp5671_x0123456789ab`;
  const appFile = (references = {}, parties = {}, more = {}) => ({
    clusters: { Queue: entry(parties, more) },
    stack: {
      path: 'app',
      template: 'cdk.tf.json',
      references: { 'Queue.broker': { value: '${aws_security_group.Queue_broker_1A.id}' }, ...references },
    },
  });
  const made = (id: string, more = {}) => ({
    id,
    vpc_id: 'vpc-1',
    description: 'Queue broker (cluster-firewall)',
    name_prefix: 'cluster-firewall-broker-',
    tags: { 'cluster-firewall:role': 'broker' },
    ...more,
  });
  const deployed = (more = {}) => ({
    'aws_security_group.Queue_broker_1A': made('sg-1', more),
    [OLD_RULE]: rule('sgr-1', 5671, '192.0.2.0/24'),
  });
  const MOVES = [
    'aws_security_group.Queue_broker_1A module.firewall.aws_security_group.Queue_broker',
    `${OLD_RULE} module.firewall.${NEW_STYLE}.Queue_broker_tcp_5671_from_192_0_2_0_24`,
  ];

  test("the constructs' resources move, and the user's own rules stay where they are", () => {
    const { moves, imports, kept, output } = migrate(appFile(), {
      ...deployed({ ingress: [inline(5671, ['192.0.2.0/24']), inline(30080, ['10.0.0.0/16'])] }),
      [`${NEW_STYLE}.ssh`]: rule('sgr-2', 22, '10.0.0.0/8'),
    });
    expect({ moves, imports, kept }).toEqual({ moves: MOVES, imports: [], kept: [] });
    expect(output).toContain('aws_security_group.Queue_broker_1A.id becomes module.firewall.Queue_broker');
  });

  test('with a file by hand, the role tag finds the group, unless two have it', () => {
    const file = { clusters: { Queue: entry({}) } };
    expect(migrate(file, deployed()).moves).toEqual(MOVES);
    expect(refused(file, { ...deployed(), 'aws_security_group.Other': made('sg-2') })).toContain(
      'it is not clear which of these is its broker',
    );
  });

  test('the module call has the expressions of the app, but not those of another stack', () => {
    const references = {
      'var.office': { value: '${var.office}' },
      'aws_vpc.main.cidr_block': { value: '${aws_vpc.main.cidr_block}', template: '../network/cdk.tf.json' },
    };
    const file = appFile(references, { clients: ['$var.office', '$aws_vpc.main.cidr_block'] });
    // This stack has a VPC of the same address.
    const state = { ...deployed(), 'aws_vpc.main': { id: 'vpc-1', cidr_block: '10.9.0.0/16' } };
    expect(refused(file, state, '--var office=192.0.2.0/24')).toContain('--var aws_vpc_main_cidr_block=VALUE');
    const { output } = migrate(file, state, '--var office=192.0.2.0/24 --var aws_vpc_main_cidr_block=10.0.0.0/16');
    expect(output).toMatch(/office += var.office\n/);
    expect(output).toMatch(/aws_vpc_main_cidr_block = "10.0.0.0\/16"\n/);
  });

  test('a tag that the module lacks is warned of', () => {
    const tags = { 'cluster-firewall:role': 'broker', 'kubernetes.io/cluster/a': 'owned' };
    expect(migrate(appFile(), deployed({ tags })).messages).toContain(
      'would lose these tags: "kubernetes.io/cluster/a"',
    );
  });

  test('ACL entries that would change are warned of', () => {
    const file = appFile({}, { broker: { subnet: 'subnet-1', cidr: '10.0.0.0/24' } }, { networkAcls: true });
    const acl = 'acl_subnet_1_x0123456789ab';
    const entry = {
      rule_no: 7,
      action: 'allow',
      protocol: '6',
      from_port: 5671,
      to_port: 5671,
      cidr_block: '192.0.2.0/24',
    };
    const { messages, moves } = migrate(file, {
      ...deployed(),
      [`aws_network_acl.${acl}`]: { id: 'acl-1', ingress: [entry] },
      [`aws_network_acl_association.${acl}_association`]: { id: 'a', network_acl_id: 'acl-1', subnet_id: 'subnet-1' },
    });
    expect(moves).toHaveLength(4);
    expect(messages).toContain(`changes or renumbers 1 of the entries of aws_network_acl.${acl}`);
  });

  test.each([
    ["another stack's state", appFile(), group(), /it has no aws_security_group.Queue_broker_1A/],
    [
      'a rule that would be destroyed',
      appFile({}, { clients: '10.0.0.0/8' }),
      deployed(),
      /would be destroyed: aws_vpc_/,
    ],
    ['another description', appFile(), deployed({ description: 'Mine' }), /would be replaced.*"Mine"/],
    ['another VPC', appFile({}, {}, { vpc: 'vpc-2' }), deployed(), /would be replaced.*"vpc-1" and not in "vpc-2"/],
    ["an AWS CDK app's file", { ...appFile(), stack: { ...appFile().stack, name: 'app' } }, deployed(), /AWS CDK app/],
  ])('refused: %s', (_, file, resources, message) => {
    expect(refused(file, resources)).toMatch(message);
  });
});

test.each([
  ['render terraform --out . --state state.json', 'the rendered module needs its own'],
  [`${RENDER} --check`, '--check: it does not go with --state'],
  ['render terraform --out firewall --var a=b', '--var: it goes with --state'],
  ['render terraform --out firewall --state firewall.yaml', 'it is not a Terraform state'],
  ['render cloudformation --out firewall --state state.json', "Unknown option '--state'"],
])('"%s" is refused', (words, message) => {
  expect(inFolder(folderWith(onGroup(), group()), () => refusal(words))).toContain(message);
});
