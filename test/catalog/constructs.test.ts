// What each framework's construct classes add to the plan: their groups, their getters and their own fields.
import { type Fixture, synthOne } from '../support/fixture';
import { FRAMEWORKS } from '../support/frameworks';
import { ownRolesOf, PLATFORM_OF } from '../support/registry';

// Rancher 2.0 node requirements, "Security group: rancher-nodes", row by row.
const VENDOR_ROWS = [
  'nodes in tcp 22 0.0.0.0/0',
  'nodes in tcp 80 0.0.0.0/0',
  'nodes in tcp 443 0.0.0.0/0',
  'nodes in tcp 2376 0.0.0.0/0',
  'nodes in tcp 2379-2380 nodes',
  'nodes in udp 4789 nodes',
  'nodes in tcp 6443 0.0.0.0/0',
  'nodes in udp 8472 nodes',
  'nodes in tcp 10250-10252 nodes',
  'nodes in tcp 10256 nodes',
  'nodes in tcp 30000-32767 0.0.0.0/0',
  'nodes in udp 30000-32767 0.0.0.0/0',
  'nodes out all 0.0.0.0/0',
];

describe.each(FRAMEWORKS)('in $name', (framework) => {
  const { Hosts, RancherNodesSecurityGroup } = framework.lib;

  describe.each(Object.entries(PLATFORM_OF).filter(([name]) => name !== 'RancherNodesSecurityGroup'))(
    '%s',
    (name, platform) => {
      const roles = ownRolesOf(platform);
      const create = (hostsOf: (fixture: Fixture) => unknown) => {
        const fixture = framework.emptyStack();
        const hosts = hostsOf(fixture);
        return new framework.lib[name](fixture.stack, 'Rules', Object.fromEntries(roles.map((role) => [role, hosts])));
      };

      test("has a getter for each role's group", () => {
        const construct = create(() => undefined);
        expect(roles.map((role) => construct[role].node.id)).toEqual(roles);
      });

      test("gives the user's group where a role was given one", () => {
        const construct = create((fixture) => {
          fixture.vpc();
          return Hosts.securityGroup(fixture.group('mine'));
        });
        for (const role of roles) expect(construct[role]).toBe(construct.node.scope.node.findChild('mine'));
      });

      test('says why a role that was given ranges has no group', () => {
        const construct = create(() => Hosts.cidrs('10.1.0.0/16'));
        for (const role of roles)
          expect(() => construct[role]).toThrow(new RegExp(`^Test/Rules: ${role}: .*lives elsewhere`));
      });
    },
  );

  describe('AcmHubSpokeRules', () => {
    const synth = (props: object) =>
      synthOne(framework, 'AcmHubSpokeRules', { version: '2.6', allowAllOutbound: false, ...props });

    test('names the owner of a group in another account', () => {
      const { rules, raw } = synth({ spokes: Hosts.peerGroup('sg-0b1c2d3e', '111122223333') });
      const inbound = rules.filter((rule) => rule.direction === 'in' && rule.peer === 'sg-0b1c2d3e');
      expect(inbound.map((rule) => [rule.from, rule.owner]).sort()).toEqual([
        [443, '111122223333'],
        [6443, '111122223333'],
      ]);
      expect(rules.filter((rule) => rule.group !== 'hub')).toEqual([]);
      // CloudFormation rejects the joined form, and Terraform plans a change without it: once for each of four rules.
      expect(JSON.stringify(raw).split('111122223333/sg-0b1c2d3e').length - 1).toBe(framework.name === 'CDK' ? 0 : 4);
    });
  });

  describe('RancherNodesSecurityGroup', () => {
    const synth = (props: object) => synthOne(framework, 'RancherNodesSecurityGroup', props);

    describe('as the whole program', () => {
      const fixture = framework.emptyStack();
      new RancherNodesSecurityGroup(fixture.stack);
      const output = fixture.synth();

      test("is the vendor's group exactly", () => {
        expect(output.lines).toEqual([...VENDOR_ROWS].sort());
        expect(output.groups).toEqual([expect.objectContaining({ vpc: undefined, groupName: undefined })]);
        expect(output.groups[0].tags).toEqual({ 'cluster-firewall:role': 'nodes' });
      });

      test('lists what is open to the world, and says that it is in the default VPC', () => {
        expect(output.warningIds).toEqual(['default-vpc', 'old-edition', 'open-to-world']);
        expect(output.warning('open-to-world')).toContain(
          '(0.0.0.0/0): tcp 22, tcp 2376, tcp 6443 from adminClients to nodes; ' +
            'tcp 80, tcp 443, tcp 30000-32767, udp 30000-32767 from workloadClients to nodes.',
        );
      });
    });

    test('gets what its table lacks from Rke2Rules', () => {
      const fixture = framework.emptyStack();
      const nodes = Hosts.securityGroup(
        new RancherNodesSecurityGroup(fixture.stack, 'Nodes', { ...fixture.vpc(), version: '2.12' }),
      );
      new framework.lib.Rke2Rules(fixture.stack, 'Rke2', { server: nodes, agent: nodes, cni: 'cilium' });
      expect(fixture.synth().lines).toEqual(
        expect.arrayContaining(['nodes in tcp 4240 nodes', 'nodes in icmp 8/0 nodes']),
      );
    });

    test('takes a name and a description', () => {
      const { groups, construct } = synth({ securityGroupName: 'rancher-nodes', description: 'R&D nodes' });
      expect(groups[0]).toMatchObject({ groupName: 'rancher-nodes', description: 'R&D nodes' });
      expect(construct.nodes).toBe(construct);
    });
  });
});
