import { uniqueBy } from '../model/collections';
import { fail } from '../model/errors';
import { identify } from './identity';
import type { ResolvedCluster } from './resolve';
import type { AppQueries } from './types';

export function createsGroups(layout: ResolvedCluster): boolean {
  return layout.sites.some((site) => site.party.createdGroup);
}

/** The VPC of the construct's groups and ACLs. Gives nothing for the default VPC, or if it creates neither. */
export function chooseVpc(layout: ResolvedCluster, app: AppQueries): string | undefined {
  const { cluster } = layout;
  if (!createsGroups(layout) && !cluster.networkAcls) return undefined;
  const vpcId = cluster.vpcId ?? onlyVpc(cluster.path, app);
  if (vpcId === undefined) refuseDefaultVpc(layout, app);
  else refuseForeignSubnets(layout, vpcId, app);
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

function refuseDefaultVpc({ cluster, sites }: ResolvedCluster, app: AppQueries): void {
  const refuse = (reason: string): never =>
    fail('no-vpc', cluster.path, `${reason}, and the stack has no VPC. Name the VPC with ${app.vpcProp}.`);
  const placed = sites.find(
    ({ party }) => party.subnets.length > 0 || party.groups.some((g) => g !== party.createdGroup),
  );
  if (placed) refuse(`${placed.party.name} was given subnets or a security group, which may not be in the default VPC`);
  if (cluster.networkAcls) refuse('networkAcls: true needs a VPC');
  if (!cluster.allowAllOutbound && app.closedOutboundNeedsVpc) refuse('allowAllOutbound: false needs a VPC');
}

/** Only VPCs that the app names can be told apart: a variable may hold any ID. */
function refuseForeignSubnets(layout: ResolvedCluster, vpcId: string, app: AppQueries): void {
  const ownKey = identify(vpcId, app).key;
  const placedHere = layout.sites.filter(
    ({ party }) => party.createdGroup ?? (party.isRole && layout.cluster.networkAcls),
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
          `Correct ${app.vpcProp}, or use one construct per VPC and give each the other's roles as ranges.`,
      );
    }
  }
}
