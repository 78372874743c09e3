import type { ExtraFlow } from './flow';
import type { HostSet } from './host-set';
import type { Ports } from './ports';

/** The VPC quotas of the account, for one that had them raised. */
export interface Quotas {
  /**
   * Rules in a security group, per direction and address family.
   *
   * @default 60
   */
  readonly rulesPerGroup?: number;

  /**
   * Entries in a network ACL, per direction. One of them is left for AWS's default deny.
   *
   * @default 20
   */
  readonly entriesPerAcl?: number;
}

/** The props that every construct takes. Use it for settings that several constructs share. */
export interface CommonOptions {
  /**
   * The product's version, such as `'2.12'`. One without a table of its own takes the nearest table of the same major
   * version, with a warning.
   *
   * @default - the platform's oldest table, in every release of this library
   */
  readonly version?: string;

  /**
   * The version that the cluster is being upgraded from. Its flows stay open too, until you remove this. It needs
   * `version`.
   *
   * @default - only the flows of `version` are open
   */
  readonly upgradeFrom?: string;

  /**
   * Whether the groups and ACLs that the construct creates let everything out: all IPv4, and all IPv6 once any party
   * has an IPv6 range. If not, they let out the documented flows alone.
   *
   * @default true
   */
  readonly allowAllOutbound?: boolean;

  /**
   * Whether each subnet of a cluster role gets a network ACL. The ACL governs everything else in that subnet too.
   *
   * @default false
   */
  readonly networkAcls?: boolean;

  /**
   * The `Ports.tcpRange` that network ACLs let replies go to. It serves UDP too.
   *
   * @default Ports.tcpRange(1024, 65535)
   */
  readonly ephemeralPorts?: Ports;

  /**
   * Who may reach every cluster role by SSH.
   *
   * @default - nobody
   */
  readonly sshClients?: HostSet;

  /**
   * Flows that the vendor's table lacks.
   *
   * @default - none
   */
  readonly extraFlows?: ExtraFlow[];

  /**
   * The account's quotas. Synthesis fails rather than go past them.
   *
   * @default - AWS's default quotas
   */
  readonly quotas?: Quotas;

  /**
   * Tags for everything that the construct creates and that can carry tags.
   *
   * @default - none
   */
  readonly tags?: Record<string, string>;

  /**
   * Warnings to silence, by their full ids, such as `'cluster-firewall:open-to-world'`.
   *
   * @default - none
   */
  readonly acknowledge?: string[];
}
