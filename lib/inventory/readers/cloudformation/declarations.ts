import type { Field } from '../../../files/field';
import { groupBy } from '../../../model/collections';
import { AWS_ID, type Inventory, Name, type Resource, type SecurityGroup } from '../../inventory';
import type { Uncertainty } from '../../uncertainty';
import { isUnresolved } from '../fields';
import { Created } from './names';
import { dig, readTags } from './properties';
import { EC2 } from './resource-types';
import type { Declared, Stack } from './stack';

/** What any resource may have beside its properties. */
const ATTRIBUTES =
  'Type Properties Condition DependsOn Metadata DeletionPolicy UpdateReplacePolicy UpdatePolicy CreationPolicy Description Version'.split(
    ' ',
  );

/** The resources of all stacks, since one stack may add to what another makes. */
export class Declarations {
  public readonly all: readonly Declared[];
  private readonly byType: ReadonlyMap<string, readonly Declared[]>;
  private readonly byKey: ReadonlyMap<string, Declared>;
  private groupsByName?: ReadonlyMap<string | undefined, readonly SecurityGroup[]>;

  public constructor(
    public readonly stacks: readonly Stack[],
    public readonly inventory: Inventory,
  ) {
    this.all = stacks.flatMap((stack) => stack.resources());
    this.byType = groupBy(this.all, ({ type }) => type);
    this.byKey = new Map(this.all.map((each) => [each.name.key, each]));
  }

  public ofType(...types: string[]): Declared[] {
    return types.flatMap((type) => this.byType.get(type) ?? []);
  }

  /** Groups, rules and networks, of which nothing can be said without their properties. */
  public ofEc2(...types: string[]): Declared[] {
    const found = this.ofType(...types.map((type) => EC2 + type));
    const hidden = found.find(({ props }) => isUnresolved(props));
    return hidden?.props.fail('a function gives all its properties. Check what is deployed instead.') ?? found;
  }

  public find(name: Name | undefined): Declared | undefined {
    return name && this.byKey.get(name.key);
  }

  /** A condition that the whole group or ACL has does not make one of its rules uncertain. */
  public uncertaintyOf({ uncertainty }: Declared, owner: Name): Uncertainty | undefined {
    return uncertainty === this.find(owner)?.uncertainty ? undefined : uncertainty;
  }

  /** The groups that have this `GroupName`. To be called once all files' groups are described. */
  public groupsCalled(text: string): readonly SecurityGroup[] {
    this.groupsByName ??= groupBy(this.inventory.groups.all, ({ groupName }) => groupName);
    return this.groupsByName.get(text) ?? [];
  }

  /** In a default VPC, a group may go by its name. The stack's own groups come first. */
  public groupMeant(name: Name, stack: Stack): Name {
    if (!name.isResolved || name instanceof Created || AWS_ID.test(name.key)) return name;
    const called = this.groupsCalled(name.key).map((group) => group.name);
    const own = called.filter((each) => each instanceof Created && each.stack === stack);
    const [only, ...more] = own.length > 0 ? own : called;
    // Any other text may be the name that a group gets at deployment.
    return only && more.length === 0 ? only : new Name(name.key, name.text, false);
  }
}

export function describe<T extends Resource>(
  index: { mention(name: Name, at: Field): T },
  { name, at, props }: Declared,
  aliases: readonly (string | undefined)[] = [],
): T {
  const { value } = dig(props, 'VpcId');
  const vpc = value instanceof Name ? value : typeof value === 'string' && value !== '' ? Name.of(value) : undefined;
  const resource = index.mention(name, at).describe(name, at, vpc, [name.id, ...aliases]);
  readTags(resource, dig(props, 'Tags'));
  return resource;
}

/** A property that is not known here may change what a rule does. */
export function noteUnknownKeys(
  holder: Resource,
  { name, type, at }: Declared,
  props: Field,
  known: readonly string[],
): void {
  const unknown = [
    ...(props.key === 'Properties' ? at.members().filter(({ key }) => !ATTRIBUTES.includes(String(key))) : []),
    ...props.members().filter(({ key, isSet }) => isSet && !known.includes(String(key))),
  ];
  for (const { key } of unknown)
    holder.gaps.push({ kind: 'unknownProperty', name: name.text, type, property: String(key) });
}
