// A template with network ACLs, for the made-up table of by-hand.ts.
import { PLACED, resource, template } from './by-hand';

export const [WEB, DB, ANYWHERE] = ['10.0.0.0/24', '10.0.1.0/24', '0.0.0.0/0'];
export const HOMES = [...PLACED, '--role', 'web=WebNet', '--role', 'db=DbNet'];
export const [REQUESTS, REPLIES] = [`100 in allow 5432-5433 ${WEB}`, `100 out allow 1024-65535 ${WEB}`];
export const ALLOW_ALL = [`100 in allow all ${ANYWHERE}`, `100 out allow all ${ANYWHERE}`];

export const ref = (name: string) => ({ Ref: name });
export const subnet = (CidrBlock: string) => resource('Subnet', { CidrBlock, VpcId: ref('Vpc') });
export const association = (SubnetId: unknown, NetworkAclId: unknown = ref('Acl'), more = {}) =>
  resource('SubnetNetworkAclAssociation', { SubnetId, NetworkAclId }, more);

/** The line is `number in|out allow|deny ports range`. The ports are `all`, or TCP's unless they start with `udp:`. */
export function entry(line: string, properties = {}, more = {}) {
  const [number, way, RuleAction, ports, CidrBlock] = line.split(' ');
  const [From, To = From] = ports.replace('udp:', '').split('-').map(Number);
  const traffic =
    ports === 'all' ? { Protocol: -1 } : { Protocol: ports.startsWith('udp:') ? 17 : 6, PortRange: { From, To } };
  const head = { NetworkAclId: ref('Acl'), RuleNumber: Number(number), Egress: way === 'out', RuleAction };
  return resource('NetworkAclEntry', { ...head, CidrBlock, ...traffic, ...properties }, more);
}

/** `Acl` filters `DbNet`. The parameter `Open` has no value, and so nor has the condition `Maybe`. */
export function withAcl(lines: string[], resources = {}) {
  const network = {
    Vpc: resource('VPC', { CidrBlock: '10.0.0.0/16' }),
    WebNet: subnet(WEB),
    DbNet: subnet(DB),
    Acl: resource('NetworkAcl', { VpcId: ref('Vpc') }),
    Link: association(ref('DbNet')),
    ...Object.fromEntries(lines.map((line, at) => [`Entry${at}`, entry(line)])),
  };
  const sections = {
    Parameters: { Open: { Type: 'String' } },
    Conditions: { Maybe: { 'Fn::Equals': [ref('Open'), 'yes'] } },
  };
  return [template(undefined, { ...network, ...resources }, sections)];
}
