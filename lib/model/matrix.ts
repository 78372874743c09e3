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
  /** A sentence for whoever adds the same rules to one group from several stacks. */
  readonly sharingHint?: string;
  /** Set for a construct that serves one role, and takes the others for outside parties. */
  readonly onlyRole?: string;
  /** Its nodes may be in managed node groups of EKS. */
  readonly hasEksNodeGroups?: boolean;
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
  /** The Kubernetes clusters that the roles make up. Absent for a product that is no cluster itself. */
  readonly clusters?: readonly KubernetesCluster[];
}

/** Which of a table's parties an add-on means by its general terms. */
export interface KubernetesCluster {
  readonly when?: Condition;
  /** Every role of the cluster. */
  readonly roles: readonly string[];
  /** The roles that run a kubelet, and so are part of the pod network. */
  readonly nodes: readonly string[];
  /** The nodes on which ordinary pods are scheduled. */
  readonly podNodes: readonly string[];
  /** Where the API server's calls to webhooks come from. */
  readonly apiServer: readonly string[];
  /** The roles whose scheduler and controller manager can be scraped. */
  readonly controlPlane?: readonly string[];
  /** The roles whose etcd can be scraped on its usual metrics port. */
  readonly etcd?: readonly string[];
  /** Outside parties that are pods of the cluster. */
  readonly remotePods?: readonly string[];
  /** The option that names its network plugin, if that is not `cni`. */
  readonly cniOption?: string;
  /** The option that names its Kubernetes distribution, if that is not `distribution`. */
  readonly distributionOption?: string;
  /** The table's parties for ingress belong to another cluster. */
  readonly hasNoIngress?: boolean;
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
  /** An option that, when it is set, takes `defaultRanges` away. */
  readonly noDefaultWith?: string;
  /** An option that has to be set along with it. */
  readonly needs?: string;
  readonly kind?: PartyKind;
}

/**
 * `balancer`: it passes its clients' connections on to a role. `registry`: nodes pull images from it. `gateway`: nodes
 * can reach a registry through it. `nat`: the roles' public addresses. `pods`: the pods, where no tunnel hides them.
 */
export type PartyKind = 'balancer' | 'registry' | 'gateway' | 'nat' | 'pods';

export type OptionValue = boolean | number | string;

/** What the user gave an option: one value, or several if it is a list. */
export type Setting = OptionValue | readonly OptionValue[];

/** The values that options must have. Where a list is given, any of its values will do. */
export type Condition = Readonly<Record<string, OptionValue | readonly OptionValue[]>>;

export interface Option {
  readonly name: string;
  readonly when?: Condition;
  /** Absent for a port, which may be any. */
  readonly choices?: readonly OptionValue[];
  /** The user lists any number of the choices. */
  readonly isList?: boolean;
  /** The enum of its choices, if that is not named after the option. */
  readonly enumName?: string;
  /** Its default is not a member of that enum. */
  readonly hasUnnamedDefault?: boolean;
  /** Without one, the rows of every choice hold until the user picks, and the construct warns. */
  readonly defaultChoice?: OptionValue;
  /** What the default leaves undone, if that deserves a warning. It follows "NAME is not set, so". */
  readonly ifUnset?: string;
  /** Settings that the product has or had and that no table serves, each with the reason and the way out. */
  readonly refused?: Readonly<Record<string, string>>;
}

/** The port that an option gives. */
export interface OptionPort {
  readonly protocol: 'tcp' | 'udp';
  readonly option: string;
  /** The port while the option has no value. Without one, the row then does not hold. */
  readonly usual?: number;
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
  /** It never leaves a subnet, so no network ACL sees it. */
  readonly withinSubnet?: boolean;
  /** It comes through this load balancer, which keeps the source's address. Without the balancer it does not hold. */
  readonly through?: string;
  /** It must never come from a public address, so `natAddresses` does not get it. */
  readonly isPrivate?: boolean;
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
export function portsAt({ protocol, usual }: OptionPort, value: Setting | undefined = usual): Ports[] {
  return typeof value === 'number' ? [Ports[protocol](value)] : [];
}

/** The values of a condition or a setting, whether it has one or several. */
export function valuesOf(setting: Setting): readonly OptionValue[] {
  return typeof setting === 'object' ? setting : [setting];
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
