import type { GroupSpec } from '../model/cluster';
import type { WritableGroup } from '../model/host-set';
import type { SecurityGroup } from './framework';
import { asLiteral, literalTags } from './tokens';

/** Makes a bare group one of ours. The plan fills in the VPC, which may not be in the stack yet. */
export function adoptGroup(group: SecurityGroup, spec: GroupSpec): WritableGroup {
  group.description = asLiteral(spec.description);
  group.tags = { ...literalTags(spec.tags) };
  if (spec.name === undefined) {
    // An attached group cannot be destroyed, so its replacement has to come first, under another name.
    group.namePrefix = `cluster-firewall-${spec.role}-`;
    group.lifecycle = { createBeforeDestroy: true };
  } else group.name = asLiteral(spec.name);
  return { ...presentGroup(group), outbound: spec.allowAllOutbound ? 'open' : 'closed' };
}

export function presentGroup(group: SecurityGroup): WritableGroup {
  return { id: () => group.id, path: group.node.path, outbound: 'unknown', resource: group };
}
