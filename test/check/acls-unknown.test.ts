// Exit status 0 rests on no network ACL that was skipped, and on no value that was not understood.
import fc from 'fast-check';
import { runs } from '../properties/programs';
import { ALLOW_ALL, ANYWHERE, association, entry, HOMES, ref, REPLIES, REQUESTS, WEB, withAcl } from '../support/acls';
import { PLACED, resource, template } from '../support/by-hand';
import { checked, command, fileOf, findingsOf, reportOf, roleFlags, tableFlags } from '../support/command';
import { withoutEntry } from '../support/edits';
import { FRAMEWORKS } from '../support/frameworks';
import { synthProgram } from '../support/program';
import { wholeCluster } from '../support/whole-cluster';

const OPEN = ref('Open');
const MAYBE = { Condition: 'Maybe' };
const DEFAULT_ACL = { 'Fn::GetAtt': 'Vpc.DefaultNetworkAcl' };
const DENIAL = `50 in deny 5432 ${WEB}`;
const kindsOf = (files: unknown[], flags = HOMES) => [...new Set(findingsOf(files, flags).map(({ kind }) => kind))];

describe.each([
  ['exact entries', [REQUESTS, REPLIES]],
  ['entries that allow everything', ALLOW_ALL],
])('beside %s, it is unknown', (_, lines) => {
  test.each([
    ['a deny entry under a condition', { Extra: entry(DENIAL, {}, MAYBE) }],
    ...['CidrBlock', 'RuleNumber', 'RuleAction', 'Egress', 'Protocol', 'NetworkAclId'].map((key): [string, object] => [
      `a deny entry with an unresolved ${key}`,
      { Extra: entry(DENIAL, { [key]: OPEN }) },
    ]),
    ['a deny entry with unresolved ports', { Extra: entry(DENIAL, { PortRange: { From: OPEN, To: OPEN } }) }],
    ['an allow entry with an unresolved protocol', { Extra: entry(`50 in allow all ${ANYWHERE}`, { Protocol: OPEN }) }],
    ['an entry with a property that is not known', { Extra: entry(`50 in deny 23 ${WEB}`, { Invert: true }) }],
    ['a custom resource that is given the ACL', { Extra: { Type: 'Custom::Entries', Properties: { Id: ref('Acl') } } }],
    ['an association with an unresolved ACL', { Link: association(ref('DbNet'), OPEN) }],
    ['an association with an ACL that the files lack', { Link: association(ref('DbNet'), 'acl-0a1b') }],
    [
      'a second ACL for the subnet',
      { Closed: resource('NetworkAcl', { VpcId: ref('Vpc') }), Extra: association(ref('DbNet'), ref('Closed')) },
    ],
    [
      'an association under a condition, where the default ACL denies',
      { Link: association(ref('DbNet'), ref('Acl'), MAYBE), Extra: entry(DENIAL, { NetworkAclId: DEFAULT_ACL }) },
    ],
  ])('with %s', (__, resources) => {
    expect(kindsOf(withAcl(lines, resources))).toEqual(['unknown']);
  });
});

test.each([
  ['range', entry(`50 in allow 22 ${WEB}`, { CidrBlock: OPEN })],
  ['protocol, which may look like open outbound', entry(`50 out allow all ${ANYWHERE}`, { Protocol: OPEN })],
])('an allow entry with an unresolved %s is unknown', (_, Extra) => {
  expect(kindsOf(withAcl([REQUESTS, REPLIES], { Extra }))).toEqual(['unknown']);
});

test("an unresolved subnet may be a role's, unless the same template creates that", () => {
  const files = withAcl([], { Link: association(OPEN) });
  const deployed = { Subnets: [{ SubnetId: 'subnet-0a1b', VpcId: 'vpc-1', CidrBlock: '10.0.2.0/24' }] };
  expect(kindsOf([...files, deployed], [...PLACED, '--role', `web=${WEB}`, '--role', 'db=subnet-0a1b'])).toEqual([
    'unknown',
  ]);
  expect(kindsOf(files)).toEqual([]);
});

test('what is uncertain is no finding if it touches no flow, or no subnet of the cluster', () => {
  const lines = [REQUESTS, REPLIES];
  expect(checked(withAcl(lines, { Extra: entry(`50 in deny 23 ${WEB}`, { CidrBlock: OPEN }, MAYBE) }), HOMES)).toEqual(
    [],
  );
  const Other = resource('NetworkAcl', { VpcId: ref('Vpc') });
  const Extra = entry(DENIAL, { NetworkAclId: ref('Other'), CidrBlock: OPEN });
  expect(checked(withAcl(lines, { Other, Extra }), HOMES)).toEqual([]);
});

test('an entry for replies is not excess while one that the files do not show may open outbound', () => {
  const Extra = { Type: 'Custom::Entries', Properties: { Id: ref('Acl') } };
  const from = (port: number, resources = {}) =>
    kindsOf(withAcl([`100 in allow ${port}-65535 ${ANYWHERE}`, REPLIES], resources));
  expect([from(1024), from(1024, { Extra }), from(0, { Extra })]).toEqual([
    ['excess'],
    ['unknown'],
    ['excess', 'unknown'],
  ]);
});

test('an entry that an uncertain one may shadow is unknown', () => {
  const Extra = entry(`50 in deny 22 ${ANYWHERE}`, {}, MAYBE);
  expect(checked(withAcl([REQUESTS, REPLIES, `200 in allow 22 ${ANYWHERE}`], { Extra }), HOMES)).toEqual([
    `unknown Acl ingress tcp 22 ${ANYWHERE}`,
  ]);
});

test("an ACL that filters is unknown while nothing gives the roles' subnets", () => {
  expect(kindsOf(withAcl([DENIAL, ...ALLOW_ALL]), PLACED)).toEqual(['unknown']);
  const Vpc = resource('VPC', { CidrBlock: '10.0.0.0/16' });
  for (const NetworkAclId of [DEFAULT_ACL, 'acl-0a1b'])
    expect(kindsOf([template(undefined, { Vpc, Extra: entry(DENIAL, { NetworkAclId }) })], PLACED)).toEqual([
      'unknown',
    ]);
});

describe("a construct's ACL whose subnet no flag gives", () => {
  const program = wholeCluster('K3S');
  const output = synthProgram(FRAMEWORKS[0], program);
  const table = tableFlags(program.constructs[0]);

  test('passes with a note that says which roles its entries show', () => {
    const { status, messages } = reportOf([fileOf(output.raw)], table);
    expect(status).toBe(0);
    expect(messages).toMatch(/Assumed from the entries that a construct wrote: .*server behind /);
  });

  test('does not pass without an entry that a flow needs', () => {
    const statusOf = (raw: object, ...flags: string[][]) => command('check', [fileOf(raw)], table, ...flags).status;
    const [acl] = output.acls;
    const some = fc.sample(fc.constantFrom(...acl.entries), runs(12));
    const passing = some.map((each) => withoutEntry(output, acl, each)).filter((raw) => statusOf(raw) === 0);
    expect(passing.length).toBeLessThan(some.length / 2);
    expect(passing.filter((raw) => statusOf(raw, roleFlags(program)) !== 0)).toHaveLength(0);
  });
});
