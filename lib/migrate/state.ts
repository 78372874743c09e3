// What `terraform show -json` says is deployed.
import type { Field } from '../files/field';
import { Expression, type Value } from '../files/hcl';
import type { Inventory } from '../inventory/inventory';
import { formatOf, readInventory } from '../inventory/read-inventory';
import { parseAddress } from '../inventory/readers/terraform/address';
import { GROUP, SUBNET, type TerraformResource, VPC } from '../inventory/readers/terraform/resource';
import { shownResources } from '../inventory/readers/terraform/show';

/** The constructs end each rule's and each ACL's name with a hash. */
const CONSTRUCTS_NAME =
  /^aws_(vpc_security_group_(in|e)gress_rule|network_acl(_association)?)\.\w+_x[\da-f]{12}(_association)?$/;
const REFERABLE_TYPES = [GROUP.types, SUBNET.types, VPC.types, /^aws_ec2_managed_prefix_list$/];

export class State {
  public readonly inventory: Inventory;
  /** By address. Data sources are left out. */
  public readonly resources: ReadonlyMap<string, TerraformResource>;
  private readonly rootAddresses: ReadonlyMap<string, string>;

  /** `module` is the address under which the root module calls the rendered one, such as `module.firewall`. */
  public constructor(
    public readonly root: Field,
    public readonly module: string,
  ) {
    if (formatOf(root) !== 'show' || root.hasAny('planned_values'))
      root.fail('it is not a Terraform state. Give what `terraform show -json` prints with no further argument.');
    this.inventory = readInventory([root], new Map());
    const managed = shownResources(root).filter(({ isData }) => !isData);
    this.resources = new Map(managed.map((resource) => [resource.name.text, resource]));
    const referable = managed.filter(({ type }) => REFERABLE_TYPES.some((types) => types.test(type)));
    this.rootAddresses = new Map(
      referable.flatMap(({ name }): [string, string][] => {
        const address = parseAddress(name.text);
        return address?.modules.length === 0 ? [[name.key, address.block + address.index]] : [];
      }),
    );
  }

  public get hasModule(): boolean {
    return [...this.resources.keys()].some((address) => this.isInModule(address));
  }

  public isInModule(address: string): boolean {
    return address.startsWith(`${this.module}.`);
  }

  /** Whether a construct or an earlier rendering wrote the rule or the ACL. */
  public isOurs(address: string): boolean {
    return this.isInModule(address) || CONSTRUCTS_NAME.test(address);
  }

  /** An ID as the root module can write it: as a reference if it has the resource, and else as text. */
  public inRootModule(id: string): Value {
    const address = this.rootAddresses.get(id);
    return address === undefined ? id : new Expression(`${address}.id`);
  }
}
