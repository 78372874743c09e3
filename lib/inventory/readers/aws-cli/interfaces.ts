// Tells whose each interface of `describe-network-interfaces` is.
import type { Field } from '../../../files/field';
import { factsOfInterface } from './attachments';
import { distinct, type Dumps, idAt } from './dumps';
import { requireKeys } from './listings';

/** `ELB app/NAME/ID`, `ELB net/NAME/ID`, or `ELB NAME` for a Classic Load Balancer. */
const OF_BALANCER = /^ELB ((?:app|net)\/[^/\s]+\/\w+|[^/\s]+)$/;
const OF_CLUSTER = /^Amazon EKS (\S+)$/;
/** What the VPC CNI and its controller add to a node for its pods. */
const FOR_PODS = /^aws-k8s-(i-|trunk-eni)/i;
/** Those that an instance can have. A `branch` interface is one pod's, whose groups do not apply to its node. */
const PLAIN_TYPES = ['interface', 'efa', 'efa-only', 'trunk'];

export interface OwnedInterface {
  readonly item: Field;
  /** An instance's ID, or what the description calls a balancer or a cluster. Otherwise the interface's own ID. */
  readonly owner: string;
}

export type Interfaces = Record<'instance' | 'balancer' | 'cluster' | 'service' | 'detached', OwnedInterface[]>;

export function sortInterfaces(dumps: Dumps): Interfaces {
  const sorted: Interfaces = { instance: [], balancer: [], cluster: [], service: [], detached: [] };
  const facts = (item: Field): string[] => [...factsOfInterface(item), `the owner ${ownerOf(item)?.[1]}`];
  for (const item of distinct(dumps.itemsOf('NetworkInterfaces'), idAt('NetworkInterfaceId'), facts).values()) {
    const [kind, owner = ''] = ownerOf(item) ?? [];
    if (kind) sorted[kind].push({ item, owner });
  }
  return sorted;
}

/** Nothing for an interface that the VPC CNI left behind: no instance will have it again. */
function ownerOf(item: Field): [keyof Interfaces, string] | undefined {
  const textAt = (key: string): string => item.get(key).textIfAny() ?? '';
  const [id, description, attachment] = [textAt('NetworkInterfaceId'), textAt('Description'), item.get('Attachment')];
  const instance = attachment.get('InstanceId').textIfAny();
  if (instance) return ['instance', instance];

  const isManaged =
    item.get('RequesterManaged').flag() ||
    textAt('RequesterId').startsWith('amazon-') ||
    !PLAIN_TYPES.includes(textAt('InterfaceType') || PLAIN_TYPES[0]);
  // A service's instances are in its own account, so their IDs are not shown.
  const isAttached = attachment.get('InstanceOwnerId').isSet;
  const [[, balancer], [, cluster]] = [OF_BALANCER, OF_CLUSTER].map((pattern) => pattern.exec(description) ?? []);
  if (balancer && (isManaged || isAttached || balancer.includes('/'))) return ['balancer', balancer];
  if (cluster) return ['cluster', cluster];
  if (isManaged || isAttached) {
    if (!item.hasAny('Description')) requireKeys(item, 'Description');
    return ['service', id];
  }
  // Without its attachment, each interface of an instance would pass for a machine of its own.
  requireKeys(item, textAt('Status') === 'in-use' ? 'Attachment' : 'Status');
  return FOR_PODS.test(description) ? undefined : ['detached', id];
}
