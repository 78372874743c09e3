import { Construct } from 'constructs';
import { quote } from '../model/errors';
import { withoutMapArguments } from '../model/factory-arguments';
import { HostSet, type RangeText, type SubnetText } from '../model/host-set';
import { CommonHosts, refused, refusedSurplus, subnetSet } from '../model/hosts';
import type { DataAwsSubnet, SecurityGroup, Subnet, TerraformResource } from './framework';
import { presentGroup } from './groups';
import { isRepeated } from './app-queries';

/**
 * Says where a party's machines are.
 *
 * The factories never throw. The construct that is given a bad value refuses it, and so can name itself and the prop.
 */
export class Hosts extends CommonHosts {
  /** A security group of yours, or its ID. The party's rules are written on it. */
  public static securityGroup(group: SecurityGroup | string): HostSet {
    const surplus = refusedSurplus('securityGroup', arguments);
    if (surplus) return surplus;
    if (typeof group === 'string')
      return HostSet._of([{ kind: 'group', group: { id: () => group, outbound: 'unknown' } }]);
    const problem = problemWith(group, 'security_group', 'Give a SecurityGroup, or the ID of one group.');
    return problem ? refused(problem) : HostSet._of([{ kind: 'group', group: presentGroup(group) }]);
  }

  /** The subnets in which the party's machines live. Network ACLs need them. */
  public static subnets(...subnets: (Subnet | DataAwsSubnet)[]): HostSet {
    const wayOut = 'Give each Subnet or DataAwsSubnet as an argument of its own, or use Hosts.subnet(id, cidr).';
    const given = withoutMapArguments(subnets);
    const problem = given.map((subnet) => problemWith(subnet, 'subnet', wayOut)).find(Boolean);
    return problem ? refused(problem) : subnetSet(given.map(presentSubnet));
  }

  private constructor() {
    super();
  }
}

function problemWith(value: unknown, type: string, wayOut: string): string | undefined {
  const resource = Construct.isConstruct(value) ? (value as TerraformResource) : undefined;
  if (!resource || ![`aws_${type}`, `aws_default_${type}`].includes(resource.terraformResourceType)) {
    return `${resource?.node.path ?? quote(value)} is no aws_${type}. ${wayOut}`;
  }
  return isRepeated(resource) ? `${resource.node.path} has count or forEach, and so no one ID. ${wayOut}` : undefined;
}

/** The inputs hold the ranges as typed, which can be merged. The attributes are tokens. */
function presentSubnet(subnet: Subnet | DataAwsSubnet): SubnetText {
  const isIpv6Only = 'ipv6NativeInput' in subnet && subnet.ipv6NativeInput === true;
  const ipv4: RangeText[] = isIpv6Only ? [] : [{ text: subnet.cidrBlockInput ?? subnet.cidrBlock, family: 'ipv4' }];
  const ipv6: RangeText[] = subnet.ipv6CidrBlockInput ? [{ text: subnet.ipv6CidrBlockInput, family: 'ipv6' }] : [];
  return { id: subnet.id, path: subnet.node.path, ranges: [...ipv4, ...ipv6], vpcId: subnet.vpcIdInput };
}
