// What discovery finds, as data. report/ puts it into words, and into a firewall file.
import type { Carrier } from '../inventory/carrier';
import type { Peer, Resource, Rule, SecurityGroup, Subnet } from '../inventory/inventory';
import type { OptionValue, Platform, Setting } from '../model/matrix';
import type { Traffic } from '../model/traffic';

export interface Discovery {
  readonly clusters: readonly FoundCluster[];
  /** One for each cluster that the evidence does not decide. */
  readonly questions: readonly Question[];
  /** The groups that belong to none of them. */
  readonly otherGroups: readonly SecurityGroup[];
}

/** What the user has said already. */
export interface Answers {
  /** A key of `PLATFORMS`. */
  readonly platform?: string;
  readonly version?: string;
  readonly options?: ReadonlyMap<string, Setting>;
  /** The groups of one cluster's roles. */
  readonly roles?: ReadonlyMap<string, readonly SecurityGroup[]>;
}

export interface Guess<T> {
  readonly value: T;
  readonly evidence: readonly Evidence[];
}

export type Evidence =
  | { readonly type: 'tag'; readonly on: Resource; readonly key: string; readonly value: string }
  | { readonly type: 'name' | 'description'; readonly on: Resource; readonly text: string }
  /** What it is says enough: an EKS cluster, a node group or a load balancer. */
  | { readonly type: 'carrier'; readonly on: Carrier }
  | { readonly type: 'machines'; readonly carriers: readonly Carrier[] }
  | { readonly type: 'ports'; readonly traffics: readonly Traffic[] }
  /** No machine shows who has the group, and it is taken to be on every node. */
  | { readonly type: 'shared'; readonly on: SecurityGroup }
  /** It is open to the world, and seems to be the cluster's. */
  | { readonly type: 'exposed'; readonly on: SecurityGroup }
  /** The rules fit the tables of all these versions equally. */
  | { readonly type: 'versions'; readonly versions: readonly string[] }
  | { readonly type: 'flag' | 'default' | 'noOtherPlatform' | 'notSeen' | 'onlyHttps' | 'onlyThroughBalancer' };

export interface FoundCluster {
  /** Fit for a key of the file's `clusters`, and unique. */
  readonly name: string;
  /** A key of `PLATFORMS`. */
  readonly platform: Guess<string>;
  readonly version?: Guess<string>;
  readonly options: ReadonlyMap<string, Guess<Setting>>;
  /** Set if no rule shows a network plugin, with the one that the table then assumes, if any. */
  readonly unseenPlugin?: { readonly assumed?: OptionValue };
  /** Every role, and then the outside parties that were seen or that the table would give a default. */
  readonly parties: ReadonlyMap<string, Guess<Hosts>>;
  readonly partialFlows: readonly PartialFlow[];
  /** Rules that a party would explain, were they not open to the world. */
  readonly worldRules: readonly { readonly party: string; readonly rules: readonly Rule[] }[];
}

/** With nothing in it, nobody. */
export interface Hosts {
  /** Each machine has all the groups of one set. */
  readonly groupSets: readonly (readonly SecurityGroup[])[];
  readonly subnets: readonly Subnet[];
  readonly peers: readonly Peer[];
}

export const NOBODY: Hosts = { groupSets: [], subnets: [], peers: [] };

/** A peer that has only some of an outside party's flows. As that party, it would be missing the others. */
export interface PartialFlow {
  readonly peer: Peer;
  readonly isInbound: boolean;
  /** The role or the load balancer at the other end. */
  readonly party: string;
  readonly traffics: readonly Traffic[];
  readonly purpose: string;
}

export type Question = { readonly groups: readonly SecurityGroup[] } & (
  | { readonly type: 'platform'; readonly candidates: readonly string[] }
  /** `undecided` are those of `groups` that could be more than one role. */
  | {
      readonly type: 'roles';
      readonly name: string;
      readonly platform: Platform;
      readonly undecided: readonly SecurityGroup[];
      /** Each has the groups of every role, and they fit equally. */
      readonly candidates: readonly ReadonlyMap<string, readonly SecurityGroup[]>[];
    }
);
