// A short way to write security groups and who has them, as a template or as a dump.
import { command, fileOf, findingLine } from '../support/command';

export interface Account {
  /** A rule is `tcp 2379-2380 from servers`, `all from 10.0.0.0/8` or `4 from nodes`. */
  readonly groups: Record<string, string[]>;
  /** The groups of each. */
  readonly instances?: Record<string, string[]>;
  readonly balancers?: Record<string, string[]>;
  /** By the name of a group or an instance. */
  readonly tags?: Record<string, Record<string, string>>;
}

export const WORLD = '0.0.0.0/0';
export const OFFICE = '192.0.2.0/24';

/** Each of the ports from each of the peers. */
export const from = (peers: string | string[], ...ports: string[]) =>
  [peers].flat().flatMap((peer) => ports.map((each) => `${each} from ${peer}`));

function parse(rule: string) {
  const [, protocol, first, last = first, peer] = /^(\w+)(?: (\d+)(?:-(\d+))?)? from (.*)$/s.exec(rule)!;
  const ports = first ? { FromPort: Number(first), ToPort: Number(last) } : {};
  return {
    traffic: { IpProtocol: protocol === 'all' ? '-1' : protocol, ...ports },
    peer,
    isRange: /^[\d.:]+\/\d+$/.test(peer),
  };
}

const each = <T>(record: Record<string, string[]> = {}, make: (name: string, items: string[]) => T) =>
  Object.entries(record).map(([name, items]) => make(name, items));

const tagsOf = ({ tags = {} }: Account, name: string) =>
  Object.entries({ Name: name, ...tags[name] }).map(([Key, Value]) => ({ Key, Value }));

/** IDs and logical IDs say nothing, so that only names and tags do. */
function numbering({ groups, instances, balancers }: Account) {
  const names = [groups, instances, balancers].flatMap((record) => Object.keys(record ?? {}));
  return new Map(names.map((name, at) => [name, String(at).padStart(8, '0')]));
}

export function templateOf(account: Account) {
  const numbers = numbering(account);
  const ref = (name: string) => ({ Ref: `G${numbers.get(name)}` });
  const resource = (id: string, Type: string, Properties: object) => [id, { Type: `AWS::${Type}`, Properties }];
  const resources = [
    ...each(account.groups, (name) =>
      resource(ref(name).Ref, 'EC2::SecurityGroup', {
        GroupDescription: '-',
        VpcId: 'vpc-1',
        Tags: tagsOf(account, name),
      }),
    ),
    ...each(account.groups, (name, rules) =>
      rules.map(parse).map(({ traffic, peer, isRange }, at) =>
        resource(`R${numbers.get(name)}${at}`, 'EC2::SecurityGroupIngress', {
          GroupId: ref(name),
          ...traffic,
          ...(isRange ? { [peer.includes(':') ? 'CidrIpv6' : 'CidrIp']: peer } : { SourceSecurityGroupId: ref(peer) }),
        }),
      ),
    ).flat(),
    ...each(account.instances, (name, groups) =>
      resource(`I${numbers.get(name)}`, 'EC2::Instance', {
        SecurityGroupIds: groups.map(ref),
        Tags: tagsOf(account, name),
      }),
    ),
    ...each(account.balancers, (name, groups) =>
      resource(`B${numbers.get(name)}`, 'ElasticLoadBalancingV2::LoadBalancer', {
        Type: 'network',
        SecurityGroups: groups.map(ref),
      }),
    ),
  ];
  return { Resources: Object.fromEntries(resources) };
}

export function dumpOf(account: Account) {
  const numbers = numbering(account);
  const id = (name: string) => `sg-${numbers.get(name)}`;
  return {
    SecurityGroups: each(account.groups, (name, rules) => ({
      GroupId: id(name),
      GroupName: name,
      VpcId: 'vpc-1',
      Tags: tagsOf(account, name),
      IpPermissions: rules.map(parse).map(({ traffic, peer, isRange }) => ({
        ...traffic,
        ...(!isRange
          ? { UserIdGroupPairs: [{ GroupId: id(peer) }] }
          : peer.includes(':')
            ? { Ipv6Ranges: [{ CidrIpv6: peer }] }
            : { IpRanges: [{ CidrIp: peer }] }),
      })),
      IpPermissionsEgress: [{ IpProtocol: '-1', IpRanges: [{ CidrIp: WORLD }] }],
    })),
    Reservations: each(account.instances, (name, groups) => ({
      Instances: [
        {
          InstanceId: `i-${numbers.get(name)}`,
          State: { Name: 'running' },
          Tags: tagsOf(account, name),
          NetworkInterfaces: [
            {
              NetworkInterfaceId: `eni-${numbers.get(name)}`,
              SubnetId: 'subnet-1',
              VpcId: 'vpc-1',
              Attachment: { DeviceIndex: 0 },
              Groups: groups.map((group) => ({ GroupId: id(group) })),
            },
          ],
        },
      ],
    })),
    LoadBalancers: each(account.balancers, (name, groups) => ({
      LoadBalancerArn: `arn:aws:elasticloadbalancing:us-east-1:111122223333:loadbalancer/net/${name}/1`,
      LoadBalancerName: name,
      Type: 'network',
      Scheme: 'internet-facing',
      VpcId: 'vpc-1',
      AvailabilityZones: [],
      SecurityGroups: groups.map(id),
    })),
  };
}

export const FORMATS = [
  { format: 'a template', write: templateOf },
  { format: 'a dump', write: dumpOf },
];

/** `check` with no firewall file. Its report has the account's own names in place of IDs. */
export function guess(account: Account, write: (account: Account) => object = dumpOf, ...flags: string[]) {
  const { output, messages, status } = command('check --format json', [fileOf(write(account)), ...flags]);
  if (status === 2) throw new Error(messages);
  const names = [...numbering(account).keys()];
  const { guessed, findings } = JSON.parse(output, (_, value) =>
    typeof value === 'string' && /^(sg-|G)\d{8}$/.test(value) ? names[Number(value.slice(-8))] : value,
  );
  const world = findings.filter((finding: any) => finding.openToWorld).map(findingLine) as string[];
  return { clusters: guessed as any[], lines: findings.map(findingLine) as string[], world, status };
}

export function joined(...accounts: Account[]): Account {
  const all = (key: keyof Account) => Object.assign({}, ...accounts.map((account) => account[key]));
  return { groups: all('groups'), instances: all('instances'), balancers: all('balancers'), tags: all('tags') };
}
