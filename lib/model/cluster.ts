import type { Cidr } from './cidr';
import type { Cover } from './covering';
import type { Flow } from './flow';
import type { WritableGroup, RangeText } from './host-set';
import type { Quotas } from './props';
import type { Traffic } from './traffic';
import type { Warning } from './warnings';

/** What one construct asks for, checked and with its defaults applied. A stack's plan is made of these. */
export interface Cluster {
  readonly path: string;
  /** The names of the platform's cluster roles, filled or not. */
  readonly roles: readonly string[];
  /** The platform's parties that somebody fills, and those that `extraFlows` bring. */
  readonly parties: readonly Party[];
  readonly flows: readonly ClusterFlow[];
  readonly vpcId?: string;
  /** The name that the user gave the construct's one group. */
  readonly groupName?: string;
  readonly allowAllOutbound: boolean;
  readonly networkAcls: boolean;
  readonly ephemeralPorts: Required<Traffic>;
  readonly quotas: Required<Quotas>;
  readonly tags: Readonly<Record<string, string>>;
  /** Those that the props alone give rise to. The planner adds more. */
  readonly warnings: readonly Warning[];
  readonly acknowledged: readonly string[];
}

export interface ClusterFlow extends Flow {
  readonly oneWay?: boolean;
  readonly nodeLocal?: boolean;
  readonly admittedAs?: string;
  /** For one of the user's own: its place in the props. */
  readonly extraFlow?: string;
}

/** A parsed range, or a token that the planner will look into. */
export type PartyRange = Cidr | RangeText;

export function isKnown(range: PartyRange): range is Cidr {
  return 'prefix' in range;
}

export interface PartySubnet {
  readonly id: string;
  readonly name: string;
  readonly ranges: readonly PartyRange[];
  readonly vpcId?: string;
}

export interface Party {
  readonly name: string;
  readonly isRole: boolean;
  /** The group that the construct made for it. It is in `groups` too. */
  readonly createdGroup?: WritableGroup;
  readonly groups: readonly WritableGroup[];
  readonly peerGroups: readonly { readonly id: () => string; readonly ownerAccount?: string }[];
  readonly prefixLists: readonly { readonly id: string; readonly maxEntries: number }[];
  readonly ranges: readonly PartyRange[];
  /** The known ranges as the user listed them, before any `Hosts.covering` widened them. */
  readonly listedCidrs: readonly Cidr[];
  /** What each `Hosts.covering` came to. Its ranges are in `ranges` too. */
  readonly covers: readonly Cover[];
  readonly subnets: readonly PartySubnet[];
  /** Part of it is a lookup's placeholder. The framework will run the app again with the real values. */
  readonly awaitsLookup: boolean;
}

/** The names under which the user's framework takes the VPC, and how it tells tokens from text. */
export interface InputSyntax {
  readonly vpcProp: 'vpc' | 'vpcId';
  /** Whether the app has a VPC that is yet to be looked up. */
  isLookupPending(): boolean;
  /**
   * `token`: made by the framework. `expression`: typed in the engine's own syntax. `list`: an element of a list
   * token, which stands for nothing by itself. `placeholder`: what a lookup gives before it has run.
   */
  kindOf(text: string): 'text' | 'token' | 'expression' | 'list' | 'placeholder';
}
