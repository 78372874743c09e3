import type { CfnSubnet, IConnectable, ISecurityGroup, ISubnet } from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { quote } from '../model/errors';
import { withoutMapArguments } from '../model/factory-arguments';
import { HostSet, type RangeText, type SubnetText } from '../model/host-set';
import { CommonHosts, refused, refusedSurplus, subnetSet } from '../model/hosts';
import { presentGroup } from './groups';

/**
 * Says where a party's machines are.
 *
 * The factories never throw. The construct that is given a bad value refuses it, and so can name itself and the prop.
 */
export class Hosts extends CommonHosts {
  /** A security group of yours. The party's rules are written on it. */
  public static securityGroup(group: ISecurityGroup): HostSet {
    const surplus = refusedSurplus('securityGroup', arguments);
    if (surplus) return surplus;
    if (!isConstructWith(group, 'securityGroupId')) {
      return refused(`${quote(group)} is no security group. Import an ID with SecurityGroup.fromSecurityGroupId.`);
    }
    return HostSet._of([{ kind: 'group', group: presentGroup(group) }]);
  }

  /** The one security group of an instance, an auto scaling group or a load balancer. */
  public static connectable(connectable: IConnectable): HostSet {
    const surplus = refusedSurplus('connectable', arguments);
    if (surplus) return surplus;
    const groups = (connectable as Partial<IConnectable> | undefined)?.connections?.securityGroups ?? [];
    if (groups.length === 1) return Hosts.securityGroup(groups[0]);
    const name = Construct.isConstruct(connectable) ? connectable.node.path : quote(connectable);
    return refused(
      `${name} has ${groups.length} security groups, and Hosts.connectable needs exactly one. ` +
        'Give it one, or name the group with Hosts.securityGroup.',
    );
  }

  /** The subnets in which the party's machines live. Network ACLs need them. */
  public static subnets(...subnets: ISubnet[]): HostSet {
    const given = withoutMapArguments(subnets);
    const invalidAt = given.findIndex((subnet) => !isConstructWith(subnet, 'subnetId'));
    if (invalidAt < 0) return subnetSet(given.map(presentSubnet));
    return refused(
      `${quote(given[invalidAt])} is no subnet. Call Hosts.subnets(...vpc.privateSubnets), or Hosts.subnet.`,
    );
  }

  private constructor() {
    super();
  }
}

function isConstructWith(value: unknown, member: string): boolean {
  return Construct.isConstruct(value) && member in value;
}

function presentSubnet(subnet: ISubnet): SubnetText {
  const resource = subnet.node.defaultChild as Partial<CfnSubnet> | undefined;
  const ipv6: RangeText[] = resource?.ipv6CidrBlock ? [{ text: resource.ipv6CidrBlock, family: 'ipv6' }] : [];
  return {
    id: subnet.subnetId,
    path: subnet.node.path,
    ranges: [...ipv4Range(subnet), ...ipv6],
    vpcId: resource?.vpcId,
  };
}

function ipv4Range(subnet: ISubnet): RangeText[] {
  try {
    return subnet.ipv4CidrBlock ? [{ text: subnet.ipv4CidrBlock, family: 'ipv4' }] : [];
  } catch {
    // A subnet that was imported without its range throws. That is an error only if the range turns out to be needed.
    return [];
  }
}
