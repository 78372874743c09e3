import type { Cluster } from '../model/cluster';
import { fail } from '../model/errors';
import { NODE_DRIVER_MARK, RANCHER_NODES, type RancherNodesOptions } from '../catalog/platforms/rancher/nodes';
import { declare, type DeclareContext } from './read-cluster';
import { readGroupName, readGroupText } from './text';

const [ROLE] = RANCHER_NODES.roles;

/** Declares the construct that is a security group itself, and so has a name and a description to check. */
export function declareRancherNodes(options: RancherNodesOptions, context: DeclareContext): Cluster {
  const { path, syntax } = context;
  const { securityGroupName: name, description } = options;
  if (name !== undefined) readGroupName(`${path}: securityGroupName`, name, syntax);
  if (description !== undefined) readGroupText(`${path}: description`, description, syntax);

  const ownProps = ['securityGroupName', 'description'];
  const createGroup: DeclareContext['createGroup'] = (spec) =>
    context.createGroup({ ...spec, name, description: description ?? spec.description });
  const cluster = declare(RANCHER_NODES, options, { ...context, selfRole: ROLE, ownProps, createGroup });
  if (name === NODE_DRIVER_MARK && NODE_DRIVER_MARK in cluster.tags) {
    fail(
      'node-driver-group',
      path,
      `the group is both named and tagged "${NODE_DRIVER_MARK}", so Rancher's node driver would take it for its own ` +
        'and open it to the world. Change securityGroupName, or drop the tag.',
    );
  }
  return { ...cluster, groupName: name };
}
