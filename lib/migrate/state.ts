// What `terraform show -json` says is deployed.
import type { Field } from '../files/field';
import { Expression, type Value } from '../files/hcl';
import type { Inventory, SecurityGroup } from '../inventory/inventory';
import { formatOf, readInventory } from '../inventory/read-inventory';
import { parseAddress } from '../inventory/readers/terraform/address';
import { GROUP, SUBNET, type TerraformResource, VPC } from '../inventory/readers/terraform/resource';
import { shownResources, taintedOrDeposed } from '../inventory/readers/terraform/show';
import { groupBy, unique } from '../model/collections';
import { ROLE_TAG } from '../model/description';
import { fail } from '../model/errors';

/** The constructs end each rule's and each ACL's name with a hash. */
const CONSTRUCTS_NAME =
  /^aws_(vpc_security_group_(in|e)gress_rule|network_acl(_association)?)\.\w+_x[\da-f]{12}(_association)?$/;
/** A rendered module has no other resources than these and its groups, and none of them has a key. */
const RENDERED_NAME =
  /^aws_(network_acl(_association)?\.|vpc_security_group_(in|e)gress_rule\.[\w-]+_(tcp|udp|icmp|all|protocol)[\w-]*_(from|to)_)[\w-]+$/;
const RENDERED_GROUP = /^aws_security_group\.[\w-]+$/;
const FIREWALL_TYPES = /^aws_(vpc_)?(security_group|network_acl)/;
const REFERABLE_TYPES = [GROUP.types, SUBNET.types, VPC.types, /^aws_ec2_managed_prefix_list$/];

export class State {
  public readonly inventory: Inventory;
  /** By address. Data sources are left out. */
  public readonly resources: ReadonlyMap<string, TerraformResource>;
  /** Whether an earlier rendering is deployed. */
  public readonly hasModule: boolean;
  private readonly groupsByWord: ReadonlyMap<string, readonly { readonly group: SecurityGroup }[]>;
  private readonly dataSources: ReadonlyMap<string, TerraformResource>;
  private readonly rootAddresses: ReadonlyMap<string, string>;

  /** `module` is the address under which the root module calls the rendered one, such as `module.firewall`. */
  public constructor(
    public readonly root: Field,
    public readonly module: string,
  ) {
    if (formatOf(root) !== 'show' || root.hasAny('planned_values'))
      root.fail('it is not a state as `terraform show -json` prints it. Run that command with no further argument.');
    this.inventory = readInventory([root], new Map());
    const all = shownResources(root);
    const managed = all.filter(({ isData }) => !isData);
    this.dataSources = new Map(all.filter(({ isData }) => isData).map((source) => [source.name.text, source]));
    this.resources = new Map(managed.map((resource) => [resource.name.text, resource]));
    if (managed.length === 0) {
      const wayOut = 'Run `terraform show -json` in your root module, with the workspace that you deploy.';
      root.fail(`the state is empty. ${wayOut} If nothing is deployed yet, leave out --state.`);
    }
    this.refuseTaintedOrDeposed();
    this.refuseOtherModuleOfThatName();
    this.hasModule = managed.some(({ name }) => this.isInModule(name.text));
    const words = this.inventory.groups.all.flatMap((group) =>
      unique([group.name.key, group.name.text, ...group.aliases]).map((word) => ({ word, group })),
    );
    this.groupsByWord = groupBy(words, ({ word }) => word);
    const referable = managed.filter(({ type }) => REFERABLE_TYPES.some((types) => types.test(type)));
    this.rootAddresses = new Map(
      referable.flatMap(({ name }): [string, string][] => {
        const address = parseAddress(name.text);
        return address?.modules.length === 0 ? [[name.key, address.block + address.index]] : [];
      }),
    );
  }

  /** An address of the module, as the root module sees it. */
  public inModule(address: string): string {
    return `${this.module}.${address}`;
  }

  public isInModule(address: string): boolean {
    return address.startsWith(`${this.module}.`);
  }

  /** Whether a construct or an earlier rendering wrote the rule or the ACL. */
  public isOurs(address: string): boolean {
    return this.isInModule(address) || CONSTRUCTS_NAME.test(address);
  }

  /** The groups that have this ID, address or name. */
  public groupsCalled(word: string): SecurityGroup[] {
    return (this.groupsByWord.get(word) ?? []).map(({ group }) => group);
  }

  /** What a CDKTF stack last read from another one. */
  public crossStackValue({ stack, output }: { stack: string; output: string }): string | undefined {
    const source = this.dataSources.get(`data.terraform_remote_state.cross-stack-reference-input-${stack}`);
    return source?.attributes.get('outputs').get(output).textIfAny();
  }

  /** An ID as the root module can write it: as a reference if it has the resource, and else as text. */
  public inRootModule(id: string): Value {
    const address = this.rootAddresses.get(id);
    return address === undefined ? id : new Expression(`${address}.id`);
  }

  /** A `moved` block takes the mark along, and destroying a deposed rule removes its successor from EC2 too. */
  private refuseTaintedOrDeposed(): void {
    const doomed = taintedOrDeposed(this.root).find(({ type }) => FIREWALL_TYPES.test(type));
    if (!doomed) return;
    const { at, name } = doomed;
    at.fail(
      at.get('deposed_key').isSet
        ? `${name.text} has a deposed object, which the next apply destroys. Apply first, and save the state again.`
        : `${name.text} is tainted, so the next apply replaces it. Apply or untaint it first, and save the state again.`,
    );
  }

  private refuseOtherModuleOfThatName(): void {
    for (const [address, { attributes }] of this.resources) {
      if (!this.isInModule(address) && !address.startsWith(`${this.module}[`)) continue;
      const own = address.slice(this.module.length + 1);
      if (RENDERED_NAME.test(own) || (RENDERED_GROUP.test(own) && attributes.get('tags').hasAny(ROLE_TAG))) continue;
      fail(
        'bad-argument',
        '--out',
        `the folder's name makes this ${this.module}, but the state has ${address}, which no rendered module has. ` +
          'Give a folder with another name. A rendered module must be called without count or for_each.',
      );
    }
  }
}
