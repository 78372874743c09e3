// test/integration/check.test.ts has real plans and states. These are the shapes that it does not meet.
import { SHOP } from '../support/by-hand';
import { checked, fileOf, refusal } from '../support/command';

const PLACED = [...SHOP, '--role=web=aws_security_group.web', '--role=db=db'];
const CLOSED = ['missing aws_security_group.db ingress tcp 5432-5433 aws_security_group.web'];
const IN_DOUBT = [CLOSED[0].replace('missing', 'unknown')];
const PORTS = { from_port: 5432, to_port: 5433 };
const egress = [{ protocol: '-1', from_port: 0, to_port: 0, cidr_blocks: ['0.0.0.0/0'] }];

describe('a configuration', () => {
  const [WEB, DB] = ['web', 'db'].map((name) => `\${aws_security_group.${name}.id}`);
  const configuration = (db: object, resources = {}, blocks = {}) => ({
    ...blocks,
    resource: { aws_security_group: { web: { egress }, db }, ...resources },
  });
  const withRule = (more: object, blocks = {}) => {
    const rule = { security_group_id: DB, referenced_security_group_id: WEB, ip_protocol: 'tcp', ...PORTS, ...more };
    return configuration({}, { aws_vpc_security_group_ingress_rule: { '//': 'A comment', rule } }, blocks);
  };

  test('may have its rule in any of the three styles', () => {
    const old = { type: 'ingress', security_group_id: DB, source_security_group_id: WEB, protocol: '6', ...PORTS };
    const inline = { protocol: 'TCP', ...PORTS, security_groups: [WEB], self: null, cidr_blocks: null };
    for (const file of [
      withRule({}),
      configuration({}, { aws_security_group_rule: { old } }),
      configuration({ ingress: inline }),
    ]) {
      expect(checked([file], PLACED)).toEqual([]);
    }
    expect(checked([configuration({})], PLACED)).toEqual(CLOSED);
  });

  test('has no outbound rule unless it lists one', () => {
    const file: any = withRule({});
    file.resource.aws_security_group.web = {};
    expect(checked([file], PLACED)).toEqual([
      'missing aws_security_group.web egress tcp 5432-5433 aws_security_group.db',
    ]);
  });

  test('takes variables, locals and --parameter', () => {
    const blocks = { variable: { last: { default: 5433 } }, locals: { peer: '${local.web}', web: WEB } };
    const file = withRule({ to_port: '${var.last}', referenced_security_group_id: '${local.peer}' }, blocks);
    expect(checked([file], PLACED)).toEqual([]);
    expect(checked([file], PLACED, '--parameter last=5432')).toEqual([CLOSED[0].replace('5432-', '')]);
  });

  test.each([
    { count: '${var.on ? 1 : 0}' },
    { for_each: '${var.set}' },
    { referenced_security_group_id: '${one(aws_security_group.web[*].id)}' },
    { referenced_security_group_id: '${data.aws_security_group.other.id}' },
    { referenced_security_group_id: '%{ if true }x%{ endif }' },
  ])('cannot tell with %j', (more) => {
    expect(checked([withRule(more)], PLACED)).toEqual(IN_DOUBT);
  });

  test('knows a count of 0 or 1', () => {
    expect([0, 1].map((count) => checked([withRule({ count })], PLACED))).toEqual([CLOSED, []]);
  });

  test('cannot see into a dynamic block, or a module that gets the group', () => {
    const unknown = [...IN_DOUBT, 'unknown aws_security_group.db'];
    expect(checked([configuration({ dynamic: { ingress: {} } })], PLACED)).toEqual(unknown);
    expect(checked([configuration({}, {}, { module: { rules: { source: './rules', group: DB } } })], PLACED)).toEqual(
      unknown,
    );
  });

  test("follows CDKTF's references to another stack", () => {
    const web = {
      resource: { aws_security_group: { web: { egress } } },
      output: { 'cross-stack-web': { value: WEB } },
    };
    const db: any = withRule({
      referenced_security_group_id: '${data.terraform_remote_state.web.outputs.cross-stack-web}',
    });
    delete db.resource.aws_security_group.web;
    expect(checked([db, web], PLACED)).toEqual([]);
  });
});

describe('a plan', () => {
  const planned = (type: string, name: string, values: object) => ({
    address: `${type}.${name}`,
    mode: 'managed',
    type,
    name,
    values,
  });
  function plan(references: string[]) {
    const ingress = [{ protocol: 'tcp', ...PORTS }];
    const resources = [
      planned('aws_security_group', 'web', { egress }),
      planned('aws_security_group', 'other', {}),
      planned('aws_security_group', 'db', { ingress }),
    ];
    const after_unknown = { id: true, egress: true, ingress: [{ security_groups: true }] };
    return {
      format_version: '1.2',
      planned_values: { root_module: { resources } },
      resource_changes: [{ ...resources[2], change: { actions: ['create'], after_unknown } }],
      configuration: { root_module: { resources: [{ ...resources[2], expressions: { ingress: { references } } }] } },
    };
  }
  const idOf = (name: string) => [`aws_security_group.${name}.id`, `aws_security_group.${name}`];

  test('traces the peers of an inline rule, unless a local value is among them', () => {
    expect(checked([plan(idOf('web'))], PLACED)).toEqual([]);
    expect(checked([plan([...idOf('web'), ...idOf('other')])], PLACED)).toEqual([
      'excess aws_security_group.db ingress tcp 5432-5433 aws_security_group.other',
    ]);
    expect(checked([plan([...idOf('web'), 'local.peers'])], PLACED)).toEqual(IN_DOUBT);
  });

  test.each([
    ['OpenTofu lists it without values', true],
    ['Terraform leaves it out', false],
  ])('that forgets a rule leaves that rule in force: %s', (_, isListed) => {
    const ssh = { security_group_id: 'sg-1', ip_protocol: 'tcp', from_port: 22, to_port: 22, cidr_ipv4: '0.0.0.0/0' };
    const { values, ...forgotten } = planned('aws_vpc_security_group_ingress_rule', 'ssh', ssh);
    const ingress = [{ protocol: 'tcp', ...PORTS, security_groups: ['sg-2'] }];
    const resources = [
      planned('aws_security_group', 'web', { id: 'sg-2', egress }),
      planned('aws_security_group', 'db', { id: 'sg-1', ingress }),
      ...(isListed ? [forgotten] : []),
    ];
    const file = {
      format_version: '1.2',
      planned_values: { root_module: { resources } },
      resource_changes: [{ ...forgotten, change: { actions: ['forget'], before: values } }],
    };
    expect(checked([file], PLACED)).toEqual(['excess aws_security_group.db ingress tcp 22 0.0.0.0/0']);
  });

  test('that is not complete is never a pass', () => {
    expect(checked([{ ...plan(idOf('web')), complete: false }], PLACED)).toEqual(['unknown']);
  });

  test.each([
    [{ ...plan([]), format_version: '2.0' }, 'format_version: this release reads format 1, not "2.0".'],
    [{ ...plan([]), errored: true }, 'the plan ended with an error'],
    [{ version: 4, lineage: 'x', resources: [] }, 'Give what `terraform show -json` prints.'],
  ])('is refused where it cannot be trusted (%#)', (file, message) => {
    expect(refusal('check', [fileOf(file)], PLACED)).toContain(message);
  });
});
