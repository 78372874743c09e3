// Puts the AWS provider's resources into the inventory, from whichever of Terraform's files.
import type { Inventory } from '../../inventory';
import { CarrierReader } from './carriers';
import { describeGroups, describeImplicitGroups, GroupNames } from './groups';
import { type Expressions, flagWhatIsNotUnderstood } from './mentions';
import { associateAcls, describeNetworks, findDefaultAcls, readPrefixLists } from './networks';
import type { TerraformResource } from './resource';
import { addRules } from './rules';

/** What is left to do once all files are read. */
export type Finish = () => void;

/** `removed` are the resources that a plan deletes or changes, as they were before it. */
export function readResources(
  all: readonly TerraformResource[],
  inventory: Inventory,
  expressions?: Expressions,
  removed: readonly TerraformResource[] = [],
): Finish {
  // A data source may find a resource of the same files, which is then known by its own address.
  const resources = [...all.filter(({ isData }) => !isData), ...all.filter(({ isData }) => isData)];
  describeGroups(resources, inventory);
  describeNetworks(resources, inventory);
  const names = new GroupNames(resources, inventory);
  addRules(resources, removed, names, inventory);
  associateAcls(resources, removed, inventory);
  readPrefixLists(resources, removed, inventory);
  new CarrierReader(resources, names, inventory).read(removed);
  return () => {
    describeImplicitGroups(resources, inventory);
    findDefaultAcls(resources, inventory);
    flagWhatIsNotUnderstood(resources, expressions, inventory);
  };
}
