import type { Cluster, Party } from './cluster';
import type { Origin } from './origin';
import type { Direction, Traffic } from './traffic';

/** A whole firewall, whether it was written as constructs, as firewall files or as flags. */
export interface Firewall {
  readonly clusters: readonly Cluster[];
  readonly acceptances: readonly Acceptance[];
}

export const FINDING_KINDS = ['missing', 'excess', 'unknown'] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

/** An entry of a firewall file's `accept`: findings that the user has decided to live with. */
export interface Acceptance {
  readonly origin: Origin;
  readonly kind: FindingKind;
  readonly reason: string;
  /** The last day on which it counts, as YYYY-MM-DD. */
  readonly until?: string;
  /** The security groups or network ACLs that the finding is about. */
  readonly groups: NamedHosts;
  /** Each of these matches anything if it is absent. */
  readonly direction?: Direction;
  readonly peer?: NamedHosts;
  readonly traffics?: readonly Traffic[];
}

/** Parties of the firewall's clusters, and further hosts. */
export interface NamedHosts {
  readonly parties: readonly Party[];
  readonly others: Party;
}

/** The stack of an app, for which synthesis wrote a firewall file. */
export interface AppStack {
  readonly path: string;
  /** CloudFormation's name for it. */
  readonly name?: string;
  /** The path of its template. */
  readonly template: string;
  /** What each of the file's variables, and each group that a construct created, is in the app's templates. */
  readonly references: ReadonlyMap<string, TemplateReference>;
}

export interface TemplateReference {
  readonly origin: Origin;
  /** An expression, in the language of the template. */
  readonly value: unknown;
  /** The path of that template. */
  readonly template: string;
}

/** `prod.agent`. */
export function fullPartyName(clusterPath: string, party: string): string {
  return `${clusterPath}.${party}`;
}

/** A party as the user wrote it: `agent` with flags, and `prod.agent` with a firewall file. */
export function labelOf({ cluster, name }: { readonly cluster: Cluster; readonly name: string }): string {
  return cluster.notation === 'flags' ? name : fullPartyName(cluster.path, name);
}

/** How a firewall file's `$name` is held: as the text that the planner takes for a value known only at deployment. */
export function variableText(name: string): string {
  return `\${${name}}`;
}

/** The name in a `variableText`. Gives nothing for other text. */
export function variableIn(text: string): string | undefined {
  return /^\$\{(.+)\}$/s.exec(text)?.[1];
}

/** A variable's name as CloudFormation can have it: `vpc_id` becomes `VpcId`, and `office` stays. */
export function alphanumericName(name: string): string {
  if (/^[A-Za-z\d]+$/.test(name)) return name;
  return (name.match(/[A-Za-z\d]+/g) ?? []).map((word) => word[0].toUpperCase() + word.slice(1)).join('');
}

/** `App.template.json` has `App.firewall.json`, and `cdk.tf.json` has `cdk.firewall.json`. */
export function firewallFileBeside(template: string): string {
  return template.replace(/(\.(template\.json|tf\.json|tf))?$/, '.firewall.json');
}
