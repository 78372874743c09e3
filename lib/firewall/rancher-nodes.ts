// Rancher's `rancher-nodes` construct is a security group itself, so it has a name and a description to check.
import { NODE_DRIVER_MARK, RANCHER_NODES, type RancherNodesOptions } from '../catalog/platforms/rancher/nodes';
import type { Cluster, InputSyntax } from '../model/cluster';
import { fail } from '../model/errors';
import type { Platform } from '../model/matrix';
import type { Origin } from '../model/origin';
import { readGroupName, readGroupText } from './text';

export const SINGLE_GROUP_PROPS: readonly (keyof RancherNodesOptions)[] = ['securityGroupName', 'description'];

export function isSingleGroup(platform: Platform): boolean {
  return platform === RANCHER_NODES;
}

export function readSingleGroup(
  origin: Origin,
  { securityGroupName: name, description }: RancherNodesOptions,
  tags: Cluster['tags'],
  syntax: InputSyntax,
): Pick<Cluster, 'groupName' | 'groupDescription'> {
  if (name !== undefined) readGroupName(origin.at('securityGroupName'), name, syntax);
  if (description !== undefined) readGroupText(origin.at('description'), description, syntax);
  if (name === NODE_DRIVER_MARK && NODE_DRIVER_MARK in tags) {
    fail(
      'node-driver-group',
      origin,
      `the group is both named and tagged "${NODE_DRIVER_MARK}", so Rancher's node driver would take it for its own ` +
        'and open it to 0.0.0.0/0. Change securityGroupName, or drop the tag.',
    );
  }
  return { groupName: name, groupDescription: description };
}
