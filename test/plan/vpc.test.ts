import { core } from '../support/core';
import { FRAMEWORKS } from '../support/frameworks';

describe.each([core, ...FRAMEWORKS])('the VPC in $name', (framework) => {
  const { Hosts, AcmHubSpokeRules } = framework.lib;
  const vpcsOf = (fixture) => [...new Set(fixture.synth().groups.map((group) => group.vpc))];

  test("is the stack's only one, even if that comes later", () => {
    const fixture = framework.emptyStack();
    new AcmHubSpokeRules(fixture.stack, 'Rules', { version: '2.6' });
    fixture.vpc('Later');
    expect(vpcsOf(fixture)).toEqual(['Later']);
    expect(fixture.synth().warnings).toEqual([]);
  });

  test("is the account's default, with a warning, if the stack has none", () => {
    const fixture = framework.emptyStack();
    fixture.sibling('Other').vpc();
    new AcmHubSpokeRules(fixture.stack, 'Rules', { version: '2.6' });
    expect(vpcsOf(fixture)).toEqual([undefined]);
    expect(fixture.synth().warningIds).toEqual(['default-vpc']);
  });

  describe('among several', () => {
    const twoVpcs = () => {
      const fixture = framework.emptyStack();
      return { fixture, first: fixture.vpc('First'), second: fixture.vpc('Second') };
    };

    test('must be chosen', () => {
      const { fixture } = twoVpcs();
      new AcmHubSpokeRules(fixture.stack, 'Rules');
      expect(() => fixture.synth()).toThrow(
        /^Test\/Rules: .*several VPCs \(Test\/First, Test\/Second\)\. Choose one with vpc/,
      );
    });

    test('is the chosen one', () => {
      const { fixture, first } = twoVpcs();
      new AcmHubSpokeRules(fixture.stack, 'Rules', first);
      expect(vpcsOf(fixture)).toEqual(['First']);
    });

    test('need not be chosen by a construct that creates nothing', () => {
      const { fixture } = twoVpcs();
      new AcmHubSpokeRules(fixture.stack, 'Rules', {
        hub: Hosts.securityGroup(fixture.group('mine')),
        spokes: Hosts.cidrs('::1'),
      });
      expect(fixture.synth().lines).toContain('mine in tcp 443 ::1/128');
    });

    test("must be that of the roles' subnets", () => {
      const { fixture, first } = twoVpcs();
      new AcmHubSpokeRules(fixture.stack, 'Rules', {
        ...first,
        spokes: Hosts.subnets(fixture.subnet('a', '10.0.0.0/24')),
      });
      expect(() => fixture.synth()).toThrow(
        'Test/Rules: spokes: subnet Test/a is in Test/Second, but the construct is in Test/First',
      );
    });
  });

  test.each([
    ['subnets', () => Hosts.subnet('subnet-1', '10.0.0.0/24')],
    ['a group', (other) => Hosts.securityGroup(other.group('mine'))],
  ])('is not taken for the default while %s are given', (_, hub) => {
    const fixture = framework.emptyStack();
    const other = fixture.sibling('Other');
    other.vpc();
    new AcmHubSpokeRules(fixture.stack, 'Rules', { hub: hub(other) });
    expect(() => fixture.synth()).toThrow(
      /^Test\/Rules: hub was given subnets or a security group.*Name the VPC with vpc/,
    );
  });
});
