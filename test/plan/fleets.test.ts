import { holds } from '../support/addresses';
import { core } from '../support/core';
import { type Fixture, type Output, synthOne } from '../support/fixture';

/** /28s with gaps between them, in no order. */
const scattered = (count: number) =>
  Array.from({ length: count }, (_, at) => (at * 7919) % 2 ** 19).map(
    (slot) => `10.${slot >> 11}.${(slot >> 3) & 255}.${(slot & 7) * 32}/28`,
  );
const blocks = (count: number, step: number, second = 24) =>
  Array.from({ length: count }, (_, at) => `172.${second}.${at * step}.0/24`);
const admitted = ({ rules }: Output) =>
  rules
    .filter((rule) => rule.direction === 'in' && rule.from === 443)
    .map(({ peer }) => peer)
    .sort();

describe('fleets', () => {
  const { Hosts, AcmHubSpokeRules } = core.lib;
  const hub = (props: object | ((fixture: Fixture) => object)) =>
    synthOne(core, 'AcmHubSpokeRules', (fixture) => ({
      version: '2.6',
      ...(typeof props === 'function' ? props(fixture) : props),
    }));
  const withAcl = (props: object) =>
    hub((fixture) => ({
      hub: Hosts.subnets(fixture.subnet('a', '192.168.0.0/24')),
      networkAcls: true,
      allowAllOutbound: false,
      ...props,
    }));

  describe('Hosts.covering', () => {
    test('fits 3,500 spokes into a group, and warns with the count of other addresses', () => {
      const spokes = scattered(3500);
      const output = hub({ spokes: Hosts.covering(25, spokes) });
      const cover = admitted(output);
      const others = cover.reduce((sum, range) => sum + 2 ** (32 - Number(range.split('/')[1])), 0) - 3500 * 16;
      expect(cover.length).toBeLessThanOrEqual(25);
      expect(spokes.filter((spoke) => !cover.some((range) => holds(range, spoke)))).toEqual([]);
      expect(output.warning('extra-addresses')).toContain(
        `of spokes allows ${others.toLocaleString('en-US')} other IPv4 addresses`,
      );
    });

    test('is optimal where joining the cheapest pair first is not', () => {
      // Joining the first two admits 1 and is not enough. Joining the last two admits 2, and takes in the third for free.
      const spokes = ['192.0.2.0/31', '192.0.2.2', '192.0.2.16/29', '192.0.2.24/31', '192.0.2.28/30'];
      const output = hub({ spokes: Hosts.covering(3, spokes) });
      expect(admitted(output)).toEqual(['192.0.2.0/31', '192.0.2.16/28', '192.0.2.2/32']);
      expect(output.warning('extra-addresses')).toContain('allows 2 other IPv4 addresses');
    });

    test('does not warn when it admits nobody else', () => {
      const output = hub({ spokes: Hosts.covering(2, [...blocks(32, 1), ' 172.24.3.7 ', '192.0.2.1']) });
      expect(admitted(output)).toEqual(['172.24.0.0/19', '192.0.2.1/32']);
      expect(output.warnings).toEqual([]);
    });

    test('covers each family apart, and counts IPv6 addresses exactly', () => {
      const output = hub({
        spokes: Hosts.covering(1, ['192.0.2.0', '192.0.2.2/31', '2001:db8::1', '2001:DB8:0:1::/64']),
      });
      expect(admitted(output)).toEqual(['192.0.2.0/30', '2001:db8::/63']);
      expect(output.warning('extra-addresses')).toContain(
        '1 other IPv4 address and 18,446,744,073,709,551,615 other IPv6 addresses',
      );
    });

    test("counts each of a party's coverings", () => {
      const sites = ['192.0.2', '198.51.100'].map((site) => Hosts.covering(1, [`${site}.0`, `${site}.3`]));
      expect(hub({ spokes: Hosts.union(...sites) }).warning('extra-addresses')).toContain(
        'allows 2 other IPv4 addresses, and another 2 other',
      );
    });

    test('says so when it comes to the whole world', () => {
      const spokes = Hosts.covering(1, ['10.0.0.0/8', '192.168.0.0/16']);
      expect(hub({ spokes }).warningIds).toEqual(['extra-addresses', 'open-to-world']);
      expect(hub({ spokes, acknowledge: ['cluster-firewall:extra-addresses'] }).warningIds).toEqual(['open-to-world']);
    });

    test('of no ranges is nobody', () => {
      expect(admitted(hub({ spokes: Hosts.covering(25, []) }))).toEqual([]);
    });

    test('takes the list as it was when called', () => {
      const list = ['192.0.2.1'];
      const spokes = Hosts.covering(5, list);
      list.push('192.0.2.9');
      expect(admitted(hub({ spokes }))).toEqual(['192.0.2.1/32']);
    });

    test.each([
      [0, ['192.0.2.1'], 'maxRanges: 0 is out of range. Give a whole number from 1 to 1000.'],
      [2.5, ['192.0.2.1'], 'maxRanges: 2.5 is not a whole number'],
      [1001, ['192.0.2.1'], 'maxRanges: 1001 is out of range'],
      ['25', ['192.0.2.1'], 'maxRanges: "25" is a string, not a number'],
      [25, '192.0.2.1', '"192.0.2.1" is not a list'],
      [25, [['192.0.2.1']], 'it is a list, not a string'],
      [25, ['192.0.2.1/24'], '"192.0.2.1/24" has host bits set'],
      [25, ['192.0.02.1'], '"192.0.02.1" is not a valid address range'],
    ])('refuses %j and %j', (maxRanges, cidrs, message) => {
      expect(() => hub({ spokes: Hosts.covering(maxRanges, cidrs) })).toThrow(
        `Test/Rules: spokes${message.startsWith('maxRanges') ? '.' : ': '}${message}`,
      );
    });
  });

  describe('a quota error', () => {
    test('proposes the covering that fits with room for an update, and says what it would allow', () => {
      // One /20 around eight of the 32 saves seven ranges, and admits the eight /24s between them.
      expect(() => hub({ spokes: Hosts.cidrs(...blocks(32, 2)) })).toThrow(
        'Test/Rules: security group Test/Rules/hub needs 64 inbound IPv4 rules, and the quota is 60 (spokes: 64). ' +
          'Give the ranges of spokes as Hosts.covering(25, [...]), which would allow 2,048 other IPv4 addresses too. ' +
          'That fits, with room for 5 more ranges during an update. Or you can give fewer ranges',
      );
    });

    test('counts 35,000 spokes', () => {
      expect(() => hub({ spokes: Hosts.cidrs(...scattered(35_000)) })).toThrow(/needs 70000 inbound.*covering\(25, /);
    });

    test('says when ranges merge without admitting anybody', () => {
      expect(() => hub({ spokes: Hosts.cidrs(...blocks(32, 1)) })).toThrow(
        'Hosts.covering(25, [...]), which would allow no other address.',
      );
    });

    test('starts again from the listed ranges when a covering is too large', () => {
      const proposal = (spokes: unknown) => {
        try {
          return hub({ spokes });
        } catch (error) {
          return /Give the ranges.*/.exec(String(error))![0];
        }
      };
      expect(proposal(Hosts.covering(200, scattered(300)))).toBe(proposal(Hosts.cidrs(...scattered(300))));
    });

    test("leaves room for the group's other rules, and widens no party that it need not", () => {
      const props = { spokes: Hosts.cidrs(...scattered(100)), sshClients: Hosts.cidrs(...blocks(24, 2)) };
      expect(() => hub(props)).toThrow(
        /\(spokes: 200, sshClients: 24\)\. Give the ranges of spokes as Hosts\.covering\(15, [^:]*too\. That fits/,
      );
    });

    test('names each party that is too large', () => {
      const props = { spokes: Hosts.cidrs(...blocks(100, 2)), hostedClusters: Hosts.cidrs(...blocks(90, 2, 25)) };
      expect(() => hub(props)).toThrow(
        /of spokes as Hosts\.covering\(12, .* of hostedClusters as Hosts\.covering\(12, /,
      );
    });

    test('names the construct whose party it is', () => {
      const fixture = core.emptyStack();
      fixture.vpc();
      const { hub: group } = new AcmHubSpokeRules(fixture.stack, 'Owner', { spokes: Hosts.none() });
      new AcmHubSpokeRules(fixture.stack, 'Guest', {
        hub: Hosts.securityGroup(group),
        spokes: Hosts.cidrs(...blocks(40, 2)),
      });
      expect(() => fixture.synth()).toThrow(/^Test\/Owner: .*Give the ranges of Test\/Guest: spokes as/);
    });

    test('proposes for a full group what fits the ACL too', () => {
      // An ACL has room for nine spokes.
      expect(() => withAcl({ spokes: Hosts.cidrs(...scattered(100)) })).toThrow(/security group .*covering\(7, /);
      expect(withAcl({ spokes: Hosts.covering(7, scattered(100)) }).acls).toHaveLength(1);
    });

    test('proposes for a full ACL', () => {
      expect(() => withAcl({ spokes: Hosts.cidrs(...scattered(12)) })).toThrow(
        /network ACL .* needs 25 inbound entries.*covering\(7, .*quotas\.entriesPerAcl/,
      );
    });

    test.each([
      ['a prefix list', () => ({ spokes: Hosts.prefixList('pl-1', 31) })],
      [
        'ranges beside one',
        () => ({ spokes: Hosts.union(Hosts.prefixList('pl-1', 30), Hosts.cidrs(...blocks(3, 2))) }),
      ],
    ])('proposes nothing for %s', (_, props) => {
      expect(() => hub(props)).toThrow(/No Hosts\.covering would make it fit, but you can .*quotas\.rulesPerGroup/);
    });
  });
});
