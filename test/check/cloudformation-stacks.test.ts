// What passes between templates: exports, parameters and nested stacks.
import { basename } from 'node:path';
import { App, NestedStack, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { group, PLACED, QUERIES, resource, SHOP, tcp, template } from '../support/by-hand';
import { cdk } from '../support/cdk';
import { checked, command, refusal, reportOf } from '../support/command';
import { att, filesOf, inventoryOf, ref, typed } from '../support/templates';

const TEXT = { Type: 'String' };
const nested = (Parameters: object, TemplateURL: unknown = 'https://example.com/v1/child.json', more = {}) =>
  typed('AWS::CloudFormation::Stack', { TemplateURL, Parameters }, more);
const lines = (files: Record<string, object>, ...flags: (string | string[])[]) =>
  reportOf(filesOf(files), ...flags).lines;
const SSH = 'excess Db ingress tcp 22 0.0.0.0/0';
/** Opens a port of a group. */
const OPENER = {
  Parameters: { Group: TEXT, Port: { Type: 'Number', Default: 22 } },
  Resources: {
    Rule: resource('SecurityGroupIngress', { GroupId: ref('Group'), ...tcp([ref('Port'), ref('Port')], '0.0.0.0/0') }),
  },
};

test("an outbound rule in another template takes a group's allow-all away", () => {
  const exporter = template(undefined, {}, { Outputs: { Id: { Value: ref('Web'), Export: { Name: 'web' } } } });
  const Rule = resource('SecurityGroupEgress', { GroupId: { 'Fn::ImportValue': 'web' }, ...tcp(53, '10.9.0.2/32') });
  for (const files of [
    [exporter, { Resources: { Rule } }],
    [{ Resources: { Rule } }, exporter],
  ]) {
    expect(checked(files, PLACED, '--role db=10.0.0.0/24')).toContain('missing Web egress tcp 5432-5433 Db');
  }
});

test('Fn::GetStackOutput gives the output of the template that is called after the stack', () => {
  const GroupId = { 'Fn::GetStackOutput': { StackName: 'Shop', OutputName: 'Id' } };
  const Rule = resource('SecurityGroupIngress', { GroupId, ...tcp(22, '0.0.0.0/0') });
  const shop = template(undefined, {}, { Outputs: { Id: { Value: ref('Db') } } });
  expect(lines({ 'Shop.template.json': shop, 'other.json': { Resources: { Rule } } }, PLACED)).toEqual([SSH]);
});

describe('a nested stack', () => {
  const withChild = (stacks: object, child: object = OPENER, sections = {}) => ({
    'parent.json': template(undefined, stacks, sections),
    'child.json': child,
  });
  const Group = ref('Db');

  test.each([
    ['child.json', {}],
    ['https://example.com/child.json?versionId=1', {}],
    [{ 'Fn::Sub': 'https://${Bucket}.example.com/${Prefix}child.json' }, {}],
    [{ 'Fn::Join': ['/', [ref('Bucket'), 'child.json']] }, {}],
    [ref('Url'), { Metadata: { 'aws:asset:path': 'child.json' } }],
  ])('at %j, with %j, gets its parameters from its parent', (url, more) => {
    expect(lines(withChild({ Inner: nested({ Group }, url, more) }), PLACED)).toEqual([SSH]);
  });

  test('is not a file of the same name that lacks its parameters', () => {
    expect(lines(withChild({ Inner: nested({ Other: Group }) }, { Resources: {} }), PLACED)).toEqual(['unknown Db']);
  });

  test('is read once for each use', () => {
    const stacks = { One: nested({ Group }), Two: nested({ Group: ref('Web'), Port: 23 }) };
    expect(lines(withChild(stacks), PLACED).sort()).toEqual([SSH, 'excess Web ingress tcp 23 0.0.0.0/0']);
  });

  test("gives its outputs to its parent, and a group of one that is used twice has the stack's name", () => {
    const child = { Resources: { Group: group() }, Outputs: { Id: { Value: ref('Group') } } };
    const ends = { GroupId: att('Db.Outputs.Id'), SourceSecurityGroupId: att('Web.Outputs.Id') };
    const Resources = {
      Web: nested({}),
      Db: nested({}),
      Rule: resource('SecurityGroupIngress', { ...QUERIES, ...ends }),
    };
    const files = filesOf({ 'child.json': child, 'parent.json': { Resources } });
    expect(reportOf(files, SHOP, '--role web=Web/Group --role db=Db/Group').lines).toEqual([]);
    expect(refusal('check', files, SHOP, '--role web=Group')).toMatch(/Web\/Group.*Db\/Group/);
  });

  test('has the condition of its resource', () => {
    const sections = { Parameters: { Debug: TEXT }, Conditions: { On: { 'Fn::Equals': [ref('Debug'), 'yes'] } } };
    const files = withChild({ Inner: nested({ Group }, undefined, { Condition: 'On' }) }, OPENER, sections);
    expect(['--parameter Debug=yes', '--parameter Debug=no', ''].map((flag) => lines(files, PLACED, flag))).toEqual([
      [SSH],
      [],
      [SSH.replace('excess', 'unknown')],
    ]);
  });

  test("does not take a flag that is meant for its parent's parameter of the same name", () => {
    const files = withChild({ Inner: nested({ Group }) }, OPENER, { Parameters: { Port: TEXT } });
    expect(lines(files, PLACED, '--parameter Port=25')).toEqual([SSH]);
  });

  test('takes a list of groups as one text', () => {
    const child = {
      Parameters: { Groups: { Type: 'List<AWS::EC2::SecurityGroup::Id>' } },
      Resources: {
        Rule: resource('SecurityGroupIngress', {
          GroupId: { 'Fn::Select': [1, ref('Groups')] },
          ...tcp(22, '0.0.0.0/0'),
        }),
      },
    };
    const Inner = nested({ Groups: { 'Fn::Join': [',', [ref('Web'), Group]] } });
    expect(lines(withChild({ Inner }, child), PLACED)).toEqual([SSH]);
    expect(checked([template(undefined, { Inner })], PLACED).sort()).toEqual(['unknown Db', 'unknown Web']);
  });

  test('that nests its parent ends, and so do stacks that double at each level', () => {
    const child = { Resources: { Back: nested({}, 'parent.json') } };
    expect(lines(withChild({ Inner: nested({}) }, child), PLACED)).toEqual([]);
    const levels = Array.from({ length: 30 }, (_, at) => {
      const next = nested({}, `${at + 1}.json`);
      return [`${at}.json`, { Resources: { A: next, B: next } }];
    });
    expect(refusal('check', filesOf(Object.fromEntries(levels)), PLACED)).toContain('more than 2500 nested stacks');
  });

  test.each([true, false])("of CDK may have the rules for its parent's groups, with asset metadata: %s", (metadata) => {
    const { Hosts, K3sRules } = cdk.lib;
    const app = new App({ context: { 'aws:cdk:enable-asset-metadata': metadata } });
    const parent = new Stack(app, 'Parent');
    const vpc = new ec2.Vpc(parent, 'Vpc', { restrictDefaultSecurityGroup: true });
    const [server, agent] = ['Servers', 'Agents'].map((securityGroupName) =>
      Hosts.securityGroup(new ec2.SecurityGroup(parent, securityGroupName, { vpc, securityGroupName })),
    );
    new K3sRules(new NestedStack(parent, 'Rules'), 'K3s', { vpc, server, agent });
    const { directory } = app.synth();
    expect(reportOf([directory]).lines).toEqual([]);
    expect(reportOf([directory], '--platform k3s --role server=Servers --role agent=Agents').lines).toEqual([]);
  });
});

describe('a parameter that is fed from another stack', () => {
  const shop = template(undefined, {}, { Outputs: { Group: { Value: att('Db.GroupId') } } });

  test('may name its resource, with or without the file', () => {
    const files = filesOf({ 'shop.json': shop, 'opener.json': OPENER });
    for (const value of ['Db', `${files[0]}:Db`, `${basename(files[0])}:Db`]) {
      expect(reportOf(files, PLACED, ['--parameter', `Group=${value}`]).lines).toEqual([SSH]);
    }
    expect(refusal('check', files, PLACED, '--parameter Group=shop.json:Dv')).toContain('no other template has');
    expect(reportOf(files, PLACED, '--parameter Group=Dv').lines).toContainEqual(expect.stringMatching(/^unknown Dv/));
  });

  test('is refused if two templates have the resource', () => {
    const files = filesOf({ 'a.json': shop, 'b.json': shop, 'opener.json': OPENER });
    expect(refusal('check', files, SHOP, '--parameter Group=Db')).toMatch(/any of \S+a.json:Db.* \S+b.json:Db/);
  });

  test('stays unresolved without the flag, which the advice spells out', () => {
    const files = filesOf({ 'shop.json': shop, 'opener.json': OPENER });
    const { output, status } = command('check', files, PLACED);
    expect(status).toBe(1);
    expect(output.replace(/\s+/g, ' ')).toContain(`--parameter Group=${files[0]}:Db`);
  });

  test("may be another template's group, but none of its own", () => {
    const { groups } = inventoryOf([template(), { ...OPENER, Resources: { ...OPENER.Resources, Own: group() } }]);
    const names = groups.all.map(({ name }) => name);
    const open = names.find(({ isResolved }) => !isResolved)!;
    expect(names.filter((name) => name.isResolved && open.mayBe(name)).map(({ text }) => text)).toEqual(['Web', 'Db']);
  });
});
