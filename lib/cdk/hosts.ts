import type { CfnSubnet, IConnectable, ISecurityGroup, ISubnet } from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { quote } from '../model/errors';
import { withoutMapArguments } from '../model/factory-arguments';
import { HostSet, type RangeText, type SubnetText } from '../model/host-set';
import { CommonHosts, refused, refusedSurplus, subnetSet } from '../model/hosts';
import { presentGroup } from './groups';

/**
 * Describes a party's hosts: by CIDR, security group, subnet or prefix list.
 *
 * The factories never throw. An invalid value fails in the construct that receives it, so that the error can name the
 * construct and the prop.
 */
export class Hosts extends CommonHosts {
  /** An existing security group. The party's rules are added to it. */
  public static securityGroup(group: ISecurityGroup): HostSet {
    const surplus = refusedSurplus('securityGroup', arguments);
    if (surplus) return surplus;
    if (!isConstructWith(group, 'securityGroupId')) {
      return refused(`${quote(group)} is not a security group. Import an ID with SecurityGroup.fromSecurityGroupId.`);
    }
    return HostSet._of([{ kind: 'group', group: presentGroup(group) }]);
  }

  /** The security group of an instance, an Auto Scaling group or a load balancer, which must have exactly one. */
  public static connectable(connectable: IConnectable): HostSet {
    const surplus = refusedSurplus('connectable', arguments);
    if (surplus) return surplus;
    const groups = (connectable as Partial<IConnectable> | undefined)?.connections?.securityGroups ?? [];
    if (groups.length === 1) return Hosts.securityGroup(groups[0]);
    const name = Construct.isConstruct(connectable) ? connectable.node.path : quote(connectable);
    return refused(
      `${name} has ${groups.length} security groups, and Hosts.connectable needs exactly one. ` +
        'Give it one, or pick a group with Hosts.securityGroup.',
    );
  }

  /** The subnets that the party's instances are in. Network ACLs need them. */
  public static subnets(...subnets: ISubnet[]): HostSet {
    const given = withoutMapArguments(subnets);
    const invalidAt = given.findIndex((subnet) => !isConstructWith(subnet, 'subnetId'));
    if (invalidAt < 0) return subnetSet(given.map(describeSubnet));
    return refused(
      `${quote(given[invalidAt])} is not a subnet. Call Hosts.subnets(...vpc.privateSubnets), or Hosts.subnet.`,
    );
  }

  private constructor() {
    super();
  }
}

function isConstructWith(value: unknown, member: string): boolean {
  return Construct.isConstruct(value) && member in value;
}

function describeSubnet(subnet: ISubnet): SubnetText {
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
    // CDK throws for a subnet that was imported without its CIDR. We report that later, and only if the CIDR is needed.
    return [];
  }
}
