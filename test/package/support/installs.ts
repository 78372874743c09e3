// What has to hold wherever a tarball is installed beside one framework.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { brokenResources, resourcesFile } from '../../../scripts/baseline';
import { type Package, PACKAGES, tarballOf } from '../../../scripts/packages/list';
import { readJson, ROOT } from '../../../scripts/project';
import { reportOf } from '../../support/command';
import { withJsii } from './jsii-host';
import { compileIn } from './typescript';
import { projectWith, sh, specsOf } from './user';

const VENDOR_INBOUND_ROWS = 12;
const FRAMEWORK_MODULES = PACKAGES.flatMap(({ peers }) => Object.keys(peers)).filter((name) => name !== 'constructs');

export const frameworksIn = (project: string) =>
  FRAMEWORK_MODULES.filter((name) => existsSync(join(project, 'node_modules', name)));

const BACK_ENDS = {
  cdk: { stack: 'Stack', output: 'Nodes.template.json', inboundRule: /"AWS::EC2::SecurityGroupIngress"/g },
  cdktf: { stack: 'TerraformStack', output: 'stacks/Nodes/cdk.tf.json', inboundRule: /"ip_protocol": "(tcp|udp)"/g },
};

export interface Install {
  pack: Package;
  /** What the user imports, if it is not the package's name. */
  entry?: string;
  backEnd: keyof typeof BACK_ENDS;
  /** The framework first. */
  peers: Record<string, string>;
  throughJsii?: boolean;
}

export function testInstall({ pack, entry = pack.name, backEnd, peers, throughJsii }: Install) {
  const { stack, output, inboundRule } = BACK_ENDS[backEnd];
  const [framework] = Object.keys(peers);
  let project: string;
  const inboundRulesIn = (outdir: string) => readFileSync(join(project, outdir, output), 'utf8').match(inboundRule);

  beforeAll(() => {
    project = projectWith(tarballOf(pack), ...specsOf(peers));
  });

  test('brings no other framework', () => {
    expect(frameworksIn(project)).toEqual(Object.keys(peers).filter((name) => name !== 'constructs'));
  });

  test('type-checks and runs the one-liner, from CommonJS and from an ES module', () => {
    const program = `
      import { App, ${stack} } from '${framework}';
      import { RancherNodesSecurityGroup } from '${entry}';
      const app = new App({ outdir: process.argv[2] });
      new RancherNodesSecurityGroup(new ${stack}(app, 'Nodes'));
      app.synth();
      // @ts-expect-error This would pass if the types were not found.
      void (() => new RancherNodesSecurityGroup(app, 'Nodes', { version: 2 }));`;
    for (const file of ['app.cts', 'app.mts']) writeFileSync(join(project, file), program);
    expect(compileIn(project, ['app.cts', 'app.mts'])).toEqual([]);

    for (const kind of ['cjs', 'mjs']) {
      sh(`node app.${kind} ${kind}`, project);
      expect(inboundRulesIn(kind)).toHaveLength(VENDOR_INBOUND_ROWS);
      // That needs the firewall file which synthesis leaves.
      expect(reportOf([join(project, kind)])).toMatchObject({ findings: [], status: 0 });
    }
  });

  test('gives the fixed stacks the resources that were released', () => {
    for (const name of ['stacks', `${backEnd}-app`]) {
      const source = readFileSync(join(ROOT, `test/promises/${name}.ts`), 'utf8');
      const adapted = pack.adapt(source).replace("'cluster-firewall/cdktf'", `'${entry}'`);
      writeFileSync(join(project, `${name}.js`), transformSync(adapted, { loader: 'ts', format: 'cjs' }).code);
    }
    sh(`node -p "JSON.stringify(require('./${backEnd}-app').synthesize('fixed'))" > resources.json`, project);
    expect(brokenResources(readJson(resourcesFile(backEnd)), readJson(project, 'resources.json'))).toEqual([]);
  });

  if (!throughJsii) return;
  test("works through jsii's runtime, as from another language", () =>
    withJsii(project, pack.name, tarballOf(pack), async (call) => {
      const create = (fqn: string, ...args: unknown[]) => call('create', { fqn, args });
      const app = await create(`${framework}.App`, { outdir: join(project, 'jsii') });
      const scope = await create(`${framework}.${stack}`, app, 'Nodes');
      const { result: admins } = await call('sinvoke', { fqn: `${pack.name}.Hosts`, method: 'anywhere', args: [] });
      const group = await create(`${pack.name}.RancherNodesSecurityGroup`, scope);
      await call('invoke', { objref: app, method: 'synth', args: [] });

      expect(inboundRulesIn('jsii')).toHaveLength(VENDOR_INBOUND_ROWS);
      expect(admins['$jsii.byref']).toMatch(`${pack.name}.HostSet@`);
      expect((await call('get', { objref: group, property: 'flows' })).value).not.toHaveLength(0);
    }));
}
