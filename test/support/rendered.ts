// Runs "render terraform" and "render cloudformation", and reads what they wrote as the constructs' output is read.
import { join } from 'node:path';
import { command, fileOf } from './command';
import type { Firewall } from './firewall';
import { outputOf } from './fixture';
import { readCloudFormation } from './read-cloudformation';
import { moduleIn, type Target, templateIn } from './read-rendered';
import { readTerraform } from './read-terraform';
import { emptyFolder } from './scratch';

/** Renders a firewall file with this content into a new folder. It fails as the command does. */
export function render(target: Target, content: unknown, folder = join(emptyFolder(), 'out'), flags: string[] = []) {
  const file = fileOf(content, 'firewall.yaml');
  const { output, messages, status } = command('render', target, ['--firewall', file, '--out', folder], flags);
  if (status !== 0) throw new Error(messages);
  return { file, folder, output, warnings: messages.match(/(?<=^warning: ).*/gm) ?? [] };
}

/**
 * A new group goes by `CLUSTER.ROLE`, which its output's description says. A variable goes by what `valueOf` gives for
 * its name, as that is spelled in the target's language.
 */
export function readRendered(target: Target, folder: string, valueOf = (name: string) => name) {
  const partyIn = (description: string) => /attach to (.*)\.$/s.exec(description)![1];
  if (target === 'terraform') {
    const raw = moduleIn(folder, valueOf);
    const parties = Object.values(raw.output).map(({ value, description }) => [
      value.split('.')[1],
      partyIn(description),
    ]);
    const named = structuredClone(raw);
    for (const [id, party] of parties) named.resource.aws_security_group[id].tags['test:name'] = party;
    return { raw, firewall: withoutTestNames(readTerraform(named)) };
  }
  const raw = templateIn(folder);
  const named = JSON.parse(JSON.stringify(raw), (_, value) => {
    if (value?.Ref === undefined || value.Ref in raw.Resources) return value;
    if (!(value.Ref in raw.Parameters)) throw new Error(`${value.Ref} is not declared`);
    return valueOf(value.Ref);
  });
  for (const { Value, Description } of Object.values<any>(raw.Outputs ?? {}))
    named.Resources[Value['Fn::GetAtt'][0]].Properties.Tags.push({ Key: 'test:name', Value: partyIn(Description) });
  return { raw, firewall: withoutTestNames(readCloudFormation(named)) };
}

/** Renders and reads, and holds the result to the limits of EC2 and of the target. */
export function renderedOutput(target: Target, content: unknown, valueOf?: (name: string) => string) {
  const { file, folder, warnings } = render(target, content);
  const { raw, firewall } = readRendered(target, folder, valueOf);
  return { ...outputOf(raw, firewall, warnings), folder, file };
}

export function withoutTestNames(firewall: Firewall): Firewall {
  const ownTags = (tags: Record<string, string>) =>
    Object.fromEntries(Object.entries(tags).filter(([key]) => key !== 'test:name'));
  return { ...firewall, groups: firewall.groups.map((group) => ({ ...group, tags: ownTags(group.tags) })) };
}
