import type { Cidr, Family } from '../model/cidr';
import type { Cluster } from '../model/cluster';
import type { WritableGroup } from '../model/host-set';
import type { Direction, Traffic } from '../model/traffic';
import type { Warning } from '../model/warnings';

export type Tags = Readonly<Record<string, string>>;

/** An ID or a range: text, or a token. */
export interface Value {
  /** What to write. */
  readonly text: string;
  /** What it stands for, the same from one synthesis to the next. Equal keys are one thing. */
  readonly key: string;
}

export interface Range extends Value {
  readonly kind: Family;
  /** Absent for a token. */
  readonly cidr?: Cidr;
}

/** The far end of a group's rule. */
export type Peer =
  | Range
  | (Value & { readonly kind: 'prefixList'; readonly maxEntries: number })
  | (Value & { readonly kind: 'group'; readonly ownerAccount?: string });

export interface GroupRule {
  /** Words that tell the rule from all others, and stay the same for as long as it exists. */
  readonly idWords: readonly string[];
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly peer: Peer;
  /** Absent if EC2 takes none of the purpose's characters. */
  readonly description?: string;
  readonly tags: Tags;
}

export interface GroupPlan {
  readonly id: Value;
  readonly group: WritableGroup;
  /** Whether a construct of this stack made it. */
  readonly isOurs: boolean;
  /** For a group of ours. Absent for the default VPC. */
  readonly vpcId?: string;
  readonly rules: readonly GroupRule[];
  /** The rules that open all outbound traffic, on a group of ours. */
  readonly allowAll: readonly GroupRule[];
  /** The user's rules that ours stand in for. */
  readonly displaced: readonly ExistingRule[];
}

export interface AclEntry {
  readonly direction: Direction;
  readonly ruleNumber: number;
  readonly traffic: Traffic;
  readonly range: Range;
}

export interface AclPlan {
  /** Tells the ACL from all others, and comes from the subnet alone. */
  readonly idWord: string;
  readonly subnetId: Value;
  readonly vpcId: string;
  readonly entries: readonly AclEntry[];
  readonly tags: Tags;
}

export interface PlannedWarning extends Warning {
  readonly cluster: Cluster;
}

export interface StackPlan {
  readonly groups: readonly GroupPlan[];
  readonly acls: readonly AclPlan[];
  readonly warnings: readonly PlannedWarning[];
}

/** A rule that the app has apart from this plan. */
export interface ExistingRule {
  readonly path: string;
  readonly groupId: string;
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly peerKind: Peer['kind'];
  readonly peer: string;
  /** It has a condition or a count, so it may not be deployed. */
  readonly isConditional?: boolean;
  /** Takes it out of the app. Absent where that would take other rules along. */
  readonly remove?: () => void;
}

/** A resource, and the ID of the VPC, group or subnet that it is or uses. */
export interface ResourceReference {
  readonly path: string;
  readonly id: string;
}

/** What the planner needs to know of the app around it. Each back end answers from its construct tree. */
export interface AppQueries {
  readonly stackPath: string;
  readonly vpcProp: string;
  /** CloudFormation takes no outbound rules for a group that names no VPC. */
  readonly closedOutboundNeedsVpc: boolean;
  /** The text with each token spelled `${an expression}`, and a `stackMark` before each reference in it. */
  spell(text: string): string;
  vpcs(where: 'stack' | 'app'): (ResourceReference & { readonly isRepeated?: boolean })[];
  /** The rules in this stack, and in the stacks with these paths. */
  existingRules(otherStacks: readonly string[]): ExistingRule[];
  /** Groups in the same stacks that would remove any rule that they do not list themselves. */
  exclusiveGroups(otherStacks: readonly string[]): ResourceReference[];
  /** The app's NAT gateways, by subnet. */
  natGateways(): ResourceReference[];
  /** The app's own associations of an ACL, by subnet. */
  aclAssociations(): ResourceReference[];
  /** What the app's other stacks declare. */
  clustersOfOtherStacks(): Cluster[];
}
