import type { ClusterFlow } from './cluster';
import type { Edition, OptionValue, OutsideParty, Platform, Row } from './matrix';
import type { Ports } from './ports';
import type { Traffic } from './traffic';
import type { Warning } from './warnings';

/** A platform's table at one version and under one set of options, before any party is placed. */
export interface ChosenTable {
  readonly platform: Platform;
  /** That of the version and then, during an upgrade, the old one. */
  readonly editions: readonly Edition[];
  readonly title: string;
  /** What the user set: the version and options. */
  readonly settings: ReadonlyMap<string, OptionValue>;
  readonly outsideParties: ReadonlyMap<string, OutsideParty>;
  readonly rows: readonly Row<Ports>[];
  readonly flows: readonly ClusterFlow[];
  /** The flows that other options would add, each with the settings that it lacks. */
  readonly idleFlows: readonly (ClusterFlow & { readonly needs: string })[];
  readonly ephemeralPorts: Required<Traffic>;
  readonly warnings: readonly Warning[];
}

export function partiesOf({ platform, outsideParties }: ChosenTable): string[] {
  return [...platform.roles, ...outsideParties.keys()];
}
