import { dirname } from 'node:path';
import { parseDocuments } from '../../lib/files/documents';
import { linesOf } from '../../lib/files/lines';
import { formatOf, readInventory } from '../../lib/inventory/read-inventory';
import { dump, PLACED } from '../support/by-hand';
import { checked, fileOf, refusal } from '../support/command';

const documentsOf = (...outputs: unknown[]) =>
  outputs.flatMap((each, at) => parseDocuments({ name: `${at}.json`, text: JSON.stringify(each) }));
const read = (...outputs: unknown[]) => readInventory(documentsOf(...outputs), new Map());
/** Rules are read on first use. */
const rulesOf = (...outputs: unknown[]) => {
  const { groups, acls } = read(...outputs);
  return [...groups.all, ...acls.all].flatMap(({ rules }) => rules);
};

const TCP = { IpProtocol: 'tcp', FromPort: 5432, ToPort: 5433 };
const QUERIES = { ...TCP, UserIdGroupPairs: [{ GroupId: 'sg-1' }] };
const SSH = { IpProtocol: 'tcp', FromPort: 22, ToPort: 22, IpRanges: [{ CidrIp: '0.0.0.0/0' }] };
const LISTED = { GroupId: 'sg-2', IsEgress: false, ...TCP, ReferencedGroupInfo: { GroupId: 'sg-1' } };
const ENTRY = { RuleNumber: 100, RuleAction: 'allow', Egress: false, Protocol: '-1', CidrBlock: '0.0.0.0/0' };
const ACL = { NetworkAclId: 'acl-1', VpcId: 'vpc-1', Entries: [ENTRY], Associations: [{ SubnetId: 'subnet-1' }] };
const SUBNET = { SubnetId: 'subnet-1', VpcId: 'vpc-1', CidrBlock: '10.0.0.0/24' };

describe('two dumps', () => {
  test('may agree in other words', () => {
    const reworded = { ...SSH, IpProtocol: '6', IpRanges: [{ CidrIp: '0.0.0.0/0', Description: 'SSH' }] };
    const outputs = [dump([QUERIES, SSH]), dump([reworded, QUERIES]), [SUBNET], [{ ...SUBNET, State: 'available' }]];
    expect(checked(outputs, PLACED)).toEqual(['excess sg-2 ingress tcp 22 0.0.0.0/0']);
  });

  test.each<[unknown, unknown, string]>([
    [dump([QUERIES, SSH]), dump(), 'sg-2: only the first has inbound tcp 22 from 0.0.0.0/0'],
    [[{ ...LISTED, ToPort: 5434 }], dump(), 'sg-2: only the first has inbound tcp 5432-5434 from sg-1'],
    [[LISTED, { ...LISTED, IsEgress: true }], [LISTED], 'sg-2: only the first has outbound tcp 5432-5433 to sg-1'],
    [[ACL], [{ ...ACL, Entries: [] }], 'acl-1: only the first has entry 100, allow inbound all traffic'],
    [[ACL], [{ ...ACL, NetworkAclId: 'acl-2' }], 'subnet-1: only the first has the network ACL acl-'],
    [[SUBNET], [{ ...SUBNET, CidrBlock: '10.0.1.0/24' }], 'subnet-1: only the first has 10.0.'],
  ])('are refused in either order if they disagree (%#)', (one, other, cause) => {
    for (const outputs of [
      [one, other],
      [other, one],
    ]) {
      expect(() => rulesOf(...outputs)).toThrow(cause);
      expect(() => rulesOf(...outputs)).toThrow(/0\.json.* disagrees with 1\.json|1\.json.* disagrees with 0\.json/);
    }
  });

  test('give a rule its ID', () => {
    const rules = rulesOf(dump(), [{ ...LISTED, SecurityGroupRuleId: 'sgr-1' }]);
    expect(rules.filter(({ direction }) => direction === 'in')).toMatchObject([{ id: 'sgr-1' }]);
  });
});

test('a bare list, an empty one and a lone item are read', () => {
  const { SecurityGroups } = dump([QUERIES, SSH]);
  for (const outputs of [[SecurityGroups, []], SecurityGroups]) {
    expect(checked(outputs, PLACED)).toEqual(['excess sg-2 ingress tcp 22 0.0.0.0/0']);
  }
});

test.each([
  { VpcId: 'vpc-1', SubnetId: 'subnet-1' },
  { cluster: { name: 'prod' } },
  { Entries: [{ Id: '1' }] },
  { Instances: 3 },
])("another tool's %j is no dump", (value) => {
  expect(documentsOf(value).map(formatOf)).toEqual([undefined]);
});

test.each(['', '\n', '\r\n\ufeff'])('outputs that are joined by %j keep their lines', (joint) => {
  const text = [{ Subnets: [] }, [SUBNET], dump([SSH])].map((each) => JSON.stringify(each, undefined, 2)).join(joint);
  const { groups, subnets } = readInventory(parseDocuments({ name: 'all.json', text }), new Map());
  const [subnet, rule] = [subnets.all[0].at.get('CidrBlock'), groups.all[1].rules[0].at.get('CidrIp')];
  const lines = text.split('\n');
  expect([...linesOf([subnet, rule]).values()]).toEqual([
    lines.findIndex((line) => line.includes('CidrBlock')) + 1,
    lines.findIndex((line) => line.includes('"FromPort": 22')) + 5,
  ]);
});

test('an empty YAML document does not shift the lines of the next', () => {
  const [root] = parseDocuments({ name: 'all.yaml', text: '---\n---\nVpcs: []\nSubnets: []\n' });
  expect([...linesOf([root.get('Subnets')]).values()]).toEqual([4]);
});

test.each<[unknown, string]>([
  [dump([TCP]), 'it has no IpRanges'],
  [dump([{ ...QUERIES, Ipv4Ranges: [] }]), 'the key Ipv4Ranges is not known'],
  [dump([{ ...TCP, IpRanges: [{ CidrIp: '10.0.0.0/8', Except: [] }] }]), 'the key Except is not known'],
  [[{ ...LISTED, CidrIp: '0.0.0.0/0' }], 'the key CidrIp is not known'],
  [[{ ...LISTED, ReferencedGroupInfo: null }], 'it has no CidrIpv4'],
  [{ SecurityGroupRules: [{ ...LISTED, IsEgress: undefined }] }, 'it has no IsEgress'],
  [[{ ...ACL, Associations: undefined }], 'it has no Associations'],
  [[{ ...ACL, Entries: [{ ...ENTRY, Egress: undefined }] }], 'it has no Egress'],
  [{ Subnets: [{ SubnetId: 'subnet-1' }] }, 'it has no CidrBlock'],
  [{ Entries: [{ Cidr: '10.0.0.0/8' }] }, `--query "{PrefixListId: 'pl-...'`],
  [[{ Cidr: '10.0.0.0/8' }], `--query "{PrefixListId: 'pl-...'`],
])('a dropped or unknown field is refused (%#)', (output, message) => {
  expect(() => rulesOf(output)).toThrow(message);
});

test('a dropped list of rules is unknown', () => {
  const [web, db] = dump().SecurityGroups;
  expect(checked([[{ ...web, IpPermissions: null }, db]], PLACED)).toEqual([expect.stringMatching(/^unknown sg-1/)]);
  expect(read([{ ...ACL, Entries: undefined }]).acls.all[0].gaps).toMatchObject([{ name: 'Entries' }]);
});

test.each([
  ['Reservations', 'NextToken'],
  ['NetworkInterfaces', 'NextToken'],
  ['AutoScalingGroups', 'NextToken'],
  ['LoadBalancers', 'NextMarker'],
  ['LoadBalancerDescriptions', 'NextMarker'],
])('%s with a %s is unknown', (list, token) => {
  expect(checked([dump(), { [list]: [], [token]: 'abc' }], PLACED)).toEqual(['unknown']);
});

test('a prefix list has contents only if the files give them all', () => {
  const contentsOf = (output: unknown) => read(output).prefixLists.all[0]?.contents?.map(({ text }) => text);
  const page = (Cidr: string, NextToken: string | null) => ({ PrefixListId: 'pl-1', Entries: [{ Cidr }], NextToken });
  expect(contentsOf({ PrefixLists: [{ PrefixListId: 'pl-1', Cidrs: ['10.0.0.0/8'] }] })).toEqual(['10.0.0.0/8']);
  expect(contentsOf([page('10.0.0.0/8', 'abc'), page('192.0.2.0/24', null)])).toEqual(['10.0.0.0/8', '192.0.2.0/24']);
  expect(contentsOf(page('10.0.0.0/8', 'abc'))).toBeUndefined();
  expect(contentsOf({ PrefixLists: [{ PrefixListId: 'pl-1', PrefixListName: 'office' }] })).toBeUndefined();
});

test("the default ACL is its VPC's, and a subnet that no ACL lists may have another", () => {
  const { vpcs, subnets } = read([{ ...ACL, IsDefault: true }], [SUBNET, { ...SUBNET, SubnetId: 'subnet-2' }]);
  expect(vpcs.all[0].defaultAcl?.name.text).toBe('acl-1');
  expect(subnets.all.map(({ aclUncertainty }) => aclUncertainty !== undefined)).toEqual([false, true]);
});

test('a .tf file, and a folder of them, get the command that makes a plan', () => {
  const file = fileOf('resource "aws_vpc" "main" {}\n', 'main.tf');
  for (const path of [file, dirname(file)]) expect(refusal('check', [path], PLACED)).toContain('terraform show -json');
});
