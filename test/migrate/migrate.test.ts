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

const oldRule = (id: string, type: string, more = {}) => ({
  security_group_rule_id: id,
  security_group_id: 'sg-1',
  type,
  ...inline(5671, ['192.0.2.0/24']),
  ...more,
});
const made = (id: string, more = {}) => ({
  id,
  vpc_id: 'vpc-1',
  description: 'Queue broker (cluster-firewall)',
  name_prefix: 'cluster-firewall-broker-',
  tags: { 'cluster-firewall:role': 'broker' },
  ...more,
});

/** A resource's `$` has what the state says beside its values. */
function folderWith(file: object, resources: Resources) {
  const state = stateOf(resources);
  for (const resource of state.values.root_module.resources) Object.assign(resource, resource.values.$);
  const folder = emptyFolder();
  writeFileSync(join(folder, 'firewall.yaml'), JSON.stringify({ formatVersion: 1, ...file }));
  writeFileSync(join(folder, 'state.json'), JSON.stringify(state));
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

  test('each resource that holds an imported rule is forgotten, and no rule gets a second resource', () => {
    const { imports, removed, kept, output } = migrate(onGroup(), {
      ...group(),
      [`${NEW_STYLE}.first`]: rule('sgr-1', 5671, '192.0.2.0/24'),
      [`${NEW_STYLE}.ssh`]: rule('sgr-2', 22, '10.0.0.0/8'),
      [`module.m.${NEW_STYLE}.this[0]`]: rule('sgr-1', 5671, '192.0.2.0/24'),
      [`module.m.${NEW_STYLE}.this[1]`]: rule('sgr-2', 22, '10.0.0.0/8'),
      [`module.m.${NEW_STYLE}.this[2]`]: rule('sgr-3', 80, '10.0.0.0/8'),
      [`module.m.${NEW_STYLE}.this[3]`]: rule('sgr-3', 80, '10.0.0.0/8'),
    });
    expect(removed).toEqual([`${NEW_STYLE}.first`, `module.m.${NEW_STYLE}.this`]);
    expect(imports).toEqual([`${OURS} "sgr-1"`, `${NEW_STYLE}.${kept[0]} "sgr-3"`]);
    expect(output.match(/(?<=this\[)\d(?=\]')/g)).toEqual(['0', '1', '2', '3']);
  });

  test("an outbound aws_security_group_rule is looked up, because the state may have an inbound rule's ID", () => {
    const { imports } = migrate(onGroup(), {
      ...group(),
      'aws_security_group_rule.both[0]': oldRule('sgr-1', 'ingress'),
      'aws_security_group_rule.both[1]': oldRule('sgr-1', 'egress'),
    });
    expect(imports.map((line) => line.replace(/^\S+ /, ''))).toEqual([
      '"sgr-1"',
      'local.firewall_migration_rule_ids["sg-1 egress tcp 5671 5671 192.0.2.0/24"]',
    ]);
  });

  test('a group with no rule may have an empty list, which would undo the module', () => {
    expect(migrate(onGroup(), group({ ingress: [] })).output).toMatch(
      /empty list.*\n# +aws_security_group.mq: ingress\n/,
    );
  });

  test("a kept rule is named after its groups' modules and keys", () => {
    const address = 'module.mq.aws_security_group.this["a"]';
    const resources = { [address]: { id: 'sg-1', ingress: [inline(22, [], { self: true })] } };
    expect(migrate(onGroup({ broker: { group: address } }), resources).kept).toEqual([
      'mq_this_a_tcp_22_from_mq_this_a',
    ]);
  });

  test("another account's group is warned of, unless the file gives the account", () => {
    const resources = group({ ingress: [inline(5671, [], { security_groups: ['111122223333/sg-9'] })] });
    const messagesWith = (more: object) =>
      migrate(onGroup({ clients: { peerGroup: 'sg-9', ...more } }), resources).messages;
    expect(messagesWith({})).toContain("Write it as { peerGroup: sg-9, account: '111122223333' }");
    expect(messagesWith({ account: '111122223333' })).toBe('');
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
    [
      'a subnet that would lose its default ACL',
      onGroup({ broker: [{ group: 'sg-1' }, subnet] }, { networkAcls: true, vpc: 'vpc-1' }),
      group(),
      /subnet subnet-1 would get a new network ACL/,
    ],
    ['an empty state', onGroup({ broker: { group: 'sg-1' } }), {}, /the state is empty/],
    ['a tainted group', onGroup(), group({ $: { tainted: true } }), /aws_security_group.mq is tainted/],
    [
      'a deposed rule',
      onGroup(),
      { ...group(), 'aws_security_group_rule.a': oldRule('sgr-1', 'ingress', { $: { deposed_key: '1a' } }) },
      /aws_security_group_rule.a has a deposed object/,
    ],
    ...[
      'module.firewall.aws_security_group.this',
      `module.firewall.${NEW_STYLE}.ssh`,
      `module.firewall[0].${NEW_STYLE}.mq_tcp_22_from_office`,
    ].map((address): [string, object, Resources, RegExp] => [
      `the module's name is taken by ${address}`,
      onGroup(),
      { ...group(), [address]: rule('sgr-1', 22, '10.0.0.0/8') },
      /which no rendered module has. Give a folder with another name/,
    ]),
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

  test("another stack's value is read from the remote state, and its group needs no warning", () => {
    const references = { 'net_group.id': { value: '${aws_security_group.a-1.id}', template: '../net/cdk.tf.json' } };
    const { output, moves, messages } = migrate(appFile(references, { broker: { group: '$net_group.id' } }), {
      [OLD_RULE]: rule('sgr-1', 5671, '192.0.2.0/24'),
      'data.terraform_remote_state.cross-stack-reference-input-net': {
        outputs: { 'cross-stack-output-aws_security_groupa-1id': 'sg-1' },
      },
    });
    expect(output).toContain('net_group_id = "sg-1"');
    expect([moves.length, messages]).toEqual([1, '']);
  });

  test('a group in another module stays there', () => {
    const { moves, messages } = migrate(
      { clusters: { Queue: entry({}, { vpc: 'vpc-1' }) } },
      { 'module.dev.aws_security_group.Queue_broker': made('sg-1') },
    );
    expect(moves).toEqual([]);
    expect(messages).toContain('gets a new group, beside module.dev.aws_security_group.Queue_broker');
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
    [
      'the same, with a file by hand',
      { clusters: { Queue: entry({ clients: '10.0.0.0/8' }) } },
      deployed(),
      /would be destroyed: aws_vpc_/,
    ],
    [
      'a tainted rule',
      appFile(),
      { ...deployed(), [OLD_RULE]: rule('sgr-1', 5671, '192.0.2.0/24', { $: { tainted: true } }) },
      /is tainted/,
    ],
    ['another description', appFile(), deployed({ description: 'Mine' }), /would be replaced.*"Mine"/],
    ['another VPC', appFile({}, {}, { vpc: 'vpc-2' }), deployed(), /would be replaced.*"vpc-1" and not in "vpc-2"/],
    ["an AWS CDK app's file", { ...appFile(), stack: { ...appFile().stack, name: 'app' } }, deployed(), /AWS CDK app/],
  ])('refused: %s', (_, file, resources, message) => {
    expect(refused(file, resources)).toMatch(message);
  });
});

describe('later changes', () => {
  const ruleFrom = (peer: string, entryName = 'queue') =>
    `module.firewall.${NEW_STYLE}.${entryName}_broker_tcp_5671_from_${peer}`;
  const deployed = {
    'module.firewall.aws_security_group.queue_broker': made('sg-1'),
    [ruleFrom('office')]: rule('sgr-1', 5671, '192.0.2.0/24'),
    [ruleFrom('vpn')]: rule('sgr-2', 5671, '10.8.0.0/24'),
    'module.firewall.aws_vpc_security_group_egress_rule.queue_broker_all_to_anywhere': rule('sgr-3', -1, '0.0.0.0/0', {
      ip_protocol: '-1',
    }),
  };
  const withClients = (...clients: string[]) => ({ clusters: { queue: entry({ clients }) } });

  test('only a renamed variable needs --var, and the steps say what the module takes', () => {
    const { moves, output, messages } = migrate(withClients('$hq', '$vpn'), deployed, '--var hq=192.0.2.0/24');
    expect([moves, messages]).toEqual([[`${ruleFrom('office')} ${ruleFrom('hq')}`], '']);
    expect(output).toMatch(/and no others:\n# +hq\n# +vpc_id\n# +vpn\n/);
    expect(output).toContain('0 to add, and 0 to destroy.');
    expect(output).not.toMatch(/^module /m);
  });

  test("a renamed entry's output is listed", () => {
    const file = { clusters: { mq: entry({ clients: ['192.0.2.0/24', '10.8.0.0/24'] }) } };
    const { output } = migrate(file, deployed);
    expect(output).toContain('module.firewall.queue_broker becomes module.firewall.mq_broker');
    expect(output).toContain('0 to add, and 0 to destroy.');
  });

  test('what the plan will destroy is counted and named', () => {
    const { output, messages } = migrate(withClients('$hq', '$vpn'), deployed, '--var hq=192.0.2.0/25');
    expect(output).toContain('1 to add, and 1 to destroy.');
    expect(messages).toContain(`the plan destroys them: ${ruleFrom('office')}.`);
  });

  test("a resource of the user's that holds one of the module's rules is forgotten", () => {
    const resources = { [`${NEW_STYLE}.old`]: rule('sgr-1', 5671, '192.0.2.0/24'), ...deployed };
    expect(migrate(withClients('$office', '$vpn'), resources)).toMatchObject({
      removed: [`${NEW_STYLE}.old`],
      imports: [],
      moves: [],
      kept: [],
    });
  });

  test.each([
    ['to', withClients('$vpn'), '--var vpn=192.0.2.0/24', 'vpn'],
    ['from', withClients('$hq', '$office'), '--var hq=192.0.2.0/24 --var office=10.9.0.0/24', 'office'],
  ])('refused: a move %s an address that another rule has', (_, file, flags, peer) => {
    expect(refused(file, deployed, flags)).toContain(`${ruleFrom(peer)} would stand for another rule`);
  });
});

test.each([
  ['render terraform --out . --state state.json', 'the rendered module needs its own'],
  [`${RENDER} --check`, '--check: it does not go with --state'],
  ['render terraform --out firewall --var a=b', '--var: it goes with --state'],
  ['render terraform --out firewall --state firewall.yaml', 'it is not a state as'],
  ['render cloudformation --out firewall --state state.json', "Unknown option '--state'"],
])('"%s" is refused', (words, message) => {
  expect(inFolder(folderWith(onGroup(), group()), () => refusal(words))).toContain(message);
});
