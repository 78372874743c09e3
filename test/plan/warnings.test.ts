import { core } from '../support/core';
import { synthOne } from '../support/fixture';

describe('warnings', () => {
  const { Hosts, Ports } = core.lib;
  const acm = (props?: object) => synthOne(core, 'AcmHubSpokeRules', { version: '2.6', ...props });
  const rancher = (props?: object) => synthOne(core, 'RancherClusterRules', { version: '2.0', ...props });

  test('one warning names all the missing parties, and Hosts.none() silences it', () => {
    const output = rancher();
    expect(output.warningIds).toEqual(['missing-party']);
    expect(output.warnings[0]).toContain(': ingressClients, nodePortClients, uiClients.');
    expect(
      rancher({ ingressClients: Hosts.none(), nodePortClients: Hosts.none(), uiClients: Hosts.none() }).warnings,
    ).toEqual([]);
  });

  test('a party is not missing if its flows are written elsewhere', () => {
    expect(rancher({ server: Hosts.cidrs('192.0.2.1') }).warnings[0]).not.toContain('uiClients');
  });

  test('a destination is missing only when outbound is closed', () => {
    expect(acm().warnings).toEqual([]);
    expect(acm({ allowAllOutbound: false }).warning('missing-party')).toContain(
      ': channelSource, imageRegistry, objectStore.',
    );
  });

  test('any inbound flow from the world is announced', () => {
    expect(acm({ sshClients: Hosts.anywhereIpv6() }).warning('open-to-world')).toContain(
      '(::/0): tcp 22 from sshClients to hub',
    );
    expect(acm({ imageRegistry: Hosts.anywhere() }).warnings).toEqual([]);
  });

  test('a version without a table says which it took', () => {
    expect(acm({ version: '2.7' }).warning('nearest-edition')).toContain(
      'ACM "2.7" has no table of its own, so that of 2.6',
    );
    expect(acm({ version: '2.6' }).warnings).toEqual([]);
  });

  test('a construct or a flow that writes nothing says so', () => {
    const elsewhere = Hosts.cidrs('192.0.2.1');
    expect(acm({ hub: elsewhere, spokes: elsewhere }).warningIds).toEqual(['nothing-written']);
    const extraFlows = [{ source: elsewhere, destination: elsewhere, ports: [Ports.tcp(1)], purpose: 'Test' }];
    expect(acm({ extraFlows }).warning('nothing-written')).toContain('extraFlows[0]');
  });

  test('acknowledge silences the named warning alone', () => {
    const output = rancher({ ingressClients: Hosts.anywhere(), acknowledge: ['cluster-firewall:missing-party'] });
    expect(output.warningIds).toEqual(['open-to-world']);
  });
});
