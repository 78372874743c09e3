import type { IConstruct } from 'constructs';
import type { FrameworkQueries } from '../backend/stack-planner';
import { detach } from '../backend/tree';
import { type Direction, trafficOf } from '../model/traffic';
import type { ExistingRule, RulePeer, ResourceReference } from '../plan/types';
import { TerraformDataSource, TerraformResource, type TerraformStack } from './framework';
import { resolveToNames } from './tokens';

type Attributes = Record<string, unknown>;

const VPC_TYPES = ['aws_vpc', 'aws_default_vpc'];
const GROUP_TYPES = ['aws_security_group', 'aws_default_security_group'];
const INLINE_BLOCKS = ['ingress', 'egress', 'dynamic'];
const RULE_DIRECTIONS: Record<string, Direction | undefined> = {
  aws_vpc_security_group_ingress_rule: 'in',
  aws_vpc_security_group_egress_rule: 'out',
  aws_security_group_rule: undefined,
};
const PEER_ATTRIBUTES: Record<string, RulePeer['kind']> = {
  cidr_ipv4: 'ipv4',
  cidr_blocks: 'ipv4',
  cidr_ipv6: 'ipv6',
  ipv6_cidr_blocks: 'ipv6',
  prefix_list_id: 'prefixList',
  prefix_list_ids: 'prefixList',
  referenced_security_group_id: 'group',
  source_security_group_id: 'group',
};
const OWNER_PREFIX = /^(\d+|\$\{[^}]*\})\//;

export function cdktfQueries(stack: TerraformStack): FrameworkQueries {
  const app = [stack.node.root];
  const bySubnet = (types: readonly string[]): ResourceReference[] =>
    resourcesIn(app, types).flatMap((resource) => {
      const { subnet_id, subnet_ids } = attributesOf(resource, stack);
      return textsOf(subnet_id ?? subnet_ids).map((id) => ({ path: resource.node.path, id }));
    });
  return {
    vpcProp: 'vpcId',
    closedOutboundNeedsVpc: false,
    spell: (text) => String(resolveToNames(text, stack)),
    vpcs: (where) => vpcsIn(where === 'app' ? stack.node.root : stack),
    existingRules: (stacks) =>
      resourcesIn(stacks, Object.keys(RULE_DIRECTIONS)).flatMap((rule) => readRules(rule, stack)),
    exclusiveGroups: (stacks) =>
      resourcesIn(stacks, GROUP_TYPES)
        .filter((group) => Object.keys(attributesOf(group, stack)).some((name) => INLINE_BLOCKS.includes(name)))
        .map(referenceTo),
    natGateways: () => bySubnet(['aws_nat_gateway']),
    aclAssociations: () => bySubnet(['aws_network_acl_association', 'aws_network_acl']),
  };
}

/** A resource with `count` or `forEach` can have any number of instances, so it has no single ID. */
export function isRepeated(resource: TerraformResource | TerraformDataSource): boolean {
  return resource.count !== undefined || resource.forEach !== undefined;
}

function resourcesIn(scopes: readonly IConstruct[], types: readonly string[]): TerraformResource[] {
  return scopes
    .flatMap((scope) => scope.node.findAll())
    .filter((each) => TerraformResource.isTerraformResource(each))
    .filter((resource) => types.includes(resource.terraformResourceType));
}

function vpcsIn(scope: IConstruct): ReturnType<FrameworkQueries['vpcs']> {
  return scope.node
    .findAll()
    .filter((each) => TerraformResource.isTerraformResource(each) || TerraformDataSource.isTerraformDataSource(each))
    .filter((each) => VPC_TYPES.includes(each.terraformResourceType))
    .map((vpc) => ({ ...referenceTo(vpc), isRepeated: isRepeated(vpc) }));
}

function referenceTo(resource: TerraformResource | TerraformDataSource): ResourceReference {
  return { path: resource.node.path, id: resource.getStringAttribute('id') };
}

/** The attributes as they will appear in the synthesized JSON, including overrides. */
function attributesOf(resource: TerraformResource, stack: TerraformStack): Attributes {
  const written = resource.toTerraform() as { resource?: Record<string, Record<string, Attributes>> };
  const attributes = written.resource?.[resource.terraformResourceType][resource.friendlyUniqueId];
  const resolved = resolveToNames(attributes ?? {}, stack) as Attributes;
  return Object.fromEntries(Object.entries(resolved).filter(([, value]) => value !== null));
}

function readRules(resource: TerraformResource, stack: TerraformStack): ExistingRule[] {
  const attributes = attributesOf(resource, stack);
  const groupId = String(attributes.security_group_id);
  const peers = Object.entries(PEER_ATTRIBUTES).flatMap(([name, peerKind]) =>
    textsOf(attributes[name]).map((peer) => ({
      peerKind,
      peer: peerKind === 'group' ? peer.replace(OWNER_PREFIX, '') : peer,
    })),
  );
  if (attributes.self === true) peers.push({ peerKind: 'group', peer: groupId });

  const portOf = (port: unknown): number | undefined => (port === undefined ? undefined : Number(port));
  const protocol = String(attributes.ip_protocol ?? attributes.protocol);
  const remove = (): void => {
    detach(resource);
  };
  return peers.map((peer) => ({
    ...peer,
    path: resource.node.path,
    groupId,
    direction: RULE_DIRECTIONS[resource.terraformResourceType] ?? (attributes.type === 'egress' ? 'out' : 'in'),
    traffic: trafficOf(protocol, portOf(attributes.from_port), portOf(attributes.to_port)),
    isConditional: isRepeated(resource),
    remove: peers.length === 1 && !isRepeated(resource) ? remove : undefined,
  }));
}

function textsOf(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string');
}
