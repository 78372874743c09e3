import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOOLS } from '../../../scripts/project';
import { nameByTags } from '../../support/firewall';
import { providerEnv, withRunningProvider } from './aws-provider';
import type { Moto } from './moto';
import { runTool } from './tools';
import { scratch } from '../../support/scratch';

// OpenTofu looks for the provider under its own registry's name, and does not follow a link to a folder.
const MIRROR = join(scratch, 'mirror');
mkdirSync(MIRROR);
execFileSync('cp', ['-rs', join(TOOLS, 'plugins/registry.terraform.io'), join(MIRROR, 'registry.opentofu.org')]);

const CLI_CONFIG = join(scratch, 'tofurc');
writeFileSync(CLI_CONFIG, `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(MIRROR)} }\n}\n`);

const OVERRIDE = {
  terraform: { backend: { local: { path: 'terraform.tfstate' } } },
  // Counts the first try too. Enough for a dropped connection; by default, an error from moto is retried for minutes.
  provider: { aws: { max_retries: 5, skip_metadata_api_check: 'true' } },
};

export const changesIn = ({ resource_changes }): any[] =>
  resource_changes.filter(({ change }) => change.actions[0] !== 'no-op');

/** A folder in which OpenTofu, with the real AWS provider, deploys to moto. */
export class Deployment {
  private readonly cwd = mkdtempSync(join(scratch, 'tofu-'));

  public constructor(private readonly moto: Moto) {
    writeFileSync(join(this.cwd, 'moto_override.tf.json'), JSON.stringify(OVERRIDE));
  }

  /** For the `terraform_remote_state` of another deployment. */
  public get stateFile() {
    return join(this.cwd, OVERRIDE.terraform.backend.local.path);
  }

  /** Plans this configuration, and gives the changes. */
  public async plan(configuration: object): Promise<any[]> {
    return changesIn(await this.showPlan(configuration));
  }

  /** Plans a configuration in JSON, or a copy of the folder with this path. */
  public async showPlan(configuration: object | string, ...flags: string[]) {
    if (typeof configuration === 'string') cpSync(configuration, this.cwd, { recursive: true });
    else writeFileSync(join(this.cwd, 'cdk.tf.json'), JSON.stringify(configuration));
    await this.tofu('init');
    await this.tofu('plan', '-out=plan', ...flags);
    return JSON.parse(await this.tofu('show', '-json', 'plan'));
  }

  public async showState() {
    return JSON.parse(await this.tofu('show', '-json'));
  }

  public async applyPlan() {
    await this.tofu('apply', '-parallelism=20', 'plan');
  }

  /** Fails, and prints the plan, if there is anything left to do. */
  public async expectEmptyPlan() {
    expect(await this.tofu('plan', '-detailed-exitcode')).toContain('No changes.');
  }

  /** What moto holds of this deployment. The state only says which IDs are its own. */
  public async live() {
    const { resources } = JSON.parse(await this.tofu('state', 'pull'));
    const named = resources
      .filter(({ type }) => ['aws_security_group', 'aws_subnet', 'aws_ec2_managed_prefix_list'].includes(type))
      .map(({ name, instances: [{ attributes }] }) => [attributes.id, nameByTags(attributes.tags ?? {}, name)]);
    return this.moto.describe(new Map(named));
  }

  private tofu(...args: string[]) {
    const env = {
      ...providerEnv(this.moto),
      TF_CLI_CONFIG_FILE: CLI_CONFIG,
      TF_CLI_ARGS: '-no-color',
      TF_INPUT: '0',
    };
    const run = (more = {}) => runTool('tofu', args, { cwd: this.cwd, env: { ...env, ...more } });
    const text = this.configurationAndState();
    // Each alias needs a provider process of its own, so OpenTofu has to start them.
    if (/\balias"?\s*[:=]\s*"/.test(text)) return run();
    return withRunningProvider(this.moto, text.match(/\baws_\w+/g) ?? [], run);
  }

  private configurationAndState() {
    return readdirSync(this.cwd, { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.(tf|tf\.json|tfstate)$/.test(file))
      .map((file) => readFileSync(join(this.cwd, file), 'utf8'))
      .join('\n');
  }
}
