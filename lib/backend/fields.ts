import type { Peer } from '../plan/types';

/** Both frameworks have one field for each kind of peer. */
export function textIf(peer: Peer, kind: Peer['kind']): string | undefined {
  return peer.kind === kind ? peer.text : undefined;
}
