// Security groups: those that the files declare, and those that AWS makes with a VPC or an EKS cluster.
import type { Field } from '../../../files/field';
import { parseCidr } from '../../../model/cidr';
import { groupBy } from '../../../model/collections';
import { ALL_TRAFFIC } from '../../../model/traffic';
import { type Inventory, Name, type Peer, type SecurityGroup, unresolvedName } from '../../inventory';
import { labelGroup, nameIfAny } from '../fields';
import {
  CLUSTER_GROUP,
  DEFAULT_GROUP,
  EKS_CLUSTER,
  GROUP,
  implicitName,
  implicitOf,
  isDeployed,
  managed,
  namesAt,
  type TerraformResource,
  VPC,
} from './resource';
import { Untraced } from './untraced';

const DEFAULT_NAME = 'default';
export const EVERYWHERE: Peer = { kind: 'range', name: Name.of('0.0.0.0/0'), cidr: parseCidr('0.0.0.0/0')?.cidr };

export function describeGroups(resources: readonly TerraformResource[], inventory: Inventory): void {
  for (const { type, name, label, at, attributes, isData } of resources.filter(({ type }) => GROUP.types.test(type))) {
    const group = inventory.groups.mention(name, at);
    const groupName = type === 'aws_default_security_group' ? at.with(DEFAULT_NAME) : attributes.get('name');
    labelGroup(group, attributes.get('tags'), groupName, attributes.get('description'));
    if (isData) group.aliases.add(name.text).add(label);
    else group.describe(name, at, nameIfAny(attributes.get('vpc_id')), [label]);
  }
}

/** To be called once all files are read: another one may show the rules that these groups really have. */
export function describeImplicitGroups(resources: readonly TerraformResource[], inventory: Inventory): void {
  for (const cluster of managed(resources, EKS_CLUSTER.types)) {
    const { at, attributes } = cluster;
    const name = implicitOf(cluster, CLUSTER_GROUP);
    const group = inventory.groups.mention(name, at);
    const [subnet] = namesAt(attributes, 'vpc_config.subnet_ids');
    describeAsNew(group, name, at, inventory.subnets.find(subnet)?.vpc);
    const clusterName = attributes.get('name').textIfAny();
    if (clusterName === undefined) continue;
    group.tags.set('aws:eks:cluster-name', clusterName).set(`kubernetes.io/cluster/${clusterName}`, 'owned');
  }
  for (const vpc of managed(resources, /^aws_vpc$/)) {
    const name = implicitOf(vpc, DEFAULT_GROUP);
    const group = inventory.groups.find(name);
    // An app's firewall file may refer to it by this name.
    if (!group?.isDescribed) inventory.other(name);
    if (!group || isDeployed(vpc)) continue;
    describeAsNew(group, name, vpc.at, vpc.name);
    group.groupName = DEFAULT_NAME;
  }
}

/** Both kinds start with all traffic allowed in from their own members, and out to anywhere. */
function describeAsNew(group: SecurityGroup, name: Name, at: Field, vpc: Name | undefined): void {
  if (group.isDescribed) return void group.aliases.add(name.text);
  group.describe(name, at, vpc).addRules(() => [
    { direction: 'in', traffic: ALL_TRAFFIC, peer: { kind: 'group', name }, at },
    { direction: 'out', traffic: ALL_TRAFFIC, peer: EVERYWHERE, at },
  ]);
}

/** Finds groups that are not given by their ID. */
export class GroupNames {
  private readonly byName: ReadonlyMap<string | undefined, readonly SecurityGroup[]>;
  private readonly vpcs: ReadonlyMap<string, TerraformResource>;

  public constructor(
    resources: readonly TerraformResource[],
    private readonly inventory: Inventory,
  ) {
    const groups = resources.flatMap(({ type, name }) => (GROUP.types.test(type) && inventory.groups.find(name)) || []);
    this.byName = groupBy(new Set(groups), ({ groupName }) => groupName);
    this.vpcs = new Map(resources.filter(({ type }) => VPC.types.test(type)).map((vpc) => [vpc.name.key, vpc]));
  }

  /** In the default VPC, a group's name does for its ID. */
  public find(given: Name, vpc?: Name): Name {
    if (given.key !== given.text || /^(\d+\/)?sg-/.test(given.key)) return given;
    const called = this.byName.get(given.text) ?? [];
    const matches = called.filter((group) => !vpc || !group.vpc || group.vpc.mayBe(vpc) || vpc.mayBe(group.vpc));
    return matches.length === 1 ? matches[0].name : this.inventory.other(this.called(given.text));
  }

  public peerOf(field: Field, owner: Name): unknown {
    const text = field.textIfAny();
    const found = text === undefined ? undefined : this.find(Name.of(text), this.inventory.groups.find(owner)?.vpc);
    return found && found.key !== text ? found : field.value;
  }

  /** What an instance gets if it is given no group. */
  public defaultOf(vpc: Name | undefined, at: Field): Name {
    if (!vpc?.isResolved) return this.called(DEFAULT_NAME);
    const [declared] = (this.byName.get(DEFAULT_NAME) ?? []).filter((group) => group.vpc?.key === vpc.key);
    const owner = this.vpcs.get(vpc.key);
    const name = declared?.name ?? (owner ? implicitOf(owner, DEFAULT_GROUP) : implicitName(vpc, DEFAULT_GROUP));
    return this.inventory.groups.mention(name, at).name;
  }

  private called(groupName: string): Name {
    const mayBe = (other: Name): boolean => {
      const group = this.inventory.groups.find(other);
      return group?.groupName === undefined ? !group?.isDescribed : group.groupName === groupName;
    };
    return new Untraced(unresolvedName(`the group named ${groupName}`), new Map(), mayBe);
  }
}
