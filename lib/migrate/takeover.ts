import { inFile } from '../emit/stack/comments';
import type { GroupOutline } from '../emit/stack/outline';
import type { Stack } from '../emit/stack/rendering';
import { Name, type Resource, type SecurityGroup } from '../inventory/inventory';
import { groupBy } from '../model/collections';
import { fail, quote } from '../model/errors';
import { variableIn } from '../model/firewall';
import type { DeployedInput } from './inputs';
import type { State } from './state';

/** A resource that changes its address, and nothing else. */
export interface Move {
  readonly from: string;
  readonly to: string;
}

export interface WrittenGroup {
  readonly outline: GroupOutline;
  readonly group: SecurityGroup;
}

/** The rendered module beside the state that it is to join. */
export class Takeover {
  /** The deployed groups on which the module has rules. */
  public readonly written: readonly WrittenGroup[];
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
    this.written = this.findWrittenGroups();
  }

  /** What an ID or a range of the plan is in AWS. Gives nothing for a group that is yet to be created. */
  public deployed(text: string): string | undefined {
    return this.deployedTexts.get(text) ?? (variableIn(text) === undefined ? text : undefined);
  }

  /** A group or an ACL cannot change its VPC. `vpcId` is the plan's, and `path` the entry's. */
  public refuseOtherVpc({ name, vpc }: Resource, vpcId: string, path: string): void {
    const wanted = this.deployed(vpcId);
    if (vpc === undefined || vpc.key === wanted) return;
    const problem = `${name.text} would be replaced, because it is in ${quote(vpc.key)} and not in ${quote(wanted)}.`;
    fail('wrong-vpc', path, `${problem} Correct the entry's vpc.`);
  }

  private findWrittenGroups(): WrittenGroup[] {
    const { stack, state } = this;
    const deployed = stack.outline.groups.flatMap((outline) => {
      const id = this.deployed(outline.plan.id.text);
      return id === undefined ? [] : { outline, id };
    });
    return [...groupBy(deployed, ({ id }) => id)].flatMap(([id, [{ outline }, twin]]) => {
      const { path } = outline.cluster;
      if (twin) {
        const names = [outline, twin.outline].map(({ plan }) => inFile(plan.id.text)).join(' and ');
        fail('duplicate-rule', path, `${names} are the same security group, ${id}. Write it in one way everywhere.`);
      }
      const group = state.inventory.groups.find(Name.of(id));
      if (group && state.resources.get(group.name.text)?.type === 'aws_default_security_group') {
        const problem = `${group.name.text} removes every rule that it does not list itself.`;
        const wayOut = `Give ${outline.parties[0]} another group, or use { peerGroup: ${id} }.`;
        fail('unwritable-group', path, `${problem} ${wayOut}`);
      }
      return group ? { outline, group } : [];
    });
  }
}
