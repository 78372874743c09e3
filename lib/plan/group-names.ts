import { fail, quote } from '../model/errors';
import { identify } from './identity';
import type { Layout } from './layout';
import type { Survey } from './types';

/** A group's name is unique in its VPC, whatever its case. */
export function refuseNameClashes(vpcIds: ReadonlyMap<Layout, string | undefined>, survey: Survey): void {
  const holders = new Map<string, string>();
  for (const [{ declaration }, vpcId] of vpcIds) {
    const { path, groupName } = declaration;
    if (groupName === undefined) continue;
    const name = identify(groupName, survey);
    const key = `${identify(vpcId ?? '', survey).key} ${name.isLiteral ? name.key.toLowerCase() : name.key}`;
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
