import { fail, quote } from '../../model/errors';
import { identify } from '../identity';
import type { ResolvedCluster } from '../resolve';
import type { AppQueries } from '../types';

/** EC2 requires a group's name to be unique in its VPC, and ignores case when it compares names. */
export function refuseNameClashes(vpcIds: ReadonlyMap<ResolvedCluster, string | undefined>, app: AppQueries): void {
  const holders = new Map<string, string>();
  for (const [{ cluster }, vpcId] of vpcIds) {
    const { path, groupName } = cluster;
    if (groupName === undefined) continue;
    const name = identify(groupName, app);
    const key = `${identify(vpcId ?? '', app).key} ${name.isLiteral ? name.key.toLowerCase() : name.key}`;
    const holder = holders.get(key);
    if (holder !== undefined) {
      fail(
        'duplicate-name',
        `${path}: securityGroupName`,
        `${quote(name.key)} is the name of ${holder} too, in the same VPC. EC2 ignores case. Rename one of them.`,
      );
    }
    holders.set(key, path);
  }
}
