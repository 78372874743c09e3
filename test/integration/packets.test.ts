import { cdk } from '../support/cdk';
import { entryLine, firewallLines, ruleLine } from '../support/firewall';
import { FRAMEWORKS } from '../support/frameworks';
import { type Program, synthProgram } from '../support/program';
import { wholeCluster } from '../support/whole-cluster';
import { TABLE_NAMES } from '../vendors';
import { Network } from './support/network';
import { surprises, trialOf } from './support/trial';

async function expectDocumentedFlowsAlone(program: Program) {
  // Both frameworks give one firewall, so the packets are sent once.
  const [firewall, other] = FRAMEWORKS.map((framework) => synthProgram(framework, program));
  expect(firewallLines(other)).toEqual(firewallLines(firewall));

  const { hosts, ports, probes, expected } = trialOf(program);
  expect(expected).toEqual(expect.arrayContaining(['lost', 'answered']));
  await Network.with(hosts, ports, async (network) => {
    // Without a firewall every probe is answered, so what is lost afterwards was lost to the firewall.
    expect(
      await surprises(
        network,
        probes,
        probes.map(() => 'answered'),
      ),
    ).toEqual([]);
    network.loadGroups(firewall);
    network.loadAcls(firewall);
    expect(await surprises(network, probes, expected)).toEqual([]);
  });
}

describe('with the groups and ACLs in nftables, documented flows connect and others do not', () => {
  test.each(TABLE_NAMES)('%s', (table) => expectDocumentedFlowsAlone(wholeCluster(table)));

  test('KUBEADM, with IP-in-IP', () => expectDocumentedFlowsAlone(wholeCluster('KUBEADM', false, { cni: 'calico' })));

  test.each(['OPENSHIFT', 'SUBMARINER', 'MATRIX'] as const)('%s, dual-stack', (table) =>
    expectDocumentedFlowsAlone(wholeCluster(table, true)),
  );
});

describe('the packet test', () => {
  const program = wholeCluster('ACM');
  const firewall = synthProgram(cdk, program);
  const { hosts, ports, probes, expected } = trialOf(program);
  const [registry] = program.constructs[0].parties.imageRegistry!.ranges!;
  const surprisesWith = (load: (network: Network) => void) =>
    Network.with(hosts, ports, (network) => {
      load(network);
      return surprises(network, probes, expected);
    });

  test('fails when a reply entry is removed', async () => {
    const acls = firewall.acls.map((acl) => ({
      ...acl,
      entries: acl.entries.filter(
        (entry) => acl.subnet !== 'hub-a' || entryLine(entry) !== `in 6 1024-65535 ${registry}`,
      ),
    }));
    const found = await surprisesWith((network) => {
      network.loadGroups(firewall);
      network.loadAcls({ ...firewall, acls });
    });
    expect(found).toEqual(['hub-a to imageRegistry tcp 443: lost']);
  });

  test("fails when a group's rule is removed", async () => {
    const rules = firewall.rules.filter(({ group, peer }) => group !== 'Cluster.spokes' || peer !== registry);
    const found = await surprisesWith((network) => {
      network.loadGroups({ ...firewall, rules });
      network.loadAcls(firewall);
    });
    expect(found).toEqual(['a', 'b'].map((zone) => `spokes-${zone} to imageRegistry tcp 443: lost`));
  });

  test('fails without the groups, since reply entries admit more than replies, but not to a stranger', async () => {
    const found = await surprisesWith((network) => network.loadAcls(firewall));
    expect(found).toContainEqual(expect.stringMatching(/ tcp \d{4}: answered/));
    expect(found.filter((line) => line.includes('stranger'))).toEqual([]);
  });
});

test('the packet test fails when ESP or the reply to a ping is shut out', async () => {
  const program = wholeCluster('RKE2');
  const firewall = synthProgram(cdk, program);
  const { hosts, ports, probes, expected } = trialOf(program);
  const rules = firewall.rules.filter((rule) => !/^Cluster.agent \w+ 50 Cluster.agent$/.test(ruleLine(rule)));
  const isPong = (entry) => entryLine(entry).startsWith('in 1 0/0');
  const acls = firewall.acls.map((acl) => ({
    ...acl,
    entries: acl.entries.filter((entry) => acl.subnet !== 'server-a' || !isPong(entry)),
  }));
  const found = await Network.with(hosts, ports, (network) => {
    network.loadGroups({ ...firewall, rules });
    network.loadAcls({ ...firewall, acls });
    return surprises(network, probes, expected);
  });
  expect(found.sort()).toEqual([
    'agent-a to agent-b protocol 50: lost',
    'agent-b to agent-a protocol 50: lost',
    ...['agent-a', 'agent-b', 'server-b'].map((host) => `server-a to ${host} protocol 1: arrived`),
  ]);
});
