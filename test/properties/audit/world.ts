// A VPC as AWS would hold it, and what its owner says of the cluster in it. No file format shows here.
import type { Traffic } from '../../support/intent';
import { VENDOR_TABLES } from '../../vendors';
import { flowsOf } from '../../vendors/vendor-table';

export type { Traffic };
export type Direction = 'in' | 'out';

export interface Rule extends Traffic {
  group: string;
  direction: Direction;
  /** A CIDR, or the name of a group or a prefix list. */
  peer: string;
}

export interface Entry extends Traffic {
  acl: string;
  direction: Direction;
  number: number;
  action: 'allow' | 'deny';
  range: string;
}

export interface Machine {
  name: string;
  kind: 'instance' | 'scalingGroup' | 'applicationBalancer' | 'networkBalancer';
  groups: string[];
  /** One for an instance. */
  subnets: string[];
  /** Those of a second network interface, in the same subnet. */
  extraGroups?: string[];
  /** Whether an instance asks for its address, and so keeps it. */
  keepsAddress?: boolean;
  isInternetFacing?: boolean;
}

/** Beside groups, subnets say where a party lives. Otherwise the party is whoever has the addresses. */
export interface Place {
  groups?: string[];
  subnets?: string[];
  ranges?: string[];
}

export interface Cluster {
  /** As `--platform` takes it. */
  platform: string;
  table: keyof typeof VENDOR_TABLES;
  options: Record<string, unknown>;
  /** A party that is not here is `none`. */
  parties: Record<string, Place>;
  allowAllOutbound: boolean;
}

export interface World {
  cluster: Cluster;
  groups: string[];
  rules: Rule[];
  lists: Record<string, string[]>;
  machines: Machine[];
  /** If not, the files have only the network, and the machines are exactly as the cluster's parties say. */
  showsMachines: boolean;
  /** By subnet. One that is not here has the default ACL. */
  aclOf: Record<string, string>;
  entries: Entry[];
}

export const ANYWHERE = '0.0.0.0/0';
/** Everybody, in both address families. */
export const OPEN = [ANYWHERE, '::/0'];
export const VPC_RANGE = '10.0.0.0/16';
export const SUBNETS = {
  PublicA: '10.0.0.0/24',
  PublicB: '10.0.1.0/24',
  PrivateA: '10.0.2.0/24',
  PrivateB: '10.0.3.0/24',
  PrivateC: '10.0.4.0/24',
  PrivateD: '10.0.5.0/24',
  Tools: '10.0.8.0/24',
};
export const DEFAULT_ACL = 'DefaultAcl';
/** The number of the default ACL's two entries that allow everything. CloudFormation cannot remove them. */
export const DEFAULT_ENTRY = 100;
export const DIRECTIONS = ['in', 'out'] as const;
export const [ALL, ICMP, TCP, UDP] = [-1, 1, 6, 17];
export const EPHEMERAL = { from: 1024, to: 65535 };

export const unique = <T>(items: T[]) => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
export const isRange = (peer: string) => peer.includes('/');
export const hasPorts = ({ protocol }: Traffic) => protocol === TCP || protocol === UDP;
export const trafficOf = ({ protocol, from, to }: Traffic): Traffic => ({ protocol, from, to });
export const isBalancer = ({ kind }: Machine) => kind.endsWith('Balancer');
export const opensOutbound = (rule: Rule) =>
  rule.direction === 'out' &&
  rule.peer.endsWith('/0') &&
  (rule.protocol === ALL || (hasPorts(rule) && rule.from! <= 1 && rule.to === 65535));
export const rolesOf = ({ table }: Pick<Cluster, 'table'>) => VENDOR_TABLES[table].roles;
export const aclsOf = ({ aclOf, entries }: World) =>
  unique([...entries.map(({ acl }) => acl), ...Object.values(aclOf)]);
export const zoneOf = (subnet: string) => `us-east-1${'ab'[Object.keys(SUBNETS).indexOf(subnet) % 2]}`;

/** The vendor's flows between the parties that the cluster has. */
export function documentedFlows({ table, options, parties }: Cluster) {
  return flowsOf(VENDOR_TABLES[table], options).filter(({ source, destination, via = source }) =>
    [source, destination, via].every((party) => party in parties),
  );
}

/** What runs for a machine: itself, or an instance or a balancer's node in each of its subnets. */
export function nodesOf({ machines }: World, machine: Machine) {
  const addressIn = (subnet: string, base: number) =>
    SUBNETS[subnet].replace('0/24', `${base + machines.indexOf(machine)}`);
  return machine.subnets.map((subnet) => ({
    subnet,
    address: addressIn(subnet, 10),
    extraAddress: addressIn(subnet, 110),
  }));
}
