// A template's resources, with the properties that the AWS CDK constructs give them.
import type { Cluster, GroupSpec } from '../../model/cluster';
import { hasPorts, isIcmp, protocolNumber, type Traffic } from '../../model/traffic';
import { aclEntryLogicalId } from '../../plan/resource-ids';
import type { AclEntry, AclPlan, GroupRule, Tags } from '../../plan/types';
import { aboutAcl, aboutEntry, aboutGroup, aboutRule, inFile } from '../stack/comments';
import type { ClusterOutline, GroupOutline } from '../stack/outline';
import type { ValueKind } from '../stack/references';
import { describeRule, sortedTags, type Stack } from '../stack/rendering';
import { NO_TRAFFIC } from './outbound';
import { Intrinsic } from './yaml';

export interface Resource {
  readonly id: string;
  /** What the firewall file would call it. */
  readonly holder: string;
  readonly comments: readonly string[];
  readonly body: {
    readonly Type: string;
    readonly Metadata?: object;
    readonly DependsOn?: readonly string[];
    readonly Properties: object;
  };
}

/** cfn-lint knows that an ICMP rule's ports are its type and code, but not that the same goes for ICMPv6. */
const ICMPV6_METADATA = { 'cfn-lint': { config: { ignore_checks: ['W3687', 'E3688'] } } };

export function resourcesOf(stack: Stack, { cluster, groups, acls }: ClusterOutline): Resource[] {
  const resources = [
    ...groups.flatMap((group) => withHeading(aboutGroup(group), groupResources(stack, group))),
    ...acls.flatMap((acl) => withHeading(aboutAcl(acl), aclResources(stack, acl))),
  ];
  claimIds(stack, resources, cluster);
  return resources;
}

function groupLogicalId({ names }: Stack, group: GroupOutline): string {
  return names.ofGroup(group, 'group');
}

export function valueOf(stack: Stack, text: string, kind: ValueKind): string | Intrinsic {
  const reference = stack.references.to(text, kind);
  if (reference.to === 'text') return reference.text;
  if (reference.to === 'input') return new Intrinsic('Ref', stack.names.spelling.ofInput(reference.input));
  return new Intrinsic('GetAtt', `${groupLogicalId(stack, reference.group)}.GroupId`);
}

function claimIds({ names }: Stack, resources: readonly Resource[], { path }: Cluster): void {
  for (const { id, holder } of resources) names.claim(id, holder, path);
}

function withHeading(heading: readonly string[], [first, ...others]: readonly Resource[]): Resource[] {
  return [{ ...first, comments: [...heading, '', ...first.comments] }, ...others];
}

function groupResources(stack: Stack, group: GroupOutline): Resource[] {
  // A rule resource would take allow-all away, so that has to be inline.
  const separate = group.rules.filter((rule) => !group.plan.allowAll.includes(rule));
  const own = group.spec ? [newGroup(stack, group, group.spec)] : [];
  return [...own, ...separate.map((rule) => ruleResource(stack, group, rule))];
}

function newGroup(stack: Stack, group: GroupOutline, spec: GroupSpec): Resource {
  const { vpcId, allowAll } = group.plan;
  const closing = {
    Description: 'Matches no packet. Without a rule here, all outbound traffic would be allowed',
    ...trafficFields(NO_TRAFFIC.traffic),
    CidrIp: NO_TRAFFIC.cidr,
  };
  const Properties = {
    GroupName: spec.name,
    GroupDescription: spec.description,
    VpcId: valueOf(stack, vpcId as string, 'vpc'),
    SecurityGroupEgress: spec.allowAllOutbound ? allowAll.map((rule) => ruleFields(stack, rule)) : [closing],
    Tags: tagList(spec.tags),
  };
  const body = { Type: 'AWS::EC2::SecurityGroup', Properties };
  return { id: groupLogicalId(stack, group), holder: group.parties[0], comments: [], body };
}

function ruleResource(stack: Stack, group: GroupOutline, rule: GroupRule): Resource {
  return {
    id: stack.names.ofRule(group, rule),
    holder: describeRule(group, rule),
    comments: aboutRule(rule),
    body: {
      Type: `AWS::EC2::SecurityGroup${rule.direction === 'in' ? 'Ingress' : 'Egress'}`,
      Metadata: rule.traffic.protocol === 'icmpv6' ? ICMPV6_METADATA : undefined,
      Properties: { GroupId: valueOf(stack, group.plan.id.text, 'group'), ...ruleFields(stack, rule) },
    },
  };
}

function ruleFields(stack: Stack, { direction, traffic, peer, description }: GroupRule): object {
  const end = direction === 'in' ? 'Source' : 'Destination';
  const keys = { ipv4: 'CidrIp', ipv6: 'CidrIpv6', prefixList: `${end}PrefixListId`, group: `${end}SecurityGroupId` };
  // An outbound rule has no field for the account.
  const account = peer.kind === 'group' && direction === 'in' ? peer.ownerAccount : undefined;
  return {
    Description: description,
    ...trafficFields(traffic),
    [keys[peer.kind]]: valueOf(stack, peer.text, peer.kind),
    SourceSecurityGroupOwnerId: account && valueOf(stack, account, 'account'),
  };
}

function trafficFields({ protocol, fromPort, toPort }: Traffic): object {
  return { IpProtocol: protocol, FromPort: fromPort, ToPort: toPort };
}

function aclResources(stack: Stack, acl: AclPlan): Resource[] {
  const id = stack.names.ofAcl(acl, 'acl');
  const holder = `the network ACL of ${inFile(acl.subnetId.text)}`;
  const entries = acl.entries.map((entry) => ({
    id: aclEntryLogicalId(id, entry),
    holder,
    comments: aboutEntry(acl, entry),
    body: { Type: 'AWS::EC2::NetworkAclEntry', Properties: entryFields(stack, id, entry) },
  }));
  const own = {
    Type: 'AWS::EC2::NetworkAcl',
    Properties: { VpcId: valueOf(stack, acl.vpcId, 'vpc'), Tags: tagList(acl.tags) },
  };
  const association = {
    Type: 'AWS::EC2::SubnetNetworkAclAssociation',
    // An ACL without its entries denies everything.
    DependsOn: entries.map((entry) => entry.id),
    Properties: { NetworkAclId: new Intrinsic('Ref', id), SubnetId: valueOf(stack, acl.subnetId.text, 'subnet') },
  };
  return [
    { id, holder, comments: [], body: own },
    ...entries,
    { id: `${id}Association`, holder, comments: [], body: association },
  ];
}

function entryFields(stack: Stack, aclId: string, { direction, ruleNumber, traffic, range }: AclEntry): object {
  return {
    NetworkAclId: new Intrinsic('Ref', aclId),
    Egress: direction === 'out',
    RuleNumber: ruleNumber,
    RuleAction: 'allow',
    Protocol: protocolNumber(traffic),
    PortRange: hasPorts(traffic) ? { From: traffic.fromPort, To: traffic.toPort } : undefined,
    Icmp: isIcmp(traffic) ? { Type: traffic.fromPort, Code: traffic.toPort } : undefined,
    [range.kind === 'ipv4' ? 'CidrBlock' : 'Ipv6CidrBlock']: valueOf(stack, range.text, range.kind),
  };
}

function tagList(tags: Tags): object[] | undefined {
  const list = sortedTags(tags).map(([Key, Value]) => ({ Key, Value }));
  return list.length > 0 ? list : undefined;
}
