// Runs the apps that cdk.json and cdktf.json name, as the frameworks' own commands would, and lists what they wrote.
// Those commands are not needed for it, and CDK's would look for AWS credentials.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { readJson, ROOT, run } from './project';

interface AppConfig {
  readonly app: string;
  readonly context: Record<string, unknown>;
}

interface Framework {
  readonly config: string;
  readonly outdir: string;
  /** Of the environment variables that the app reads. */
  readonly prefix: string;
  readonly template: RegExp;
  /** The numbers of security groups and of network ACLs in a template. */
  readonly count: (file: string) => number[];
}

const FRAMEWORKS: Framework[] = [
  {
    config: 'cdk.json',
    outdir: 'cdk.out',
    prefix: 'CDK',
    template: /\.template\.json$/,
    count(file) {
      const resources = Object.values(readJson<{ Resources: Record<string, { Type: string }> }>(file).Resources);
      const types = ['AWS::EC2::SecurityGroup', 'AWS::EC2::NetworkAcl'];
      return types.map((type) => resources.filter((resource) => resource.Type === type).length);
    },
  },
  {
    config: 'cdktf.json',
    outdir: 'cdktf.out',
    prefix: 'CDKTF',
    template: /cdk\.tf\.json$/,
    count(file) {
      const { resource } = readJson<{ resource: Record<string, object | undefined> }>(file);
      return ['aws_security_group', 'aws_network_acl'].map((type) => Object.keys(resource[type] ?? {}).length);
    },
  },
];

for (const { config, outdir, prefix, template, count } of FRAMEWORKS) {
  const { app, context } = readJson<AppConfig>(ROOT, config);
  const out = join(ROOT, outdir);
  const templates = (): string[] =>
    existsSync(out)
      ? readdirSync(out, { recursive: true, encoding: 'utf8' })
          .filter((name) => template.test(name))
          .map((name) => join(out, name))
      : [];

  // Only the templates go: the folder may hold Terraform's working files too.
  for (const file of templates()) rmSync(file);
  const env = { ...process.env, [`${prefix}_OUTDIR`]: out, [`${prefix}_CONTEXT_JSON`]: JSON.stringify(context) };
  run(app, [], { shell: true, env });

  for (const file of templates().sort()) {
    const [groups, acls] = count(file);
    console.log(`${relative(ROOT, file).padEnd(50)} security groups: ${groups}, network ACLs: ${acls}`);
  }
}
