import { type Output, synthOne } from '../support/fixture';
import { FRAMEWORKS } from '../support/frameworks';
import { queueMatrix } from '../vendors/matrix';

const rulesOf = ({ rules }: Output) => rules.map((rule) => JSON.stringify({ ...rule, description: undefined }));

describe.each(FRAMEWORKS)('upgradeFrom in $name', (framework) => {
  const { Cni, Hosts } = framework.lib;
  const office = Hosts.cidrs('192.0.2.0/24');

  // The props of both versions, of the old alone, and of the new alone.
  test.each<[string, string, string, object, object?, object?]>([
    ['RancherNodesSecurityGroup', '2.0', '2.12', { adminClients: office }],
    ['RancherClusterRules', '2.0', '2.15', { ingressClients: office, nodeDriver: true }, {}, { cni: Cni.CALICO }],
    ['OpenShiftClusterRules', '1.5', '3.11', { apiPort: 443 }, { embeddedEtcd: true }, { crio: true }],
    ['OpenShiftMasterRules', '3.11', '4.22', { worker: office }, { dnsPort: 53 }, { ipsec: true }],
    ['AcmHubSpokeRules', '2.12', '2.17', { bareMetal: true }],
    ['SubmarinerRules', '0.13', '0.18', { remoteGateways: office, globalnet: true }],
    ['MatrixRules', '3.9', '3.10', { matrix: queueMatrix(framework.lib) }],
  ])(
    '%s from %s to %s has the rules of both, under the IDs of both',
    (construct, from, to, shared, old = {}, fresh = {}) => {
      const synth = (props: object) => synthOne(framework, construct, { ...shared, allowAllOutbound: false, ...props });
      const before = synth({ version: from, ...old });
      const during = synth({ version: to, upgradeFrom: from, ...old, ...fresh });
      const after = synth({ version: to, ...fresh });

      expect(after.lines).not.toEqual(before.lines);
      expect(new Set(rulesOf(during))).toEqual(new Set([...rulesOf(before), ...rulesOf(after)]));
      expect([during.groups, after.groups]).toEqual([before.groups, before.groups]);
    },
  );

  test('lists a flow of both versions once, with the new citation', () => {
    const { flows } = synthOne(framework, 'OpenShiftClusterRules', { version: '4.22', upgradeFrom: '3.11' }).construct;
    const citations = (port: number) =>
      flows
        .filter((flow) => flow.fromPort === port && flow.source === 'master' && flow.destination === 'master')
        .map((flow) => flow.citation);
    expect(citations(2379)).toEqual([expect.stringMatching(/^OpenShift 4\.22/)]);
    expect(citations(4789)).toEqual([expect.stringMatching(/^OpenShift 3\.11/)]);
  });
});
