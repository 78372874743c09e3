import type { Outcome } from './network';
import { type Addresses, AT, type NodeProbe, POD_PORT, REMOTE_NODE_PORT } from './node';

export const [TCP, UDP] = [6, 17];

/** One for each port, protocol and address family. */
export function probes(from: Addresses, to: Addresses, ports: number[], expected: Outcome, protocols = [TCP]) {
  return ports.flatMap((port) =>
    protocols.flatMap((protocol) =>
      [0, 1].map((family): NodeProbe => ({ from: from[family], address: to[family], protocol, port, expected })),
    ),
  );
}

/** What a cluster needs, and no port table lists. */
export function podProbes() {
  const pass = (from: Addresses, to: Addresses, ...ports: number[]) => probes(from, to, ports, 'answered', [TCP, UDP]);
  return [
    ...pass(AT.bridged, AT.bridgedToo, POD_PORT),
    ...pass(AT.routed, AT.routedToo, POD_PORT),
    ...[AT.bridged, AT.routed].flatMap((pod) => [
      ...pass(pod, AT.remotePod, 443),
      ...pass(AT.remotePod, pod, 443, 30000),
      ...pass(AT.host, pod, POD_PORT),
      ...pass(pod, AT.host, 7777),
      ...pass(pod, AT.stranger, 443),
    ]),
    ...[AT.bridged, AT.routed, AT.host].flatMap((client) => [
      ...pass(client, AT.clusterIp, 80, 443),
      ...pass(client, AT.translated, 443, 30000, REMOTE_NODE_PORT),
    ]),
  ];
}
