// The rules to add, as commands of the AWS CLI.
import type { NewRule } from '../../analyze/finding';
import type { Name } from '../../inventory/inventory';
import { AWS_DIRECTIONS, hasPorts, isIcmp, protocolNumber } from '../../model/traffic';
import { shellWord } from '../../model/shell-word';
import { descriptionOf, isIpv6, placeholderOf, type Snippet } from './snippet';

export function commandFor(rule: NewRule): Snippet {
  const words = rule.ruleNumber === undefined ? authorize(rule) : createEntry(rule);
  return {
    place: 'To add the rules, run this in their account and Region, or change the code that manages them:',
    lines: [`  aws ec2 ${words.map(shellWord).join(' ')}`],
    notes: [],
  };
}

function authorize(rule: NewRule): string[] {
  const { on, direction, traffic, peer } = rule;
  const [list, key] = {
    range: isIpv6(rule) ? ['Ipv6Ranges', 'CidrIpv6'] : ['IpRanges', 'CidrIp'],
    group: ['UserIdGroupPairs', 'GroupId'],
    prefixList: ['PrefixListIds', 'PrefixListId'],
  }[peer.kind];
  const permission = {
    IpProtocol: traffic.protocol,
    FromPort: traffic.fromPort,
    ToPort: traffic.toPort,
    [list]: [
      { [key]: peer.name.isResolved ? peer.name.key : placeholderOf(peer.name), Description: descriptionOf(rule) },
    ],
  };
  const command = `authorize-security-group-${AWS_DIRECTIONS[direction]}`;
  return [command, '--group-id', idOf(on.name), '--ip-permissions', JSON.stringify([permission])];
}

function createEntry(rule: NewRule): string[] {
  const { on, direction, traffic, peer, ruleNumber } = rule;
  const { fromPort, toPort } = traffic;
  return [
    ...['create-network-acl-entry', '--network-acl-id', idOf(on.name), direction === 'in' ? '--ingress' : '--egress'],
    ...['--rule-number', String(ruleNumber), '--rule-action', 'allow', '--protocol', String(protocolNumber(traffic))],
    ...(hasPorts(traffic) ? ['--port-range', `From=${fromPort},To=${toPort}`] : []),
    ...(isIcmp(traffic) ? ['--icmp-type-code', `Type=${fromPort},Code=${toPort}`] : []),
    ...[isIpv6(rule) ? '--ipv6-cidr-block' : '--cidr-block', peer.name.text],
  ];
}

/** The AWS CLI would take other text for an option, or with `file://` for a file to read. */
function idOf(name: Name): string {
  return /^(sg|acl)-\w+$/.test(name.key) ? name.key : placeholderOf(name);
}
