// The ways into "render terraform", followed as a user would, with OpenTofu and moto. No rule may be gone at any step.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Instance } from '@cdktf/provider-aws/lib/instance';
import { Hosts, K3sRules, Ports, RancherNodesSecurityGroup } from '../../lib/cdktf';
import { cdktf } from '../support/cdktf';
import { command, inFolder, reportOf } from '../support/command';
import { emptyFolder } from '../support/scratch';
import { Moto } from './support/moto';
import { runTool } from './support/tools';
import { Deployment } from './support/tofu';

/** A root module on disk, and its deployment to an account of its own. */
class Project {
  public readonly folder = emptyFolder();
  public readonly deployment: Deployment;

  public constructor(private readonly moto: Moto) {
    this.deployment = new Deployment(moto);
  }

  public write(name: string, content: string | object) {
    writeFileSync(join(this.folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }

  public read(name: string) {
    return readFileSync(join(this.folder, name), 'utf8');
  }

  public run(words: string) {
    const result = inFolder(this.folder, () => command(words));
    if (result.status !== 0) throw new Error(result.messages);
    return result;
  }

  /** Gives the plan's changes as `action address`. */
  public async apply() {
    const plan = await this.deployment.showPlan(this.folder);
    this.write('plan.json', plan);
    await this.deployment.applyPlan();
    this.write('state.json', await this.deployment.showState());
    return plan.resource_changes
      .filter(({ mode }) => mode === 'managed')
      .map(({ address, previous_address, change: { actions, importing } }) => {
        const how = importing ? 'import' : previous_address && actions[0] === 'no-op' ? 'move' : actions.join('+');
        return `${how} ${address}`;
      })
      .filter((line) => !line.startsWith('no-op')) as string[];
  }

  public findings(file: string, flags = '') {
    return inFolder(this.folder, () => reportOf(file, flags).lines);
  }

  /** Every rule and ACL of the account. A rule that was removed and made again has another ID. */
  public async live() {
    const dumps = await this.moto.dumps(['security_group_rules', 'network_acls']);
    const rules = dumps.security_group_rules.SecurityGroupRules.map((rule) => ({
      ...rule,
      Description: undefined,
      Tags: undefined,
      // Unlike EC2, moto keeps the ports that a protocol without ports was written with.
      ...(/^\d/.test(rule.IpProtocol) && { FromPort: undefined, ToPort: undefined }),
    }));
    return [...rules, ...dumps.network_acls.NetworkAcls];
  }
}

const withProject = (use: (project: Project) => Promise<void>) => Moto.with((moto) => use(new Project(moto)));

const only = (action: string, changes: string[]) =>
  changes.filter((line) => line.startsWith(`${action} `)).map((line) => line.slice(action.length + 1));
const actionsOf = (changes: string[]) => [...new Set(changes.map((line) => line.split(' ')[0]))].sort();
const withoutOnceOnly = (text: string) => text.slice(0, text.indexOf('\n# ---- Needed once'));

/** The items under the step of the printed instructions that starts with these words. */
function itemsOfStep(text: string, start: string) {
  const [, items] = new RegExp(String.raw`^# \d\. ${start}.*\n((?:# {6}.*\n)+)`, 'm').exec(text)!;
  return items.match(/(?<=^# {6}).*/gm)!;
}

/** Deletes from `adopted/main.tf` what the instructions say. Its blocks are laid out as `tofu fmt` has them. */
function followInstructions(code: string, instructions: string) {
  const resource = (address: string) => {
    const [type, name] = address.replace(/\[.*/, '').split('.');
    const head = type === 'module' ? `module "${name}"` : `resource "${type}" "${name}"`;
    return new RegExp(String.raw`^${head} \{\n[^]*?^\}\n`, 'm');
  };
  for (const address of itemsOfStep(instructions, 'Delete these resources')) code = code.replace(resource(address), '');
  for (const item of itemsOfStep(instructions, 'Delete these inline blocks')) {
    const [address, directions] = item.split(': ');
    const blocks = new RegExp(String.raw`^  (${directions.replace(' and ', '|')}) \{\n[^]*?^  \}\n`, 'gm');
    code = code.replace(resource(address), (group) => group.replace(blocks, ''));
  }
  return code;
}

test.concurrent('rules by hand, in all three styles, are imported once, and the others are kept', () =>
  withProject(async (project) => {
    cpSync(join(__dirname, 'by-hand/rule'), join(project.folder, 'rule'), { recursive: true });
    cpSync(join(__dirname, 'adopted'), project.folder, { recursive: true });
    await project.apply();
    project.write('firewall.yaml', project.run('init state.json').output);
    const undocumented = project.findings('state.json');
    expect(undocumented.map((line) => line.split(' ').slice(0, 5).join(' ')).sort()).toEqual([
      'excess aws_security_group.agents ingress 50 192.0.2.0/24',
      'excess aws_security_group.servers ingress 4 10.8.0.0/24',
      'excess aws_security_group.servers ingress tcp 5432',
    ]);
    const before = await project.live();

    const { output } = project.run('render terraform --out firewall --state state.json');
    project.write('firewall.tf', output);
    await runTool('tofu', ['fmt', '-check', '-diff', '-recursive'], { cwd: project.folder });
    project.write('main.tf', followInstructions(project.read('main.tf'), output));
    const changes = await project.apply();

    expect(actionsOf(changes)).toEqual(['create', 'forget', 'import']);
    expect(output).toContain(`it has ${only('create', changes).length} to add, and 0 to destroy.`);
    // The groups allowed all outbound, and had no rule for each flow.
    expect(only('create', changes).filter((address) => !address.includes('_egress_rule.'))).toEqual([]);
    expect(
      only('import', changes)
        .filter((address) => !address.startsWith('module.'))
        .sort(),
    ).toEqual([
      'aws_vpc_security_group_egress_rule.agents_all_traffic_to_0_0_0_0_0',
      'aws_vpc_security_group_egress_rule.servers_all_traffic_to_0_0_0_0_0',
      'aws_vpc_security_group_ingress_rule.servers_protocol_4_from_10_8_0_0_24',
      'aws_vpc_security_group_ingress_rule.servers_tcp_5432_from_10_8_0_0_24',
    ]);
    expect(await project.live()).toEqual(expect.arrayContaining(before));
    expect(project.findings('plan.json').sort()).toEqual(undocumented.sort());
    expect(project.findings('state.json').sort()).toEqual(undocumented.sort());

    project.write('firewall.tf', withoutOnceOnly(output));
    expect(await project.apply()).toEqual([]);
    project.run('render terraform --out firewall --check');
  }),
);

test.concurrent('a CDKTF stack moves into the module, which changes nothing, and so does renaming an entry', () =>
  withProject(async (project) => {
    const fixture = cdktf.emptyStack();
    const vpc = fixture.vpc();
    const [servers, agents] = ['Servers', 'Agents'].map((name, at) => fixture.subnet(name, `10.0.${at}.0/24`));
    const bastion = fixture.group('Bastion');
    const k3s = new K3sRules(fixture.stack, 'K3s', {
      server: Hosts.subnets(servers),
      agent: Hosts.subnets(agents),
      apiClients: Hosts.cidrs(fixture.parameter('office'), '2001:db8::/32'),
      ingressClients: Hosts.none(),
      networkAcls: true,
      tags: { team: 'a ${b} "c"' },
    });
    new RancherNodesSecurityGroup(fixture.stack, 'Nodes', {
      ...vpc,
      version: '2.0',
      securityGroupName: 'nodes',
      nodes: Hosts.subnets(fixture.subnet('NodesSubnet', '10.0.2.0/24')),
      adminClients: Hosts.none(),
      workloadClients: Hosts.none(),
      extraFlows: [
        {
          source: Hosts.securityGroup(bastion),
          destination: Hosts.role('nodes'),
          ports: [Ports.tcp(9100)],
          purpose: 'Metrics',
        },
      ],
    });
    const machine = { ami: 'ami-12c6146b', instanceType: 't3.small', subnetId: servers.id };
    new Instance(fixture.stack, 'Server', { ...machine, vpcSecurityGroupIds: [k3s.server.id] });
    const { raw, file } = fixture.synth() as any;
    project.write('cdk.tf.json', raw);
    project.write('terraform.tfvars', 'office = "192.0.2.0/24"\n');
    await project.apply();
    const before = await project.live();

    const appFile = file.replace('.tf.json', '.firewall.json');
    const flags = `--firewall ${appFile} --state state.json --var office=192.0.2.0/24`;
    const { output } = project.run(`render terraform --out firewall ${flags}`);
    project.write('firewall.tf', output);
    project.write('cdk.tf.json', withNewReferences(withoutConstructs(raw), output));
    const changes = await project.apply();
    expect(actionsOf(changes)).toEqual(['move']);
    expect(output).toContain('it has 0 to add, and 0 to destroy.');
    expect(changes).toContain('move module.firewall.aws_security_group.K3s_server');
    expect(changes.filter((line) => line.includes('aws_network_acl'))).toHaveLength(4);
    expect(await project.live()).toEqual(before);

    // From here on, the file is the user's own.
    const { clusters, formatVersion } = JSON.parse(readFileSync(appFile, 'utf8'));
    project.write('firewall.yaml', { formatVersion, clusters });
    project.run('render terraform --out firewall --check');
    expect(project.findings('plan.json')).toEqual([]);
    expect(project.findings('state.json', '--parameter var.office=192.0.2.0/24')).toEqual([]);

    project.write('firewall.yaml', { formatVersion, clusters: { prod: clusters.K3s, Nodes: clusters.Nodes } });
    project.write('firewall.tf', withoutOnceOnly(output));
    const renaming = project.run('render terraform --out firewall --state state.json --var office=192.0.2.0/24').output;
    project.write('moved.tf', renaming);
    project.write('cdk.tf.json', withNewReferences(project.read('cdk.tf.json'), renaming));
    expect(actionsOf(await project.apply())).toEqual(['move']);
    expect(await project.live()).toEqual(before);
  }),
);

/** The configuration that the app gives without the constructs. */
function withoutConstructs(configuration: any) {
  const { aws_vpc, aws_subnet, aws_instance, aws_security_group } = configuration.resource;
  const resource = { aws_vpc, aws_subnet, aws_instance, aws_security_group: { Bastion: aws_security_group.Bastion } };
  return JSON.stringify({ ...configuration, resource });
}

function withNewReferences(code: string, instructions: string) {
  return itemsOfStep(instructions, 'Change each reference')
    .map((line) => line.split(' becomes '))
    .reduce((text, [from, to]) => text.replaceAll(from, to), code);
}
