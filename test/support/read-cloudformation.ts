import { type Acl, type Firewall, type Group, nameByTags, type Rule } from './firewall';

export function readCloudFormation(template: any): Firewall {
  const resources: Record<string, any> = template.Resources ?? {};
  const ofType = (type: string) =>
    Object.entries(resources)
      .filter(([, resource]) => resource.Type === `AWS::EC2::${type}`)
      .map(([id, resource]) => ({ id, ...resource.Properties }));
  const tagsOf = (id: string) =>
    Object.fromEntries((resources[id]?.Properties?.Tags ?? []).map((tag: any) => [tag.Key, tag.Value]));
  const nameOf = (value: any): string => {
    if (typeof value !== 'object') return value;
    const id = value.Ref ?? (value['Fn::GetAtt']?.[1] === 'GroupId' ? value['Fn::GetAtt'][0] : undefined);
    return id === undefined ? JSON.stringify(value) : nameByTags(tagsOf(id), id);
  };
  const ruleOf = (rule: any, group: string, direction: Rule['direction']): Rule => ({
    id: rule.id,
    group,
    direction,
    protocol: rule.IpProtocol,
    from: rule.FromPort,
    to: rule.ToPort,
    peer: nameOf(
      rule.CidrIp ??
        rule.CidrIpv6 ??
        (direction === 'in'
          ? (rule.SourceSecurityGroupId ?? rule.SourcePrefixListId)
          : (rule.DestinationSecurityGroupId ?? rule.DestinationPrefixListId)),
    ),
    owner: rule.SourceSecurityGroupOwnerId,
    description: rule.Description,
  });

  const rules = [
    ...ofType('SecurityGroupIngress').map((rule) => ruleOf(rule, nameOf(rule.GroupId), 'in')),
    ...ofType('SecurityGroupEgress').map((rule) => ruleOf(rule, nameOf(rule.GroupId), 'out')),
  ];
  const groups = ofType('SecurityGroup').map((group): Group => {
    const name = nameOf({ Ref: group.id });
    const hasStandaloneEgress = rules.some((rule) => rule.group === name && rule.direction === 'out');
    // With no egress at all, CloudFormation leaves EC2's allow-all in place.
    const egress =
      group.SecurityGroupEgress ?? (hasStandaloneEgress ? [] : [{ IpProtocol: '-1', CidrIp: '0.0.0.0/0' }]);
    if (hasStandaloneEgress && egress.some((rule: any) => rule.IpProtocol === '-1' && rule.CidrIp === '0.0.0.0/0')) {
      throw new Error(`a standalone egress rule would strip the allow-all of ${name}`);
    }
    rules.push(
      ...(group.SecurityGroupIngress ?? []).map((rule: any) => ruleOf(rule, name, 'in')),
      // CDK's placeholder in a closed group matches no packet.
      ...egress
        .filter((rule: any) => rule.CidrIp !== '255.255.255.255/32')
        .map((rule: any) => ruleOf(rule, name, 'out')),
    );
    const { id, GroupName: groupName, GroupDescription: description } = group;
    return { id, name, groupName, description, vpc: nameOf(group.VpcId), tags: tagsOf(id) };
  });

  const acls = ofType('SubnetNetworkAclAssociation').map((association): Acl => {
    const id = association.NetworkAclId.Ref;
    const entries = ofType('NetworkAclEntry')
      .filter((entry) => entry.NetworkAclId.Ref === id)
      .map((entry) => ({
        id: entry.id,
        direction: entry.Egress ? ('out' as const) : ('in' as const),
        number: entry.RuleNumber,
        action: entry.RuleAction,
        protocol: entry.Protocol,
        from: entry.PortRange?.From ?? entry.Icmp?.Type,
        to: entry.PortRange?.To ?? entry.Icmp?.Code,
        range: nameOf(entry.CidrBlock ?? entry.Ipv6CidrBlock),
      }));
    return { id, associationId: association.id, subnet: nameOf(association.SubnetId), tags: tagsOf(id), entries };
  });
  return { groups, rules, acls };
}
