import type { Cidr, Family } from '../model/cidr';
import type { Cluster } from '../model/cluster';
import type { WritableGroup } from '../model/host-set';
import type { Direction, Traffic } from '../model/traffic';
import type { Warning } from '../model/warnings';

export type Tags = Readonly<Record<string, string>>;

/** An ID or a range. It is literal text, or a token whose value is known only at deployment. */
export interface Value {
  /** The text to put in the template. */
  readonly text: string;
  /** What the text refers to. It stays the same from one synthesis to the next, and equal keys mean the same thing. */
  readonly key: string;
}

export interface Range extends Value {
  readonly kind: Family;
  /** Absent for a token. */
  readonly cidr?: Cidr;
}

/** The source of an inbound rule, or the destination of an outbound rule. */
export type RulePeer =
  | Range
  | (Value & { readonly kind: 'prefixList'; readonly maxEntries: number })
  | (Value & { readonly kind: 'group'; readonly ownerAccount?: string });

export interface GroupRule {
  /** The parts of the rule's resource ID. They are unique to the rule, and never change. */
  readonly idWords: readonly string[];
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly peer: RulePeer;
  /** Absent if the flow's purpose has no character that EC2 accepts. */
  readonly description?: string;
  readonly tags: Tags;
  readonly reasons: readonly RuleReason[];
}

/** A flow that needs a rule. */
export interface RuleReason {
  readonly requestedBy: { readonly cluster: Cluster };
  /** The party that the rule's peer belongs to, or the prop that asks for the rule. */
  readonly partyName: string;
  readonly purpose: string;
}

export interface GroupPlan {
  readonly id: Value;
  readonly group: WritableGroup;
  /** Whether one of our constructs in this stack created the group. */
  readonly isOurs: boolean;
  /** The paths of the constructs that add rules to the group. The one that created it comes first. */
  readonly users: readonly string[];
  /** The VPC of a group that we created. Absent for the default VPC. */
  readonly vpcId?: string;
  readonly rules: readonly GroupRule[];
  /** The rules that allow all outbound traffic. Only a group that we created has them. */
  readonly allowAll: readonly GroupRule[];
  /** The user's rules that are duplicates of ours, and have to be removed from the app. */
  readonly displaced: readonly ExistingRule[];
}

export interface AclEntry {
  readonly direction: Direction;
  readonly ruleNumber: number;
  readonly traffic: Traffic;
  readonly range: Range;
}

/** Packets that an ACL has to allow. Entries are merged from these. */
export interface AclReason {
  readonly traffic: Traffic;
  readonly range: Range;
  /** Absent for replies. */
  readonly purpose?: string;
}

export interface AclPlan {
  /** The unique part of the ACL's resource ID. It depends only on the subnet. */
  readonly idWord: string;
  readonly subnetId: Value;
  readonly vpcId: string;
  /** The paths of the constructs that have a role in the subnet. */
  readonly users: readonly string[];
  readonly entries: readonly AclEntry[];
  readonly reasons: Readonly<Record<Direction, readonly AclReason[]>>;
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

/** A security group rule that is in the app already, and is not part of this plan. */
export interface ExistingRule {
  readonly path: string;
  readonly groupId: string;
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly peerKind: RulePeer['kind'];
  readonly peer: string;
  /** Of a prefix list, if it is known. */
  readonly maxEntries?: number;
  /** A construct in another stack wrote it, and that stack does not have the group either. */
  readonly isOfSiblingStack?: boolean;
  /** It has a condition or a count, so it may not be deployed. */
  readonly isConditional?: boolean;
  /** Removes the rule from the app. Absent if that would remove other rules too. */
  readonly remove?: () => void;
}

/** A resource's path, with an ID: its own, or that of the subnet that it uses. */
export interface ResourceReference {
  readonly path: string;
  readonly id: string;
}

/** The planner's questions about the rest of the app. Each back end answers them from its construct tree. */
export interface AppQueries {
  readonly stackPath: string;
  readonly vpcProp: string;
  /** True in CloudFormation, which accepts outbound rules only for a group that names its VPC. */
  readonly closedOutboundNeedsVpc: boolean;
  /** Replaces each token in the text with `${an expression}`, and puts a `stackMark` before each reference. */
  spell(text: string): string;
  vpcs(where: 'stack' | 'app'): (ResourceReference & { readonly isRepeated?: boolean })[];
  /** The rules in this stack, and in the stacks with these paths. */
  existingRules(otherStacks: readonly string[]): ExistingRule[];
  /** The groups in those stacks that have inline rules, and so remove every other rule when they are deployed. */
  exclusiveGroups(otherStacks: readonly string[]): ResourceReference[];
  /** The rules that constructs in other stacks add to the group with this ID, which is in a third stack. */
  rulesOfSiblingStacks(groupId: string): ExistingRule[];
  /** The internet-facing load balancers in those stacks, each with the ID of one of its security groups. */
  internetFacingBalancers(otherStacks: readonly string[]): ResourceReference[];
  /** The paths of this stack's managed node groups that have no launch template. */
  eksNodeGroupsWithoutTemplate(): string[];
  /** The app's NAT gateways, each with the ID of its subnet. */
  natGateways(): ResourceReference[];
  /** The app's own network ACL associations, each with the ID of its subnet. */
  aclAssociations(): ResourceReference[];
  /** The clusters of the app's other stacks. */
  clustersOfOtherStacks(): Cluster[];
}
