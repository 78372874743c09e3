import type { Ports } from './ports';

/** A product and its port tables. */
export interface Platform {
  /** Part of every group's description, and a new description replaces the group. So this never changes. */
  readonly name: string;
  /** The cluster's own machines. */
  readonly roles: readonly string[];
  /** Oldest first. The first is the base edition. */
  readonly editions: readonly Edition[];
  /** Set for a construct that serves one role, and takes the others for outside parties. */
  readonly onlyRole?: string;
}

/** The port table of one version. */
export interface Edition {
  /** `major.minor`. */
  readonly version: string;
  readonly outsideParties: Readonly<Record<string, OutsideParty>>;
  readonly options: Readonly<Record<string, Option>>;
  readonly rows: readonly Row[];
}

export interface OutsideParty {
  /** It belongs to a feature that many clusters lack, so its absence draws no warning. */
  readonly optional?: boolean;
  /** Where the vendor's table puts it. */
  readonly defaultRanges?: readonly string[];
}

export type OptionValue = boolean | number | string;

export interface Option {
  readonly choices: readonly OptionValue[];
  /** Without one, the rows of every choice hold until the user picks, and the construct warns. */
  readonly defaultChoice?: OptionValue;
}

/** Each of `from` may reach each of `to` on each of `ports`. */
export interface Row {
  readonly from: readonly string[];
  readonly to: readonly string[];
  readonly ports: readonly Ports[];
  readonly purpose: string;
  readonly citation: Citation;
  readonly erratum?: Erratum;
  /** The option values that turn it on. */
  readonly when?: Readonly<Record<string, OptionValue>>;
  /** Nothing goes back to the sender's port: in a tunnel, each end sends to the fixed port. */
  readonly oneWay?: boolean;
  /** A machine talks to itself. */
  readonly nodeLocal?: boolean;
  /** While this party is just the whole world, its own rules admit the flow and no second inbound rule is written. */
  readonly admittedAs?: string;
}

export interface Citation {
  readonly title: string;
  readonly url?: string;
}

/** Where a row departs from the cited table. */
export interface Erratum {
  readonly note: string;
  /** A URL. */
  readonly evidence: string;
}
