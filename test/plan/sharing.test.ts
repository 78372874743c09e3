import { core } from '../support/core';
import type { Fixture, Framework } from '../support/fixture';
import { FRAMEWORKS } from '../support/frameworks';

function stackWithVpc(framework: Framework) {
  const fixture = framework.emptyStack();
  return { fixture, vpc: fixture.vpc() };
}

describe.each([core, ...FRAMEWORKS])('sharing in $name', (framework) => {
  const { Hosts, AcmHubSpokeRules, OpenShiftClusterRules, RancherNodesSecurityGroup } = framework.lib;
  const spokes = Hosts.cidrs('10.9.0.0/16');

  /** An ACM hub on the workers of an OpenShift cluster. */
  const hubOnCluster = (order: string[], acmProps: object = {}, share = ['group', 'subnet']) => {
    const { fixture } = stackWithVpc(framework);
    const common = { sshClients: Hosts.cidrs('192.0.2.0/24'), networkAcls: true, allowAllOutbound: false };
    const subnet = (name: string, range: string) => Hosts.subnets(fixture.subnet(name, range));
    const parts = { group: Hosts.securityGroup(fixture.group('nodes')), subnet: subnet('a', '10.0.0.0/24') };
    const master = subnet('b', '10.0.5.0/24');
    const declare = {
      cluster: () =>
        new OpenShiftClusterRules(fixture.stack, 'Cluster', {
          ...common,
          master,
          worker: Hosts.union(parts.group, parts.subnet),
          tags: { team: 'platform' },
        }),
      hub: () =>
        new AcmHubSpokeRules(fixture.stack, 'Hub', {
          ...common,
          hub: Hosts.union(...share.map((part) => parts[part])),
          spokes,
          ...acmProps,
        }),
    };
    for (const name of order) declare[name]();
    return fixture.synth();
  };

  test('two constructs fill one group and one ACL, and their order does not show', () => {
    const output = hubOnCluster(['cluster', 'hub'], { tags: { use: 'hub' } });
    expect(output.raw).toEqual(hubOnCluster(['hub', 'cluster'], { tags: { use: 'hub' } }).raw);
    expect(output.lines.filter((line) => line === 'nodes in tcp 22 192.0.2.0/24')).toHaveLength(1);
    expect(output.acls).toHaveLength(2);
    expect(output.aclLines('a')).toEqual(expect.arrayContaining(['in 6 443 10.9.0.0/16', 'out 17 4789 10.0.5.0/24']));
    expect(output.acls.find((acl) => acl.subnet === 'a')!.tags).toEqual({ team: 'platform', use: 'hub' });
  });

  test('a rule keeps its ID when the construct that asked first goes', () => {
    const idOfSsh = (order: string[]) =>
      hubOnCluster(order).rules.find((rule) => rule.group === 'nodes' && rule.from === 22)!.id;
    expect(idOfSsh(['hub'])).toBe(idOfSsh(['cluster', 'hub']));
    expect(idOfSsh(['cluster'])).toBe(idOfSsh(['hub']));
  });

  test('a role given as a group alone lives in the subnets that another construct gave that group', () => {
    expect(hubOnCluster(['hub', 'cluster'], {}, ['group']).raw).toEqual(hubOnCluster(['hub', 'cluster']).raw);
  });

  describe.each([
    ['group', 'security group Test/nodes'],
    ['subnet', 'subnet Test/a'],
  ])('constructs that share a %s must agree', (part, name) => {
    test.each([
      [{ networkAcls: false }, 'networkAcls is false here and true there'],
      [{ quotas: { rulesPerGroup: 100 } }, 'quotas.rulesPerGroup is 100 here and 60 there'],
      [{ tags: { team: 'other' } }, 'the tag "team" is "other" here and "platform" there'],
    ])('on %j', (props, difference) => {
      expect(() => hubOnCluster(['hub', 'cluster'], props, [part])).toThrow(
        `Test/Hub: it shares ${name} with Test/Cluster, but ${difference}`,
      );
    });
  });

  test("an open group of ours stays open, for a second construct's IPv6 too", () => {
    const { fixture } = stackWithVpc(framework);
    const { worker } = new OpenShiftClusterRules(fixture.stack);
    new AcmHubSpokeRules(fixture.stack, 'Hub', {
      hub: Hosts.securityGroup(worker),
      spokes: Hosts.cidrs('::1'),
      allowAllOutbound: false,
    });
    const output = fixture.synth();
    expect(output.lines.filter((line) => line.startsWith('worker out'))).toEqual([
      'worker out all 0.0.0.0/0',
      'worker out all ::/0',
    ]);
    expect(output.warning('outbound-not-written')).toContain('OpenShiftClusterRules/worker allows all outbound');
  });

  test('an ACL that one construct opens to replies warns the other, whose ports that exposes', () => {
    const { warnings } = hubOnCluster(['hub', 'cluster'], { allowAllOutbound: true }, ['subnet']);
    expect(warnings.filter((text) => text.includes('acl-replies-open')).sort()).toEqual([
      expect.stringMatching(/ports: tcp 6443\. Set allowAllOutbound: false, or narrow/),
      expect.stringMatching(/ports: tcp 10250, udp 4789\. Set allowAllOutbound: false in Test\/Hub, or narrow/),
    ]);
  });

  test('tags that are too many together are refused', () => {
    const tags = Object.fromEntries(Array.from({ length: 49 }, (_, at) => [`key${at}`, '']));
    expect(() => hubOnCluster(['hub', 'cluster'], { tags })).toThrow(
      'Test/Cluster: it shares rules or ACLs with Test/Hub, and their 50 tags together are too many',
    );
  });

  test('two groups of one VPC cannot share a name, in any case', () => {
    const synth = (isSameVpc: boolean) => {
      const { fixture, vpc } = stackWithVpc(framework);
      new RancherNodesSecurityGroup(fixture.stack, 'A', { ...vpc, securityGroupName: 'nodes' });
      const second = new RancherNodesSecurityGroup(fixture.stack, 'B', {
        ...(isSameVpc ? vpc : fixture.vpc('Other')),
        securityGroupName: 'Nodes',
      });
      fixture.rename(second, 'second');
      return fixture.synth();
    };
    expect(() => synth(true)).toThrow('Test/B: securityGroupName: "Nodes" is the name of Test/A too, in the same VPC');
    expect(synth(false).groups).toHaveLength(2);
  });

  describe("beside the user's rules", () => {
    const idsOf443 = (fixture: Fixture) =>
      fixture
        .synth()
        .rules.filter((rule) => rule.direction === 'in' && rule.from === 443)
        .map((rule) => rule.id);

    test('ours stays on our group, even against a range with host bits', () => {
      const { fixture } = stackWithVpc(framework);
      fixture.ownRule('Theirs', new AcmHubSpokeRules(fixture.stack, 'Rules', { spokes }).hub, 443, '10.9.0.1/16');
      expect(idsOf443(fixture)).toEqual([expect.stringMatching(/^Rules_?hub/)]);
    });

    test('theirs stays on their group', () => {
      const { fixture } = stackWithVpc(framework);
      const group = fixture.group('mine');
      new AcmHubSpokeRules(fixture.stack, 'Rules', { hub: Hosts.securityGroup(group), spokes });
      fixture.ownRule('Theirs', group, 443, '10.9.0.0/16');
      expect(idsOf443(fixture)).toEqual(['Theirs']);
    });

    test('theirs count toward the quota', () => {
      const { fixture } = stackWithVpc(framework);
      const { hub } = new AcmHubSpokeRules(fixture.stack, 'Rules', { spokes, quotas: { rulesPerGroup: 2 } });
      fixture.ownRule('Theirs', hub, 80, '10.9.0.0/16');
      expect(() => fixture.synth()).toThrow(
        'needs 3 inbound IPv4 rules, and the quota is 2 (spokes: 2, other rules of the group: 1)',
      );
    });
  });

  test.each([
    ['natGateway', /^Test\/Rules: hub: subnet Test\/used holds the NAT gateway Other\/Nat/],
    ['ownAcl', /^Test\/Rules: hub: subnet Test\/used already gets a network ACL from Other\/Own/],
  ] as const)('a subnet that the app gives a %s cannot get our ACL', (occupant, message) => {
    const { fixture } = stackWithVpc(framework);
    const subnet = fixture.subnet('used', '10.0.9.0/24');
    fixture.sibling('Other')[occupant](subnet);
    new AcmHubSpokeRules(fixture.stack, 'Rules', { hub: Hosts.subnets(subnet), spokes, networkAcls: true });
    expect(() => fixture.synth()).toThrow(message);
  });
});

describe.each(FRAMEWORKS)('across stacks in $name', (framework) => {
  const { Hosts, AcmHubSpokeRules, OpenShiftClusterRules } = framework.lib;
  const spokes = Hosts.cidrs('10.9.0.0/16');

  test.each(['before', 'after'])(
    "rules for another stack's group go in the calling stack, which comes %s it",
    (order) => {
      const first = framework.emptyStack();
      const second = first.sibling('Second');
      const [caller, home] = order === 'before' ? [first, second] : [second, first];
      home.vpc();
      const sshClients = Hosts.cidrs('192.0.2.0/24');
      const { worker } = new OpenShiftClusterRules(home.stack, 'Cluster', { sshClients, allowAllOutbound: false });
      new AcmHubSpokeRules(caller.stack, 'Hub', { hub: Hosts.securityGroup(worker), spokes, sshClients });

      const { lines, rules } = caller.synth();
      expect(lines.map((line) => line.replace(/^\S+ /, ''))).toEqual(
        ['in tcp 443', 'in tcp 6443', 'out tcp 443', 'out tcp 6443'].map((rule) => `${rule} 10.9.0.0/16`),
      );
      expect(rules[0].group).toMatch(/Fn::ImportValue|Fn::GetStackOutput|terraform_remote_state/);
      expect(home.synth().lines).toContain('worker in tcp 22 192.0.2.0/24');
      expect(JSON.stringify(home.synth().raw)).not.toMatch(/10\.9\.0\.0|Fn::ImportValue|terraform_remote_state/);
    },
  );

  test("ACLs go on another stack's subnets", () => {
    const { fixture, vpc } = stackWithVpc(framework);
    const caller = fixture.sibling('Caller');
    const hub = Hosts.subnets(fixture.subnet('a', '10.0.0.0/24'));
    new AcmHubSpokeRules(caller.stack, 'Hub', { ...vpc, hub, spokes, networkAcls: true });
    expect(caller.synth().acls.map((acl) => acl.subnet)).toEqual([
      expect.stringMatching(/Fn::ImportValue|Fn::GetStackOutput|terraform_remote_state/),
    ]);
    expect(fixture.synth().acls).toEqual([]);
  });

  test.each([
    ['a construct', (fixture: Fixture) => Hosts.subnets(fixture.subnet('a', '10.0.0.0/24'))],
    ['an ID', () => Hosts.subnet('subnet-1', '10.0.0.0/24')],
  ])('one subnet, given as %s, cannot get ACLs from two', (_, subnet) => {
    const { fixture, vpc } = stackWithVpc(framework);
    const props = { ...vpc, hub: subnet(fixture), spokes, networkAcls: true };
    new AcmHubSpokeRules(fixture.stack, 'Hub', props);
    new AcmHubSpokeRules(fixture.sibling('Second').stack, 'Hub', props);
    expect(() => fixture.synth()).toThrow(/^Test\/Hub: hub: subnet \S+ also gets a network ACL from Second\/Hub/);
  });
});
