// What is known of CloudFormation's resource types. Whatever is not listed here is not understood.
import { isMapping } from '../../../files/field';
import { leavesOf } from './names';

export const EC2 = 'AWS::EC2::';
export const ELB = 'AWS::ElasticLoadBalancingV2::';
export const CLASSIC_BALANCER = 'AWS::ElasticLoadBalancing::LoadBalancer';
export const LAUNCH_CONFIGURATION = 'AWS::AutoScaling::LaunchConfiguration';
export const AUTO_SCALING_GROUP = 'AWS::AutoScaling::AutoScalingGroup';
export const NODE_GROUP = 'AWS::EKS::Nodegroup';
/** CDK's `aws-eks` makes its cluster with a custom resource. */
export const CDK_EKS_CLUSTER = 'Custom::AWSCDK-EKS-Cluster';
export const EKS_CLUSTERS = ['AWS::EKS::Cluster', CDK_EKS_CLUSTER];
/** CDK's `restrictDefaultSecurityGroup`, which takes the default group's rules away. */
export const RESTRICT_DEFAULT_GROUP = 'Custom::VpcRestrictDefaultSG';

/** No real type: it stands for AWS's own applications that rotate a database's secret, as CDK deploys them. */
const ROTATION_APPLICATION = 'SecretsManager::RotationApplication';

/** The type by which a resource is looked up here. */
export function typeFor(type: string, props: unknown): string {
  if (type !== 'AWS::Serverless::Application' || !isMapping(props)) return type;
  const isRotation = (leaf: unknown): boolean => String(leaf).includes(':297356227824:applications/SecretsManager');
  return leavesOf(props.Location).some(isRotation) ? `AWS::${ROTATION_APPLICATION}` : type;
}

export function isEksCluster(type: string): boolean {
  return EKS_CLUSTERS.includes(type);
}

/** The types whose `Ref` is followed, with the attributes that give the same. Any other may come to any text. */
export const ID_ATTRIBUTES = new Map<string, readonly string[]>([
  [`${EC2}SecurityGroup`, ['GroupId', 'Id']],
  [`${EC2}Subnet`, ['SubnetId']],
  [`${EC2}VPC`, ['VpcId']],
  [`${EC2}NetworkAcl`, ['Id']],
  [`${EC2}PrefixList`, ['PrefixListId', 'Arn']],
  [`${EC2}Instance`, ['InstanceId']],
  [`${EC2}NetworkInterface`, ['Id']],
  [`${EC2}LaunchTemplate`, ['LaunchTemplateId']],
  [LAUNCH_CONFIGURATION, []],
  [`${ELB}LoadBalancer`, ['LoadBalancerArn']],
  [`${ELB}Listener`, ['ListenerArn']],
  [`${ELB}TargetGroup`, ['TargetGroupArn']],
  ...EKS_CLUSTERS.map((type): [string, string[]] => [type, []]),
]);

/** The attributes that stand for a group or an ACL which AWS makes along with the resource. */
export const IMPLIED_ATTRIBUTES = new Map<string, readonly string[]>([
  [`${EC2}VPC`, ['DefaultSecurityGroup', 'DefaultNetworkAcl']],
  ...EKS_CLUSTERS.map((type): [string, string[]] => [type, ['ClusterSecurityGroupId']]),
]);

/** Attributes of EC2's resources that only repeat a property. */
export const ATTRIBUTE_PROPERTIES = new Map([
  ['VpcId', 'VpcId'],
  ['CidrBlock', 'CidrBlock'],
  ['PrivateIp', 'PrivateIpAddress'],
  ['PrimaryPrivateIpAddress', 'PrivateIpAddress'],
]);

/** Things that only have security groups and change none, by the property that lists the groups. */
const SERVICES: Record<string, string> = {
  SecurityGroupIds: `ApiGatewayV2::VpcLink DAX::Cluster EC2::ClientVpnEndpoint EC2::InstanceConnectEndpoint
    EC2::VPCEndpoint EC2::VerifiedAccessEndpoint ElastiCache::ReplicationGroup ElastiCache::ServerlessCache
    FSx::FileSystem ImageBuilder::InfrastructureConfiguration MemoryDB::Cluster OpenSearchServerless::VpcEndpoint
    QuickSight::VPCConnection RedshiftServerless::Workgroup Route53Resolver::ResolverEndpoint
    SageMaker::NotebookInstance VpcLattice::ResourceGateway VpcLattice::ServiceNetworkVpcAssociation`,
  SecurityGroups: 'AmazonMQ::Broker AppRunner::VpcConnector EFS::MountTarget MSK::VpcConnection',
  VpcSecurityGroupIds: `DMS::ReplicationInstance DocDB::DBCluster DocDBElastic::Cluster ElastiCache::CacheCluster
    Neptune::DBCluster RDS::DBCluster RDS::DBProxy RDS::DBProxyEndpoint Redshift::Cluster Redshift::EndpointAccess`,
  VPCSecurityGroups: 'RDS::DBInstance',
  'VpcConfig.SecurityGroupIds': 'CodeBuild::Project Lambda::Function SageMaker::Model Serverless::Function',
  'VPCConfig.SecurityGroupIds': 'Synthetics::Canary',
  'VPCOptions.SecurityGroupIds': 'Elasticsearch::Domain OpenSearchService::Domain',
  'VpcConfigs.SecurityGroups': 'MSK::ServerlessCluster',
  'VpcConfiguration.SecurityGroupIds': 'Grafana::Workspace',
  'BrokerNodeGroupInfo.SecurityGroups': 'MSK::Cluster',
  'ComputeResources.SecurityGroupIds': 'Batch::ComputeEnvironment',
  'ConnectionInput.PhysicalConnectionRequirements.SecurityGroupIdList': 'Glue::Connection',
  'EndpointDetails.SecurityGroupIds': 'Transfer::Server',
  'HostedRotationLambda.VpcSecurityGroupIds': 'SecretsManager::RotationSchedule',
  'NetworkConfiguration.AwsvpcConfiguration.SecurityGroups': 'ECS::Service',
  'NetworkConfiguration.SecurityGroupIds': 'EMRServerless::Application MWAA::Environment',
  'Parameters.vpcSecurityGroupIds': ROTATION_APPLICATION,
  'Source.EksConfiguration.SecurityGroupIds': 'APS::Scraper',
  'Target.EcsParameters.NetworkConfiguration.AwsvpcConfiguration.SecurityGroups': 'Scheduler::Schedule',
  'Targets.EcsParameters.NetworkConfiguration.AwsVpcConfiguration.SecurityGroups': 'Events::Rule',
};

/** By type: the path to the groups. */
export const SERVICE_GROUPS = new Map<string, string>(
  Object.entries(SERVICES).flatMap(([path, types]) =>
    types.split(/\s+/).map((type) => [`AWS::${type}`, path] as const),
  ),
);

/** By type: the properties that may name a group, an ACL or a prefix list, and that the readers follow. */
export const FOLLOWED_PROPERTIES = new Map<string, readonly string[]>([
  ...[...SERVICE_GROUPS].map(([type, path]): [string, string[]] => [type, [path]]),
  [`${EC2}SecurityGroup`, ['SecurityGroupIngress', 'SecurityGroupEgress', 'GroupName', 'GroupDescription']],
  [`${EC2}Instance`, ['SecurityGroupIds', 'SecurityGroups', 'NetworkInterfaces']],
  [
    `${EC2}LaunchTemplate`,
    ['SecurityGroupIds', 'SecurityGroups', 'NetworkInterfaces'].map((key) => `LaunchTemplateData.${key}`),
  ],
  [`${EC2}NetworkInterface`, ['GroupSet']],
  [`${EC2}Route`, ['DestinationPrefixListId']],
  [LAUNCH_CONFIGURATION, ['SecurityGroups']],
  ['AWS::EKS::Cluster', ['ResourcesVpcConfig']],
  [CDK_EKS_CLUSTER, ['Config.resourcesVpcConfig', 'Config.tags']],
  ['Custom::AWSCDK-EKS-FargateProfile', ['Config.subnets']],
  [NODE_GROUP, ['RemoteAccess']],
  [`${ELB}LoadBalancer`, ['SecurityGroups']],
  [CLASSIC_BALANCER, ['SecurityGroups']],
  [RESTRICT_DEFAULT_GROUP, ['DefaultSecurityGroupId']],
]);

/** Types whose readers look at every property. */
export const WHOLLY_READ = /^AWS::EC2::(SecurityGroup(In|E)gress|NetworkAclEntry|SubnetNetworkAclAssociation)$/;

/** Types that only record, watch, share or grant: whatever they name stays as it is. */
export const HARMLESS =
  /^AWS::(IAM::\w+|CloudWatch::\w+|Logs::\w+|KMS::Key|S3::Bucket(Policy)?|SSM::Parameter|RAM::ResourceShare|ResourceGroups::Group|EC2::(FlowLog|NetworkInsights\w+|SecurityGroupVpcAssociation)|CDK::Metadata|ApiGateway::RestApi|ApiGatewayV2::Api|Serverless::(Http)?Api)$/;

/** AWS's own macros, which leave the types that are read here as they are. */
export const HARMLESS_TRANSFORM = /^AWS::(LanguageExtensions|Serverless-2016-10-31|SecretsManager-[\d-]+)$/;
