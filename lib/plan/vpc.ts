import { uniqueBy } from '../model/collections';
import { fail } from '../model/errors';
import { identify } from './identity';
import type { ResolvedCluster } from './resolve';
import type { AppQueries } from './types';

export function createsGroups(resolved: ResolvedCluster): boolean {
  return resolved.parties.some((party) => party.declared.createdGroup);
}

/**
 * The VPC of the construct's groups and ACLs. Undefined if it is the default VPC, or if the construct creates neither.
 */
export function chooseVpc(resolved: ResolvedCluster, app: AppQueries): string | undefined {
  const { cluster } = resolved;
  if (!createsGroups(resolved) && !cluster.networkAcls) return undefined;
  const vpcId = cluster.vpcId ?? onlyVpc(cluster.path, app);
  if (vpcId === undefined) refuseDefaultVpc(resolved, app);
  else refuseSubnetsOfOtherVpcs(resolved, vpcId, app);
  return vpcId;
}

function onlyVpc(path: string, app: AppQueries): string | undefined {
  const vpcs = uniqueBy(app.vpcs('stack'), (vpc) => identify(vpc.id, app).key);
  if (vpcs.length > 1 || vpcs.some((vpc) => vpc.isRepeated)) {
    const names = vpcs.map((vpc) => vpc.path).sort();
    fail('several-vpcs', path, `the stack has several VPCs (${names.join(', ')}). Choose one with ${app.vpcProp}.`);
  }
  return vpcs.at(0)?.id;
}

function refuseDefaultVpc({ cluster, parties }: ResolvedCluster, app: AppQueries): void {
  const refuse = (reason: string): never =>
    fail('no-vpc', cluster.path, `${reason}, and the stack has no VPC. Name the VPC with ${app.vpcProp}.`);
  const placed = parties.find(
    ({ declared }) => declared.subnets.length > 0 || declared.groups.some((group) => group !== declared.createdGroup),
  );
  if (placed)
    refuse(`${placed.declared.name} was given subnets or a security group, which may not be in the default VPC`);
  if (cluster.networkAcls) refuse('networkAcls: true needs a VPC');
  if (!cluster.allowAllOutbound && app.closedOutboundNeedsVpc) refuse('allowAllOutbound: false needs a VPC');
}

/** Refuses a subnet of another VPC, but only if both VPCs are in the app. A variable could hold either VPC's ID. */
function refuseSubnetsOfOtherVpcs(resolved: ResolvedCluster, vpcId: string, app: AppQueries): void {
  const ownKey = identify(vpcId, app).key;
  const placedHere = resolved.parties.filter(
    ({ declared }) => declared.createdGroup ?? (declared.isRole && resolved.cluster.networkAcls),
  );
  for (const { subnets, where } of placedHere) {
    for (const subnet of subnets) {
      const key = subnet.vpcId === undefined ? ownKey : identify(subnet.vpcId, app).key;
      if (key === ownKey) continue;
      const vpcs = new Map(app.vpcs('app').map((vpc) => [identify(vpc.id, app).key, vpc.path]));
      if (!vpcs.has(key) || !vpcs.has(ownKey)) continue;
      fail(
        'wrong-vpc',
        where,
        `subnet ${subnet.name} is in ${vpcs.get(key)}, but the construct is in ${vpcs.get(ownKey)}. ` +
          `Correct ${app.vpcProp}, or use one construct for each VPC, ` +
          'and give each construct the roles in the other VPC as ranges.',
      );
    }
  }
}
