import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ec2ManagedPrefixList } from '@cdktf/provider-aws/lib/ec2-managed-prefix-list';
import { AwsProvider } from '@cdktf/provider-aws/lib/provider';
import { Vpc } from '@cdktf/provider-aws/lib/vpc';
import { AcmHubSpokeRules, Hosts, Ports, RancherNodesSecurityGroup } from '../../lib/cdktf';
import { readJson, ROOT } from '../../scripts/project';
import { cdktf } from '../support/cdktf';
import { fileOf, reportOf } from '../support/command';
import { firewallLines, ruleLine } from '../support/firewall';
import { readTerraform } from '../support/read-terraform';
import { emptyFolder } from '../support/scratch';
import { Moto } from './support/moto';
import { changesIn, Deployment } from './support/tofu';

const EXAMPLES = join(ROOT, 'cdktf.out/stacks');
const CHECKED_WHOLE = ['openshift', 'rancher'];
// One of the two spokes stands for both.
const APPLIED_WHOLE = [...CHECKED_WHOLE, 'rancher-all-in-one', 'acm-spoke-east'];

const example = (name: string) => readJson<any>(EXAMPLES, name, 'cdk.tf.json');

/**
 * An example's groups, rules and ACLs, and what they refer to. moto has neither AWS's managed policies nor a
 * certificate, and the provider waits a minute for each load balancer.
 */
function firewallOf(name: string) {
  const configuration = example(name);
  const isKept = ([type]: [string, unknown]) => /^aws_(vpc|subnet)$|security_group|network_acl/.test(type);
  const resource = Object.fromEntries(Object.entries(configuration.resource).filter(isKept));
  return { ...configuration, resource, variable: undefined };
}

let moto: Moto;
beforeAll(async () => {
  moto = await Moto.start();
});
afterAll(() => moto.stop());

/** Applies a configuration, and sees that moto then holds exactly its rules and entries. */
async function deploy(deployment: Deployment, configuration: object) {
  const plan = await deployment.showPlan(configuration);
  await deployment.applyPlan();
  const live = await deployment.live();
  expect(live.rules.length).toBeGreaterThan(0);
  expect(firewallLines(live)).toEqual(firewallLines(readTerraform(configuration)));
  await deployment.expectEmptyPlan();
  return { plan, changes: changesIn(plan), live };
}

const actionsOf = (changes: any[]) => [...new Set(changes.flatMap(({ change }) => change.actions))];

function oneLiner() {
  const fixture = cdktf.emptyStack();
  new RancherNodesSecurityGroup(fixture.stack);
  return fixture.synth().raw;
}

function everyKindOfRule() {
  const fixture = cdktf.emptyStack();
  fixture.vpc();
  const list = new Ec2ManagedPrefixList(fixture.stack, 'list', { name: 'list', addressFamily: 'IPv4', maxEntries: 2 });
  const ports = [Ports.icmp(), Ports.icmp(8), Ports.protocol(50), Ports.udpRange(500, 510)];
  new AcmHubSpokeRules(fixture.stack, 'Rules', {
    hub: Hosts.subnets(fixture.subnet('a', '10.0.0.0/24')),
    spokes: Hosts.covering(2, ['172.24.0.0/24', '172.24.2.0/24', '172.25.0.0/24', '2001:db8::/48']),
    sshClients: Hosts.union(Hosts.prefixList(list.id, 2), Hosts.cidrs('192.0.2.0/24')),
    extraFlows: [{ source: Hosts.role('spokes'), destination: Hosts.role('hub'), ports, purpose: 'Tunnel -> "hub"' }],
    networkAcls: true,
    quotas: { entriesPerAcl: 40 },
    tags: { team: 'platform' },
  });
  return fixture.synth().raw;
}

function hubOf(spokes: string[]) {
  const fixture = cdktf.emptyStack();
  fixture.vpc();
  new AcmHubSpokeRules(fixture.stack, 'Rules', {
    hub: Hosts.subnets(...[0, 1, 2].map((zone) => fixture.subnet(`hub-${zone}`, `10.0.${zone}.0/24`))),
    spokes: Hosts.cidrs(...spokes),
    allowAllOutbound: false,
    networkAcls: true,
  });
  return fixture.synth().raw;
}

describe('OpenTofu applies to moto what the configuration says, and then has nothing left to do', () => {
  test.concurrent.each(CHECKED_WHOLE)('the %s example, which check holds against its firewall file', (name) =>
    Moto.with(async (account) => {
      const deployment = new Deployment(account);
      const { plan, changes } = await deploy(deployment, example(name));
      expect(actionsOf(changes)).toEqual(['create']);

      const [state, { security_groups, network_acls, subnets }] = [await deployment.showState(), await account.dumps()];
      const linesOf = (...files: object[]) =>
        reportOf([join(EXAMPLES, name), ...files.map((file) => fileOf(file))]).lines;
      expect([linesOf(plan), linesOf(state), linesOf(security_groups, network_acls, subnets)]).toEqual([[], [], []]);

      const worker = security_groups.SecurityGroups.find(({ Description }) => Description.includes('worker'));
      worker.IpPermissions.push({ IpProtocol: 'tcp', FromPort: 23, ToPort: 23, IpRanges: [{ CidrIp: '0.0.0.0/0' }] });
      expect(linesOf(security_groups, network_acls, subnets)).toEqual([
        `excess ${worker.GroupId} ingress tcp 23 0.0.0.0/0`,
      ]);
    }),
  );

  test.concurrent.each<[string, () => object]>([
    ...APPLIED_WHOLE.filter((name) => !CHECKED_WHOLE.includes(name)).map((name): [string, () => object] => [
      `the ${name} example`,
      () => example(name),
    ]),
    ["the acm-hub example's firewall", () => firewallOf('acm-hub')],
    ['the one-liner', oneLiner],
    ['every kind of peer and protocol', everyKindOfRule],
  ])('%s', async (_, configuration) => {
    const { changes } = await deploy(new Deployment(moto), configuration());
    expect(actionsOf(changes)).toEqual(['create']);
  });

  test.concurrent.each(['rancher-ha', 'private-rke2'])(
    "the %s example's firewall, which check finds clean",
    async (name) => {
      const deployment = new Deployment(moto);
      await deploy(deployment, firewallOf(name));
      expect(reportOf([join(EXAMPLES, name), fileOf(await deployment.showState())]).lines).toEqual([]);
    },
  );

  test.concurrent("a downstream cluster's rules come and go with its stack, and leave the server's alone", async () => {
    const [server, downstream] = [new Deployment(moto), new Deployment(moto)];
    await server.plan(firewallOf('fleet'));
    await server.applyPlan();
    const live = await server.live();
    const configuration = firewallOf('fleet-orders');
    for (const state of Object.values<any>(configuration.data.terraform_remote_state)) {
      state.config.path = server.stateFile;
    }

    await downstream.plan(configuration);
    await downstream.applyPlan();
    const added = (await server.live()).rules.filter(({ id }) => !live.rules.some((rule) => rule.id === id));
    expect(added.map(ruleLine)).toEqual(Array(3).fill(expect.stringMatching(/^balancer in tcp 443 sg-/)));

    await downstream.showPlan(configuration, '-destroy', '-refresh=false');
    await downstream.applyPlan();
    expect((await server.live()).rules).toEqual(live.rules);
  });
});

// As modules of one configuration, because the provider takes longer to start than to plan.
test.concurrent('the provider plans every resource of the other examples', async () => {
  const names = readdirSync(EXAMPLES).filter(
    (name) => !APPLIED_WHOLE.includes(name) && !/^(fleet|acm-spoke)-/.test(name),
  );
  const folder = emptyFolder();
  const write = (path: string, configuration: object) => {
    mkdirSync(join(folder, path), { recursive: true });
    writeFileSync(join(folder, path, 'cdk.tf.json'), JSON.stringify(configuration));
  };
  const modules = names.map((name) => {
    const { data, resource, variable, output } = example(name);
    write(name, { data, resource, variable, output });
    const certificate = variable && { certificate_arn: 'arn:aws:acm:us-east-1:123456789012:certificate/example' };
    return [name, { source: `./${name}`, ...certificate }];
  });
  const { terraform, provider } = example(names[0]);
  write('.', { terraform, provider, module: Object.fromEntries(modules) });

  const { resource_changes } = await new Deployment(moto).showPlan(folder);
  const resources = names.flatMap((name) => Object.values<object>(example(name).resource).flatMap(Object.keys));
  expect(names).toEqual(expect.arrayContaining(['eks', 'rancher-ha']));
  expect(resource_changes).toHaveLength(resources.length);
});

test.concurrent("adding a spoke, and removing it again, touches only that spoke's rules and entries", async () => {
  const spoke = '10.40.0.0/16';
  const others = ['10.20.0.0/16', '10.21.0.0/16', '172.24.0.0/20'];
  const [without, withSpoke] = [others, [spoke, ...others]].map(hubOf);
  const summary = ({ type, change: { actions, before, after } }) => {
    if (type !== 'aws_network_acl')
      return `${actions} ${type} ${(after ?? before).from_port} ${(after ?? before).cidr_ipv4}`;
    const [older, newer] = [before, after].map(({ ingress, egress }) => [...ingress, ...egress]);
    const numbered = (entries) =>
      entries.map((entry) => `${entry.rule_no} ${entry.protocol} ${entry.from_port} ${entry.cidr_block}`);
    const differing = [...numbered(older), ...numbered(newer)].filter(
      (line) => numbered(older).includes(line) !== numbered(newer).includes(line),
    );
    return `${actions} ${type} ${[...new Set(differing.map((line) => line.split(' ').at(-1)))]}`;
  };
  const expected = (action: string) => [
    ...['egress', 'ingress'].flatMap((way) =>
      [443, 6443].map((port) => `${action} aws_vpc_security_group_${way}_rule ${port} ${spoke}`),
    ),
    ...Array(3).fill(`update aws_network_acl ${spoke}`),
  ];
  const deployment = new Deployment(moto);

  const first = await deploy(deployment, without);
  const added = await deploy(deployment, withSpoke);
  expect(added.changes.map(summary).sort()).toEqual(expected('create'));
  // With the IDs that moto gave them: none was made anew.
  expect(added.live.rules.filter(({ peer }) => peer !== spoke)).toEqual(first.live.rules);

  const removed = await deploy(deployment, without);
  expect(removed.changes.map(summary).sort()).toEqual(expected('delete'));
  expect(removed.live.rules).toEqual(first.live.rules);
});

test.concurrent("a group and its rules land in their VPC's region, not in the default provider's", async () => {
  const { stack, synth } = cdktf.emptyStack();
  new AwsProvider(stack, 'east', { region: 'us-east-1' });
  // The deployment's override file reaches only the default provider.
  const settings = { maxRetries: 5, skipMetadataApiCheck: 'true' };
  const provider = new AwsProvider(stack, 'west', { ...settings, alias: 'west', region: 'us-west-2' });
  new Vpc(stack, 'Vpc', { cidrBlock: '10.0.0.0/16', provider });
  new AcmHubSpokeRules(stack, 'Rules', { spokes: Hosts.cidrs('10.1.0.0/16') });

  const deployment = new Deployment(moto);
  await deployment.plan(synth().raw);
  await deployment.applyPlan();

  const { resources } = (await deployment.showState()).values.root_module;
  // The VPC, the group and three rules.
  expect(resources.map(({ values }) => values.arn.split(':')[3])).toEqual(Array(5).fill('us-west-2'));
});
