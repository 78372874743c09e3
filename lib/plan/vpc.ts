import { uniqueBy } from '../model/collections';
import { fail } from '../model/errors';
import { identify } from './identity';
import type { Layout } from './layout';
import type { Survey } from './types';

export function createsGroups(layout: Layout): boolean {
  return layout.sites.some((site) => site.party.createdGroup);
}

/** The VPC of the construct's groups and ACLs. Gives nothing for the default VPC, or if it creates neither. */
export function chooseVpc(layout: Layout, survey: Survey): string | undefined {
  const { declaration } = layout;
  if (!createsGroups(layout) && !declaration.networkAcls) return undefined;
  const vpcId = declaration.vpcId ?? onlyVpc(declaration.path, survey);
  if (vpcId === undefined) refuseDefaultVpc(layout, survey);
  else refuseForeignSubnets(layout, vpcId, survey);
  return vpcId;
}

function onlyVpc(path: string, survey: Survey): string | undefined {
  const vpcs = uniqueBy(survey.vpcs('stack'), (vpc) => identify(vpc.id, survey).key);
  if (vpcs.length > 1 || vpcs.some((vpc) => vpc.isRepeated)) {
    const names = vpcs.map((vpc) => vpc.path).sort();
    fail('several-vpcs', path, `the stack has several VPCs (${names.join(', ')}). Choose one with ${survey.vpcProp}.`);
  }
  return vpcs.at(0)?.id;
}

function refuseDefaultVpc({ declaration, sites }: Layout, survey: Survey): void {
  const refuse = (reason: string): never =>
    fail('no-vpc', declaration.path, `${reason}, and the stack has no VPC. Name the VPC with ${survey.vpcProp}.`);
  const placed = sites.find(
    ({ party }) => party.subnets.length > 0 || party.groups.some((g) => g !== party.createdGroup),
  );
  if (placed) refuse(`${placed.party.name} was given subnets or a security group, which may not be in the default VPC`);
  if (declaration.networkAcls) refuse('networkAcls: true needs a VPC');
  if (!declaration.allowAllOutbound && survey.closedOutboundNeedsVpc) refuse('allowAllOutbound: false needs a VPC');
}

/** Only VPCs that the app names can be told apart: a variable may hold any ID. */
function refuseForeignSubnets(layout: Layout, vpcId: string, survey: Survey): void {
  const ownKey = identify(vpcId, survey).key;
  const placedHere = layout.sites.filter(
    ({ party }) => party.createdGroup ?? (party.isRole && layout.declaration.networkAcls),
  );
  for (const { subnets, where } of placedHere) {
    for (const subnet of subnets) {
      const key = subnet.vpcId === undefined ? ownKey : identify(subnet.vpcId, survey).key;
      if (key === ownKey) continue;
      const vpcs = new Map(survey.vpcs('app').map((vpc) => [identify(vpc.id, survey).key, vpc.path]));
      if (!vpcs.has(key) || !vpcs.has(ownKey)) continue;
      fail(
        'wrong-vpc',
        where,
        `subnet ${subnet.name} is in ${vpcs.get(key)}, but the construct is in ${vpcs.get(ownKey)}. ` +
          `Correct ${survey.vpcProp}, or use one construct per VPC and give each the other's roles as ranges.`,
      );
    }
  }
}
