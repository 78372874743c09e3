import { endsOf, isIpv6 } from '../support/addresses';
import { cdk } from '../support/cdk';
import { entryLine, type Firewall } from '../support/firewall';
import { FRAMEWORKS } from '../support/frameworks';
import { Intent } from '../support/intent';
import { matches } from '../support/packets';
import { type Call, type Program, synthProgram } from '../support/program';
import { wholeCluster } from '../support/whole-cluster';
import { VENDOR_TABLES } from '../vendors';
import { type Host, Network, type Outcome, type Probe } from './support/network';

const PROTOCOLS = { tcp: 6, udp: 17 };
const STRANGER = { name: 'stranger', addresses: ['198.51.100.99', '2001:db8:e::99'], groups: [] };
/** Of the probes that no flow explains, one in so many is sent. */
const SAMPLING = 7;

/** A machine for each subnet of a role and each outside party, and what the vendor's table says of each probe. */
function trialOf(program: Program) {
  const intent = new Intent(program);
  const hosts: (Host & { party?: string })[] = intent.parties.flatMap(({ party: { name, groups, subnets, ranges } }) =>
    subnets.length > 0
      ? subnets.map((subnet) => ({
          name: subnet,
          party: name,
          groups,
          subnet,
          addresses: intent.rangesOf([subnet]).map((range) => range.replace(/0?\/\d+$/, '9')),
        }))
      : [{ name, party: name, groups, addresses: ranges.map((range) => endsOf(range)[0]) }],
  );
  hosts.push({ ...STRANGER, addresses: STRANGER.addresses.slice(0, hosts[0].addresses.length) });
  const withPorts = intent.flows.filter(({ from }) => from !== undefined);
  const ports = [...new Set(withPorts.flatMap(({ from, to }) => [from! - 1, from!, (from! + to!) >> 1, to!, to! + 1]))];

  const probes: Probe[] = [];
  const expected: Outcome[] = [];
  let others = 0;
  for (const from of hosts) {
    for (const to of hosts.filter((host) => host !== from && (host.subnet ?? from.subnet))) {
      const flows = intent.flows.filter(
        (flow) => flow.source.name === from.party && flow.destination.name === to.party,
      );
      for (const probe of to.addresses.flatMap((address) =>
        ports.flatMap((port) => (['tcp', 'udp'] as const).map((protocol) => ({ from, to, address, protocol, port }))),
      )) {
        const wanted = flows.filter((flow) => matches(flow, { protocol: PROTOCOLS[probe.protocol], port: probe.port }));
        // A node's probes of itself are no traffic between machines, and are neither promised nor ruled out.
        if (wanted.some(({ nodeLocal }) => nodeLocal) || (wanted.length === 0 && others++ % SAMPLING !== 0)) continue;
        probes.push(probe);
        expected.push(wanted.length === 0 ? 'lost' : wanted.every(({ oneWay }) => oneWay) ? 'arrived' : 'answered');
      }
    }
  }
  return { hosts, ports, probes, expected };
}

/** The probes that did not end as expected. A flow that needs no answer may get one. */
async function surprises(network: Network, probes: Probe[], expected: Outcome[]) {
  const outcomes = await network.send(probes, expected);
  return probes.flatMap(({ from, to, address, protocol, port }, id) =>
    outcomes[id] === expected[id] || (expected[id] === 'arrived' && outcomes[id] === 'answered')
      ? []
      : `${from.name} to ${to.name} ${protocol}${isIpv6(address) ? '6' : ''} ${port}: ${outcomes[id]}`,
  );
}

async function expectDocumentedFlowsAlone(program: Program, firewall: Firewall) {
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

describe.each(FRAMEWORKS)(
  "with $name's groups and ACLs in nftables, documented flows connect and others do not",
  (framework) => {
    test.each(Object.keys(VENDOR_TABLES) as Call['table'][])('%s', async (table) => {
      const program = wholeCluster(table);
      await expectDocumentedFlowsAlone(program, synthProgram(framework, program));
    });

    test('OPENSHIFT, dual-stack', async () => {
      const program = wholeCluster('OPENSHIFT', true);
      await expectDocumentedFlowsAlone(program, synthProgram(framework, program));
    });
  },
);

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
