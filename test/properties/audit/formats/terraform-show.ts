// A world as `terraform show -json` prints it. The shapes follow OpenTofu 1.11 with version 6 of the AWS provider.
import { DEFAULT_ACL, nodesOf, SUBNETS, type World } from '../world';
import { awsId, type Choose, idOf, type Written } from './common';
import { addressOf, entryBlock, Reference, type Resource, resourcesOf, ruleBlock, WAYS } from './terraform';

/** What the provider works out if the configuration leaves it unset. */
const COMPUTED = {
  aws_vpc: ['default_network_acl_id', 'default_security_group_id', 'ipv6_cidr_block'],
  aws_security_group: ['ingress', 'egress', 'name_prefix'],
  aws_security_group_rule: ['source_security_group_id', 'security_group_rule_id'],
  aws_network_acl: ['ingress', 'egress', 'subnet_ids'],
  aws_default_network_acl: ['vpc_id'],
  aws_instance: ['private_ip', 'security_groups', 'network_interface', 'primary_network_interface', 'ipv6_addresses'],
  aws_network_interface: ['attachment', 'private_ip', 'private_ips', 'private_ip_list'],
  aws_autoscaling_group: ['mixed_instances_policy', 'load_balancers', 'target_group_arns', 'availability_zones'],
  aws_lb: ['subnet_mapping', 'vpc_id'],
};

const ID_PREFIXES = { aws_vpc: 'vpc', aws_instance: 'i', aws_network_interface: 'eni', aws_launch_template: 'lt' };

const isObject = (value: unknown) => typeof value === 'object' && value !== null;
const mapValues = (object: object, change: (value: any, key: string) => unknown) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
const referencesIn = (value: any): Reference[] =>
  value instanceof Reference ? [value] : isObject(value) ? Object.values(value).flatMap(referencesIn) : [];
const headOf = ({ type, name }: Resource) => ({ address: `${type}.${name}`, mode: 'managed', type, name });
const provider_name = 'registry.opentofu.org/hashicorp/aws';

/** The provider gives the unset arguments of an inline rule their zero values. */
function withZeroValues(block: object) {
  const zeroOf = (key: string) =>
    key === 'self' ? false : key.startsWith('icmp') ? null : key.endsWith('s') ? [] : '';
  return mapValues(block, (value, key) => value ?? zeroOf(key));
}

const normalized = (values: object) =>
  mapValues(values, (value, key) =>
    Object.values(WAYS).includes(key) && value.map ? value.map(withZeroValues) : value,
  );

/** A set with an unknown member is unknown as a whole. */
const isUnknown = (value: unknown) => [value].flat().some((each) => each instanceof Reference);

function knownPart(value: any): unknown {
  if (!isObject(value)) return value;
  return Array.isArray(value)
    ? value.map(knownPart)
    : mapValues(value, (v) => (isUnknown(v) ? undefined : knownPart(v)));
}

function unknownPart(value: any): unknown {
  if (isUnknown(value)) return true;
  if (Array.isArray(value)) return value.map((each) => unknownPart(each) ?? false);
  return isObject(value) ? mapValues(value, unknownPart) : undefined;
}

/** A plan that creates everything, so no ID is known. */
export function plan(world: World, choose: Choose): Written {
  const resources = resourcesOf(world, choose);
  // Of a configuration in JSON, the plan also repeats the text of each reference.
  const isFromJson = choose(false, true);
  const expressionOf = (value: unknown) => {
    const references = referencesIn(value).flatMap(({ address, attribute }) => [`${address}.${attribute}`, address]);
    return references.length === 0
      ? { constant_value: value }
      : { ...(isFromJson && { constant_value: value }), references };
  };
  const expressionsOf = ({ type, values }: Resource) =>
    mapValues(values, (value, key) => {
      const hasBlocks =
        ['launch_template', 'network_interfaces', 'entry'].includes(key) ||
        (type === 'aws_default_network_acl' && Array.isArray(value));
      return hasBlocks ? value.map((block) => mapValues(block, expressionOf)) : expressionOf(value);
    });

  const resource_changes = resources.map((resource) => {
    const values = normalized(resource.values);
    const computed = ['id', 'arn', ...(COMPUTED[resource.type] ?? [])].filter((key) => !(key in values));
    const after_unknown = {
      ...(unknownPart(values) as object),
      ...Object.fromEntries(computed.map((key) => [key, true])),
    };
    const change = { actions: ['create'], before: null, after: knownPart(values), after_unknown };
    return { ...headOf(resource), provider_name, change };
  });
  const planned = resource_changes.map(({ change, ...head }) => ({ ...head, values: change.after }));
  const configured = resources.map((each) => ({
    ...headOf(each),
    provider_config_key: 'aws',
    expressions: expressionsOf(each),
  }));
  const file = {
    format_version: '1.2',
    terraform_version: '1.11.5',
    planned_values: { root_module: { resources: planned } },
    resource_changes,
    configuration: { root_module: { resources: configured } },
    errored: false,
  };
  // Of several blocks, such as inline rules, a plan does not say for certain which has which reference.
  const isVague = resources.some(({ values }) =>
    [values.ingress, values.egress, values.network_interfaces?.length > 1 && values.network_interfaces].some(
      (blocks) => new Set(referencesIn(blocks).map(({ address }) => address)).size > 1,
    ),
  );
  return { files: [file], nameOf: (name) => addressOf(world, name), isVague };
}

/** Right after the first apply, a group or an ACL does not yet list what other resources added to it. */
export function state(world: World, choose: Choose): Written {
  const isRefreshed = choose(true, false);
  const idAt = (address: string, attribute = 'id') => {
    const [type, name] = address.split('.');
    if (attribute === 'default_network_acl_id') return idOf(world, DEFAULT_ACL);
    return addressOf(world, name) === address ? idOf(world, name) : awsId(ID_PREFIXES[type] ?? 'id', address);
  };
  const resolved = (value: any): unknown => {
    if (value instanceof Reference) return idAt(value.address, value.attribute);
    return Array.isArray(value) ? value.map(resolved) : isObject(value) ? mapValues(value, resolved) : value;
  };
  const resources = resourcesOf(world, choose).map((resource) => {
    const head = headOf(resource);
    const values = { id: idAt(head.address), ...computedOf(world, resource, isRefreshed), ...resource.values };
    return { ...head, provider_name, values: resolved(normalized(values)) };
  });
  const file = { format_version: '1.0', terraform_version: '1.11.5', values: { root_module: { resources } } };
  return { files: [file], nameOf: (name) => idOf(world, name) };
}

function computedOf(world: World, { type, name }: Resource, isRefreshed: boolean) {
  const byWay = (items: { direction: string }[], blockOf: (item: any) => object) => {
    const blocks = (way: string) =>
      (isRefreshed ? items.filter(({ direction }) => direction === way) : []).map(blockOf);
    return { ingress: blocks('in'), egress: blocks('out') };
  };
  const subnetsOf = (isListed: (subnet: string) => boolean) =>
    Object.keys(SUBNETS)
      .filter(isListed)
      .map((subnet) => idOf(world, subnet));
  const nodeOf = () =>
    nodesOf(
      world,
      world.machines.find((machine) => machine.name === name)!,
    )[0];
  switch (type) {
    case 'aws_vpc':
      return { default_network_acl_id: idOf(world, DEFAULT_ACL), default_security_group_id: awsId('sg', 'default') };
    case 'aws_security_group': {
      const rules = world.rules.filter(({ group }) => group === name);
      return byWay(rules, (rule) => ruleBlock(world, rule));
    }
    case 'aws_network_acl': {
      const entries = world.entries.filter(({ acl }) => acl === name);
      const subnet_ids = subnetsOf((subnet) => isRefreshed && world.aclOf[subnet] === name);
      return { ...byWay(entries, entryBlock), subnet_ids };
    }
    // It is read before the other ACLs have taken their subnets.
    case 'aws_default_network_acl':
      return {
        vpc_id: new Reference('aws_vpc.Vpc'),
        subnet_ids: subnetsOf((subnet) => !isRefreshed || !world.aclOf[subnet]),
      };
    case 'aws_instance': {
      const id = awsId('eni', `primary ${name}`);
      const primary = { primary_network_interface: [{ network_interface_id: id }], primary_network_interface_id: id };
      return { private_ip: nodeOf().address, security_groups: [], network_interface: [], ...primary };
    }
    case 'aws_network_interface':
      return { private_ip: nodeOf().extraAddress, private_ips: [nodeOf().extraAddress], attachment: [] };
    default:
      return {};
  }
}
