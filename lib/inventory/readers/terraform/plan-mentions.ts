// What a plan's expressions refer to, for the resources that are not understood.
import type { Field } from '../../../files/field';
import { type Expressions, heldBy, idsIn, type Mentions } from './mentions';
import type { PlanModules } from './plan-modules';
import type { PlanSources, Source } from './plan-sources';
import { GROUP, leavesOf, type TerraformResource, valuesAt } from './resource';

export class PlanMentions implements Expressions {
  public constructor(
    private readonly modules: PlanModules,
    private readonly sources: PlanSources,
  ) {}

  /** A value that is known has its IDs written out, so only the unknown ones are followed. */
  public inAttributes(resource: TerraformResource, isChosen: (attribute: string) => boolean): Mentions {
    const block = this.modules.blockOf(resource);
    const expressions = block.configuration.get('expressions');
    const unknown = this.sources.unknownPathsOf(resource).filter((path) => isChosen(path.split('.')[0]));
    const keys = [...new Set(unknown.map((path) => path.split('.')[0]))];
    const mentions = this.mentionsOf(keys.flatMap((key) => this.sources.of(block, expressions.get(key))));
    // The plan has no expression for a dynamic block, or for anything if it lacks the configuration.
    const isHidden = (path: string): boolean =>
      GROUP.heldIn.test(path) &&
      (!expressions.isSet || (path.includes('.') && !expressions.get(path.split('.')[0]).isSet));
    return { ...mentions, isOpen: mentions.isOpen || unknown.some(isHidden) };
  }

  public inProvisioners(resource: TerraformResource): Mentions | undefined {
    const block = this.modules.blockOf(resource);
    const commands = block.configuration
      .get('provisioners')
      .items()
      .filter((provisioner) => provisioner.get('type').value !== 'file')
      .map((provisioner): Field => provisioner.get('expressions'));
    if (commands.length === 0) return undefined;
    const { names, isOpen } = this.mentionsOf(commands.flatMap((each) => this.sources.of(block, each)));
    const texts = commands.map(({ value }) => value);
    const usesSelf = leavesOf(texts).some(({ value }) => /^self\b/.test(String(value)));
    return { names: [...names, ...idsIn(texts), ...(usesSelf ? heldBy(resource, '') : [])], isOpen };
  }

  private mentionsOf(sources: readonly Source[], seen = new Set<TerraformResource>()): Mentions {
    const parts = sources.map((source): Mentions => {
      if (source.kind === 'constant') return { names: idsIn(source.value) };
      if (source.kind !== 'attribute') return { names: [], isOpen: source.kind === 'hidden' };
      const { resource, path } = source;
      const shown = path === '' ? [] : valuesAt(resource.attributes, path).map(({ value }) => value);
      const names = [...heldBy(resource, path), ...idsIn(shown)];
      // A template, or anything else that is not the AWS provider's, may hand on what it is given.
      const handsOn = (resource.isData || !resource.type.startsWith('aws_')) && !seen.has(resource);
      if (!handsOn || this.sources.unknownPathsOf(resource).length === 0) return { names };
      const block = this.modules.blockOf(resource);
      const inner = this.mentionsOf(this.sources.of(block, block.configuration.get('expressions')), seen.add(resource));
      return { names: [...names, ...inner.names], isOpen: inner.isOpen };
    });
    return { names: parts.flatMap(({ names }) => names), isOpen: parts.some(({ isOpen }) => isOpen) };
  }
}
