// Made-up accounts for the command's benchmark.
export const ROLES = ['server', 'agent'];

type Ports = readonly [protocol: string, from: number, to: number];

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

function rangeOf(subnet: number, prefix = 24): string {
  return `10.${subnet >> 8}.${subnet & 255}.0/${prefix}`;
}

function entry(RuleAction: string, Egress: boolean, CidrBlock: string, [Protocol, From, To]: Ports): object {
  return { RuleAction, Egress, CidrBlock, Protocol, PortRange: { From, To } };
}

/** The high ports, for the fewest ranges that hold just these subnets, and no Telnet. */
export function cleanEntries(_: number, subnets: number): object[] {
  const bits = [9, 8, 7, 6, 5, 4, 3, 2, 1, 0].filter((bit) => (subnets >> bit) & 1);
  const ranges = bits.map((bit) => rangeOf((subnets >> (bit + 1)) << (bit + 1), 24 - bit));
  return [false, true].flatMap((isEgress) => [
    entry('deny', isEgress, '0.0.0.0/0', [TCP, 23, 23]),
    ...ranges.flatMap((range) =>
      [TCP, UDP].map((protocol) => entry('allow', isEgress, range, [protocol, 1024, 65535])),
    ),
  ]);
}

/**
 * All 19 are at fault. One denies VXLAN from the next subnet, and the others are for the whole VPC. Those for replies are
 * too narrow, and the kubelet's have the wrong protocol.
 */
export function faultyEntries(subnet: number, subnets: number): object[] {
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
  return [
    entry('deny', false, rangeOf((subnet + 1) % subnets), [UDP, 8472, 8472]),
    ...[false, true].flatMap((isEgress) => allowed.map((ports) => entry('allow', isEgress, VPC.range, ports))),
  ];
}

/** Subnets for RKE2, each with an ACL of its own. */
export function aclsDump(subnets: number, entriesOf: typeof cleanEntries): object {
  const all = Array.from({ length: subnets }, (_, subnet) => subnet);
  return {
    Subnets: all.map((subnet) => ({ SubnetId: subnetId(subnet), VpcId: VPC.id, CidrBlock: rangeOf(subnet) })),
    NetworkAcls: all.map((subnet) => ({
      NetworkAclId: subnetId(subnet).replace('subnet', 'acl'),
      VpcId: VPC.id,
      IsDefault: false,
      Associations: [{ SubnetId: subnetId(subnet) }],
      Entries: entriesOf(subnet, subnets).map((each, at) => ({ ...each, RuleNumber: 100 + at })),
    })),
  };
}
