import type { Inventory, Name, Resource } from '../../inventory/inventory';
import type { Cluster } from '../../model/cluster';
import type { Origin } from '../../model/origin';

/** Why the parties cannot be placed. report/ puts it into words. */
export type PlacementProblem =
  | {
      readonly kind: 'unknownName' | 'unusedId';
      readonly origin: Origin;
      readonly name: string;
      readonly inventory: Inventory;
    }
  | {
      readonly kind: 'ambiguousName';
      readonly origin: Origin;
      readonly name: string;
      readonly matches: readonly Resource[];
    }
  | {
      readonly kind: 'severalTagged';
      readonly cluster: Cluster;
      readonly role: string;
      readonly matches: readonly Resource[];
    }
  | { readonly kind: 'taggedTwice'; readonly origin: Origin; readonly other: Origin; readonly group: Resource }
  | {
      readonly kind: 'severalDeployed';
      readonly origin: Origin;
      readonly name: Name;
      readonly matches: readonly Name[];
    }
  | { readonly kind: 'deployedTwice'; readonly origin: Origin; readonly other: Origin; readonly name: Name }
  | {
      readonly kind: 'nothingToJudge';
      readonly cluster: Cluster;
      readonly inventory: Inventory;
      readonly isApp: boolean;
    };

export class PlacementError extends Error {
  public constructor(public readonly problem: PlacementProblem) {
    super(problem.kind);
  }
}

export function refuse(problem: PlacementProblem): never {
  throw new PlacementError(problem);
}
