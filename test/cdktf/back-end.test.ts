import { DataAwsSubnet } from '@cdktf/provider-aws/lib/data-aws-subnet';
import { DataAwsVpc } from '@cdktf/provider-aws/lib/data-aws-vpc';
import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { SecurityGroup } from '@cdktf/provider-aws/lib/security-group';
import { SecurityGroupRule } from '@cdktf/provider-aws/lib/security-group-rule';
import { Subnet } from '@cdktf/provider-aws/lib/subnet';
import { Vpc } from '@cdktf/provider-aws/lib/vpc';
import { Aspects, Fn, TerraformResource, TerraformStack, Testing } from 'cdktf';
import {
  AcmHubSpokeRules,
  type AcmHubSpokeRulesProps,
  Hosts,
  RancherClusterRules,
  RancherNodesSecurityGroup,
} from '../../lib/cdktf';
import { newApp, synthCdktf } from '../support/cdktf';
import { readTerraform } from '../support/read-terraform';

const SPOKES = '10.9.0.0/16';
const SSH_FROM_OFFICE = { protocol: 'tcp', fromPort: 22, toPort: 22, cidrBlocks: ['192.0.2.0/24'] };

function withVpc() {
  const stack = new TerraformStack(newApp(), 'Test');
  const vpc = new Vpc(stack, 'vpc');
  const acm = (props: AcmHubSpokeRulesProps = {}) =>
    new AcmHubSpokeRules(stack, 'Rules', { spokes: Hosts.cidrs(SPOKES), ...props });
  return { stack, vpc, acm };
}

describe('inline rules', () => {
  test.each([
    ['the group', (group: SecurityGroup) => group],
    ['its ID', (group: SecurityGroup) => group.id],
  ])("on a user's group, given as %s, are an error that says to replace them", (_, given) => {
    const { stack } = withVpc();
    const group = new SecurityGroup(stack, 'mine', { ingress: [SSH_FROM_OFFICE] });
    new RancherClusterRules(stack, 'Rules', { server: Hosts.securityGroup(given(group)) });
    expect(() => synthCdktf(stack)).toThrow(
      /^Test\/Rules: security group Test\/mine has inline .*Replace the inline rules/,
    );
  });

  test.each([
    ['an empty list', (group: SecurityGroup) => group.putEgress([])],
    ['an override', (group: SecurityGroup) => group.addOverride('ingress', [{}])],
  ])('are seen when they come later, as %s', (_, addRules) => {
    const { stack, acm } = withVpc();
    addRules(acm().hub);
    expect(() => synthCdktf(stack)).toThrow('security group Test/Rules/hub has inline');
  });

  test('are no matter on a group that is only referred to', () => {
    const { stack, acm } = withVpc();
    acm({ spokes: Hosts.peerGroup(new SecurityGroup(stack, 'mine', { ingress: [SSH_FROM_OFFICE] }).id) });
    expect(synthCdktf(stack).lines).toContain('hub in tcp 443 mine');
  });

  test("are never on our groups, so a cloud controller's rules survive an apply", () => {
    const { stack } = withVpc();
    new RancherClusterRules(stack);
    new RancherNodesSecurityGroup(stack);
    const groups = Object.values<object>(synthCdktf(stack).raw.resource.aws_security_group);
    expect(groups.map((group) => Object.keys(group).sort())).toEqual(
      Array(5).fill(['description', 'lifecycle', 'name_prefix', 'tags', 'vpc_id']),
    );
  });
});

describe("users' groups", () => {
  test('one group is one group, as a resource and by each reading of its ID', () => {
    const { stack } = withVpc();
    const group = new SecurityGroup(stack, 'mine');
    const [etcd, controlPlane, worker] = [group, group.id, '${aws_security_group.mine.id}'].map((it) =>
      Hosts.securityGroup(it),
    );
    const rules = new RancherClusterRules(stack, 'Rules', { etcd, controlPlane, worker });
    expect(synthCdktf(stack).lines.filter((line) => line.includes('in udp'))).toEqual(['mine in udp 8472 mine']);
    expect(() => rules.worker).toThrow('Test/Rules: worker: the security group was given by its ID');
  });

  test('a twin among the ranges of an aws_security_group_rule stays', () => {
    const { stack, acm } = withVpc();
    acm({ hub: Hosts.securityGroup('sg-1') });
    const twin = { protocol: '6', fromPort: 443, toPort: 443, cidrBlocks: ['192.0.2.0/24', SPOKES] };
    new SecurityGroupRule(stack, 'theirs', { ...twin, type: 'ingress', securityGroupId: 'sg-1' });
    const { lines, raw } = synthCdktf(stack);
    expect(lines.filter((line) => line.startsWith('sg-1 in'))).toEqual([`sg-1 in tcp 6443 ${SPOKES}`]);
    expect(Object.keys(raw.resource.aws_security_group_rule)).toEqual(['theirs']);
  });

  test("rules take the group's provider", () => {
    const { stack, acm } = withVpc();
    const provider = new AwsProvider(stack, 'west', { alias: 'west' });
    acm({ hub: Hosts.securityGroup(new SecurityGroup(stack, 'mine', { provider })) });
    const rules = Object.values<any>(synthCdktf(stack).raw.resource.aws_vpc_security_group_ingress_rule);
    expect(rules.map((rule) => rule.provider)).toEqual(['aws.west', 'aws.west']);
  });
});

describe('VPCs and subnets', () => {
  test('may be data sources, whose ranges are tokens', () => {
    const stack = new TerraformStack(newApp(), 'Test');
    new DataAwsVpc(stack, 'vpc');
    const [hub, spokes] = ['a', 'b'].map((id) => Hosts.subnets(new DataAwsSubnet(stack, id, { id: `subnet-${id}` })));
    new AcmHubSpokeRules(stack, 'Rules', { hub, spokes, networkAcls: true });
    const output = synthCdktf(stack);
    expect(output.groups[0].vpc).toBe('${data.aws_vpc.vpc.id}');
    expect(output.aclLines('${data.aws_subnet.a.id}')).toContain('in 6 443 ${data.aws_subnet.b.cidr_block}');
  });

  test("a range computed from a VPC's IPv6 range goes in the IPv6 field", () => {
    const { stack, vpc, acm } = withVpc();
    acm({ spokes: Hosts.cidrs(Fn.cidrsubnet(vpc.ipv6CidrBlock, 8, 1)) });
    const [rule] = Object.values<any>(synthCdktf(stack).raw.resource.aws_vpc_security_group_ingress_rule);
    expect(rule.cidr_ipv6).toBe('${cidrsubnet(aws_vpc.vpc.ipv6_cidr_block, 8, 1)}');
  });

  test('with a count are refused, having no one ID', () => {
    const { stack, vpc, acm } = withVpc();
    const hub = Hosts.subnets(new Subnet(stack, 'many', { vpcId: vpc.id, count: 3 }));
    expect(() => new AcmHubSpokeRules(stack, 'Counted', { hub })).toThrow(
      'Test/Counted: hub: Test/many has count or forEach',
    );
    vpc.count = 2;
    acm();
    expect(() => synthCdktf(stack)).toThrow('Choose one with vpcId');
  });

  test('closed outbound needs no VPC', () => {
    const stack = new TerraformStack(newApp(), 'Test');
    new RancherNodesSecurityGroup(stack, 'Nodes', { allowAllOutbound: false });
    expect(synthCdktf(stack).lines).toContain('nodes out tcp 6443 nodes');
  });
});

describe('synthesis', () => {
  test('adds an AWS provider only to a stack that has none', () => {
    const { stack, acm } = withVpc();
    acm();
    expect(synthCdktf(stack).raw.provider).toEqual({ aws: [{}] });
    new AwsProvider(stack, 'aws', { region: 'eu-west-1' });
    expect(synthCdktf(stack).raw.provider).toEqual({ aws: [{ region: 'eu-west-1' }] });
  });

  test('by Testing.synth sees all resources, also after a change, and warns once', () => {
    const { stack, acm } = withVpc();
    acm({ version: '2.6', sshClients: Hosts.anywhere() });
    const first = Testing.synth(stack);
    expect(readTerraform(JSON.parse(first)).rules).toHaveLength(4);
    expect(Testing.synth(stack)).toBe(first);
    new RancherNodesSecurityGroup(stack, 'More', { version: '2.0', acknowledge: ['cluster-firewall:open-to-world'] });
    expect(readTerraform(JSON.parse(Testing.synth(stack))).rules).toHaveLength(4 + 13);
    expect(synthCdktf(stack).warningIds).toEqual(['open-to-world']);
  });

  test('lets aspects reach every resource', () => {
    const { stack, acm } = withVpc();
    Aspects.of(stack).add({
      visit: (node) => TerraformResource.isTerraformResource(node) && node.addOverride('visited', true),
    });
    acm({ hub: Hosts.subnet('subnet-1', '10.0.0.0/24'), networkAcls: true });
    const resources = Object.values<object>(synthCdktf(stack).raw.resource).flatMap(Object.values);
    expect(resources.map((resource) => resource.visited)).toEqual(Array(7).fill(true));
  });

  test('tags all that can be tagged, and keeps text from being evaluated', () => {
    const { stack, vpc, acm } = withVpc();
    acm({ hub: Hosts.subnet('subnet-1', '10.0.0.0/24'), networkAcls: true, tags: { note: `\${a} %{b} ${vpc.id}` } });
    const { aws_vpc, aws_network_acl_association, ...taggable } = synthCdktf(stack).raw.resource;
    expect([aws_vpc.vpc, ...Object.values<any>(aws_network_acl_association)].map((it) => it.tags)).toEqual([
      undefined,
      undefined,
    ]);
    expect(
      Object.values<object>(taggable)
        .flatMap(Object.values)
        .map((resource) => resource.tags.note),
    ).toEqual(Array(5).fill('$${a} %%{b} ${aws_vpc.vpc.id}'));
  });
});
