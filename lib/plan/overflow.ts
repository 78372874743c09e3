import type { ResolvedParty } from './resolve';
import type { Direction } from '../model/traffic';

export const DIRECTION_WORDS: Record<Direction, string> = { in: 'inbound', out: 'outbound' };

/** One direction of a group or an ACL that is past its quota. */
export interface Overflow {
  /** The construct that answers for it. */
  readonly path: string;
  readonly count: number;
  /** The greatest count that fits. */
  readonly limit: number;
  /** The parties that count in it, the heaviest first. */
  readonly sites: readonly ResolvedParty[];
  /** A sentence with the resource, the direction, the count and the quota. */
  readonly problem: string;
  /** Those other than `Hosts.covering`, to follow "you can". */
  readonly waysOut: string;
}
