// Which resource will have an ID that a plan does not know yet.
import { SHOP } from '../support/by-hand';
import { checked, command, fileOf, findingsOf, reportOf } from '../support/command';
import { after, inventoryOf, machinesIn, planOf, refer, type Resources, rulesIn, stateOf } from '../support/terraform';

const group = (name: string) => `aws_security_group.${name}`;
const [A, B] = ['a', 'b'].map((name) => `${group(name)}.id`);
const GROUPS = { [group('a')]: {}, [group('b')]: {}, [group('c')]: {} };
const VARIABLES = {
  on: false,
  mode: 'other',
  none: [],
  old: 'sg-1',
  office: '192.0.2.0/24',
  peer: { x: 'y' },
  no: null,
};
const tcp = (port: number, more = {}) => ({ protocol: 'tcp', from_port: port, to_port: port, ...more });
const from = (port: number, ...references: string[]) => tcp(port, { security_groups: after(...references) });
const rule = (on: unknown, peer: unknown, more = {}) => ({
  type: 'ingress',
  ...tcp(1, { security_group_id: on, source_security_group_id: peer, ...more }),
});
const read = (resources: Resources, calls = {}) =>
  inventoryOf(planOf({ ...GROUPS, ...resources }, { variables: VARIABLES, calls }));
const peers = (resources: Resources, calls = {}) =>
  rulesIn(read(resources, calls)).map((line) => line.split(' ').at(-1));

describe('the peers of inline rules', () => {
  const office = tcp(2, { cidr_blocks: ['192.0.2.0/24'] });
  const self = tcp(2, { self: true, security_groups: [] });
  const DEFAULT = 'aws_vpc.v.default_security_group_id';

  test.each<[string, object[], string[]]>([
    ['one group', [from(1, A)], ['a']],
    ['one group in two blocks', [from(1, A), from(2, A)], ['a', 'a']],
    ['two groups in one list', [from(1, A, B)], ['a', 'b']],
    ["a group and its VPC's default one", [from(1, A, DEFAULT)], ['a', DEFAULT]],
    ['a new group and a deployed one', [from(1, A, 'var.old')], ['a', 'sg-1']],
    ['a group and an empty list', [from(1, A, 'var.none')], ['a']],
    ["a group beside a variable's range", [from(1, A, 'var.office'), office], ['a', '192.0.2.0/24']],
    ['two groups in two blocks, in any order', [from(1, A), from(2, B)], ['?(a,b)', '?(a,b)']],
    ['a condition', [from(1, 'var.on', A, B)], ['?(a,b)']],
    ['a local value', [from(1, A, 'local.more')], ['?']],
    ['a dynamic block', [from(1)], ['?']],
    ['a static block beside a dynamic one', [from(1, A), from(2)], ['?', '?']],
    ['a group that is counted and then used, beside a dynamic block', [from(1, group('a'), A), from(2)], ['?', '?']],
    ['a static block that is switched off, beside a dynamic one', [from(1, 'var.mode', A), self], ['?', 'c']],
  ])('with %s', (_, ingress, expected) => {
    expect(peers({ 'aws_vpc.v': { default_security_group_id: after() }, [group('c')]: { ingress } })).toEqual(expected);
  });

  test('may be given by name, in the default VPC', () => {
    const deployed = (name: string, more = {}) => ({ id: `sg-${name}`, name: `shop-${name}`, ...more });
    const state = stateOf({
      [group('a')]: deployed('a'),
      [group('c')]: deployed('c', { ingress: [tcp(1, { security_groups: ['shop-a', 'elsewhere'] })] }),
    });
    expect(rulesIn(inventoryOf(state))).toEqual(['c in tcp 1 a', 'c in tcp 1 ?()']);
  });
});

describe('the peer of a separate rule', () => {
  const RULE = 'aws_security_group_rule.r';
  const C = after(`${group('c')}.id`);
  const PAIR = { [group('n["x"]')]: {}, [group('n["y"]')]: {} };
  const EITHER = '?(n["x"],n["y"])';
  const byKey = after(group('n'), 'each.key');

  test.each<[string, string[], string]>([
    ['an instance', [`${group('n["y"]')}.id`], 'n["y"]'],
    ["the rule's own key", [group('n'), 'each.key'], 'n["x"]'],
    ['a key that is looked up', [group('n'), 'var.peer', 'each.key'], EITHER],
    ['each.value as the key', [group('n'), 'each.value'], EITHER],
    ['a condition', ['var.on', A, B], '?(a,b)'],
    ['a new group or a deployed one', ['var.old', A], '?(a)'],
    ['a local value', ['local.a'], '?'],
  ])('by %s', (_, references, expected) => {
    expect(peers({ ...PAIR, [`${RULE}["x"]`]: rule(C, after(...references)) })).toEqual([expected]);
  });

  test("is in doubt if an index picks it from among the rule's own groups", () => {
    expect(peers({ ...PAIR, [`${RULE}["x"]`]: rule(byKey, byKey) })).toEqual([EITHER]);
    const $ = { for_each_expression: refer(group('n')) };
    const own = after('each.value.id');
    expect(peers({ ...PAIR, [`${RULE}["x"]`]: rule(own, byKey, { $ }) })).toEqual([EITHER]);
    expect(rulesIn(read({ ...PAIR, [`${RULE}["y"]`]: rule(own, own, { $ }) }))).toEqual(['n["y"] in tcp 1 n["y"]']);
  });

  test('is traced through count.index only between equal counts', () => {
    const counted = { [group('n[0]')]: {}, [group('n[1]')]: {} };
    const each = rule(C, after(group('n'), 'count.index'));
    expect(peers({ ...counted, [`${RULE}[0]`]: each, [`${RULE}[1]`]: each })).toEqual(['n[0]', 'n[1]']);
    expect(peers({ ...counted, [`${RULE}[0]`]: each })).toEqual(['?(n[0],n[1])']);
  });

  test("is followed through modules' variables and outputs", () => {
    const calls = { m: { given: { peer: after(A) }, outputs: { id: after(`${group('own')}.id`) } } };
    const resources = {
      [`module.m.${group('own')}`]: {},
      [`module.m.${RULE}`]: rule(after(`${group('own')}.id`), after('var.peer')),
      [RULE]: rule(C, after('module.m.id')),
    };
    expect(rulesIn(read(resources, calls))).toEqual(['c in tcp 1 module.m.own', 'module.m.own in tcp 1 a']);
  });

  test("through a local value may be only what the value's module can see", () => {
    const resources = { [`module.m.${RULE}`]: rule(after('var.on'), after('local.peer')) };
    expect(peers(resources, { m: { given: { on: after(A), other: after(B) } } })).toEqual(['?(a,b)']);
  });

  test.each([
    ['terraform_data.d', 'output'],
    ['aws_cloudformation_stack.d', 'outputs'],
    ['data.aws_security_groups.d', 'ids'],
    ['aws_elb.d', 'source_security_group_id'],
  ])('may be any group if %s may give it', (address, attribute) => {
    const resources = { [address]: { [attribute]: after() }, [RULE]: rule(C, after(`${address}.${attribute}`, A)) };
    expect(peers(resources)).toEqual(['?']);
  });

  test.each<[object, string[]]>([
    [{ self: true }, ['c']],
    [{ cidr_blocks: ['192.0.2.0/24'] }, ['192.0.2.0/24']],
    [{ prefix_list_ids: ['pl-1'] }, ['?', 'pl-1']],
    [{ prefix_list_ids: ['pl-1'], source_security_group_id: after('var.no') }, ['pl-1']],
  ])("is the provider's to fill in if the rule can have none: %j", (more, expected) => {
    expect(peers({ [RULE]: rule(C, after('local.peer'), more) })).toEqual(expected);
  });
});

test("a dynamic block has the only launch template in its module's reach", () => {
  const resources = {
    'aws_launch_template.t': { vpc_security_group_ids: after(A) },
    'aws_autoscaling_group.g': {
      mixed_instances_policy: [
        { launch_template: [{ launch_template_specification: [{ launch_template_id: after() }], override: after() }] },
      ],
    },
  };
  expect(machinesIn(read(resources))).toEqual(['aws_autoscaling_group.g: a']);
  expect(machinesIn(read({ ...resources, 'aws_launch_template.u': {} }))).toEqual([
    'aws_launch_template.t: a',
    'aws_autoscaling_group.g: ?',
  ]);
});

describe('check', () => {
  const PLACED = [...SHOP, '--role=web=a', '--role=db=b'];
  const egress = [{ protocol: '-1', from_port: 0, to_port: 0, cidr_blocks: ['0.0.0.0/0'] }];
  const queries = { ...from(5432, A), to_port: 5433 };
  const shop = (more: Resources = {}, ingress: object[] = [queries]) =>
    planOf({ [group('a')]: { egress }, [group('b')]: { ingress }, ...more });

  test('notes that a plan does not show all of a list', () => {
    const { lines, messages } = reportOf([fileOf(shop())], PLACED);
    expect(lines).toEqual([]);
    expect(messages).toContain('Check the state after you apply it.');
    const separate = { 'aws_security_group_rule.r': rule(after(B), after(A), { from_port: 5432, to_port: 5433 }) };
    expect(reportOf([fileOf(shop(separate, []))], PLACED).messages).not.toContain('Check the state');
  });

  test('finds a rule that is open to the world on a group that cannot be told', () => {
    const open = rule(after('local.id'), after(), tcp(22, { cidr_blocks: ['0.0.0.0/0'] }));
    expect(checked([shop({ 'aws_security_group_rule.r': open })], PLACED)).toContain(
      'excess local.id ingress tcp 22 0.0.0.0/0',
    );
  });

  test('gives one unknown for all rules of a for_each, and makes no claim about outbound traffic', () => {
    const picked = after(group('n'), 'each.value.on');
    const all = { type: 'egress', protocol: '-1', cidr_blocks: ['0.0.0.0/0'] };
    const plan = planOf({
      [group('n["a"]')]: { name: 'a' },
      [group('n["b"]')]: { name: 'b' },
      'aws_security_group_rule.r["in"]': rule(picked, picked, { from_port: 5432, to_port: 5433 }),
      'aws_security_group_rule.r["out"]': rule(picked, picked, all),
    });
    expect(findingsOf([plan], PLACED).map(({ kind }) => kind)).toEqual(['unknown']);
    expect(command('check', [fileOf(plan)], PLACED).output).not.toContain('allowAllOutbound');
  });

  test("gives one unknown for a group's rules whose peers cannot be told, and names them all", () => {
    const hidden = (port: number) => rule(after(B), after('local.peer'), { from_port: port, to_port: port });
    const plan = shop({ 'aws_security_group_rule.x': hidden(23), 'aws_security_group_rule.y': hidden(25) });
    expect(findingsOf([plan], PLACED)).toMatchObject([
      { kind: 'unknown', fromPort: 23, message: expect.stringContaining('its rules for tcp 25') },
    ]);
  });

  test('does not put an instance in every subnet that it may be in', () => {
    const subnet = (cidr_block: string) => ({ cidr_block });
    const network = {
      'aws_subnet.s[0]': subnet('10.0.1.0/24'),
      'aws_subnet.s[1]': subnet('10.0.2.0/24'),
      'aws_instance.i': { vpc_security_group_ids: after(A), subnet_id: after('aws_subnet.s', 'var.mode') },
    };
    const plan = shop(network, [tcp(5432, { to_port: 5433, cidr_blocks: ['10.0.1.0/24'] })]);
    expect(findingsOf([plan], PLACED).map(({ kind }) => kind)).toEqual(['unknown']);
  });

  test("advises the state, and no other file, for an instance's groups that cannot be told", () => {
    const groups = { vpc_security_group_ids: after(B) };
    const eni = { network_interface_id: after('aws_instance.i.primary_network_interface_id') };
    const plan = shop({
      'aws_instance.i': { ...groups, primary_network_interface_id: after() },
      'aws_network_interface_sg_attachment.x': { ...eni, security_group_id: after('local.id') },
    });
    const { output, status } = command('check', [fileOf(plan)], PLACED);
    expect([status, /Check the state afterwards/.test(output), /Add the file/.test(output)]).toEqual([1, true, false]);
  });

  test('takes no list of ranges for the one address that it refers to, since 0.0.0.0/0 may be beside it', () => {
    const failover = { security_group_id: after(B), type: 'ingress', ...tcp(8008) };
    const plan = shop({
      'aws_eip.e': { public_ip: after() },
      'aws_security_group_rule.r': { ...failover, cidr_blocks: after('aws_eip.e.public_ip') },
    });
    expect(checked([plan], PLACED)).toEqual([
      `unknown ${group('b')} ingress tcp 8008 aws_security_group_rule.r.cidr_blocks`,
    ]);
    expect(command('check', [fileOf(plan)], PLACED, '--role=admins=aws_eip.e.public_ip').status).not.toBe(0);
  });
});
