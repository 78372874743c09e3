// What `aws ec2 describe-...` prints, and the like commands of autoscaling, eks, elb and elbv2.
import type { Field } from '../../../files/field';
import type { Inventory } from '../../inventory';
import { readBalancers } from './balancers';
import { Dumps } from './dumps';
import { readClusters } from './eks';
import { readGroups } from './groups';
import { readInstances } from './instances';
import { sortInterfaces } from './interfaces';
import { readAcls, readNetworks, readPrefixLists } from './networks';
import { readScalingGroups } from './scaling';

export { isDump } from './listings';

export function readDumps(roots: readonly Field[], inventory: Inventory): void {
  if (roots.length === 0) return;
  const dumps = new Dumps(roots, inventory);
  readGroups(dumps);
  readAcls(dumps, readNetworks(dumps));
  readPrefixLists(dumps);

  const interfaces = sortInterfaces(dumps);
  readInstances(dumps, interfaces);
  readBalancers(dumps, interfaces.balancer);
  readScalingGroups(dumps, readClusters(dumps, interfaces.cluster));
}
