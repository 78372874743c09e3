import { synthOne } from '../support/fixture';
import { FRAMEWORKS } from '../support/frameworks';
import { openings, placed, transcribed } from '../support/tables';
import { ACM_TABLE, DISCONNECTED_ROWS } from '../vendors/acm';

const OUTSIDE = {
  channelSource: '192.0.2.1/32',
  objectStore: '192.0.2.2/32',
  imageRegistry: '192.0.2.3/32',
  bmc: '192.0.2.4/32',
  libvirtHost: '192.0.2.5/32',
  hostedClusters: '192.0.2.6/32',
  cloudApi: '192.0.2.7/32',
};

describe.each(FRAMEWORKS)('AcmHubSpokeRules in $name', (framework) => {
  const { Hosts } = framework.lib;
  const synth = (props: object) =>
    synthOne(framework, 'AcmHubSpokeRules', {
      version: '2.6',
      ...placed(Hosts, OUTSIDE),
      allowAllOutbound: false,
      ...props,
    });

  test.each([
    [{}, ''],
    [{ disconnected: true }, DISCONNECTED_ROWS],
  ])("with %j, opens the vendor's tables and nothing else", (props, moreRows) => {
    const output = synth(props);
    expect(openings(output.rules)).toEqual(openings(transcribed(ACM_TABLE + moreRows, OUTSIDE)));
    expect(output.warnings).toEqual([]);
  });

  test.each([
    ['hub', 'spokes'],
    ['spokes', 'hub'],
  ])('builds the %s alone, with the %s given as ranges', (own, other) => {
    const ranges = ['10.1.0.0/16', '10.2.0.0/16'];
    const output = synth({ [other]: Hosts.cidrs(...ranges) });
    const expected = transcribed(ACM_TABLE, { ...OUTSIDE, [other]: ranges }).filter((rule) => rule.group === own);
    expect(output.groups.map((group) => group.name)).toEqual([own]);
    expect(openings(output.rules)).toEqual(openings(expected));
    expect(() => output.construct[other]).toThrow(new RegExp(`^Test/Rules: ${other}: .*lives elsewhere`));
  });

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
