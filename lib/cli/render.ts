import { ACM } from '../catalog/platforms/acm';
import { ACM_NAMESPACES } from '../catalog/platforms/acm/namespaces';
import { renderNetworkPolicy } from '../emit/network-policy';
import { firewallOfFlags } from '../firewall/flags';
import { readPlatformName } from '../firewall/platform-name';
import { fail, quote } from '../model/errors';
import { Arguments, choose, type Outcome } from './arguments';
import { HOST_FLAGS, renderFirewalldScript, renderNftablesRuleset } from './render-host';
import { renderCloudFormation, renderTerraform, STACK_SWITCHES, TERRAFORM_FLAGS } from './render-stack';

const POLICY_FLAGS = ['platform', 'for', 'namespace'] as const;
const NAMESPACE = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/;

const TARGETS: Record<string, (words: readonly string[]) => Outcome> = {
  firewalld: renderFirewalldScript,
  nftables: renderNftablesRuleset,
  'network-policy': renderPolicy,
  terraform: renderTerraform,
  cloudformation: renderCloudFormation,
};

export function render(words: readonly string[]): Outcome {
  const flags = [...new Set([...TERRAFORM_FLAGS, ...HOST_FLAGS, ...POLICY_FLAGS])];
  const args = new Arguments('render', words, flags, STACK_SWITCHES);
  return choose('render', args.subject(`one of: ${Object.keys(TARGETS).join(', ')}`), TARGETS)(words);
}

function renderPolicy(words: readonly string[]): Outcome {
  const args = new Arguments('render network-policy', words, POLICY_FLAGS);
  const subject = readPlatformName('--platform', args.required('platform', 'acm'));
  if (subject.platform !== ACM)
    fail('bad-argument', '--platform', `${quote(subject.name)} has no table of namespaces. Only acm has.`);
  // The table is the same in every edition, but a version that there is none for is refused as elsewhere.
  firewallOfFlags({ platform: subject, settings: new Map() });
  const role = args.required('for', `one of: ${ACM.roles.join(', ')}`);
  const table = choose('--for', role, ACM_NAMESPACES);
  const namespace = args.optional('namespace') ?? table.namespace;
  if (!NAMESPACE.test(namespace)) {
    fail(
      'bad-argument',
      '--namespace',
      `${quote(namespace)} is not a valid namespace name. Give up to 63 lower-case letters, digits and -.`,
    );
  }
  return { output: renderNetworkPolicy(`${ACM.name}, ${role}`, { ...table, namespace }) };
}
