// What happens on a running node when one host firewall follows another.
import { command, fileOf } from '../support/command';
import { runTool } from './support/tools';
import { Firewalld } from './support/firewalld';
import { type Addresses, AT, KubernetesNode, POD_PORT, POD_RANGES } from './support/node';
import { podProbes, probes, TCP, UDP } from './support/node-trial';

const OTHER_NODE: Addresses = ['10.0.1.9', 'fd00:1::9'];
const CLIENT: Addresses = ['192.0.2.1', '2001:db8:f::1'];
/** Only the wide firewall has it. */
const GUEST: Addresses = ['192.0.2.129', '2001:db8:f::81'];

function rendered(target: string, entry: object, ...flags: string[]) {
  const file = fileOf({
    formatVersion: 1,
    clusters: { prod: { platform: 'k3s', pods: POD_RANGES.split(','), ...entry } },
  });
  const { output, status, messages } = command(`render ${target} --for agent --firewall`, [file], flags);
  if (status !== 0) throw new Error(messages);
  return output;
}

const NARROW = { agent: OTHER_NODE, ingressClients: CLIENT };
const WIDE = {
  agent: OTHER_NODE,
  ingressClients: [...CLIENT, ...GUEST],
  addOns: ['metallb'],
  extraFlows: [{ source: GUEST, destination: 'agent', ports: 'tcp 9100', purpose: "$(reboot) `reboot` 'x'\nEND" }],
};
const wide = (target: string) => rendered(target, WIDE, '--trust', AT.stranger.join());

/** What only the wide firewall allows. */
const difference = (expected: 'answered' | 'lost') => [
  ...probes(GUEST, AT.host, [443, 9100], expected),
  // https://github.com/k3s-io/k3s/issues/10980
  ...probes(GUEST, AT.translated, [443], expected),
  // https://github.com/metallb/metallb/issues/782
  ...probes(OTHER_NODE, AT.host, [7946], expected, [TCP, UDP]),
  ...probes(AT.stranger, AT.host, [7777], expected),
];
const ALWAYS = [
  // https://github.com/k3s-io/k3s/issues/3122
  ...podProbes(),
  ...probes(OTHER_NODE, AT.host, [8472], 'answered', [UDP]),
  ...probes(OTHER_NODE, AT.translated, [443], 'answered'),
  ...probes(CLIENT, AT.translated, [443], 'answered'),
  // Nobody has said who may use the NodePorts.
  ...probes(AT.stranger, AT.translated, [30000], 'answered', [TCP, UDP]),
];

describe('nftables', () => {
  const node = new KubernetesNode();
  const load = (text: string) => (node.nft(['-f', '-'], text), node.nft(['list', 'ruleset']));
  beforeAll(() => node.wire());
  afterAll(() => node.remove());

  test("narrower rules close the difference, loading twice changes nothing, and others' tables stay", async () => {
    const others = load('');
    load(wide('nftables'));
    expect(await node.surprises([...ALWAYS, ...difference('answered')])).toEqual([]);
    const once = load(rendered('nftables', NARROW));
    expect(await node.surprises([...ALWAYS, ...difference('lost')])).toEqual([]);
    expect(once).toContain(others);
    expect(load(rendered('nftables', NARROW))).toEqual(once);
  });

  // https://github.com/k3s-io/k3s/issues/977
  test('without the pods, they cannot reach their host, but still reach Services', async () => {
    load(rendered('nftables', { ...NARROW, pods: undefined }));
    const sent = [...probes(AT.routed, AT.host, [6443], 'lost'), ...probes(AT.routed, AT.clusterIp, [443], 'answered')];
    expect(await node.surprises(sent)).toEqual([]);
  });

  test("a reply gets in although its port is a NodePort's", async () => {
    load(rendered('nftables', { ...NARROW, nodePortClients: 'none' }));
    load(`table inet high_ports { chain out {
      type nat hook postrouting priority 90; meta l4proto { tcp, udp } masquerade to :31000-31099; }; }`);
    expect(await node.surprises(probes(AT.routed, AT.stranger, [53], 'answered', [TCP, UDP]))).toEqual([]);
  });
});

// Each test starts with what the one before it left.
describe('firewalld', () => {
  const node = new KubernetesNode();
  const firewalld = new Firewalld(node, 'bash --posix');
  const narrow = rendered('firewalld', NARROW);
  const [PODS_IPV4] = POD_RANGES.split(',');
  let usersOwn: string;
  let narrowState: string;

  beforeAll(async () => {
    node.wire();
    await firewalld.start();
    // One is to the letter a rule of ours. Another is not saved, so a reload would lose it.
    await firewalld.shell(
      `for mode in '' --permanent; do
        firewall-cmd $mode --add-rich-rule="$1"
        firewall-cmd $mode --zone=trusted --add-source=${PODS_IPV4}
      done
      firewall-cmd --add-port=7/tcp`,
      /^rule .*"8472".*/m.exec(narrow)![0],
    );
    usersOwn = await firewalld.state();
  });
  afterAll(() => firewalld.stop().finally(() => node.remove()));

  test('a wide script lets its flows through, and names what the zone allows besides', async () => {
    expect(await firewalld.apply(wide('firewalld'))).toMatch(/^The zone public also allows .* ssh 7\/tcp$/);
    expect(await node.surprises([...ALWAYS, ...difference('answered')])).toEqual([]);
  });

  test('a narrower one closes the difference, and no packet of the cluster is lost meanwhile', async () => {
    expect(await node.surprises(ALWAYS, () => firewalld.apply(narrow))).toEqual([]);
    expect(await node.surprises([...ALWAYS, ...difference('lost')])).toEqual([]);
    narrowState = await firewalld.state();
  });

  test('running it again changes nothing', async () => {
    await firewalld.apply(narrow);
    expect(await firewalld.state()).toEqual(narrowState);
  });

  test('a script that fails leaves the old state, even where firewall-cmd only warns', async () => {
    const script = wide('firewalld').replace('port="9100"', 'port="70000"');
    await expect(firewalld.apply(script)).rejects.toThrow(/INVALID_PORT.*has put the firewall back as it was/s);
    expect(await firewalld.state()).toEqual(narrowState);
  });

  test('so does one that fails at its last step, when it has removed rules', async () => {
    const script = rendered('firewalld', { agent: OTHER_NODE, ingressClients: GUEST[0] });
    const blocker = '/etc/cluster-firewall/clients.nft.new';
    await firewalld.shell(`mkdir ${blocker}`);
    await expect(firewalld.apply(script)).rejects.toThrow('has put the firewall back as it was');
    await firewalld.shell(`rmdir ${blocker}`);
    expect(await firewalld.state()).toEqual(narrowState);
  });

  test.each([
    ['--zone=nowhere', 'firewalld has no zone "nowhere". Nothing was changed.'],
    ['--permanent', '"--permanent" is not an option.'],
    ['--replace=/dev/null', 'adds no rule in the old way'],
  ])('%s is refused', async (flag, message) => {
    await expect(firewalld.apply(narrow, flag)).rejects.toThrow(message);
  });

  test("--remove leaves the user's own rules and sources, and nothing else", async () => {
    await firewalld.apply(narrow, '--remove');
    expect(await firewalld.state()).toEqual(usersOwn);
  });

  test('the rules of a script that kept no record are named, and go with --replace', async () => {
    const rule = `--add-rich-rule='rule family="ipv4" source address="${GUEST[0]}/32" port port="9100" protocol="tcp" accept' --quiet "$@"`;
    const old = `#!/bin/sh\nset -eu\nfirewall-cmd --permanent ${rule}\nfirewall-cmd ${rule}\n`;
    const guest = (expected: 'answered' | 'lost') => probes(GUEST, AT.host, [9100], expected).slice(0, 1);
    await firewalld.apply(old);
    expect(await firewalld.apply(narrow)).toMatch(/give it as --replace=FILE.\n {2}rule .*"9100".*$/);
    expect(await node.surprises(guest('answered'))).toEqual([]);
    expect(await firewalld.apply(narrow, `--replace=${fileOf(old)}`)).not.toContain('9100');
    expect(await node.surprises(guest('lost'))).toEqual([]);
  });

  test("what is saved gives the same firewall, and the unit restores the clients' table", async () => {
    await firewalld.shell(`
      firewall-cmd --reload
      nft delete table inet cluster_firewall_clients
      $(sed -n 's/^ExecStart=//p' /etc/systemd/system/firewalld.service.wants/cluster-firewall-clients.service)`);
    expect(await node.surprises([...ALWAYS, ...difference('lost')])).toEqual([]);
  });

  test('without a tunnel, other nodes reach the pods, and a stranger does not', async () => {
    const entry = { platform: 'kubeadm', cni: 'calico', encapsulation: 'none', pods: POD_RANGES.split(',') };
    const file = fileOf({ formatVersion: 1, clusters: { prod: { ...entry, worker: OTHER_NODE } } });
    await firewalld.apply(command('render firewalld --for worker --firewall', [file]).output, '--zone', 'internal');
    const sent = [AT.bridged, AT.routed].flatMap((pod) => [
      ...probes(OTHER_NODE, pod, [POD_PORT], 'answered'),
      ...probes(AT.stranger, pod, [POD_PORT], 'lost'),
    ]);
    // The rules have moved to another zone, and the clients' table has gone.
    const moved = [...probes(CLIENT, AT.host, [443], 'lost'), ...probes(GUEST, AT.translated, [443], 'answered')];
    expect(await node.surprises([...sent, ...moved])).toEqual([]);
  });

  test('a source that the user has put in another zone stays there', async () => {
    await firewalld.shell('firewall-cmd --zone=dmz --add-source=172.31.0.0/16');
    const said = await firewalld.apply(rendered('firewalld', {}, '--trust', '172.31.0.0/16'));
    expect(said).toContain('172.31.0.0/16 is a source of another zone than trusted, and stays there.');
  });

  test('shellcheck finds nothing in the script', async () => {
    expect(await runTool('shellcheck', [fileOf(wide('firewalld'))])).toBe('');
  });
});
