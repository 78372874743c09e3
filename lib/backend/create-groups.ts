import type { Cluster, GroupSpec, Party } from '../model/cluster';
import type { WritableGroup } from '../model/host-set';

/** Has a back end create each role's new security group, and puts that in the place of its stand-in. */
export function withCreatedGroups(cluster: Cluster, create: (spec: GroupSpec) => WritableGroup): Cluster {
  const parties = cluster.parties.map((party): Party => {
    if (!party.newGroup) return party;
    const createdGroup = create(party.newGroup);
    const groups = party.groups.map((group) => (group === party.createdGroup ? createdGroup : group));
    return { ...party, createdGroup, groups };
  });
  return { ...cluster, parties };
}
