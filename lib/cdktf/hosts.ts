import { Construct } from 'constructs';
import { quote } from '../model/errors';
import { withoutMapArguments } from '../model/factory-arguments';
import { HostSet, type RangeText, type SubnetText } from '../model/host-set';
import { CommonHosts, refused, refusedSurplus, subnetSet } from '../model/hosts';
import type { DataAwsSubnet, SecurityGroup, Subnet, TerraformResource } from './framework';
import { presentGroup } from './groups';
import { isRepeated } from './app-queries';

/**
 * Describes a party's hosts: by CIDR, security group, subnet or prefix list.
 *
 * The factories never throw. An invalid value fails in the construct that receives it, so that the error can name the
 * construct and the prop.
 */
export class Hosts extends CommonHosts {
  /** An existing security group, or its ID. The party's rules are added to it. */
  public static securityGroup(group: SecurityGroup | string): HostSet {
    const surplus = refusedSurplus('securityGroup', arguments);
    if (surplus) return surplus;
    if (typeof group === 'string')
      return HostSet._of([{ kind: 'group', group: { id: () => group, outbound: 'unknown' } }]);
    const problem = problemWith(group, 'security_group', 'Give a SecurityGroup, or the ID of one group.');
    return problem ? refused(problem) : HostSet._of([{ kind: 'group', group: presentGroup(group) }]);
  }

  /** The subnets that the party's instances are in. Network ACLs need them. */
  public static subnets(...subnets: (Subnet | DataAwsSubnet)[]): HostSet {
    const advice = 'Give each Subnet or DataAwsSubnet as an argument of its own, or use Hosts.subnet(id, cidr).';
    const given = withoutMapArguments(subnets);
    const problem = given.map((subnet) => problemWith(subnet, 'subnet', advice)).find(Boolean);
    return problem ? refused(problem) : subnetSet(given.map(describeSubnet));
  }

  private constructor() {
    super();
  }
}

function problemWith(value: unknown, type: string, advice: string): string | undefined {
  const resource = Construct.isConstruct(value) ? (value as TerraformResource) : undefined;
  if (!resource || ![`aws_${type}`, `aws_default_${type}`].includes(resource.terraformResourceType)) {
    return `${resource?.node.path ?? quote(value)} is not an aws_${type}. ${advice}`;
  }
  return isRepeated(resource)
    ? `${resource.node.path} has count or forEach, so it has no single ID. ${advice}`
    : undefined;
}

/** Prefers the `...Input` properties: they are the CIDRs as typed, which can be merged. The attributes are tokens. */
function describeSubnet(subnet: Subnet | DataAwsSubnet): SubnetText {
  const isIpv6Only = 'ipv6NativeInput' in subnet && subnet.ipv6NativeInput === true;
  const ipv4: RangeText[] = isIpv6Only ? [] : [{ text: subnet.cidrBlockInput ?? subnet.cidrBlock, family: 'ipv4' }];
  const ipv6: RangeText[] = subnet.ipv6CidrBlockInput ? [{ text: subnet.ipv6CidrBlockInput, family: 'ipv6' }] : [];
  return { id: subnet.id, path: subnet.node.path, ranges: [...ipv4, ...ipv6], vpcId: subnet.vpcIdInput };
}
