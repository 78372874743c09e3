import type { GroupOutline } from '../emit/stack/outline';
import type { Stack } from '../emit/stack/rendering';
import type { SecurityGroup } from '../inventory/inventory';
import { variableIn } from '../model/firewall';
import type { DeployedInput } from './inputs';
import type { State } from './state';

/** A resource that changes its address, and nothing else. */
export interface Move {
  readonly from: string;
  readonly to: string;
}

/** The rendered module beside the state that it is to join. */
export class Takeover {
  private readonly deployedTexts: ReadonlyMap<string, string>;

  public constructor(
    public readonly stack: Stack,
    public readonly state: State,
    public readonly groups: ReadonlyMap<GroupOutline, SecurityGroup>,
    public readonly inputs: ReadonlyMap<string, DeployedInput>,
  ) {
    this.deployedTexts = new Map([
      ...[...groups].map(([{ plan }, { name }]) => [plan.id.text, name.key] as const),
      ...[...inputs].map(([text, { value }]) => [text, value] as const),
    ]);
  }

  /** What an ID or a range of the plan is in AWS. Gives nothing for a group that is yet to be created. */
  public deployed(text: string): string | undefined {
    return this.deployedTexts.get(text) ?? (variableIn(text) === undefined ? text : undefined);
  }

  /** An address of the module, as the root module sees it. */
  public inModule(address: string): string {
    return `${this.state.module}.${address}`;
  }
}
