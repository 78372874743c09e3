import { core } from '../support/core';
import { type Output, synthOne } from '../support/fixture';
import { PLATFORM_OF } from '../support/registry';
import { queueMatrix } from '../vendors/matrix';

const rulesOf = ({ rules }: Output) => rules.map((rule) => JSON.stringify({ ...rule, description: undefined }));

/** From each edition of each platform to each later one. */
const EVERY_UPGRADE = Object.entries(PLATFORM_OF).flatMap(([construct, { editions }]) =>
  editions.flatMap((from, at) => editions.slice(at + 1).map((to) => [construct, from.version!, to.version!])),
);

/** Gives the stack before and after the upgrade. `old` and `fresh` are the props that only one of the versions has. */
function expectRulesOfBoth(construct: string, from: string, to: string, shared = {}, old = {}, fresh = {}) {
  const synth = (props: object) => synthOne(core, construct, { ...shared, allowAllOutbound: false, ...props });
  const before = synth({ version: from, ...old });
  const during = synth({ version: to, upgradeFrom: from, ...old, ...fresh });
  const after = synth({ version: to, ...fresh });

  expect(new Set(rulesOf(during))).toEqual(new Set([...rulesOf(before), ...rulesOf(after)]));
  expect([during.groups, after.groups]).toEqual([before.groups, before.groups]);
  return { before, after };
}

describe('upgradeFrom', () => {
  const { Cni, Hosts } = core.lib;
  const office = Hosts.cidrs('192.0.2.0/24');

  // The props of both versions, of the old alone, and of the new alone.
  test.each<[string, string, string, object, object?, object?]>([
    ['RancherNodesSecurityGroup', '2.0', '2.12', { adminClients: office }],
    ['RancherClusterRules', '2.0', '2.15', { ingressClients: office, nodeDriver: true }, {}, { cni: Cni.CALICO }],
    ['OpenShiftClusterRules', '1.5', '3.11', { apiPort: 443 }, { embeddedEtcd: true }, { crio: true }],
    ['OpenShiftMasterRules', '3.11', '4.22', { worker: office }, { dnsPort: 53 }, { ipsec: true }],
    ['AcmHubSpokeRules', '2.12', '2.17', { bareMetal: true }],
    ['SubmarinerRules', '0.13', '0.18', { remoteGateways: office, globalnet: true }],
    ['MatrixRules', '3.9', '3.10', { matrix: queueMatrix(core.lib) }],
  ])(
    '%s from %s to %s has the rules of both, under the IDs of both',
    (construct, from, to, shared, old = {}, fresh = {}) => {
      const { before, after } = expectRulesOfBoth(construct, from, to, shared, old, fresh);
      expect(after.lines).not.toEqual(before.lines);
    },
  );

  test.each(EVERY_UPGRADE)('and so has %s from %s to %s with no other props', (construct, from, to) => {
    expectRulesOfBoth(construct, from, to);
  });

  test('lists a flow of both versions once, with the new citation', () => {
    const { flows } = synthOne(core, 'OpenShiftClusterRules', { version: '4.22', upgradeFrom: '3.11' }).construct;
    const citations = (port: number) =>
      flows
        .filter((flow) => flow.fromPort === port && flow.source === 'master' && flow.destination === 'master')
        .map((flow) => flow.citation);
    expect(citations(2379)).toEqual([expect.stringMatching(/^OpenShift 4\.22/)]);
    expect(citations(4789)).toEqual([expect.stringMatching(/^OpenShift 3\.11/)]);
  });
});
