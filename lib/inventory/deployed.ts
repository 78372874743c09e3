// Finds the resources of an app's templates among those that are deployed.
import { resolve } from 'node:path';
import { groupBy, unique } from '../model/collections';
import type { AppStack } from '../model/firewall';
import type { Inventory, Name, Resource, SecurityGroup, Subnet } from './inventory';

const LOGICAL_ID_TAG = 'aws:cloudformation:logical-id';
const STACK_NAME_TAG = 'aws:cloudformation:stack-name';
/** What the AWS provider gives a group that has no description. */
const TERRAFORM_DESCRIPTION = 'Managed by Terraform';

/**
 * CloudFormation tags a resource with its logical ID, and Terraform's state has its address. A dump of what Terraform
 * deployed has neither, so there a group is known by its name, description and tags, and a subnet by its range.
 */
export class DeployedResources {
  private readonly stackNames: ReadonlyMap<string, string | undefined>;
  private readonly groupsByVpc: ReadonlyMap<string | undefined, readonly SecurityGroup[]>;
  private readonly vpcKeys = new Map<string | undefined, string[] | undefined>();

  public constructor(
    private readonly templates: Inventory,
    private readonly deployed: Inventory,
    stacks: readonly AppStack[],
  ) {
    this.stackNames = new Map(stacks.map(({ template, name }) => [resolve(template), name]));
    const described = templates.groups.all.filter(({ isDescribed }) => isDescribed);
    this.groupsByVpc = groupBy(described, ({ vpc }) => vpc?.key);
  }

  /** The deployed things that a template's name may stand for. None if it is not deployed, or is not a resource. */
  public counterpartsOf(name: Name): Name[] {
    const [group, subnet] = [this.templates.groups.find(name), this.templates.subnets.find(name)];
    const own = group ?? subnet;
    if (!own?.isDescribed) return this.byIdOrAddress(name);
    const candidates: Resource[] = group ? this.groupsLike(group) : this.subnetsLike(own as Subnet);
    const vpcKeys = this.deployedVpcsOf(own.vpc);
    const inVpc = candidates.filter(({ vpc }) => !vpc || !vpcKeys || vpcKeys.includes(vpc.key));
    const tagged = inVpc.filter((other) => hasTagsOf(own, other));
    return (tagged.length > 0 ? tagged : inVpc).map((resource) => resource.name);
  }

  /** Such as a data source, a prefix list, or an ID that is written out. */
  private byIdOrAddress({ key, text }: Name): Name[] {
    const { groups, subnets, others } = this.deployed;
    const names = [...groups.all, ...subnets.all].map(({ name }) => name);
    return [...names, ...others.values()].filter((name) => name.key === key || name.text === text);
  }

  private groupsLike(group: SecurityGroup): SecurityGroup[] {
    const { groupName, description = TERRAFORM_DESCRIPTION } = group;
    const looksAlike = (other: SecurityGroup): boolean =>
      other.description === description &&
      (groupName === undefined || other.groupName === groupName) &&
      hasTagsOf(group, other);
    return this.resourcesLike(group, this.deployed.groups.all, looksAlike);
  }

  /** A range is unique in its VPC, so tags are required only of a subnet whose range is not known. */
  private subnetsLike(subnet: Subnet): Subnet[] {
    const hasRange = (other: Subnet): boolean =>
      subnet.cidrs.every(({ text }) => other.cidrs.some((cidr) => cidr.text === text));
    const looksAlike = (other: Subnet): boolean =>
      other.isDescribed && (subnet.cidrs.length > 0 ? hasRange(other) : hasTagsOf(subnet, other));
    return this.resourcesLike(subnet, this.deployed.subnets.all, looksAlike);
  }

  private resourcesLike<T extends Resource>(own: T, all: readonly T[], looksAlike: (other: T) => boolean): T[] {
    const stackName = this.stackNames.get(resolve(own.at.source.name));
    return all.filter((other) => {
      if (!this.mayBeSameVpc(own.vpc, other.vpc)) return false;
      const { name, tags } = other;
      if (tags.has(LOGICAL_ID_TAG)) {
        const isSameStack = stackName === undefined || (tags.get(STACK_NAME_TAG) ?? stackName) === stackName;
        return isSameStack && tags.get(LOGICAL_ID_TAG) === own.name.text;
      }
      const hasAddress = name.text !== name.key;
      if (hasAddress) return name.text === own.name.text;
      return looksAlike(other);
    });
  }

  /** By the VPC's ID or its first range, as far as both sides have them. */
  private mayBeSameVpc(own: Name | undefined, other: Name | undefined): boolean {
    if (!own || !other) return true;
    if (own.key.startsWith('vpc-') && other.key.startsWith('vpc-')) return own.key === other.key;
    const [[range] = [], ranges = []] = [this.templates.vpcs.find(own)?.cidrs, this.deployed.vpcs.find(other)?.cidrs];
    return !range || ranges.length === 0 || ranges.some(({ text }) => text === range.text);
  }

  /** The VPCs that have a match for each of the template VPC's groups that is deployed at all. */
  private deployedVpcsOf(vpc: Name | undefined): string[] | undefined {
    if (!this.vpcKeys.has(vpc?.key)) {
      const [first, ...others] = (this.groupsByVpc.get(vpc?.key) ?? [])
        .map((group) => unique(this.groupsLike(group).flatMap((match) => match.vpc?.key ?? [])))
        .filter((keys) => keys.length > 0);
      const common = first?.filter((key) => others.every((keys) => keys.includes(key)));
      this.vpcKeys.set(vpc?.key, common?.length ? common : undefined);
    }
    return this.vpcKeys.get(vpc?.key);
  }
}

function hasTagsOf(own: Resource, other: Resource): boolean {
  return [...own.tags].every(([key, value]) => own.tagsWithHoles.has(key) || other.tags.get(key) === value);
}
