import { core } from '../support/core';
import { type Fixture, type Output, synthOne } from '../support/fixture';

describe('security groups', () => {
  const { Hosts, Ports } = core.lib;
  const acm = (props?: object | ((fixture: Fixture) => object)) => synthOne(core, 'AcmHubSpokeRules', props);
  const peersOf443 = (output: { lines: string[] }) =>
    output.lines.filter((line) => line.startsWith('hub in tcp 443 ')).map((line) => line.slice(15));
  const toHub = (ports: unknown[], purpose = 'Test', source = Hosts.cidrs('192.0.2.1')) => ({
    source,
    destination: Hosts.role('hub'),
    ports,
    purpose,
  });
  const ranges = (count: number) => Array.from({ length: count }, (_, at) => `10.1.${at}.0/24`);

  describe('parties', () => {
    test('ranges are trimmed, made canonical and rid of repeats, but never merged', () => {
      const spokes = Hosts.cidrs(' 10.0.0.0/24\r\n', '10.0.0.0/24', '10.0.1.0/24', '10.0.1.9', '2001:DB8:0::/48');
      expect(peersOf443(acm({ spokes }))).toEqual(['10.0.0.0/24', '10.0.1.0/24', '10.0.1.9/32', '2001:db8::/48']);
    });

    test('a role in subnets gets a group, and rules name the group', () => {
      const output = acm((fixture) => ({ spokes: Hosts.subnets(fixture.subnet('a', '10.0.0.0/24')) }));
      expect(peersOf443(output)).toEqual(['spokes']);
      expect(output.acls).toEqual([]);
    });

    test('an outside party in subnets is named by their ranges, unless it has a group', () => {
      const subnet = Hosts.subnet('subnet-1', '10.0.0.0/24', '2001:db8::/64');
      const props = (hostedClusters: unknown) => ({ spokes: Hosts.none(), hostedClusters });
      expect(peersOf443(acm(props(subnet)))).toEqual(['10.0.0.0/24', '2001:db8::/64']);
      expect(peersOf443(acm(props(Hosts.union(subnet, Hosts.peerGroup('sg-1')))))).toEqual(['sg-1']);
    });

    test('a union is all of its parts', () => {
      const output = acm((fixture) => ({
        spokes: Hosts.union(
          Hosts.securityGroup(fixture.group('mine')),
          Hosts.prefixList('pl-1', 3),
          Hosts.cidrs('::1'),
        ),
      }));
      expect(peersOf443(output)).toEqual(['::1/128', 'mine', 'pl-1']);
      expect(output.lines).toContain('mine in tcp 6443 hub');
    });

    test.each([
      ['Hosts.none()', () => Hosts.none(), /spokes: .* was given nobody/],
      ['an empty list', () => Hosts.cidrs(), /spokes: .* was given nobody/],
      ['a peer group', () => Hosts.peerGroup('sg-1'), /spokes: .* lives elsewhere/],
    ])('a role given %s has no group, and says why', (_, spokes, message) => {
      const output = acm({ spokes: spokes() });
      expect(output.groups.map((group) => group.name)).toEqual(['hub']);
      expect(() => output.construct.spokes).toThrow(message);
    });

    test('a role given two groups gets rules on both, and has no one group to read', () => {
      const output = acm((it) => ({
        hub: Hosts.union(Hosts.securityGroup(it.group('a')), Hosts.securityGroup(it.group('b'))),
      }));
      expect(output.lines).toEqual(
        expect.arrayContaining(['a in tcp 443 spokes', 'b in tcp 443 spokes', 'spokes in tcp 443 b']),
      );
      expect(() => output.construct.hub).toThrow(/hub: the role was given 2 security groups/);
    });
  });

  describe('outbound', () => {
    const outbound = (props: object) => acm(props).lines.filter((line) => line.startsWith('hub out'));

    test('is open for IPv6 only once a party has an IPv6 range', () => {
      expect(outbound({})).toEqual(['hub out all 0.0.0.0/0']);
      expect(outbound({ bmc: Hosts.anywhereIpv6() })).toEqual(['hub out all 0.0.0.0/0', 'hub out all ::/0']);
    });

    test('stays closed for a group that has no outbound flow', () => {
      expect(outbound({ spokes: Hosts.none(), allowAllOutbound: false })).toEqual([]);
    });

    test("of a user's closed group gets the documented flows, never allow-all", () => {
      const { lines } = acm((fixture) => ({ hub: Hosts.securityGroup(fixture.group('mine')) }));
      expect(lines.filter((line) => line.startsWith('mine out'))).toEqual([
        'mine out tcp 443 spokes',
        'mine out tcp 6443 spokes',
      ]);
    });
  });

  describe('extraFlows', () => {
    test("are compiled like the vendor's, in each form of Ports", () => {
      const ports = [
        Ports.udpRange(5, 9),
        Ports.icmp(),
        Ports.icmp(8),
        Ports.protocol(50),
        Ports.protocol(6),
        Ports.allTraffic(),
      ];
      const output = acm({ spokes: Hosts.none(), extraFlows: [toHub(ports)] });
      expect(output.lines.filter((line) => line.startsWith('hub in'))).toEqual(
        ['50', 'all', 'icmp -1/-1', 'icmp 8/-1', 'tcp 0-65535', 'udp 5-9'].map(
          (traffic) => `hub in ${traffic} 192.0.2.1/32`,
        ),
      );
      expect(output.construct.flows).toContainEqual({
        source: 'extraFlows[0].source',
        destination: 'hub',
        protocol: '50',
        purpose: 'Test',
        citation: 'extraFlows[0] of Test/Rules',
      });
    });

    test('have both kinds of ICMP between groups in a dual-stack subnet', () => {
      const { lines } = synthOne(core, 'AcmHubSpokeRules', (fixture) => ({
        hub: Hosts.subnets(fixture.subnet('a', '10.0.0.0/24', '2001:db8::/64')),
        extraFlows: [
          { source: Hosts.role('spokes'), destination: Hosts.role('hub'), ports: [Ports.icmp(8)], purpose: 'Ping' },
        ],
      }));
      expect(lines.filter((line) => line.includes('icmp'))).toEqual([
        'hub in icmp 8/-1 spokes',
        'hub in icmpv6 128/-1 spokes',
      ]);
    });

    test('turn ICMP into ICMPv6 for an IPv6 range', () => {
      const { lines } = acm({ extraFlows: [toHub([Ports.icmp(8, 0), Ports.icmp()], 'Ping', Hosts.cidrs('::1'))] });
      expect(lines.filter((line) => line.includes('icmp'))).toEqual([
        'hub in icmpv6 -1/-1 ::1/128',
        'hub in icmpv6 128/0 ::1/128',
      ]);
    });
  });

  describe('descriptions', () => {
    const descriptionOf = (...purposes: string[]) => {
      const { rules } = acm({ extraFlows: purposes.map((purpose) => toHub([Ports.tcp(7)], purpose)) });
      return rules.filter((rule) => rule.from === 7).map((rule) => rule.description);
    };

    test('give the first purpose in sort order', () => {
      expect(descriptionOf('b', 'a', 'c')).toEqual(['a']);
    });

    test("are made to fit EC2's characters and length", () => {
      expect(descriptionOf('Café -> "R&D"\n監視')).toEqual(['Cafe - R and D']);
      expect(descriptionOf('監視')).toEqual([undefined]);
      expect(descriptionOf('x'.repeat(300))).toEqual(['x'.repeat(255)]);
    });
  });

  describe('IDs', () => {
    const idsOf = ({ rules }: Output) => rules.map((rule) => rule.id).sort();

    test('stay when a peer is added', () => {
      const before = idsOf(acm({ spokes: Hosts.cidrs('10.0.11.1'), allowAllOutbound: false }));
      const after = idsOf(acm({ spokes: Hosts.cidrs('10.0.1.11', '10.0.11.1'), allowAllOutbound: false }));
      expect(after).toEqual(expect.arrayContaining(before));
      expect([before.length, after.length]).toEqual([4, 8]);
    });
  });

  describe('quota', () => {
    test('holds 30 spokes, and names the group, the direction, the count and the way out at 31', () => {
      expect(peersOf443(acm({ spokes: Hosts.cidrs(...ranges(30)) }))).toHaveLength(30);
      expect(() => acm({ spokes: Hosts.cidrs(...ranges(31)) })).toThrow(
        /^Test\/Rules: security group Test\/Rules\/hub needs 62 inbound IPv4 rules, and the quota is 60 \(spokes: 62\).*quotas\.rulesPerGroup/,
      );
    });

    test('can be raised', () => {
      expect(peersOf443(acm({ spokes: Hosts.cidrs(...ranges(31)), quotas: { rulesPerGroup: 62 } }))).toHaveLength(31);
    });

    test('counts outbound rules', () => {
      expect(() => acm({ bmc: Hosts.cidrs(...ranges(61)), allowAllOutbound: false })).toThrow(
        /hub needs 6\d outbound IPv4/,
      );
    });

    test('counts each family apart, and a group against both', () => {
      const ipv6 = Hosts.cidrs(...ranges(30).map((_, at) => `2001:db8:${at}::/48`));
      expect(peersOf443(acm({ spokes: Hosts.union(ipv6, Hosts.cidrs(...ranges(30))) }))).toHaveLength(60);
      expect(() => acm({ spokes: Hosts.union(ipv6, Hosts.peerGroup('sg-1')) })).toThrow('62 inbound IPv6 rules');
    });

    test('counts a prefix list at its greatest stated size', () => {
      const spokes = Hosts.union(Hosts.prefixList('pl-1', 1), Hosts.prefixList('pl-1', 31));
      expect(() => acm({ spokes })).toThrow('62 inbound IPv4 rules');
    });
  });
});
