// What refers to a group, an ACL, a subnet or a prefix list in a way that is not understood.
import { type Inventory, Name, type Resource } from '../../inventory';
import type { Gap } from '../../uncertainty';
import { carrierKindOf } from './carriers';
import { isHarmless } from './harmless';
import { ATTACHMENT_TYPES } from './interfaces';
import { ACL, GROUP, implicitOf, leavesOf, PREFIX_LIST, SUBNET, type TerraformResource, VPC } from './resource';
import { RULE_TYPES } from './rules';

/** What the text of one of a resource's attributes, or of its provisioners, leads to. */
export interface Mentions {
  readonly names: readonly Name[];
  /** Part of it cannot be followed, and may be any ID. */
  readonly isOpen?: boolean;
}

/** What a format knows beyond a resource's values. */
export interface Expressions {
  /** Of the attributes that `isChosen`. */
  inAttributes(resource: TerraformResource, isChosen: (attribute: string) => boolean): Mentions;
  /** Absent if it has no provisioner that runs a command. */
  inProvisioners(resource: TerraformResource): Mentions | undefined;
}

const WATCHED = [GROUP, ACL, SUBNET, PREFIX_LIST];
const READ = [...WATCHED, VPC].map(({ types }) => types);
const READ_TOO = /^aws_(network_acl_association|ec2_managed_prefix_list_entry)$/;
const LITERAL_ID = /\b(?:sg|acl|subnet|pl)-\w+/g;
const LABELS = /^(tags|tags_all|description|depends_on|lifecycle|provider|provisioner|connection|\/\/)$/;
/** What a script, a function or a container is given. */
const GIVEN_TO_CODE = /^(user_data|environment$|container_definitions$|container_properties$|input$)/;
/** They do nothing but run their provisioners. */
const SHELLS = /^(null_resource|terraform_data)$/;

/** To be called once all files are read. A state has no `expressions`, and does not say what has provisioners. */
export function flagWhatIsNotUnderstood(
  resources: readonly TerraformResource[],
  expressions: Expressions | undefined,
  inventory: Inventory,
): void {
  const flagged = new Set<string>();
  for (const resource of resources) {
    const { type, name, at, attributes, isData } = resource;
    const provisioners = expressions?.inProvisioners(resource);
    const isRead = [...READ, READ_TOO, RULE_TYPES, ATTACHMENT_TYPES].some((types) => types.test(type));
    const isIdle = SHELLS.test(type) && expressions !== undefined && !provisioners;
    const isUnderstood = isRead || isIdle || isHarmless(type, isData) || carrierKindOf(type) !== undefined;
    // Code can do anything with an ID.
    const isChosen = (key: string): boolean =>
      isUnderstood ? !isData && !isIdle && GIVEN_TO_CODE.test(key) : !LABELS.test(key);
    const chosen = attributes.members().filter(({ key }) => isChosen(String(key)));
    const inAttributes = expressions?.inAttributes(resource, isChosen);
    const names = [
      ...idsIn(chosen.map(({ value }) => value)),
      ...(inAttributes?.names ?? []),
      ...(provisioners?.names ?? []),
    ];

    const gap = {
      kind: 'notUnderstood',
      // The instances of one resource are one cause.
      name: name.text.replace(/\[(\d+|"[^"]*")\]$/, ''),
      type: provisioners ? `${type} with a provisioner` : type,
    } as const;
    addGap(names, gap, inventory);
    const isOpen = provisioners?.isOpen || (!isUnderstood && inAttributes?.isOpen);
    if (!isOpen || flagged.has(gap.name)) continue;
    flagged.add(gap.name);
    inventory.gaps.push({ ...gap, at });
  }
}

export function addGap(names: readonly Name[], gap: Gap, { groups, acls, subnets, prefixLists }: Inventory): void {
  const indexes = [groups, acls, subnets, prefixLists];
  const touched = new Set(names.flatMap((name) => indexes.flatMap<Resource>((index) => index.find(name) ?? [])));
  for (const resource of touched) resource.gaps.push(gap);
}

/** The IDs that are written out anywhere in a value. */
export function idsIn(value: unknown): Name[] {
  return leavesOf(value).flatMap((leaf) => {
    if (leaf.value instanceof Name) return leaf.value;
    return typeof leaf.value === 'string' ? (leaf.value.match(LITERAL_ID) ?? []).map(Name.of) : [];
  });
}

/** What a reference to this attribute gives a hold on. An empty path stands for any attribute. */
export function heldBy(resource: TerraformResource, path: string): Name[] {
  return WATCHED.flatMap(({ types, implicit = [] }) => [
    ...(types.test(resource.type) && /^(id|arn|name|)$/.test(path) ? [resource.name] : []),
    ...implicit
      .filter(([owners, own]) => owners.test(resource.type) && (path === '' || `${own}.`.startsWith(`${path}.`)))
      .map(([, own]) => implicitOf(resource, own)),
  ]);
}
