// What `aws ec2 describe-...` would print once a stack is deployed. It uses none of the library's code.
import type { Output } from './fixture';

/** `stackName` is set for CloudFormation, which tags what it creates. `account` keeps two stacks' IDs apart. */
export function dumpOf(
  { groups, rules, acls }: Output,
  { stackName = '', account = 0, subnets = {} as Record<string, string> } = {},
) {
  const idOf = (name: string) => {
    const at = groups.findIndex((group) => group.name === name);
    return at < 0 ? name : `sg-${account}${at}`;
  };
  const VpcId = `vpc-${account}`;
  const permissions = (name: string, direction: string) =>
    rules
      .filter((rule) => rule.group === name && rule.direction === direction)
      .map(({ protocol, from, to, peer }) => ({
        IpProtocol: protocol,
        FromPort: from,
        ToPort: to,
        ...(peer.includes('/') ? { IpRanges: [{ CidrIp: peer }] } : { UserIdGroupPairs: [{ GroupId: idOf(peer) }] }),
      }));
  const ofCloudFormation = (id: string) =>
    stackName ? { 'aws:cloudformation:logical-id': id, 'aws:cloudformation:stack-name': stackName } : {};
  return {
    SecurityGroups: groups.map(({ id, name, description = 'Managed by Terraform', tags }) => ({
      GroupId: idOf(name),
      Description: description,
      VpcId,
      Tags: Object.entries({ ...tags, ...ofCloudFormation(id) }).map(([Key, Value]) => ({ Key, Value })),
      IpPermissions: permissions(name, 'in'),
      IpPermissionsEgress: permissions(name, 'out'),
    })),
    Subnets: Object.entries(subnets).map(([name, CidrBlock]) => ({
      SubnetId: `subnet-${name}`,
      VpcId,
      CidrBlock,
      Tags: [{ Key: 'Name', Value: name }],
    })),
    NetworkAcls: acls.map(({ subnet, entries }) => ({
      NetworkAclId: `acl-${subnet}`,
      VpcId,
      Associations: [{ SubnetId: `subnet-${subnet}` }],
      Entries: entries.map(({ direction, number, protocol, from, to, range }) => ({
        Egress: direction === 'out',
        RuleNumber: number,
        RuleAction: 'allow',
        Protocol: String(protocol),
        CidrBlock: range,
        ...(protocol === 1 ? { IcmpTypeCode: { Type: from, Code: to } } : { PortRange: { From: from, To: to } }),
      })),
    })),
  };
}
