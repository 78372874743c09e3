// A resource of the AWS provider, from whichever of Terraform's files, and the IDs that it has.
import { type Field, isMapping } from '../../../files/field';
import { Name } from '../../inventory';
import type { Uncertainty } from '../../uncertainty';
import { nameIfAny } from '../fields';

export interface TerraformResource {
  readonly type: string;
  readonly isData: boolean;
  /** Its text is the address. */
  readonly name: Name;
  /** The last part of its address, which CDKTF calls its logical ID. */
  readonly label: string;
  readonly at: Field;
  /** With a `Name` for each value that is not known yet. */
  readonly attributes: Field;
  readonly uncertainty?: Uncertainty;
}

/** Something that attributes refer to by its ID. */
export interface Kind {
  readonly types: RegExp;
  /** Matches the end of the path of an attribute that holds such an ID. */
  readonly heldIn: RegExp;
  /** Matches an ID that is written out. */
  readonly id: RegExp;
  /** Those that AWS makes along with another resource: that resource's types, and the attribute with the ID. */
  readonly implicit?: readonly (readonly [RegExp, string])[];
}

export const DEFAULT_GROUP = 'default_security_group_id';
export const DEFAULT_ACL = 'default_network_acl_id';
export const CLUSTER_GROUP = 'vpc_config.cluster_security_group_id';
export const PRIMARY_INTERFACE = 'primary_network_interface_id';
export const INSTANCE_TYPES = /^aws_(instance|spot_instance_request)$/;

export const VPC: Kind = { types: /^aws_(default_)?vpc$/, heldIn: /\bvpc_id$/, id: /^vpc-\w+$/ };
export const EKS_CLUSTER: Kind = { types: /^aws_eks_cluster$/, heldIn: /^cluster_name$/, id: /^arn:.*:cluster\// };
export const GROUP: Kind = {
  types: /^aws_(default_)?security_group$/,
  heldIn: /security_groups?(_ids?|_names|_id_list|_memberships)?$/,
  id: /^sg-\w+$/,
  implicit: [
    [VPC.types, DEFAULT_GROUP],
    [EKS_CLUSTER.types, CLUSTER_GROUP],
  ],
};
export const ACL: Kind = {
  types: /^aws_(default_)?network_acl$/,
  heldIn: /network_acl_id$/,
  id: /^acl-\w+$/,
  implicit: [[VPC.types, DEFAULT_ACL]],
};
export const SUBNET: Kind = {
  types: /^aws_(default_)?subnet$/,
  heldIn: /(subnets|subnet_ids?|vpc_zone_identifier)$/,
  id: /^subnet-\w+$/,
};
export const PREFIX_LIST: Kind = {
  types: /^aws_(ec2_managed_)?prefix_list$/,
  heldIn: /prefix_list_ids?$/,
  id: /^pl-\w+$/,
  implicit: [[/^aws_vpc_endpoint$/, 'prefix_list_id']],
};
export const INTERFACE: Kind = {
  types: /^aws_network_interface$/,
  heldIn: /network_interface_id$/,
  id: /^eni-\w+$/,
  implicit: [[INSTANCE_TYPES, PRIMARY_INTERFACE]],
};
export const INSTANCE: Kind = { types: INSTANCE_TYPES, heldIn: /^(instance_id|attachment\.instance)$/, id: /^i-\w+$/ };
export const LAUNCH_TEMPLATE: Kind = {
  types: /^aws_launch_(template|configuration)$/,
  heldIn: /(launch_template[._](id|name)|^launch_configuration)$/,
  id: /^lt-\w+$/,
};
export const BALANCER: Kind = { types: /^aws_a?lb$/, heldIn: /^load_balancer_arn$/, id: /:loadbalancer\// };
export const LISTENER: Kind = { types: /^aws_a?lb_listener$/, heldIn: /^listener_arn$/, id: /:listener\// };
export const TARGET_GROUP: Kind = {
  types: /^aws_a?lb_target_group$/,
  heldIn: /target_group[._]arn$/,
  id: /:targetgroup\//,
};

export const KINDS: readonly Kind[] = [
  VPC,
  EKS_CLUSTER,
  GROUP,
  ACL,
  SUBNET,
  PREFIX_LIST,
  INTERFACE,
  INSTANCE,
  LAUNCH_TEMPLATE,
  BALANCER,
  LISTENER,
  TARGET_GROUP,
];

/** The values at a path such as `vpc_config.subnet_ids`, through all blocks and lists. An unresolved block is one. */
export function valuesAt(field: Field, path: string): Field[] {
  return path
    .split('.')
    .reduce(
      (blocks, key) => blocks.flatMap((block) => (isMapping(block.value) ? block.get(key).items() : block)),
      field.items(),
    );
}

export function namesAt(field: Field, ...paths: string[]): Name[] {
  return paths.flatMap((path) => valuesAt(field, path)).flatMap((each) => nameIfAny(each) ?? []);
}

/** Each plain value in the blocks and lists of `value`, with its path. */
export function leavesOf(value: unknown, path = ''): { path: string; value: unknown }[] {
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, path));
  if (!isMapping(value)) return value === null || value === undefined ? [] : [{ path, value }];
  return Object.entries(value).flatMap(([key, each]) => leavesOf(each, path === '' ? key : `${path}.${key}`));
}

/** Stands for the ID at `path` of something that is not deployed yet, or that the files lack. */
export function implicitName(owner: Name, path: string): Name {
  return new Name(`${owner.key} ${path}`, `${owner.text}.${path.replace('.', '[0].')}`, owner.isResolved);
}

/** Such as a VPC's default security group. */
export function implicitOf({ name, attributes }: TerraformResource, path: string): Name {
  const standIn = implicitName(name, path);
  const id = valuesAt(attributes, path).at(0)?.textIfAny();
  return id === undefined ? standIn : new Name(id, standIn.text, true);
}

export function isDeployed({ attributes }: TerraformResource): boolean {
  return attributes.get('id').textIfAny() !== undefined;
}

export function managed(resources: readonly TerraformResource[], types: RegExp): TerraformResource[] {
  return resources.filter(({ type, isData }) => !isData && types.test(type));
}
