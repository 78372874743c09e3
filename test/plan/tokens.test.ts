// Values that are known only at deployment. Each framework has its own kind.
import { type Fixture, type Output, synthOne } from '../support/fixture';
import { FRAMEWORKS } from '../support/frameworks';

describe.each(FRAMEWORKS)('tokens in $name', (framework) => {
  const { Hosts, Ports } = framework.lib;
  const acm = (props: object | ((fixture: Fixture) => object)) => synthOne(framework, 'AcmHubSpokeRules', props);
  const toHub = (purpose: string, source = Hosts.cidrs('192.0.2.1')) => ({
    source,
    destination: Hosts.role('hub'),
    ports: [Ports.tcp(7)],
    purpose,
  });
  const peersOf443 = ({ rules }: Output) =>
    rules
      .filter((rule) => rule.group === 'hub' && rule.direction === 'in' && rule.from === 443)
      .map(({ peer }) => peer);

  test('a token is one peer however often it is read, and a lazy text is that text', () => {
    const output = acm((fixture) => {
      const range = fixture.parameter('Range');
      return { spokes: Hosts.cidrs(range, fixture.lazy(range), fixture.lazy('10.0.0.1'), '10.0.0.1/32') };
    });
    expect(peersOf443(output)).toHaveLength(2);
    expect(peersOf443(output)).toContain('10.0.0.1/32');
  });

  test('a token from ipv6Cidrs goes in the IPv6 field', () => {
    const { raw, lines } = acm((fixture) => ({ spokes: Hosts.ipv6Cidrs(fixture.parameter('Range')) }));
    expect(JSON.stringify(raw)).toMatch(/"CidrIpv6":\{"Ref":"Range"\}|"cidr_ipv6":"\$\{var\.Range\}"/);
    expect(lines).toContain('hub out all ::/0');
  });

  test('a description that looks like a token is never evaluated', () => {
    const descriptionOf = (purpose: string) =>
      acm({ extraFlows: [toHub(purpose)] }).rules.flatMap((rule) => (rule.from === 7 ? rule.description : []));
    expect(descriptionOf('{{resolve:ssm:secret}}')).toEqual(['{ {resolve:ssm:secret}}']);
    expect(descriptionOf('${file(x)}')).toEqual([framework.name === 'CDK' ? '${file(x)}' : '$${file(x)}']);
  });

  test("IDs depend on neither purposes, positions nor tokens' numbers", () => {
    const idsOf = ({ rules }: Output) => rules.flatMap((rule) => rule.id ?? []).sort();
    const ids = (names: string[], purpose: string) =>
      idsOf(
        acm((it) => ({
          extraFlows: names.map((name) => toHub(purpose, Hosts.cidrs(it.parameter(name)))),
        })),
      );
    expect(ids(['A', 'B'], 'One')).toEqual(ids(['B', 'A'], 'Another'));
  });

  test('Hosts.covering refuses tokens', () => {
    const refusal = (listOf: (fixture: Fixture) => string[]) => () =>
      acm((fixture) => ({ spokes: Hosts.covering(25, listOf(fixture)) }));
    expect(refusal((fixture) => [fixture.parameter('Spoke')])).toThrow(
      /^Test\/Rules: spokes: .* is a token.*Hosts\.union/,
    );
    expect(refusal((fixture) => fixture.listParameter('Spokes'))).toThrow('is a list token');
  });

  describe('network ACLs', () => {
    const withToken = (...ranges: string[]) =>
      acm((fixture) => ({
        hub: Hosts.subnets(fixture.subnet('a', '10.0.0.0/24')),
        spokes: Hosts.cidrs(...ranges, fixture.parameter('Spokes')),
        networkAcls: true,
        allowAllOutbound: false,
      }));

    test('hold a token range as it is', () => {
      expect(withToken().aclLines('a')).toContainEqual(expect.stringMatching(/^in 6 443 (Spokes|\$\{var\.Spokes\})$/));
    });

    test('past the quota, say so if tokens keep entries from merging', () => {
      const ranges = Array.from({ length: 9 }, (_, at) => `172.24.${at * 2}.0/24`);
      expect(() => withToken(...ranges)).toThrow('2 of the entries are for tokens');
    });
  });
});
