// Whatever touches a judged group and is not understood is unknown.
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SHOP } from '../support/by-hand';
import { checked, fileOf, reportOf } from '../support/command';
import { after, configurationOf, inventoryOf, planOf, refer, type Resources, stateOf } from '../support/terraform';

const PLACED = [...SHOP, '--role=web=web', '--role=db=db'];
const [WEB, DB, OTHER] = ['web', 'db', 'other'].map((name) => `aws_security_group.${name}`);
const IN_DOUBT = [`unknown ${DB}`];
const egress = [{ protocol: '-1', from_port: 0, to_port: 0, cidr_blocks: ['0.0.0.0/0'] }];
const shop = (security_groups: unknown, ids: object[] = []) => ({
  [WEB]: { egress, ...ids[0] },
  [DB]: { ingress: [{ protocol: 'tcp', from_port: 5432, to_port: 5433, security_groups }], ...ids[1] },
  [OTHER]: { ...ids[2] },
});
const configuration = (more: Resources, blocks = {}) =>
  configurationOf({ ...shop([`\${${WEB}.id}`]), ...more }, blocks);
const plan = (more: Resources) => planOf({ ...shop(after(`${WEB}.id`)), ...more });
const state = (more: Resources) =>
  stateOf({ ...shop(['sg-web'], [{ id: 'sg-web' }, { id: 'sg-db' }, { id: 'sg-other' }]), ...more });

describe.each<[string, (more: Resources) => object, (group: string) => unknown]>([
  ['configuration', configuration, (group) => `\${upper(${group}.id)}`],
  ['plan', plan, (group) => after(`${group}.id`)],
  ['state', state, (group) => `--group-id sg-${group.split('.')[1]}`],
])('in a %s', (_, fileWith, idOf) => {
  test.each([
    ['aws_invented_next_year.x', 'target'],
    ['awscc_ec2_security_group_ingress.x', 'group_id'],
    ['aws_cloudformation_stack.x', 'template_body'],
    ['aws_emr_cluster.x', 'master_group'],
    ['helm_release.x', 'values'],
    ['aws_lambda_function.x', 'environment'],
    ['aws_launch_template.x', 'user_data'],
    ['data.external.x', 'query'],
  ])('%s is unknown if its %s has a judged group', (address, key) => {
    expect(checked([fileWith({ [address]: { [key]: idOf(DB) } })], PLACED)).toEqual(IN_DOUBT);
    expect(checked([fileWith({ [address]: { [key]: idOf(OTHER) } })], PLACED)).toEqual([]);
  });

  test.each([
    ['aws_ssm_parameter.x', 'value'],
    ['aws_iam_policy.x', 'policy'],
    ['aws_invented_next_year.x', 'description'],
    ['aws_elb_attachment.x', 'instance'],
    ['local_file.x', 'content'],
  ])('%s only names the group in its %s', (address, key) => {
    expect(checked([fileWith({ [address]: { [key]: idOf(DB) } })], PLACED)).toEqual([]);
  });
});

describe('a configuration', () => {
  const ID = `\${${DB}.id}`;
  const runs = (command: string) => ({ provisioner: [{ 'local-exec': { command } }] });

  test.each<[string, Resources, object?]>([
    ['a provisioner', { 'null_resource.x': runs(`open ${ID}`) }],
    ["a provisioner's triggers", { 'null_resource.x': { triggers: { id: ID }, ...runs('open ${self.triggers.id}') } }],
    ['a local value', { 'other_thing.x': { all: '${local.all}' } }, { locals: { all: '${[local.id]}', id: ID } }],
    [
      'a template',
      { 'data.template_file.t': { vars: { id: ID } }, 'other_thing.x': { text: '${data.template_file.t.rendered}' } },
    ],
    ["a module's for_each", {}, { module: { m: { source: './m', for_each: `\${toset([${DB}.id])}` } } }],
  ])('is followed into %s', (_, resources, blocks = {}) => {
    expect(checked([configuration(resources, blocks)], PLACED)).toEqual(IN_DOUBT);
  });

  test('may hold an ID where nothing runs', () => {
    expect(checked([configuration({ 'terraform_data.x': { input: ID } })], PLACED)).toEqual([]);
  });

  test('does not say what is deployed if changes to its rules are ignored', () => {
    const ignoring = (...ignore_changes: string[]) => {
      const file = configuration({});
      file.resource.aws_security_group.db.lifecycle = { ignore_changes };
      return checked([file], PLACED);
    };
    expect([ignoring('tags'), ignoring('ingress'), ignoring('all')]).toEqual([[], IN_DOUBT, IN_DOUBT]);
  });

  test.each([
    ['db_override.tf', 'resource "aws_security_group" "db" {}', ['unknown']],
    ['more.tf', 'resource "aws_security_group_rule" "ssh" {}', ['unknown']],
    ['more.tf.json', `{"module": {"m": {"group": "${ID}"}}}`, ['unknown']],
    ['backend_override.tf', 'terraform {}', []],
    ['bucket.tf', 'resource "aws_s3_bucket" "b" {}', []],
  ])('is one with %s beside it', (name, text, expected) => {
    const path = fileOf(configuration({}), 'cdk.tf.json');
    writeFileSync(join(dirname(path), name), text);
    expect(reportOf([path], PLACED).lines).toEqual(expected);
  });

  test('leaves a gap in an ACL, a subnet or a prefix list too', () => {
    const addresses = ['aws_network_acl.x', 'aws_subnet.x', 'aws_ec2_managed_prefix_list.x'];
    const { acls, subnets, prefixLists } = inventoryOf(
      configurationOf({
        ...Object.fromEntries(addresses.map((address) => [address, {}])),
        'other_thing.x': { ids: addresses.map((address) => `\${${address}.id}`) },
      }),
    );
    const gap = { kind: 'notUnderstood', name: 'other_thing.x', type: 'other_thing' };
    expect([acls, subnets, prefixLists].map(({ all }) => all[0].gaps)).toEqual([[gap], [gap], [gap]]);
  });
});

describe('a plan', () => {
  const runs = (...references: string[]) => ({
    'null_resource.x': {
      $: { provisioners: [{ type: 'local-exec', expressions: { command: refer(...references) } }] },
    },
  });

  test('shows what a provisioner refers to', () => {
    expect([`${OTHER}.id`, `${DB}.id`].map((each) => checked([plan(runs(each))], PLACED))).toEqual([[], IN_DOUBT]);
  });

  test('does not show what is in a local value, which may be any group', () => {
    expect(checked([plan(runs('local.command'))], PLACED)).toEqual(['unknown']);
    expect(checked([plan({ 'other_thing.x': { target: after('local.id') } })], PLACED)).toEqual(['unknown']);
  });

  test('has one unknown for all instances of a resource', () => {
    const pair = (target: unknown) => plan({ 'other_thing.x[0]': { target }, 'other_thing.x[1]': { target } });
    expect(checked([pair(after(`${DB}.id`))], PLACED)).toEqual(IN_DOUBT);
    expect(checked([pair(after('local.id'))], PLACED)).toEqual(['unknown']);
  });

  test('that lacks a resource of its configuration was made with -target', () => {
    const file: any = plan({});
    file.planned_values.root_module.resources.pop();
    expect(checked([file], PLACED)).toEqual(['unknown']);
  });
});

test('a state does not show whether a null_resource has provisioners', () => {
  expect(checked([state({ 'null_resource.x': { triggers: { id: 'sg-db' } } })], PLACED)).toEqual(IN_DOUBT);
});
