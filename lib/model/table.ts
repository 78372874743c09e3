import { ADD_ONS_OPTION } from './add-on';
import type { ClusterFlow } from './cluster';
import type {
  Edition,
  KubernetesCluster,
  OptionValue,
  OutsideParty,
  PartyKind,
  Platform,
  Row,
  Setting,
} from './matrix';
import type { Ports } from './ports';

/** A platform's table at one version and with one set of options. It does not say where any party is. */
export interface ChosenTable {
  readonly platform: Platform;
  /** The edition for `version` and then, during an upgrade, the one for `upgradeFrom`. */
  readonly editions: readonly Edition[];
  /** `Rancher 2.12 to 2.15`. */
  readonly title: string;
  /** `version` and `upgradeFrom`, as far as the user set them. */
  readonly versions: ReadonlyMap<string, string>;
  /** The options that the user set. */
  readonly options: ReadonlyMap<string, Setting>;
  readonly outsideParties: ReadonlyMap<string, OutsideParty>;
  readonly rows: readonly Row<Ports>[];
  /** The rows, with one flow for each source, destination and port range. */
  readonly flows: readonly ClusterFlow[];
  /** The rows of the user's add-ons that need no rule in this cluster. */
  readonly spareRows: readonly SpareRow[];
  /** The user's add-ons that have no row at all in this cluster. */
  readonly addOnsWithoutRows: readonly string[];
  /** The Kubernetes clusters that the roles make up under these options. */
  readonly clusters: readonly KubernetesCluster[];
  /** An option's value: as the user set it, or else its default. */
  settingOf(option: string): Setting | undefined;
  /** Worked out on demand: only the command asks. */
  disabledFlows(): DisabledFlow[];
}

/** A flow of the table that other option values would turn on. */
export interface DisabledFlow extends ClusterFlow {
  readonly needs: Readonly<Record<string, OptionValue>>;
  /** It is an add-on's, and would need no rule even then, since the pod network's tunnel carries it. */
  readonly isTunnelled?: boolean;
}

export function isOfAddOn({ needs }: DisabledFlow): boolean {
  return ADD_ONS_OPTION in needs;
}

export interface SpareRow extends Row<Ports> {
  /** `tunnelled`: the pod network's tunnel carries it. `allowed`: one of the table's own rows allows it. */
  readonly reason: 'tunnelled' | 'allowed';
}

export function partiesOfKind({ outsideParties }: Pick<ChosenTable, 'outsideParties'>, kind: PartyKind): string[] {
  return [...outsideParties].filter(([, party]) => party.kind === kind).map(([name]) => name);
}

/** The roles whose rules the platform's construct writes. A one-sided construct has just one. */
export function ownRolesOf({ roles, onlyRole }: Platform): readonly string[] {
  return onlyRole === undefined ? roles : [onlyRole];
}

export function partyNamesOf({ platform, outsideParties }: Pick<ChosenTable, 'platform' | 'outsideParties'>): string[] {
  return [...ownRolesOf(platform), ...outsideParties.keys()];
}
