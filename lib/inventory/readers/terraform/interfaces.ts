// Network interfaces that are attached to instances, and security groups that are attached to interfaces.
import type { Carrier } from '../../carrier';
import { type Inventory, type Name, unresolvedName } from '../../inventory';
import { readName } from '../fields';
import {
  implicitOf,
  INSTANCE_TYPES,
  managed,
  namesAt,
  PRIMARY_INTERFACE,
  type TerraformResource,
  valuesAt,
} from './resource';

export const ATTACHMENT_TYPES = /^aws_network_interface_(sg_)?attachment$/;
const GROUP_ATTACHMENT = /^aws_network_interface_sg_attachment$/;

/** `removed` are resources as they were before a plan. A refreshed interface still lists their groups. */
export function attachInterfaces(
  carriers: ReadonlyMap<TerraformResource, Carrier>,
  resources: readonly TerraformResource[],
  removed: readonly TerraformResource[],
  inventory: Inventory,
): void {
  const all = [...carriers].map(([resource, carrier]) => ({ resource, carrier }));
  const instances = all.filter(({ resource }) => INSTANCE_TYPES.test(resource.type));
  const interfaces = all.filter(({ carrier }) => carrier.kind === 'networkInterface');
  const byKey = new Map(interfaces.map(({ carrier }) => [carrier.name.key, carrier]));
  const attach = (name: Name, owner: Name, isPrimary: boolean): void => {
    const [own, instance] = [byKey.get(name.key), inventory.carriers.find(owner)];
    if (own && (instance || owner.isResolved)) return void (own.attachedTo = { owner, isPrimary });
    // Which interface it is, or whose, is not known.
    const groups = [unresolvedName(`the security groups of ${name.text}`)];
    const owners = instance
      ? [instance]
      : instances.map(({ carrier }) => carrier).filter((each) => owner.mayBe(each.name));
    for (const each of owners) {
      if (!isPrimary) each.interfaces.push({ groups, subnets: [], addresses: [] });
      else if (each.primary.groups.length === 0) each.primary.groups.push(...groups);
    }
  };

  for (const { resource, carrier } of all) {
    for (const path of ['primary_network_interface', 'network_interface', 'attachment']) {
      for (const block of valuesAt(resource.attributes, path)) {
        const isPrimary = valuesAt(block, 'device_index').every(({ value }) => Number(value) === 0);
        for (const name of path === 'attachment' ? [] : namesAt(block, 'network_interface_id'))
          attach(name, carrier.name, isPrimary);
        for (const owner of path === 'attachment' ? namesAt(block, 'instance') : [])
          attach(carrier.name, owner, isPrimary);
      }
    }
  }
  for (const { attributes } of managed(resources, /^aws_network_interface_attachment$/))
    attach(readName(attributes.get('network_interface_id')), readName(attributes.get('instance_id')), false);

  const holders = new Map([
    ...instances.map(({ resource, carrier }) => [implicitOf(resource, PRIMARY_INTERFACE).key, carrier] as const),
    ...byKey,
  ]);
  for (const { attributes } of managed(removed, GROUP_ATTACHMENT)) {
    const [holder, group] = namesAt(attributes, 'network_interface_id', 'security_group_id');
    const groups = holders.get(holder?.key)?.primary.groups ?? [];
    groups.splice(0, groups.length, ...groups.filter(({ key }) => key !== group?.key));
  }
  for (const attachment of managed(resources, GROUP_ATTACHMENT)) attachGroup(attachment, holders, inventory);
}

function attachGroup(
  { name, at, attributes, uncertainty }: TerraformResource,
  holders: ReadonlyMap<string, Carrier>,
  inventory: Inventory,
): void {
  const [target, group] = ['network_interface_id', 'security_group_id'].map((key) => readName(attributes.get(key)));
  const holder = holders.get(target.key);
  const inDoubt = unresolvedName(`the security group of ${name.text}`);
  if (holder) {
    const { groups } = holder.primary;
    // Groups of its own would be taken to replace its launch template's, and these are added to them.
    if (groups.length === 0) groups.push(unresolvedName(`the security groups of ${holder.name.text}`));
    groups.push(uncertainty ? inDoubt : group);
    return;
  }
  if (!target.isResolved) for (const each of new Set(holders.values())) each.primary.groups.push(inDoubt);
  const carrier = inventory.carriers.mention(target, at).describe(target, at, undefined);
  carrier.kind = 'networkInterface';
  carrier.primary.groups.push(group, unresolvedName(`the other security groups of ${target.text}`));
}
