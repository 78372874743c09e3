import type { GroupSpec } from '../model/cluster';
import { groupNamePrefix } from '../model/description';
import type { WritableGroup } from '../model/host-set';
import type { SecurityGroup, TerraformProvider } from './framework';
import { asLiteral, literalTags } from './tokens';

/** A stack can be planned again, and must not then take the last plan's choice for the user's. */
const assignedProviders = new WeakMap<SecurityGroup, TerraformProvider | undefined>();

/** Makes a bare group one of ours. The plan fills in the VPC, which may not be in the stack yet. */
export function adoptGroup(group: SecurityGroup, spec: GroupSpec): WritableGroup {
  group.description = asLiteral(spec.description);
  group.tags = { ...literalTags(spec.tags) };
  if (spec.name === undefined) {
    // An attached group cannot be destroyed, so its replacement has to come first, under another name.
    group.namePrefix = groupNamePrefix(spec.role);
    group.lifecycle = { createBeforeDestroy: true };
  } else group.name = asLiteral(spec.name);
  return { ...presentGroup(group), outbound: spec.allowAllOutbound ? 'open' : 'closed' };
}

/** Whether the user has set `provider` on a group that we created. */
export function hasUsersProvider(group: SecurityGroup): boolean {
  return group.provider !== undefined && group.provider !== assignedProviders.get(group);
}

/** Gives a group that we created its provider, unless the user has given it one. */
export function assignProvider(group: SecurityGroup, provider: TerraformProvider | undefined): void {
  if (hasUsersProvider(group)) return;
  group.provider = provider;
  assignedProviders.set(group, provider);
}

export function presentGroup(group: SecurityGroup): WritableGroup {
  return { id: () => group.id, path: group.node.path, outbound: 'unknown', resource: group };
}
