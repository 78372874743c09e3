import { ruleLine } from '../support/firewall';
import { synthOne } from '../support/fixture';
import { FRAMEWORKS } from '../support/frameworks';
import { openings, transcribed } from '../support/tables';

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

describe.each(FRAMEWORKS)('RancherNodesSecurityGroup in $name', (framework) => {
  const { Hosts, RancherNodesSecurityGroup } = framework.lib;
  const synth = (props?: any) => synthOne(framework, 'RancherNodesSecurityGroup', props);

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

  test('from 2.12 is the seventeen rows of that table, with a world that has IPv6', () => {
    const expected = `
      nodes in  tcp     22,80,443,2376,6443,8443                        0.0.0.0/0,::/0
      nodes in  tcp,udp 30000-32767                                     0.0.0.0/0,::/0
      nodes in  tcp     179,2379-2380,5473,9345,9796,10250-10252,10256 nodes
      nodes in  udp     4789,8472                                       nodes
      nodes out all     all                                             0.0.0.0/0,::/0`;
    const output = synth({ version: '2.12' });
    expect(output.lines).toEqual(transcribed(expected).map(ruleLine).sort());
    expect(output.warning('open-to-world')).toContain(
      '(0.0.0.0/0 and ::/0): tcp 22, tcp 2376, tcp 6443, tcp 8443 from',
    );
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

  test("keeps the cluster's own traffic when its clients are narrowed", () => {
    const output = synth({ adminClients: Hosts.cidrs('192.0.2.0/24'), workloadClients: Hosts.none() });
    const expected = `
      nodes in  tcp      22,2376,6443                192.0.2.0/24
      nodes in  tcp      80,443,6443                 nodes
      nodes in  tcp,udp  30000-32767                 nodes
      nodes in  tcp      2379-2380,10250-10252,10256 nodes
      nodes in  udp      4789,8472                   nodes
      nodes out all      all                         0.0.0.0/0`;
    expect(openings(output.rules)).toEqual(openings(transcribed(expected)));
    expect(output.warningIds).toEqual(['old-edition']);
  });

  test('warns only of the clients that were not narrowed', () => {
    const warning = synth({ adminClients: Hosts.cidrs('192.0.2.0/24') }).warning('open-to-world');
    expect(warning).toContain('tcp 443');
    expect(warning).not.toMatch(/tcp (22|2376|6443)/);
  });

  test('lets nodes reach each other when outbound is closed', () => {
    const outbound = synth({ allowAllOutbound: false }).rules.filter((rule) => rule.direction === 'out');
    const expected = `
      nodes out tcp 80,443,2379-2380,6443,10250-10252,10256,30000-32767 nodes
      nodes out udp 4789,8472,30000-32767 nodes`;
    expect(openings(outbound)).toEqual(openings(transcribed(expected)));
  });

  test("puts ACLs on the nodes' subnets", () => {
    const output = synth((fixture) => ({
      nodes: Hosts.subnets(fixture.subnet('a', '10.0.0.0/24'), fixture.subnet('b', '10.0.5.0/24')),
      networkAcls: true,
      allowAllOutbound: false,
    }));
    expect(output.groups).toHaveLength(1);
    expect(output.aclLines('a')).toEqual(expect.arrayContaining(['in 6 22 0.0.0.0/0', 'out 17 1024-65535 0.0.0.0/0']));
    expect(output.aclLines('b')).toEqual(
      expect.arrayContaining(['in 6 1024-65535 10.0.0.0/24', 'out 6 443 10.0.0.0/24']),
    );
  });

  test('lets dual-stack nodes reach their own API, since the IPv4 world does not hold them', () => {
    const ownRules = (adminClients: unknown) =>
      synth((fixture) => ({
        nodes: Hosts.subnets(fixture.subnet('a', '10.0.0.0/24', '2001:db8::/64')),
        adminClients,
      })).lines.filter((line) => line === 'nodes in tcp 6443 nodes');
    expect(ownRules(undefined)).toHaveLength(1);
    expect(ownRules(Hosts.union(Hosts.anywhere(), Hosts.anywhereIpv6()))).toHaveLength(0);
  });

  test('can be narrowed in two steps, of which the first only adds rules and the second only removes them', () => {
    const office = Hosts.cidrs('192.0.2.0/24');
    const [first, between, last] = [undefined, Hosts.union(Hosts.anywhere(), office), office].map(
      (adminClients) => synth({ adminClients }).lines,
    );
    expect(between).toEqual(expect.arrayContaining([...first, ...last]));
  });

  test('takes a name and a description', () => {
    const { groups, construct } = synth({ securityGroupName: 'rancher-nodes', description: 'R&D nodes' });
    expect(groups[0]).toMatchObject({ groupName: 'rancher-nodes', description: 'R&D nodes' });
    expect(construct.nodes).toBe(construct);
  });

  test.each([
    [{ securityGroupName: 'sg-nodes' }, /Test\/Rules: securityGroupName: "sg-nodes" starts with sg-/],
    [{ securityGroupName: 'Default' }, /securityGroupName: "Default" is the name of the VPC's own group/],
    [{ securityGroupName: '' }, /securityGroupName: "" has 0 characters/],
    [{ description: 'a > b' }, /Test\/Rules: description: "a > b" has ">", which EC2 refuses/],
    [{ description: 'x'.repeat(256) }, /has 256 characters. EC2 takes 1 to 255/],
    [{ securityGroupName: 'rancher-nodes', tags: { 'rancher-nodes': 'x' } }, /node driver would take it for its own/],
  ])('refuses bad naming %#', (props, message) => {
    expect(() => synth(props)).toThrow(message);
  });
});
