import { firewallLines } from './support/firewall';
import { type Fixture, type Framework, synthOne } from './support/fixture';
import { FRAMEWORKS } from './support/frameworks';
import { SCENARIOS } from './support/scenarios';

function comparable(framework: Framework, construct: string, props: (lib: any, fixture: Fixture) => object) {
  const output = synthOne(framework, construct, (fixture) => props(framework.lib, fixture));
  return {
    groups: output.groups
      .filter(({ tags }) => 'cluster-firewall:role' in tags)
      .map(({ description, tags, vpc }) => ({ description, tags, vpc }))
      .sort((a, b) => a.description.localeCompare(b.description)),
    ruleCount: output.rules.length,
    lines: firewallLines(output),
    warnings: output.warnings.map((text) => text.replace(/\[ack(nowledge)?:/, '')).sort(),
    flows: output.construct.flows,
  };
}

function expectParity(construct: string, props: (lib: any, fixture: Fixture) => object) {
  const [cdk, cdktf] = FRAMEWORKS.map((framework) => comparable(framework, construct, props));
  expect(cdk.ruleCount).toBeGreaterThan(0);
  expect(cdktf).toEqual(cdk);
}

describe.each([true, false])('both frameworks give the same rules with allowAllOutbound: %s', (allowAllOutbound) => {
  test.each(Object.keys(SCENARIOS))('%s', (construct) => {
    expectParity(construct, (lib, fixture) => ({ ...SCENARIOS[construct](lib, fixture), allowAllOutbound }));
  });

  test.each([
    ['RancherNodesSecurityGroup', ['nodes']],
    ['RancherClusterRules', ['server', 'etcd', 'controlPlane', 'worker']],
    ['OpenShiftClusterRules', ['master', 'worker']],
    ['OpenShiftMasterRules', ['master', 'worker']],
    ['OpenShiftWorkerRules', ['worker', 'master']],
    ['AcmHubSpokeRules', ['hub', 'spokes']],
  ])('%s with dual-stack ACLs', (construct, roles) => {
    expectParity(construct, ({ Hosts, Ports }, fixture) => ({
      ...Object.fromEntries(
        roles.map((role, at) => [
          role,
          Hosts.subnets(fixture.subnet(role, `10.0.${at}.0/24`, `2001:db8:0:${at}::/64`)),
        ]),
      ),
      extraFlows: [
        {
          source: Hosts.role(roles[0]),
          destination: Hosts.cidrs('192.0.2.0/24', '2001:db8:9::/48'),
          ports: [Ports.icmp(8), Ports.protocol(50)],
          purpose: 'Test',
        },
      ],
      networkAcls: true,
      allowAllOutbound,
      quotas: { entriesPerAcl: 40 },
    }));
  });
});

test('both entry points export the same names', () => {
  const [cdk, cdktf] = FRAMEWORKS.map(({ lib }) => Object.keys(lib).sort());
  const enums = ['CableDriver', 'Cni', 'Distribution', 'Encapsulation', 'Encryption', 'HostedPublishing'];
  expect(cdk).toEqual(
    [
      ...Object.keys(SCENARIOS),
      'HostSet',
      'Hosts',
      'MatrixFile',
      'Ports',
      'RancherServerRequirements',
      ...enums,
    ].sort(),
  );
  expect(cdktf).toEqual(cdk);
});
