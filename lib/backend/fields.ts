import type { RulePeer } from '../plan/types';

/** Both frameworks have one field for each kind of peer. */
export function textIf(peer: RulePeer, kind: RulePeer['kind']): string | undefined {
  return peer.kind === kind ? peer.text : undefined;
}
