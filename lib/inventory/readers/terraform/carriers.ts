// Instances, what starts them, and whatever else has security groups.
import type { Field } from '../../../files/field';
import { parseCidr } from '../../../model/cidr';
import { uniqueBy } from '../../../model/collections';
import type { Attachment, Carrier, CarrierKind } from '../../carrier';
import { type Inventory, Name, unresolvedName } from '../../inventory';
import { addTags, isUnresolved } from '../fields';
import { BalancerTargets } from './balancers';
import type { GroupNames } from './groups';
import { isService } from './harmless';
import { attachInterfaces } from './interfaces';
import { templatesOf } from './launch-templates';
import {
  BALANCER,
  CLUSTER_GROUP,
  EKS_CLUSTER,
  GROUP,
  implicitOf,
  INSTANCE_TYPES,
  INTERFACE,
  isDeployed,
  LAUNCH_TEMPLATE,
  leavesOf,
  managed,
  namesAt,
  SUBNET,
  type TerraformResource,
  valuesAt,
} from './resource';
import { Untraced } from './untraced';

const CARRIER_KINDS: readonly (readonly [RegExp, CarrierKind])[] = [
  [INSTANCE_TYPES, 'instance'],
  [LAUNCH_TEMPLATE.types, 'launchTemplate'],
  [/^aws_autoscaling_group$/, 'autoScalingGroup'],
  [/^aws_eks_node_group$/, 'nodeGroup'],
  [EKS_CLUSTER.types, 'eksCluster'],
  [INTERFACE.types, 'networkInterface'],
  [/^aws_(a?lb|elb)$/, 'loadBalancer'],
];
/** Any other's ID is a name, which a resource of another type may have too. */
const HAS_UNIQUE_ID = /^aws_(instance|launch_template|network_interface|a?lb)$/;
const SUBNETS = ['subnet_id', 'subnets', 'subnet_ids', 'subnet_mapping.subnet_id', 'vpc_zone_identifier'];
const ADDRESSES = ['private_ip', 'private_ips', 'private_ip_list', 'secondary_private_ips', 'private_ip_address'];
/** The blocks that say which groups, subnets or templates a carrier has. */
const DECIDING_BLOCK = /network_interface|launch_template|mixed_instances|vpc_config|remote_access|attachment|subnet/;

export function carrierKindOf(type: string): CarrierKind | undefined {
  return CARRIER_KINDS.find(([types]) => types.test(type))?.[1] ?? (isService(type) ? 'service' : undefined);
}

export class CarrierReader {
  private readonly balancers: BalancerTargets;
  private readonly templatesOf: (user: TerraformResource) => Name[];

  public constructor(
    private readonly resources: readonly TerraformResource[],
    private readonly names: GroupNames,
    private readonly inventory: Inventory,
  ) {
    this.balancers = new BalancerTargets(resources);
    this.templatesOf = templatesOf(managed(resources, LAUNCH_TEMPLATE.types));
  }

  /** `removed` are resources as they were before a plan. */
  public read(removed: readonly TerraformResource[]): void {
    const carriers = new Map<TerraformResource, Carrier>();
    for (const resource of this.resources.filter(({ isData }) => !isData)) {
      const kind = carrierKindOf(resource.type);
      if (kind === 'service') this.readService(resource);
      else if (kind) carriers.set(resource, this.readCarrier(resource, kind));
    }
    attachInterfaces(carriers, this.resources, removed, this.inventory);
  }

  private readService(resource: TerraformResource): void {
    const leaves = leavesOf(resource.attributes.value);
    const namesIn = (paths: RegExp): Name[] =>
      leaves.flatMap(({ path, value }) => {
        if (!paths.test(path) || path.startsWith('replace')) return [];
        return value instanceof Name ? value : typeof value === 'string' && value !== '' ? Name.of(value) : [];
      });
    const groups = namesIn(GROUP.heldIn);
    if (groups.length === 0) return;
    const { primary } = this.describe(resource, 'service');
    primary.groups.push(...groups.map((group) => this.names.find(group)));
    primary.subnets.push(...namesIn(SUBNET.heldIn).map(onlyChoiceOf));
  }

  private readCarrier(resource: TerraformResource, kind: CarrierKind): Carrier {
    const { type, at, attributes } = resource;
    const carrier = this.describe(resource, kind);
    const { primary } = carrier;
    this.fill(primary, attributes);
    carrier.launchTemplates.push(...this.templatesOf(resource));

    if (kind === 'launchTemplate') this.readTemplateInterfaces(carrier, attributes);
    else if (kind === 'nodeGroup') this.readNodeGroup(carrier, resource);
    else if (kind === 'eksCluster') {
      for (const block of attributes.get('vpc_config').items()) this.fill(primary, block);
      carrier.clusterGroup = implicitOf(resource, CLUSTER_GROUP);
      primary.groups.push(carrier.clusterGroup);
    } else if (kind === 'loadBalancer') {
      const internal = attributes.get('internal');
      carrier.isInternetFacing = isUnresolved(internal) ? undefined : !internal.flag();
      carrier.targets = this.balancers.of(resource);
    }

    const dynamic = leavesOf(attributes.get('dynamic').value).find(({ path }) => DECIDING_BLOCK.test(path));
    if (dynamic) primary.groups.push(unresolvedName(`the dynamic block of ${resource.name.text}`));
    const isApplication =
      BALANCER.types.test(type) && (attributes.get('load_balancer_type').value ?? 'application') === 'application';
    const hasInterface =
      valuesAt(attributes, 'primary_network_interface').length + valuesAt(attributes, 'network_interface').length > 0;
    const needsGroup = isApplication || kind === 'networkInterface' || (kind === 'instance' && !hasInterface);
    if (needsGroup && primary.groups.length + carrier.launchTemplates.length === 0)
      primary.groups.push(this.names.defaultOf(this.vpcOf(primary), at));
    carrier.vpc ??= this.vpcOf(primary);
    return carrier;
  }

  private describe(resource: TerraformResource, kind: CarrierKind): Carrier {
    const { type, label, at, attributes, uncertainty } = resource;
    const { key, text } = resource.name;
    const name =
      isDeployed(resource) && !HAS_UNIQUE_ID.test(type) ? new Name(`${type} ${key}`, text, true) : resource.name;
    const aliases = ['name', 'node_group_name'].map((each) => attributes.get(each).textIfAny());
    const carrier = this.inventory.carriers.mention(name, at).describe(name, at, undefined, [label, ...aliases]);
    carrier.kind = kind;
    // However many there are, they have the same groups. But there may be none.
    carrier.uncertainty = uncertainty;
    const tagBlocks = attributes
      .get('tag')
      .items()
      .filter((block) => !isUnresolved(block));
    const ofInstances = valuesAt(attributes, 'tag_specifications').filter(
      (block) => !isUnresolved(block) && block.get('resource_type').value === 'instance',
    );
    for (const tags of [
      ...ofInstances.map((block) => block.get('tags')),
      attributes.get('tags'),
      attributes.get('tags_all'),
    ])
      addTags(carrier, tags);
    addTags(carrier, at.with(tagBlocks.map((tag) => ({ Key: tag.get('key').value, Value: tag.get('value').value }))));
    return carrier;
  }

  private fill(attachment: Attachment, block: Field): void {
    attachment.subnets.push(...uniqueBy(namesAt(block, ...SUBNETS).map(onlyChoiceOf), ({ key }) => key));
    // A state has an instance's groups both by ID and by name.
    const ids = namesAt(block, 'vpc_security_group_ids', 'security_group_ids');
    const groups = ids.length > 0 ? ids : namesAt(block, 'security_groups', 'security_group_names');
    attachment.groups.push(...groups.map((group) => this.names.find(group, this.vpcOf(attachment))));
    const addresses = ADDRESSES.flatMap((key) => valuesAt(block, key)).flatMap((each) => each.textIfAny() ?? []);
    attachment.addresses.push(...[...new Set(addresses)].flatMap((text) => parseCidr(`${text}/32`)?.cidr ?? []));
  }

  private readTemplateInterfaces(carrier: Carrier, attributes: Field): void {
    for (const block of attributes.get('network_interfaces').items()) {
      const isFirst = (key: string): boolean =>
        valuesAt(block, key).every(({ value }) => value instanceof Name || Number(value) === 0);
      const isPrimary = isFirst('device_index') && isFirst('network_card_index');
      const attachment = isPrimary ? carrier.primary : { groups: [], subnets: [], addresses: [] };
      if (!isPrimary) carrier.interfaces.push(attachment);
      this.fill(attachment, block);
      for (const { text } of namesAt(block, 'network_interface_id'))
        attachment.groups.push(unresolvedName(`the security groups of ${text}`));
    }
  }

  private readNodeGroup(carrier: Carrier, resource: TerraformResource): void {
    const { at, attributes } = resource;
    [carrier.eksCluster] = namesAt(attributes, 'cluster_name');
    // For a key, EKS makes one more group, with an SSH rule that the files do not show.
    if (namesAt(attributes, 'remote_access.ec2_ssh_key').length === 0) return;
    const group = this.inventory.groups.mention(implicitOf(resource, 'resources.remote_access_security_group_id'), at);
    carrier.interfaces.push({ groups: [group.name], subnets: [...carrier.primary.subnets], addresses: [] });
  }

  private vpcOf({ subnets }: Attachment): Name | undefined {
    return this.inventory.subnets.find(subnets.at(0))?.vpc;
  }
}

/** Of several that it may be none is taken, or a rule for the right one would seem to block the others. */
function onlyChoiceOf(subnet: Name): Name {
  const choices = subnet instanceof Untraced ? subnet.choices : undefined;
  return choices?.length === 1 ? choices[0] : subnet;
}
