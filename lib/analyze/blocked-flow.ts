// The findings for a flow that a security group or an ACL blocks, or may block.
import type { Resource } from '../inventory/inventory';
import type { Cidr } from '../model/cidr';
import { asSent } from '../model/icmp';
import { common, joined, without } from '../model/spans';
import { type Direction, hasPorts, type Traffic } from '../model/traffic';
import type { BlockedFlow, Finding, FlowDoubt } from './finding';
import { addressesOf, cidrsOf, icmpPartOf, type PacketSet, packetsOf, partOf } from './packets';
import type { FlowEnd } from './placing/placed-firewall';

/** Traffic of one flow that has to pass one ACL, or one machine's security groups. */
export interface Passage extends Pick<BlockedFlow, 'subnet' | 'isReply'> {
  readonly resources: readonly Resource[];
  readonly end: FlowEnd;
  readonly direction: Direction;
  readonly traffic: Traffic;
  /** The far end. */
  readonly peer: { readonly label: string; readonly keys: readonly string[]; readonly hasAddresses: boolean };
  /** The far end's ranges, where they count and not its name. Each has findings of its own. */
  readonly ranges?: readonly Cidr[];
}

export function blockedFlowFindings(passage: Passage, blocked: readonly PacketSet[], doubt?: FlowDoubt): Finding[] {
  if (!passage.ranges || blocked.length === 0) return findingsFor(passage, passage.peer.label, blocked, doubt);
  return passage.ranges.flatMap((range) => {
    const own = addressesOf([range]);
    const within = blocked.map(({ packets, addresses }) => ({ packets, addresses: common(own, addresses) }));
    return findingsFor(
      passage,
      range.text,
      within.filter(({ addresses }) => addresses.length > 0),
      doubt,
    );
  });
}

function findingsFor(passage: Passage, label: string, blocked: readonly PacketSet[], doubt?: FlowDoubt): Finding[] {
  const { resources, end, direction, traffic: whole, peer, subnet, isReply } = passage;
  const passing = without([packetsOf(asSent(whole))], joined(blocked.map(({ packets }) => packets)));
  const passingIcmp = hasPorts(whole) || passing.length === 0 ? undefined : { traffic: icmpPartOf(whole, passing) };
  return blocked.map((set) => {
    const peers = passage.ranges ? cidrsOf(set.addresses).map(({ text }) => text) : [label];
    return {
      kind: doubt ? 'unknown' : 'missing',
      resources,
      parties: [end.near],
      direction,
      peer: peers.length === 1 ? peers[0] : label,
      traffic: partOf(whole, set.packets),
      extent: { sets: hasPorts(whole) ? [set] : blocked, peerKeys: peer.keys, hasAddresses: peer.hasAddresses },
      cause: { type: 'blockedFlow', flow: end.flow, far: end.far, peers, subnet, isReply, passingIcmp, doubt },
      at: resources[0].at,
    };
  });
}
