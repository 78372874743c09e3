import { Ports } from './ports';

/** A product and its port tables. */
export interface Platform {
  /** Part of every group's description, and a new description replaces the group. So this never changes. */
  readonly name: string;
  /** The construct that compiles it. Absent for a user's matrix. */
  readonly construct?: string;
  /** The cluster's own machines. */
  readonly roles: readonly string[];
  /** Oldest first. The first is the base edition. */
  readonly editions: readonly Edition[];
  /** The base edition serves today's clusters, so omitting `version` draws no warning. */
  readonly hasUsableBase?: boolean;
  /** A sentence for whoever gives a version that no table serves. */
  readonly versionHint?: string;
  /** Set for a construct that serves one role, and takes the others for outside parties. */
  readonly onlyRole?: string;
  /** For a user's matrix: its fields as a matrix file has them. */
  readonly matrixFields?: object;
}

/** Part of a table. Platforms share some, such as a network plugin's. */
export interface Section {
  /** Each after those that its `when` names. Of several with one name, the first whose `when` holds counts. */
  readonly options: readonly Option[];
  readonly rows: readonly Row[];
  /** Corrections that belong to no one row: mostly what the vendor lists and we leave closed. */
  readonly errata: readonly Erratum[];
}

/** The port table of one version, or of several in a row. */
export interface Edition extends Section {
  /** `major.minor`. Absent in a user's matrix that has no versions. */
  readonly version?: string;
  /** The last version that is known to have the same table. */
  readonly lastVersion?: string;
  readonly outsideParties: Readonly<Record<string, OutsideParty>>;
}

export interface OutsideParty {
  /** It belongs to a feature that many clusters lack, so its absence draws no warning. */
  readonly optional?: boolean;
  /** Where the vendor's table puts it. */
  readonly defaultRanges?: readonly string[];
  /** An option that has to be set along with it. */
  readonly needs?: string;
}

export type OptionValue = boolean | number | string;

/** The values that options must have. */
export type Condition = Readonly<Record<string, OptionValue>>;

export interface Option {
  readonly name: string;
  readonly when?: Condition;
  /** Absent for a port, which may be any. */
  readonly choices?: readonly OptionValue[];
  /** Without one, the rows of every choice hold until the user picks, and the construct warns. */
  readonly defaultChoice?: OptionValue;
  /** What the default leaves undone, if that deserves a warning. It follows "NAME is not set, so". */
  readonly ifUnset?: string;
  /** Settings that the product has or had and that no table serves, each with the reason and the way out. */
  readonly refused?: Readonly<Record<string, string>>;
}

/** The port that an option gives. While the option has no value, the row does not hold. */
export interface OptionPort {
  readonly protocol: 'tcp' | 'udp';
  readonly option: string;
}

/** Each of `from` may reach each of `to` on each of `ports`. */
export interface Row<P = Ports | OptionPort> {
  readonly from: readonly string[];
  readonly to: readonly string[];
  readonly ports: readonly P[];
  readonly purpose: string;
  readonly citation: Citation;
  readonly erratum?: Erratum;
  /** The option values that turn it on. */
  readonly when?: Condition;
  /** Nothing goes back to the sender's port: in a tunnel, each end sends to the fixed port. */
  readonly oneWay?: boolean;
  /** A machine talks to itself. */
  readonly nodeLocal?: boolean;
  /** If this party is `0.0.0.0/0` alone, its rules already allow the flow, so no second inbound rule is written. */
  readonly admittedAs?: string;
}

export interface Citation {
  readonly title: string;
  readonly url?: string;
}

/** Where we depart from the cited table. */
export interface Erratum {
  readonly note: string;
  /** A URL. */
  readonly evidence: string;
}

/** What an option's port comes to when the option has this value: one port, or none. */
export function portsAt({ protocol }: OptionPort, value: OptionValue | undefined): Ports[] {
  return typeof value === 'number' ? [Ports[protocol](value)] : [];
}

/** `2.12 to 2.15`. */
export function versionsOf({ version = '', lastVersion }: Edition): string {
  return lastVersion === undefined ? version : `${version} to ${lastVersion}`;
}

/** `Rancher 2.12 to 2.15`. */
export function titleOf(platform: Platform, edition: Edition): string {
  return `${platform.name} ${versionsOf(edition)}`.trim();
}

export function describeCitation({ title, url }: Citation): string {
  return url === undefined ? title : `${title}: ${url}`;
}

export function describeErratum({ note, evidence }: Erratum): string {
  return `${note} See ${evidence}`;
}
