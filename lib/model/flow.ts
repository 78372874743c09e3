import type { HostSet } from './host-set';
import type { Ports } from './ports';

/** Traffic that one party of a construct may start towards another. */
export interface Flow {
  /** The party that starts the flow, by the name of its prop. */
  readonly source: string;

  /** The party that listens, by the name of its prop. */
  readonly destination: string;

  /** `tcp`, `udp`, `icmp`, `icmpv6`, another protocol's number, or `-1` for all. */
  readonly protocol: string;

  /**
   * The first port or, for ICMP, the type.
   *
   * @default - the protocol has no ports
   */
  readonly fromPort?: number;

  /**
   * The last port or, for ICMP, the code.
   *
   * @default - the protocol has no ports
   */
  readonly toPort?: number;

  /** What the traffic is for. */
  readonly purpose: string;

  /** Who asks for it: a vendor's table with its URL, or one of the construct's props. */
  readonly citation: string;

  /**
   * How and why this differs from the cited table.
   *
   * @default - it is as the table has it
   */
  readonly erratum?: string;
}

/** A flow of your own, compiled like the vendor's. */
export interface ExtraFlow {
  /** Who starts the flow. `Hosts.role` names a party of the construct. */
  readonly source: HostSet;

  /** Who listens. `Hosts.role` names a party of the construct. */
  readonly destination: HostSet;

  /** The protocols and destination ports of the flow. */
  readonly ports: Ports[];

  /** What the flow is for. It becomes the rules' description. */
  readonly purpose: string;
}
