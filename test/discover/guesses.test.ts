// `check` with no firewall file and no flag.
import { Fitter } from '../../lib/discover/fit';
import { Survey } from '../../lib/discover/survey';
import { command, fileOf, refusal } from '../support/command';
import { synthOne } from '../support/fixture';
import { FRAMEWORKS } from '../support/frameworks';
import { SCENARIOS } from '../support/scenarios';
import { type Account, dumpOf, FORMATS, from, guess, joined, OFFICE, templateOf, WORLD } from './accounts';
import { INSTALLERS, k3s } from './installers';

const [SERVERS, AGENTS] = Object.keys(k3s('shop').groups);

function withRules({ groups, ...rest }: Account, name: string, ...rules: string[]): Account {
  return { ...rest, groups: { ...groups, [name]: [...(groups[name] ?? []), ...rules] } };
}

describe.each(FORMATS)('in $format', ({ write }) => {
  test.each(Object.entries(INSTALLERS))('%s', (_, { account, expected, world }) => {
    const report = guess(account, write);
    expect(report.clusters).toMatchObject([expected]);
    expect(report.world).toEqual(world);
  });
});

describe.each(FRAMEWORKS)("the library's own rules, from $name", (framework) => {
  test.each([
    ['Rke2Rules', 'rke2', { cni: 'cilium' }],
    ['K3sRules', 'k3s', { embeddedEtcd: true }],
    ['KubeadmRules', 'kubeadm', { cni: 'calico' }],
    ['EksRules', 'eks', { addOns: ['istio'] }],
    ['RosaRules', 'rosa', {}],
    ['TalosRules', 'talos', { kubeSpan: true }],
    ['K0sRules', 'k0s', {}],
  ])('%s', (construct, platform, options) => {
    const { raw } = synthOne(framework, construct, (fixture) => SCENARIOS[construct](framework.lib, fixture));
    const { output, messages } = command('check --format json', [fileOf(raw)]);
    expect(output ? JSON.parse(output) : messages).toMatchObject({ findings: [], guessed: [{ platform, options }] });
  });
});

test("Cluster API's group for nodes is on the control plane too, where no machine shows it", () => {
  const { account, expected } = INSTALLERS['Cluster API'];
  expect(guess({ ...account, instances: {} }).clusters).toMatchObject([expected]);
});

test('groups that allow nothing mark the roles of the group that has the rules', () => {
  const tag = { KubernetesCluster: 'shop' };
  const groups = { a: [...from('a', 'all'), ...from(OFFICE, 'tcp 50000')], 'control-plane-0': [], 'worker-0': [] };
  expect(guess({ groups, tags: { 'control-plane-0': tag, 'worker-0': tag } }).clusters).toMatchObject([
    { platform: 'talos', parties: { controlPlane: ['control-plane-0', 'a'], worker: ['worker-0', 'a'] } },
  ]);
});

test("a user's own matrix is taken for no platform", () => {
  const [framework] = FRAMEWORKS;
  const { raw } = synthOne(framework, 'MatrixRules', (fixture) => SCENARIOS.MatrixRules(framework.lib, fixture));
  expect(refusal('check', [fileOf(raw)])).toContain('no tag, name or port');
});

test('a report says that it guessed, and why', () => {
  const { output, status } = command('check examples/files/k3s-by-hand.yaml');
  expect(status).toBe(1);
  expect(output).toMatch(/^No firewall file describes the clusters, so check guessed/);
  expect(output).toContain('platform: k3s. Evidence: Servers is described as "K3s servers"');
  expect(output).toContain('server: Servers + Nodes. Evidence:');
  expect(command('check examples/files/k3s-by-hand.yaml --format sarif').messages).toContain('platform: k3s. Evidence');
});

test('a report names the groups that it leaves out, and those of them that are open to the world', () => {
  const groups = { web: from(WORLD, 'tcp 443'), mail: from(WORLD, 'tcp 25'), unused: [] };
  const { output } = command('check', [fileOf(dumpOf(joined({ groups }, k3s('shop'))))]);
  expect(output).toMatch(
    /them: sg-\d+ \(web\), sg-\d+ \(mail\)\.\nOf those, open to the world .*: sg-\d+ \(mail\)\.\n/,
  );
});

describe('outside parties', () => {
  test('are no finding if they are narrow', () => {
    const account = [
      [
        SERVERS,
        ...from('bastion', 'tcp 22'),
        ...from([WORLD, '::/0'], 'tcp 80', 'tcp 443'),
        ...from('front', 'tcp 6443'),
      ],
      [AGENTS, ...from('bastion', 'tcp 22'), ...from([WORLD, '::/0'], 'tcp 80', 'tcp 443')],
      ['front', ...from([OFFICE, SERVERS, AGENTS], 'tcp 6443')],
      ['bastion', ...from(OFFICE, 'tcp 22')],
    ].reduce((all, [name, ...rules]) => withRules(all, name, ...rules), k3s('shop'));
    const { clusters, lines } = guess(account);
    expect(clusters[0].parties).toMatchObject({
      sshClients: ['bastion'],
      apiLoadBalancer: ['front'],
      ingressClients: [WORLD, '::/0'],
    });
    expect(lines).toEqual([]);
  });

  test('are not missing the flows that they never had', () => {
    expect(guess(withRules(k3s('shop'), SERVERS, `tcp 22 from ${OFFICE}`)).lines).toEqual([]);
  });

  test.each(['tcp 10250', 'tcp 2379-2380', 'udp 8472', 'all'])('do not explain %s', (ports) => {
    const { lines } = guess(withRules(k3s('shop'), SERVERS, `${ports} from 198.51.100.0/24`));
    expect(lines).toEqual([expect.stringMatching(/^excess shop-k3s-servers .* 198\.51\.100\.0\/24$/)]);
  });
});

describe('no guess excuses', () => {
  test.each(Object.entries(INSTALLERS))('a rule that is open to the world, in %s', (_, { account, world }) => {
    const { parties } = guess(account).clusters[0];
    const control = Object.values<string[]>(parties)[0][0];
    const ports = ['tcp 22', 'tcp 6443', 'tcp 2379', 'tcp 10250', 'tcp 50000', 'udp 30000-32767'];
    const found = guess(withRules(account, control, ...from('::/0', ...ports))).world;
    expect(found.filter((line) => line.endsWith('::/0')).sort()).toEqual(
      ports.map((each) => `excess ${control} ingress ${each} ::/0`).sort(),
    );
    expect(found).toEqual(expect.arrayContaining(world));
  });

  test('the world in two halves', () => {
    expect(guess(withRules(k3s('shop'), SERVERS, ...from(['0.0.0.0/1', '128.0.0.0/1'], 'tcp 22'))).world).toHaveLength(
      2,
    );
  });

  test('port 443 where it may be the API', () => {
    const account = { groups: { k3s: [...from('k3s', 'tcp 10250', 'udp 8472'), `tcp 443 from ${WORLD}`] } };
    expect(guess(account).world).toEqual([`excess k3s ingress tcp 443 ${WORLD}`]);
  });

  test("the workers' way to etcd", () => {
    const { account } = INSTALLERS['Cluster API'];
    expect(guess(withRules(account, 'a', 'tcp 2379 from b')).lines).toContain('excess a ingress tcp 2379 b');
  });

  test("an open group with the cluster's name, unless the files show that the nodes do not have it", () => {
    const account = withRules(k3s('shop'), 'shop-k3s-debug', `tcp 22 from ${WORLD}`);
    expect(guess(account).world).toEqual([`excess shop-k3s-debug ingress tcp 22 ${WORLD}`]);
    expect(guess({ ...account, instances: { one: [SERVERS], two: [AGENTS] } }).lines).toEqual([]);
    expect(guess(withRules(k3s('shop'), 'mail', `tcp 25 from ${WORLD}`)).lines).toEqual([]);
  });

  test("an open group on a node that gets the cluster's own by a parameter", () => {
    const write = (account: Account) => {
      const { Resources } = templateOf(account);
      Resources.I00000003.Properties.SecurityGroupIds.push({ Ref: 'Other' });
      return { Parameters: { Other: { Type: 'String' } }, Resources };
    };
    const account = { ...withRules(k3s('shop'), 'first', `tcp 22 from ${WORLD}`), instances: { bootstrap: ['first'] } };
    expect(guess(account, write).world).toEqual([`excess first ingress tcp 22 ${WORLD}`]);
  });

  test('a second group of a machine', () => {
    const account = {
      ...withRules(k3s('shop'), 'debug', `all from ${WORLD}`),
      instances: { one: [SERVERS, 'debug'], two: [AGENTS] },
    };
    expect(guess(account)).toMatchObject({
      clusters: [{ platform: 'k3s' }],
      world: [expect.stringContaining('debug')],
    });
  });
});

describe('an account', () => {
  const others = (count: number): Account => ({
    groups: Object.fromEntries(
      Array.from({ length: count }, (_, at) => [
        [`app${at}-lb`, from(WORLD, 'tcp 443')],
        [`app${at}-web-server`, from(`app${at}-lb`, 'tcp 8080')],
        [`app${at}-workers`, from(OFFICE, 'tcp 22')],
        [`app${at}-db`, from([`app${at}-web-server`, `app${at}-workers`], 'tcp 5432')],
      ]).flat(),
    ),
  });

  test('has each of its clusters found, and no other application', () => {
    const names = ['kops', 'Typhoon', 'K3s by hand', 'OpenShift, by its ports alone'];
    const groups = { 'ci-master': from('ci-agent', 'tcp 50000'), 'ci-agent': from('ci-master', 'all') };
    const { clusters } = guess(
      joined(others(100), { groups }, ...names.map((name) => INSTALLERS[name].account), k3s('test')),
    );
    expect(clusters).toMatchObject([
      ...names.map((name) => INSTALLERS[name].expected),
      { name: 'test-k3s', platform: 'k3s' },
    ]);
  });

  test('may have a group that is on every machine, which makes none of them a node', () => {
    const names = ['shop', 'test'];
    const own = names.flatMap((name) => Object.keys(k3s(name).groups).map((group) => ({ name, group })));
    const account = joined(...names.map(k3s), {
      groups: { base: from(OFFICE, 'tcp 22') },
      instances: { mail: ['base'], ...Object.fromEntries(own.map(({ group }) => [`${group}-1`, [group, 'base']])) },
      tags: Object.fromEntries(own.map(({ name, group }) => [group, { [`kubernetes.io/cluster/${name}`]: 'owned' }])),
    });
    const expected = names.map((name) => ({ name, parties: { agent: [`${name}-k3s-agents`], sshClients: [OFFICE] } }));
    expect(guess(account)).toMatchObject({ clusters: expected, lines: [] });
  });

  test("has no second cluster in a client's group that copies the rule for the API", () => {
    const account = withRules(k3s('shop'), 'k3s-hook', 'tcp 6443 from 10.0.0.0/16', 'all from k3s-hook');
    expect(guess({ ...account, instances: { one: [SERVERS], two: [AGENTS] } }).clusters).toHaveLength(1);
  });

  test('costs work in proportion to its size', () => {
    const workFor = (count: number) => {
      const spies = [
        jest.spyOn(Fitter.prototype, 'fit'),
        ...(['stemOf', 'cluesOf', 'standingOf', 'nodesWith'] as const).map((name) =>
          jest.spyOn(Survey.prototype, name),
        ),
      ];
      const clusters = Array.from({ length: count }, (_, at) => k3s(`shop${at}`));
      const { output } = command('init', [fileOf(dumpOf(joined(others(count * 10), ...clusters)))]);
      expect(output.match(/platform: k3s/g)).toHaveLength(count);
      const calls = spies.map((spy) => spy.mock.calls.length);
      jest.restoreAllMocks();
      return calls;
    };
    const [small, large] = [workFor(2), workFor(12)];
    for (const [at, calls] of large.entries()) expect(calls).toBeLessThanOrEqual(small[at] * 6.5);
  });
});
