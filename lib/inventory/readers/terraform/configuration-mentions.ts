// What the expressions of a configuration refer to, inside functions too.
import type { Field } from '../../../files/field';
import type { Name } from '../../inventory';
import { Memo } from '../values';
import { type ConfigurationValues, member, membersOf } from './configuration-values';
import { type Expressions, heldBy, idsIn, type Mentions } from './mentions';
import { leavesOf, type TerraformResource } from './resource';

const REFERENCE = /(?<![\w.-])((?:data\.)?[\w-]+\.[\w-]+)(?:\[[^[\]]*\]|\.\*)?((?:\.[\w-]+)*)/g;

export class ConfigurationMentions implements Expressions {
  private readonly memo = new Memo();

  public constructor(
    private readonly values: ConfigurationValues,
    private readonly byAddress: ReadonlyMap<string, TerraformResource>,
  ) {}

  public inAttributes({ at }: TerraformResource, isChosen: (attribute: string) => boolean): Mentions {
    return { names: this.in(membersOf(at).filter(({ key }) => isChosen(String(key)))) };
  }

  public inProvisioners(resource: TerraformResource): Mentions | undefined {
    const commands = membersOf(member(resource.at, 'provisioner')).filter(({ key }) => key !== 'file');
    if (commands.length === 0) return undefined;
    const usesSelf = commands.some(({ value }) => /\bself\./.test(JSON.stringify(value)));
    return { names: [...this.in(commands), ...(usesSelf ? heldBy(resource, '') : [])] };
  }

  public in(fields: readonly Field[]): Name[] {
    const texts = leavesOf(fields.map(({ value }) => value)).map(({ value }) => String(value));
    const references = texts.filter((text) => /[$%]\{/.test(text)).flatMap((text) => [...text.matchAll(REFERENCE)]);
    return [...idsIn(texts), ...references.flatMap(([, address, rest]) => this.behind(address, rest.slice(1)))];
  }

  private behind(address: string, path: string): Name[] {
    const names = this.memo.once(`${address}.${path}`, () => {
      const { root } = this.values;
      const [head, name] = address.split('.');
      if (head === 'var') return idsIn(this.values.valueOfVariable(name));
      if (head === 'local') return distinct(this.in([member(root.get('locals'), name)]));
      const resource = this.byAddress.get(address);
      if (!resource) return [];
      if (resource.type === 'terraform_remote_state')
        return idsIn(this.values.evaluate(`\${${address}.${path.split('.').slice(0, 2).join('.')}}`));
      // A template, or anything else that is not the AWS provider's, may hand on what it is given.
      const handsOn = resource.isData || !resource.type.startsWith('aws_');
      const given = handsOn ? membersOf(resource.at) : [member(resource.at, path.split('.')[0])];
      return distinct([...heldBy(resource, path), ...this.in(given.filter(({ key }) => key !== 'depends_on'))]);
    });
    return (names as Name[] | undefined) ?? [];
  }
}

function distinct(names: readonly Name[]): Name[] {
  return [...new Map(names.map((name) => [name.key, name])).values()];
}
