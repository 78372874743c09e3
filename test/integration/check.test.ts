// `check` on what OpenTofu and moto really print. terraform.test.ts does the same for the examples that it deploys.
import { join } from 'node:path';
import { ROOT } from '../../scripts/project';
import { cdktf } from '../support/cdktf';
import { checked, reportOf, roleFlags, tableFlags } from '../support/command';
import { synthProgram } from '../support/program';
import { inventoryOf, machinesIn, rulesIn } from '../support/terraform';
import { wholeCluster } from '../support/whole-cluster';
import { Moto } from './support/moto';
import { Deployment } from './support/tofu';

const withMoto = (use: (moto: Moto, deployment: Deployment) => Promise<void>) =>
  Moto.with((moto) => use(moto, new Deployment(moto)));

test.concurrent('our own output is clean as a plan, as a state and as moto describes it, and not with a fault', () =>
  withMoto(async (moto, deployment) => {
    const program = wholeCluster('SUBMARINER', false);
    const flags = [...tableFlags(program.constructs[0]), ...roleFlags(program)];
    const output = synthProgram(cdktf, program);
    const plan = await deployment.showPlan(output.raw);
    await deployment.applyPlan();
    const [state, dumps] = [await deployment.showState(), await moto.dumps()];
    const networks = [dumps.network_acls, dumps.subnets];
    const ids = dumps.security_groups.SecurityGroups.flatMap(({ GroupId, Tags = [] }) =>
      Tags.filter(({ Key }) => Key === 'cluster-firewall:role').map(({ Value }) => `--role=${Value}=${GroupId}`),
    );

    for (const files of [[plan], [state], [dumps.security_groups, ...networks], [state, ...Object.values(dumps)]]) {
      expect(checked(files, flags)).toEqual([]);
      expect(checked(files, tableFlags(program.constructs[0]))).toEqual([]);
      // Each of them was read: the remote gateways' range is now one that groups and ACLs neither admit nor need.
      const moved = flags.map((flag) => flag.replace(/^remoteGateways=.*/, 'remoteGateways=203.0.113.0/24'));
      const kinds = checked(files, moved).map((line) => `${line.split(' ')[0]} ${/acl/.test(line) ? 'acl' : 'group'}`);
      expect([...new Set(kinds)].sort()).toEqual(['excess acl', 'excess group', 'missing acl', 'missing group']);
    }
    expect(checked([dumps.security_group_rules, ...networks], flags, ids)).toEqual([]);
  }),
);

test.concurrent.each(['cdk.out', 'cdktf.out'])('the examples in %s are clean with no flag', async (folder) => {
  // Rancher's all-in-one nodes have three roles.
  const messages = expect.stringMatching(/^warning: [^\n]+ count as one kind of instance\.\n$/);
  expect(reportOf([join(ROOT, folder)])).toMatchObject({ status: 0, messages });
});

test.concurrent('rules by hand, in modules and three styles, are clean, and a plan that drops one is not', () =>
  withMoto(async (moto, deployment) => {
    const folder = join(__dirname, 'by-hand');
    const flags =
      '--platform k3s --role server=servers,nodes,10.0.0.0/24 --role agent=nodes,10.0.1.0/24 --role apiClients=192.0.2.0/24';
    const plan = await deployment.showPlan(folder);
    expect(checked([plan], flags)).toEqual([]);
    expect(checked([plan], flags, '--set cni=cilium')).toContain(
      'missing aws_network_acl.nodes["agent"] ingress icmp 8-0 10.0.0.0/24',
    );

    await deployment.applyPlan();
    const { security_groups, network_acls, subnets } = await moto.dumps();
    expect(checked([await deployment.showState()], flags)).toEqual([]);
    expect(checked([security_groups, network_acls, subnets], flags)).toEqual([]);

    // The refreshed group still lists the rule that this plan deletes.
    const nodes = 'module.groups.aws_security_group.nodes';
    expect(checked([await deployment.showPlan(folder, '-var=kubelet=false')], flags)).toEqual([
      `missing ${nodes} ingress tcp 10250 ${nodes}`,
    ]);
  }),
);

test.concurrent("a plan's IDs are traced where they are certain, and nowhere else", () =>
  withMoto(async (_, deployment) => {
    const inventory = inventoryOf(await deployment.showPlan(join(__dirname, 'traced')));
    expect(rulesIn(inventory).sort()).toEqual([
      '? in tcp 6 0.0.0.0/0',
      'n["x"] in tcp 4 ?(n["x"],n["y"])',
      'n["y"] in tcp 5 ?(n["x"],n["y"])',
      'static_and_dynamic in tcp 2 ?',
      'static_and_dynamic in tcp 3 ?',
      'two_sources in tcp 1 a',
      'two_sources in tcp 1 aws_vpc.main.default_security_group_id',
    ]);
    expect(machinesIn(inventory)).toEqual(['aws_autoscaling_group.nodes: a,n["x"]']);
  }),
);
