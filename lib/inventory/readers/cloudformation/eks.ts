// EKS clusters and managed node groups.
import { FAMILIES } from '../../../model/cidr';
import { type CarrierReader, launchTemplatesAt, namesAt } from './carriers';
import type { GroupRules } from './groups';
import { Created, MadeByAws, spell } from './names';
import { dig, readTags, spelled } from './properties';
import { CDK_EKS_CLUSTER, EKS_CLUSTERS, NODE_GROUP } from './resource-types';
import type { Declared } from './stack';

const CLUSTER_GROUP_DESCRIPTION =
  'EKS created security group applied to ENI that is attached to EKS Control Plane master nodes, as well as any managed workloads.';
const PATHS = {
  name: 'Name',
  groups: 'ResourcesVpcConfig.SecurityGroupIds',
  subnets: 'ResourcesVpcConfig.SubnetIds',
  family: 'KubernetesNetworkConfig.IpFamily',
  tags: 'Tags',
};
/** CDK's custom resource takes the arguments of EKS's API. */
const CDK_PATHS = {
  name: 'Config.name',
  groups: 'Config.resourcesVpcConfig.securityGroupIds',
  subnets: 'Config.resourcesVpcConfig.subnetIds',
  family: 'Config.kubernetesNetworkConfig.ipFamily',
  tags: 'Config.tags',
};

export function readEks(reader: CarrierReader, rules: GroupRules): void {
  for (const cluster of reader.declarations.ofType(...EKS_CLUSTERS)) readCluster(cluster, reader, rules);
  for (const nodeGroup of reader.declarations.ofType(NODE_GROUP)) readNodeGroup(nodeGroup, reader);
}

function readCluster(declared: Declared, reader: CarrierReader, rules: GroupRules): void {
  const { type, name, at, props, uncertainty } = declared;
  const { groups, subnets } = reader.declarations.inventory;
  const paths = type === CDK_EKS_CLUSTER ? CDK_PATHS : PATHS;
  const carrier = reader.describe(declared, 'eksCluster', paths.name);
  const groupName = new Created(name.stack, `${name.id}.ClusterSecurityGroupId`);
  readTags(carrier, dig(props, paths.tags));
  carrier.clusterGroup = groupName;
  carrier.primary.groups.push(groupName, ...reader.groupsAt(declared, props, paths.groups));
  carrier.primary.subnets.push(...namesAt(props, paths.subnets));
  carrier.vpc = subnets.find(carrier.primary.subnets[0])?.vpc;

  const group = groups.mention(groupName, at).describe(groupName, at, carrier.vpc);
  group.description = CLUSTER_GROUP_DESCRIPTION;
  const given = dig(props, paths.name);
  const clusterName = spelled(given) ?? spell(name);
  const tags = { 'aws:eks:cluster-name': clusterName, [`kubernetes.io/cluster/${clusterName}`]: 'owned' };
  readTags(group, at.with(tags));
  if (typeof given.value !== 'string') for (const key of Object.keys(tags)) group.tagsWithHoles.add(key);
  if (uncertainty) group.gaps.push(uncertainty);
  const isIpv4 = (dig(props, paths.family).value ?? 'ipv4') === 'ipv4';
  rules.addInitialRules(group, isIpv4 ? ['ipv4'] : FAMILIES);
}

function readNodeGroup(declared: Declared, reader: CarrierReader): void {
  const { name, props } = declared;
  const carrier = reader.describe(declared, 'nodeGroup', 'NodegroupName');
  [carrier.eksCluster] = namesAt(props, 'ClusterName');
  carrier.launchTemplates.push(...launchTemplatesAt(props, 'LaunchTemplate', ['Id', 'Name']));
  carrier.primary.subnets.push(...namesAt(props, 'Subnets'));
  // EKS gives such nodes one more group, which may open SSH to the world. It is beside whatever they inherit.
  if (dig(props, 'RemoteAccess').isSet) {
    const groups = [new MadeByAws(`the group that EKS makes for the RemoteAccess of ${name.text}`)];
    carrier.interfaces.push({ groups, subnets: [], addresses: [] });
  }
}
