// Small firewalls as users write them, for a made-up table with one flow of each kind.
import { fileOf } from './command';

const TABLE = fileOf(`
formatVersion: 1
name: Shop
roles: [web, db]
outsideParties: [clients, admins]
optionalParties: [backup]
options: [cache]
flows:
  - { sources: web, destinations: db, ports: tcp 5432-5433, purpose: Queries, citation: The handbook }
  - { sources: clients, destinations: web, ports: tcp 443, purpose: Pages }
  - { sources: admins, destinations: db, ports: tcp 8008, purpose: Failover }
  - { sources: backup, destinations: db, ports: tcp 873, purpose: Backups }
  - { sources: web, destinations: db, ports: tcp 6379, purpose: Cache, option: cache }
`);

export const SHOP = ['--platform', TABLE];
/** With both roles placed at the groups of `template`. */
export const PLACED = [...SHOP, '--role', 'web=Web', '--role', 'db=Db'];

/** A template's inline rule. A peer with a slash is a range, and any other text a group. */
export function tcp(ports: number | [unknown, unknown], peer: unknown, way = 'Source') {
  const [FromPort, ToPort] = [ports].flat().concat(ports as number);
  const end =
    typeof peer === 'string' && !peer.includes('/')
      ? { [`${way}SecurityGroupId`]: { Ref: peer } }
      : { [String(peer).includes(':') ? 'CidrIpv6' : 'CidrIp']: peer };
  return { IpProtocol: 'tcp', FromPort, ToPort, ...end };
}

export const QUERIES = tcp([5432, 5433], 'Web');

export const resource = (type: string, Properties: object, more = {}) => ({
  Type: `AWS::EC2::${type}`,
  Properties,
  ...more,
});
export const group = (SecurityGroupIngress: unknown = [], more = {}) =>
  resource('SecurityGroup', { SecurityGroupIngress, ...more });

/** The groups `Web` and `Db`, the second with these inbound rules. */
export function template(dbRules: unknown = [QUERIES], resources = {}, sections = {}) {
  return { ...sections, Resources: { Web: group(), Db: group(dbRules), ...resources } };
}

const ALL_OUT = { IpProtocol: '-1', IpRanges: [{ CidrIp: '0.0.0.0/0' }] };

/** The same as `aws ec2 describe-security-groups` prints it. */
export function dump(
  dbRules: object[] = [{ IpProtocol: 'tcp', FromPort: 5432, ToPort: 5433, UserIdGroupPairs: [{ GroupId: 'sg-1' }] }],
) {
  const groupOf = (GroupId: string, GroupName: string, IpPermissions: object[]) => ({
    GroupId,
    GroupName,
    VpcId: 'vpc-1',
    IpPermissions,
    IpPermissionsEgress: [ALL_OUT],
  });
  return { SecurityGroups: [groupOf('sg-1', 'Web', []), groupOf('sg-2', 'Db', dbRules)] };
}
