// What the check finds, as data. report/ puts it into words.
import type { Field } from '../files/field';
import type { Carrier } from '../inventory/carrier';
import type { Acl, Entry, Peer, Resource, Rule, SecurityGroup } from '../inventory/inventory';
import type { FileGap, Gap, Uncertainty } from '../inventory/uncertainty';
import type { Cidr } from '../model/cidr';
import type { ClusterFlow } from '../model/cluster';
import { groupBy, unique } from '../model/collections';
import type { FindingKind } from '../model/firewall';
import type { DisabledFlow } from '../model/table';
import { type Direction, type Traffic, trafficKey } from '../model/traffic';
import type { PacketSet } from './packets';
import type { PlacedParty } from './placing/placed-firewall';

export interface Finding {
  readonly kind: FindingKind;
  /** The security group or network ACL. Of a machine with several groups, all of them. */
  readonly resources: readonly Resource[];
  /** The parties behind it. */
  readonly parties: readonly PlacedParty[];
  readonly direction?: Direction;
  readonly peer?: string;
  readonly traffic?: Traffic;
  readonly extent?: Extent;
  readonly isOpenToWorld?: boolean;
  /** For what is `missing`: the rules that let it pass, and nothing else. Empty if no such rules exist. */
  readonly rulesToAdd?: readonly NewRule[];
  readonly cause: Cause;
  readonly at: Field;
}

/** Exactly the packets that a finding is about, and the names that stand for their other end. */
export interface Extent {
  readonly sets: readonly PacketSet[];
  readonly peerKeys: readonly string[];
  readonly hasAddresses: boolean;
  /** Set where one cause may touch several far ends, or both directions. Each part has one of each. */
  readonly parts?: readonly { readonly direction: Direction; readonly extent: Extent }[];
}

/** A rule or an ACL entry that the user should add. */
export interface NewRule {
  /** The security group or the ACL. */
  readonly on: Resource;
  readonly direction: Direction;
  readonly traffic: Traffic;
  readonly peer: Peer;
  readonly purpose: string;
  /** For an ACL entry: a free number, below that of any entry that denies the traffic. */
  readonly ruleNumber?: number;
}

export type Cause =
  | BlockedFlow
  | UnexplainedRule
  | BlockedBasics
  | { readonly type: 'incompleteRules'; readonly gap: Gap }
  | { readonly type: 'incompleteFile'; readonly gap: FileGap }
  /** `resources` are the unresolved groups. `flows` pass only if these rules are on the right ones. */
  | { readonly type: 'rulesOnUnresolvedGroup'; readonly rules: readonly Rule[]; readonly flows: readonly ClusterFlow[] }
  | { readonly type: 'unplacedRole' }
  /** No network plugin is chosen, and no rule looks like one's. `option` would choose it. */
  | { readonly type: 'noPodNetwork'; readonly option: string }
  /** They have a group of `parties` but are no party, so `rules`, which name that group, let them in. */
  | { readonly type: 'strangersInGroup'; readonly carriers: readonly Carrier[]; readonly rules: readonly Rule[] }
  /** The files do not say which groups they have, and those may include a role's. */
  | { readonly type: 'unknownGroupsOfCarriers'; readonly carriers: readonly Carrier[] }
  /** An internet-facing balancer with no security group passes anybody on, from addresses that `rule` allows. */
  | {
      readonly type: 'openThroughBalancer';
      readonly balancer: Carrier;
      readonly rule: Rule;
      readonly services: readonly Service[];
    }
  | { readonly type: 'absentGroup'; readonly name: string; readonly isCreated: boolean }
  | { readonly type: 'absentAcl'; readonly subnet: string }
  | AclUnknown;

/** What cannot be told of a network ACL. `subnet` is behind it, and so are `otherSubnets`. */
export type AclUnknown =
  | { readonly type: 'subnetRangeUnknown'; readonly subnet: string; readonly otherSubnets: readonly string[] }
  | {
      readonly type: 'rolesMayBeInSubnet';
      readonly subnet: string;
      readonly otherSubnets: readonly string[];
      readonly hasRange: boolean;
      /** Ranges that the user gave a party, and that are wider than a subnet which `holds` other parties. */
      readonly wideRanges: readonly {
        readonly party: PlacedParty;
        readonly range: Cidr;
        readonly holds: readonly PlacedParty[];
      }[];
    }
  /** A construct wrote the entries, but they are not all that it writes for any roles. */
  | { readonly type: 'changedAcl'; readonly subnet: string }
  | AclInDoubt;

/** The parties' subnets may have another ACL, or more entries, than the files show. */
export interface AclInDoubt {
  readonly type: 'aclInDoubt';
  /** Empty if nothing says which those are. */
  readonly subnets: readonly string[];
  readonly reason:
    | { readonly type: 'subnet'; readonly gap: Gap }
    | { readonly type: 'association'; readonly uncertainty: Uncertainty }
    /** The finding's ACL has entries, and the files do not say which subnets it filters. */
    | { readonly type: 'strayEntries' }
    | { readonly type: 'defaultAcl'; readonly vpc: string };
}

/** Traffic that belongs to no flow, and that a construct allows all the same. */
export interface BlockedBasics extends Pick<BlockedFlow, 'deniedBy' | 'otherFlows'> {
  readonly type: 'blockedBasics';
  readonly need: 'pathMtu' | 'openOutbound' | 'openOutboundReplies' | 'replies';
}

export interface BlockedFlow {
  readonly type: 'blockedFlow';
  readonly flow: ClusterFlow;
  readonly far: PlacedParty;
  /** Further parties with which the same fault blocks traffic. */
  readonly otherFars?: readonly PlacedParty[];
  /** The ranges or names of those parties for which it is blocked. */
  readonly peers: readonly string[];
  /** Set if an ACL blocks it. */
  readonly subnet?: string;
  readonly isReply?: boolean;
  /** The ACL entry that denies it. Absent if no entry matches. */
  readonly deniedBy?: Entry;
  /** Further flows that the same fault blocks. */
  readonly otherFlows?: readonly ClusterFlow[];
  /** Set if part of an ICMP flow passes, with that part if it is one type or code. */
  readonly passingIcmp?: { readonly traffic?: Traffic };
  /** Why it may not be blocked after all. */
  readonly doubt?: FlowDoubt;
}

export type FlowDoubt =
  | { readonly type: 'rule' | 'association'; readonly uncertainty: Uncertainty }
  | { readonly type: 'entry'; readonly ruleNumber: number; readonly uncertainty: Uncertainty }
  | { readonly type: 'ruleOnUnresolvedGroup'; readonly group: string }
  /** A rule's range, prefix list or unresolved value may or may not hold the far end. */
  | { readonly type: 'peerMayHoldThem'; readonly peer: string; readonly isRange: boolean }
  | { readonly type: 'addressesUnknown' | 'rulesIncomplete' };

export interface UnexplainedRule {
  readonly type: 'unexplainedRule';
  readonly rule: Rule;
  /** The ports that no flow needs. Absent if that is all of the rule's, and empty if they cannot be written as ports. */
  readonly unexplained?: readonly Traffic[];
  /** The parties for which the table has this traffic. */
  readonly documentedFor: readonly PlacedParty[];
  /** An omitted party that would explain the rule. */
  readonly candidate?: PlacedParty;
  /** Sets of option values that would. */
  readonly options: readonly DisabledFlow['needs'][];
  /** Add-ons that use the port, but need no rule for it in this cluster. */
  readonly tunnelledAddOns: readonly string[];
  /** It allows all outbound traffic, although `allowAllOutbound` is false. */
  readonly opensClosedOutbound?: boolean;
  /** What listens on the ports that no flow explains. */
  readonly services: readonly Service[];
  /** Parties at the far end that the rule allows, and that no flow does: the agents, where they reach etcd. */
  readonly unwantedParties?: readonly PlacedParty[];
  /** Likewise, instances and balancers that are no party, and that live in the rule's range. */
  readonly unwantedCarriers?: readonly Carrier[];
  /** The flows that would be blocked without the rule, and the exact rules to add before it is removed. */
  readonly dependents?: { readonly flows: readonly ClusterFlow[]; readonly rulesToAdd: readonly NewRule[] };
  /** Further rules of the group whose peers a plan does not know yet either. */
  readonly otherRules?: readonly Rule[];
  /** Load balancers that are no party, and whose connections or health checks may come in through the rule. */
  readonly balancers?: readonly Carrier[];
  /** Set if the user did not name the rule's group: these have it beside a party's groups. */
  readonly carriedBy?: readonly Carrier[];
  /** Set if only these have the rule's group, and not all of the party's instances. */
  readonly onlyOn?: readonly Carrier[];
  /** Set if the rule is on a load balancer's group, and so opens the way to `services` behind it. */
  readonly isOnBalancer?: boolean;
  /** Why the finding is `unknown`, if not for the rule's own uncertainty or an unresolved peer. */
  readonly doubt?: RuleDoubt;
}

/** A port of a party, and a flow of the table that says what it is for. */
export interface Service {
  readonly party: PlacedParty;
  readonly flow: ClusterFlow;
}

export type RuleDoubt =
  /** The files do not say which group the rule is on. It is one of these, or a group that they lack. */
  | { readonly type: 'groupUnknown'; readonly candidates: readonly SecurityGroup[] }
  /** The addresses of `unwantedParties` are not known, and may be in the rule's range. */
  | { readonly type: 'rangeMayHoldOthers' }
  /** An earlier entry of the ACL, which is uncertain, may deny all that no flow needs. */
  | { readonly type: 'mayBeDenied'; readonly entry: Entry }
  /** The ACL entry is for replies from an omitted party, if that party really is the whole world. */
  | { readonly type: 'repliesOfGuessedParty'; readonly party: PlacedParty }
  /** The ACL entry is needed if its range is the value of one of the party's unresolved ranges. */
  | { readonly type: 'mayBeVariablesValue'; readonly party: PlacedParty }
  /** The files do not say what the rule's prefix list holds. */
  | { readonly type: 'listContentsUnknown' }
  /** The files do not say for certain that `carriedBy` have the group. */
  | { readonly type: 'carrierUncertain' };

/** What was not judged, or was taken for granted. It is not a finding. */
export type Note =
  | { readonly type: 'omittedParties' | 'rolesWithoutGroup'; readonly parties: readonly PlacedParty[] }
  | {
      readonly type: 'guesses';
      readonly guesses: readonly { readonly party: PlacedParty; readonly peers: readonly string[] }[];
    }
  /** The flags leave them out, and the vendor's table has them at every address. */
  | { readonly type: 'worldByDefault'; readonly parties: readonly PlacedParty[] }
  /** They have exactly the same groups, so no rule can tell them apart, and each may have the others' flows. */
  | { readonly type: 'sameGroups'; readonly parties: readonly PlacedParty[] }
  /** The files show no instance of these roles, so they are taken to have only the groups that were named. */
  | { readonly type: 'rolesWithoutMachines'; readonly parties: readonly PlacedParty[] }
  | { readonly type: 'tracedPlans'; readonly files: readonly string[] }
  /** The roles that a construct's entries show to live behind its ACLs. With `isAnyOf`, any one of them would do. */
  | {
      readonly type: 'assumedAclRoles';
      readonly homes: readonly {
        readonly acls: readonly Acl[];
        readonly roles: readonly PlacedParty[];
        readonly isAnyOf: boolean;
      }[];
    };

export const SEVERITIES = ['open-to-world', 'missing', 'excess', 'unknown'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** A rule whose group is in doubt is open to the world for certain, wherever it is. */
export function severityOf({ kind, isOpenToWorld, cause }: Finding): Severity {
  const isCertain = kind === 'excess' || (cause.type === 'unexplainedRule' && cause.doubt?.type === 'groupUnknown');
  return isCertain && isOpenToWorld ? 'open-to-world' : kind;
}

export function worstFirst(findings: readonly Finding[]): Finding[] {
  return SEVERITIES.flatMap((severity) => findings.filter((finding) => severityOf(finding) === severity));
}

/** Each finding once: several flows may need one rule, and several files may show it. */
export function distinct(findings: readonly Finding[]): Finding[] {
  return [...groupBy(findings, keyOf).values()].map((alike) =>
    alike.length > 1 && alike[0].cause.type === 'blockedFlow' ? { ...alike[0], cause: jointCause(alike) } : alike[0],
  );
}

/** Of findings that are folded into the first, which is of a blocked flow: it keeps every flow and every far party. */
export function jointCause(findings: readonly Finding[]): BlockedFlow {
  const causes = findings.flatMap(({ cause }) => (cause.type === 'blockedFlow' ? cause : []));
  return {
    ...causes[0],
    otherFlows: unique(causes.flatMap(({ flow, otherFlows = [] }) => [flow, ...otherFlows])).slice(1),
    otherFars: unique(causes.flatMap(({ far, otherFars = [] }) => [far, ...otherFars])).slice(1),
    peers: unique(causes.flatMap(({ peers }) => peers)),
  };
}

/** The findings that say that a group's or an ACL's rules may not all be in the files. */
export function incompleteFindings(resource: Resource, parties: readonly PlacedParty[]): Finding[] {
  const { isDescribed, gaps, at } = resource;
  const all: Gap[] = isDescribed ? gaps : [{ kind: 'onlyReferredTo' }, ...gaps];
  return all.map((gap) => ({
    kind: 'unknown',
    resources: [resource],
    parties,
    cause: { type: 'incompleteRules', gap },
    at,
  }));
}

function keyOf({ kind, resources, direction, peer, traffic, extent, cause, at }: Finding): string {
  const place = resources[0]?.name.key ?? (cause.type === 'incompleteFile' ? at.where : at.source.name);
  const what = traffic
    ? trafficKey(traffic)
    : JSON.stringify(cause, (key, value: unknown) =>
        ['at', 'rules', 'flows', 'carriers'].includes(key) ? undefined : value,
      );
  return [kind, place, direction, peer, extent?.hasAddresses === false ? extent.peerKeys[0] : '', what].join('\n');
}
