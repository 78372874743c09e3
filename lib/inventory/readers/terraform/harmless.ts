// The resources that are known to change no security group, network ACL or association. Any other is not understood.

/** They may have security groups, and do nothing else with them. EMR and SageMaker domains add rules, so are absent. */
const SERVICES = `
  apigatewayv2_vpc_link apprunner appstream batch bedrock bedrockagentcore cloudwatch_event_target codebuild
  codeconnections codestarconnections comprehend dax db dms docdb docdbelastic ec2_client_vpn_endpoint
  ec2_instance_connect_endpoint ecs efs elasticache elasticsearch emrserverless fsx glue grafana imagebuilder
  kinesis_firehose kinesisanalyticsv2 lambda_function medialive memorydb mq msk mskconnect mwaa neptune opensearch
  opensearchserverless osis pipes prometheus quicksight rds redshift redshiftserverless route53_resolver_endpoint
  sagemaker_model sagemaker_notebook_instance scheduler synthetics timestreaminfluxdb transfer verifiedaccess
  vpc_endpoint vpclattice`;

/** They only name, store, route or watch things. */
const BYSTANDERS = `
  acm alb_listener alb_target_group ami api_gateway apigatewayv2 app_cookie_stickiness_policy appautoscaling
  autoscaling backup cloudfront cloudtrail cloudwatch cognito customer_gateway default_route_table dynamodb ebs
  ec2_client_vpn ec2_instance_state ec2_network_insights ec2_subnet_cidr_reservation ec2_tag ec2_transit_gateway ecr
  egress_only_internet_gateway eip eks_access eks_addon eks_identity_provider_config eks_pod_identity_association
  elb_attachment flow_log globalaccelerator iam internet_gateway key_pair kinesis kms lambda_alias
  lambda_event_source_mapping lambda_layer_version lambda_permission lb_cookie_stickiness_policy lb_listener
  lb_ssl_negotiation_policy lb_target_group load_balancer main_route_table_association nat_gateway networkfirewall
  placement_group proxy_protocol_policy ram route route53 s3 secretsmanager service_discovery sns sqs ssm_parameter
  volume_attachment vpc_dhcp_options vpc_ipam vpc_ipv4_cidr_block_association vpc_ipv6_cidr_block_association
  vpc_peering_connection vpc_security_group_vpc_association vpn wafv2`;

/** Providers that call no cloud. */
const OFFLINE = /^(archive|cloudinit|ct|local|random|template|time|tls)_/;
/** Data sources that run a program. */
const RUNS_CODE = /^(external|aws_lambda_invocation|shell_script)$/;

const [SERVICE_TYPES, BYSTANDER_TYPES] = [SERVICES, BYSTANDERS].map(
  (starts) => new RegExp(`^aws_(${starts.trim().split(/\s+/).join('|')})(_|$)`),
);

export function isService(type: string): boolean {
  return SERVICE_TYPES.test(type);
}

export function isHarmless(type: string, isData: boolean): boolean {
  return isData ? !RUNS_CODE.test(type) : BYSTANDER_TYPES.test(type) || OFFLINE.test(type) || isService(type);
}
