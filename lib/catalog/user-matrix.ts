import type { HostSet } from '../model/host-set';
import type { Ports } from '../model/ports';
import type { CommonOptions } from '../model/props';

/** A port table of your own. */
export interface Matrix {
  /** The product's name. It is in each group's description, so changing it replaces the groups. */
  readonly name: string;

  /** The product's own machines. Like all names in a matrix, each starts with a letter, and has letters, digits, `-` and `_`. */
  readonly roles: string[];

  /**
   * The other ends of the product's flows. One that is not placed draws a warning if that leaves a flow closed.
   *
   * @default - none
   */
  readonly outsideParties?: string[];

  /**
   * Outside parties that many installations lack, and whose absence draws no warning.
   *
   * @default - none
   */
  readonly optionalParties?: string[];

  /**
   * Switches that turn flows on. Each is off by default.
   *
   * @default - none
   */
  readonly options?: string[];

  /**
   * The product's versions, as `major.minor`, for `version` and `upgradeFrom`. The oldest is the default.
   *
   * @default - the table has no versions
   */
  readonly versions?: string[];

  /** The table's rows. */
  readonly flows: MatrixFlow[];
}

/** One row of a `Matrix`: each of the sources may reach each of the destinations on each of the ports. */
export interface MatrixFlow {
  /** The roles and outside parties that start the flow. */
  readonly sources: string[];

  /** The roles and outside parties that listen. */
  readonly destinations: string[];

  /** The protocols and destination ports of the flow. */
  readonly ports: Ports[];

  /** What the flow is for. It becomes the rules' description. */
  readonly purpose: string;

  /**
   * Where the flow is documented.
   *
   * @default - the row's place in the matrix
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
   * Whether nothing goes back to the sender's port, as in a tunnel. Network ACLs then admit no replies for it.
   *
   * @default false
   */
  readonly oneWay?: boolean;
}

/** A port table of your own, and where its parties are. */
export interface MatrixOptions extends CommonOptions {
  /** Your port table, written out or from `MatrixFile.read`. */
  readonly matrix: Matrix;

  /**
   * Where the matrix's roles and outside parties are, by name.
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
