// Made-up accounts for the command's benchmark.
export const ROLES = ['server', 'agent'];

const RULES_PER_GROUP = 60;
const VPC = { id: 'vpc-0a1b2c3d', range: '10.0.0.0/14' };
const [TCP, UDP] = ['6', '17'];

/** As the AWS CLI prints it. The first `judged` groups are tagged as RKE2's roles, and have none of its rules. */
export function groupsDump(groups: number, judged: number): object {
  const idOf = (group: number): string => `sg-${(group % groups).toString(16).padStart(17, '0')}`;
  const permissionOf = (group: number, rule: number): object => ({
    IpProtocol: rule % 4 === 0 ? 'udp' : 'tcp',
    FromPort: 1000 + 500 * rule,
    ToPort: 1000 + 500 * rule + (group % 3),
    UserIdGroupPairs: rule % 3 === 0 ? [{ UserId: '111122223333', GroupId: idOf(group + rule) }] : [],
    IpRanges: rule % 3 === 0 ? [] : [{ Description: `Rule ${rule}`, CidrIp: `10.${group % 256}.${rule}.0/24` }],
    Ipv6Ranges: [],
    PrefixListIds: [],
  });
  const SecurityGroups = Array.from({ length: groups }, (_, group) => ({
    GroupId: idOf(group),
    GroupName: `group-${group}`,
    Description: `Group ${group}`,
    VpcId: VPC.id,
    Tags: group < judged ? [{ Key: 'cluster-firewall:role', Value: ROLES[group % 2] }] : [],
    IpPermissions: Array.from({ length: RULES_PER_GROUP - 1 }, (__, rule) => permissionOf(group, rule)),
    IpPermissionsEgress: [{ IpProtocol: '-1', IpRanges: [{ CidrIp: '0.0.0.0/0' }] }],
  }));
  return { SecurityGroups };
}

export function subnetId(subnet: number): string {
  return `subnet-${subnet.toString(16).padStart(17, '0')}`;
}

/**
 * Subnets for RKE2, each with an ACL of its own of 19 entries. Each ACL has two faults: it denies VXLAN from the next
 * subnet, and has the kubelet's port for the wrong protocol.
 */
export function aclsDump(subnets: number): object {
  const rangeOf = (subnet: number): string => `10.${subnet >> 8}.${subnet & 255}.0/24`;
  const allowed = [
    [TCP, 2379, 2381],
    [TCP, 6443, 6443],
    [TCP, 9099, 9099],
    [TCP, 9345, 9345],
    [TCP, 30000, 32767],
    [TCP, 32768, 65535],
    [UDP, 8472, 8472],
    [UDP, 10250, 10250],
    [UDP, 32768, 65535],
  ] as const;
  const entriesOf = (subnet: number): object[] =>
    [
      { RuleAction: 'deny', Egress: false, CidrBlock: rangeOf((subnet + 1) % subnets), traffic: [UDP, 8472, 8472] },
      ...[false, true].flatMap((Egress) =>
        allowed.map((traffic) => ({ RuleAction: 'allow', Egress, CidrBlock: VPC.range, traffic })),
      ),
    ].map(({ traffic: [Protocol, From, To], ...entry }, at) => ({
      ...entry,
      RuleNumber: 100 + at,
      Protocol,
      PortRange: { From, To },
    }));
  const all = Array.from({ length: subnets }, (_, subnet) => subnet);
  return {
    Subnets: all.map((subnet) => ({ SubnetId: subnetId(subnet), VpcId: VPC.id, CidrBlock: rangeOf(subnet) })),
    NetworkAcls: all.map((subnet) => ({
      NetworkAclId: subnetId(subnet).replace('subnet', 'acl'),
      VpcId: VPC.id,
      IsDefault: false,
      Associations: [{ SubnetId: subnetId(subnet) }],
      Entries: entriesOf(subnet),
    })),
  };
}
