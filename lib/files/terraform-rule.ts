import type { Traffic } from '../model/traffic';
import type { Attributes, Value } from './hcl';

const PEER_ARGUMENTS = {
  ipv4: 'cidr_ipv4',
  ipv6: 'cidr_ipv6',
  prefixList: 'prefix_list_id',
  group: 'referenced_security_group_id',
};

/** Of `aws_vpc_security_group_ingress_rule` and its twin. */
export function ruleArguments(
  group: Value,
  traffic: Traffic,
  peerKind: keyof typeof PEER_ARGUMENTS,
  peer: Value,
): Attributes {
  return {
    security_group_id: group,
    ip_protocol: traffic.protocol,
    from_port: traffic.fromPort,
    to_port: traffic.toPort,
    [PEER_ARGUMENTS[peerKind]]: peer,
  };
}
