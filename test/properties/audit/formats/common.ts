import { createHash } from 'node:crypto';
import { memoize } from '../../../support/memoize';
import { aclsOf, hasPorts, ICMP, isRange, type Rule, SUBNETS, TCP, type Traffic, UDP, type World } from '../world';

/** A world in one format. */
export interface Written {
  /** Text, or what is to be written as JSON. */
  files: unknown[];
  /** What the files call a group, a subnet, an ACL or a prefix list. */
  nameOf(name: string): string;
  /** Set if the format cannot say all that there is to this world. */
  isVague?: boolean;
}

/** Makes the choices of style that change nothing, such as whether a rule is inline. The same seed makes the same. */
export function chooser(seed: number) {
  let state = seed;
  return <const T>(...choices: T[]) => {
    state = (state * 48271) % 2147483647;
    return choices[(state >> 8) % choices.length];
  };
}

export type Choose = ReturnType<typeof chooser>;

const digitsOf = memoize((name: string) => createHash('sha1').update(name).digest('hex').slice(0, 16));

export const awsId = (prefix: string, name: string) => `${prefix}-0${digitsOf(name)}`;
export const ACCOUNT = '111122223333';
export const IMAGE = 'ami-12c6146b';

export function kindOf(world: World, name: string) {
  if (name in SUBNETS) return 'subnet';
  if (name in world.lists) return 'pl';
  return aclsOf(world).includes(name) ? 'acl' : 'sg';
}

export const idOf = (world: World, name: string) => awsId(kindOf(world, name), name);

export function peerKindOf({ lists }: World, { peer }: Rule) {
  if (isRange(peer)) return peer.includes(':') ? 'ipv6' : 'ipv4';
  return peer in lists ? 'list' : 'group';
}

export const protocolName = ({ protocol }: Traffic) =>
  ({ [ICMP]: 'icmp', [TCP]: 'tcp', [UDP]: 'udp' })[protocol] ?? String(protocol);

/** ICMP's type and code go where the ports do. */
export const hasNumbers = (traffic: Traffic) => hasPorts(traffic) || traffic.protocol === ICMP;

export const tagsOf = (name: string) => ({ Name: name });
export const tagList = (tags: object) => Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
