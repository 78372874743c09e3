import type { HostSet } from './host-set';
import type { Ports } from './ports';

/** Traffic that a construct allows from one party to another. */
export interface Flow {
  /** The party that opens the connection, by the name of its prop. */
  readonly source: string;

  /** The party that accepts the connection, by the name of its prop. */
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

  /** Where the flow comes from: a vendor's table with its URL, or one of the construct's props. */
  readonly citation: string;

  /**
   * How and why the flow differs from the cited table.
   *
   * @default - the flow matches the table
   */
  readonly erratum?: string;
}

/** A flow of your own. It gets its rules in the same way as the vendor's flows. */
export interface ExtraFlow {
  /** The hosts that open the connection. Use `Hosts.role` for one of the construct's parties. */
  readonly source: HostSet;

  /** The hosts that accept the connection. Use `Hosts.role` for one of the construct's parties. */
  readonly destination: HostSet;

  /** The protocols and destination ports of the flow. */
  readonly ports: Ports[];

  /** What the flow is for. It becomes the rules' description. */
  readonly purpose: string;
}
