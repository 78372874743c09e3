import type { HostSet } from '../model/host-set';
import type { Ports } from '../model/ports';
import type { CommonOptions } from '../model/props';

/** A port table of your own. */
export interface Matrix {
  /** The product's name. It is part of each security group's description, so changing it replaces the groups. */
  readonly name: string;

  /**
   * The roles of the product's own instances, such as `web` and `db`. Every name in a matrix starts with a letter and
   * contains only letters, digits, `-` and `_`.
   */
  readonly roles: string[];

  /**
   * Parties outside the product that it exchanges traffic with, such as its clients. If you leave one out of `parties`
   * and a flow is blocked as a result, the construct warns.
   *
   * @default - none
   */
  readonly outsideParties?: string[];

  /**
   * Outside parties that many installations do not have. Leaving one out of `parties` causes no warning.
   *
   * @default - none
   */
  readonly optionalParties?: string[];

  /**
   * The names of boolean options that turn flows on. Each is off by default.
   *
   * @default - none
   */
  readonly options?: string[];

  /**
   * The values that the `version` and `upgradeFrom` props accept, as `major.minor`. The oldest is the default.
   *
   * @default - the table has no versions
   */
  readonly versions?: string[];

  /** The table's rows. */
  readonly flows: MatrixFlow[];
}

/** One row of a `Matrix`. It allows every source to connect to every destination on all of the ports. */
export interface MatrixFlow {
  /** The roles and outside parties that open the connection. */
  readonly sources: string[];

  /** The roles and outside parties that accept the connection. */
  readonly destinations: string[];

  /** The protocols and destination ports of the flow. */
  readonly ports: Ports[];

  /** What the flow is for. It becomes the rules' description. */
  readonly purpose: string;

  /**
   * Where the flow is documented.
   *
   * @default - the row's position in the matrix
   */
  readonly citation?: string;

  /**
   * The option of the matrix that turns the flow on.
   *
   * @default - it is always on
   */
  readonly option?: string;

  /**
   * The versions of the matrix that have the flow.
   *
   * @default - all
   */
  readonly versions?: string[];

  /**
   * Whether the destination never replies to the source port, as in a VXLAN tunnel. Network ACLs then get no entries
   * for replies.
   *
   * @default false
   */
  readonly oneWay?: boolean;
}

/** A port table of your own, and the hosts of its parties. */
export interface MatrixOptions extends CommonOptions {
  /** Your port table, written in code or loaded with `MatrixFile.read`. */
  readonly matrix: Matrix;

  /**
   * The hosts of each of the matrix's roles and outside parties, by name.
   *
   * @default - each role gets a new security group, and no outside party gets a rule
   */
  readonly parties?: Record<string, HostSet>;

  /**
   * Which of the matrix's options are on, by name.
   *
   * @default - all are off
   */
  readonly options?: Record<string, boolean>;
}
