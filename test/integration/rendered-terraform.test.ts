// OpenTofu, with the real AWS provider, deploys modules from "render terraform" to moto.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/project';
import { AWKWARD_FIREWALL, AWKWARD_NAMES, AWKWARD_TAGS, expectAwkwardText } from '../support/awkward-text';
import { command, fileOf, reportOf } from '../support/command';
import { firewallLines } from '../support/firewall';
import { moduleIn } from '../support/read-rendered';
import { readTerraform } from '../support/read-terraform';
import { render } from '../support/rendered';
import { emptyFolder } from '../support/scratch';
import { Moto } from './support/moto';
import { changesIn, Deployment } from './support/tofu';

const withMoto = (use: (deployment: Deployment) => Promise<void>) => Moto.with((moto) => use(new Deployment(moto)));

/** A copy of a root module that has `firewall.yaml`, and calls the module `./firewall`. */
class Project {
  public readonly folder = emptyFolder();
  private readonly file = join(this.folder, 'firewall.yaml');
  private readonly module = join(this.folder, 'firewall');

  public constructor(source: string) {
    cpSync(source, this.folder, { recursive: true });
  }

  public render(edit = (text: string) => text) {
    writeFileSync(this.file, edit(readFileSync(this.file, 'utf8')));
    expect(command('render terraform', ['--firewall', this.file, '--out', this.module])).toMatchObject({ status: 0 });
  }

  public findingsIn(content: object, ...flags: string[]) {
    return reportOf([fileOf(content), '--firewall', this.file], flags).lines;
  }

  /** As the unit tests read the module. A variable that is named after a resource goes by that resource's name. */
  public lines(values: Record<string, string> = {}) {
    return firewallLines(readTerraform(moduleIn(this.module, (name) => values[name] ?? name.split('_').at(-1)!)));
  }
}

const changeLinesOf = (plan: any): string[] =>
  changesIn(plan)
    .map(({ address, change }) => `${change.actions} ${address.replace('module.firewall.', '')}`)
    .sort();

test.concurrent(
  'the example is applied as it is committed and is clean, and a new range plans only its own rules',
  () =>
    withMoto(async (deployment) => {
      const project = new Project(join(ROOT, 'examples/terraform'));
      expect(project.findingsIn(await deployment.showPlan(project.folder))).toEqual([]);
      await deployment.applyPlan();
      await deployment.expectEmptyPlan();
      expect(firewallLines(await deployment.live())).toEqual(project.lines());
      const state = await deployment.showState();
      expect(project.findingsIn(state)).toEqual([]);

      project.render((text) => text.replace('apiClients: vpn', 'apiClients: [vpn, 198.51.100.0/24]'));
      expect(project.findingsIn(state)).toContainEqual(
        expect.stringMatching(/^missing .* tcp 6443 198\.51\.100\.0\/24$/),
      );
      const plan = await deployment.showPlan(project.folder, '-refresh=false');
      expect(project.findingsIn(plan)).toEqual([]);
      expect(changeLinesOf(plan)).toEqual([
        'create aws_vpc_security_group_ingress_rule.prod_server_tcp_6443_from_198_51_100_0_24',
      ]);
    }),
);

test.concurrent(
  'every other kind of rule is applied and is clean, an ACL keeps its entries, and a variable takes only a CIDR',
  () =>
    withMoto(async (deployment) => {
      const project = new Project(join(__dirname, 'rendered'));
      project.render();
      expect(project.findingsIn(await deployment.showPlan(project.folder))).toEqual([]);
      await deployment.applyPlan();
      await deployment.expectEmptyPlan();
      expect(firewallLines(await deployment.live())).toEqual(project.lines({ office: '192.0.2.0/24' }));
      // A state has no variables.
      expect(project.findingsIn(await deployment.showState(), '--parameter', 'office=192.0.2.0/24')).toEqual([]);

      project.render((text) => text.replace('[$office,', '[198.18.0.0/24, $office,'));
      const plan = await deployment.showPlan(project.folder, '-refresh=false');
      expect(changeLinesOf(plan)).toEqual([
        ...['icmp_type_8', 'protocol_50', 'tcp_443'].map(
          (traffic) => `create aws_vpc_security_group_ingress_rule.shop_web_${traffic}_from_198_18_0_0_24`,
        ),
        'update aws_network_acl.web',
      ]);
      const { before, after } = plan.resource_changes.find(({ change }) => change.actions[0] === 'update').change;
      const others = (acl: any) =>
        [...acl.ingress, ...acl.egress]
          .filter(({ cidr_block }) => cidr_block !== '198.18.0.0/24')
          .map(({ rule_no, protocol, from_port, to_port, cidr_block }) =>
            [rule_no, protocol, from_port, to_port, cidr_block].join(),
          )
          .sort();
      expect(others(after)).toEqual(others(before));

      for (const value of ['192.0.2.7', '2001:db8::/32']) {
        const refused = deployment.showPlan(project.folder, '-refresh=false', `-var=office=${value}`);
        await expect(refused).rejects.toThrow('Give one IPv4 CIDR');
      }
    }),
);

test.concurrent("users' text comes out of OpenTofu as it was written", () =>
  withMoto(async (deployment) => {
    const { folder } = render('terraform', AWKWARD_FIREWALL);
    writeFileSync(join(folder, 'provider.tf'), 'provider "aws" {}');
    const { planned_values, configuration } = await deployment.showPlan(
      folder,
      '-var=vpc_id=vpc-1',
      '-var=no=subnet-1',
    );

    // The module has the text, and OpenTofu reads the same from it.
    const { resource } = moduleIn(folder);
    expectAwkwardText(readTerraform({ resource }));
    for (const { type, name, values } of planned_values.root_module.resources) {
      for (const key of ['name', 'description', 'tags'].filter((each) => each in resource[type][name]))
        expect(Object.entries(values[key]).sort()).toEqual(Object.entries(resource[type][name][key]).sort());
      if (name.startsWith('tagged_web_udp'))
        expect(Object.keys(values.tags).sort()).toEqual(Object.keys(AWKWARD_TAGS).sort());
    }
    expect(planned_values.root_module.resources).toHaveLength(Object.values(resource).flatMap(Object.keys).length);
    const descriptions = Object.values<any>(configuration.root_module.outputs).map(({ description }) => description);
    for (const [at, name] of AWKWARD_NAMES.entries())
      expect(descriptions).toContain(`The ID of the security group to attach to ${name}.role${at}.`);
  }),
);
