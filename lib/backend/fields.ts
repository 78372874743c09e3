import type { Peer } from '../plan/types';

/** How much of a group's or subnet's name goes into the IDs made from it. Deployed IDs depend on it. */
export const LONGEST_LABEL = 80;

/** Both frameworks have one field for each kind of peer. */
export function textIf(peer: Peer, kind: Peer['kind']): string | undefined {
  return peer.kind === kind ? peer.text : undefined;
}
