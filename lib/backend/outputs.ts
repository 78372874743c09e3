import type { Cluster } from '../model/cluster';
import { fail, quote } from '../model/errors';
import type { Flow } from '../model/flow';
import { suggest } from '../model/suggest';

/** The flows as users see them. */
export function publicFlows(cluster: Cluster): Flow[] {
  return cluster.flows.map(({ source, destination, protocol, fromPort, toPort, purpose, citation, erratum }) => ({
    source,
    destination,
    protocol,
    ...(fromPort !== undefined && { fromPort, toPort }),
    purpose,
    citation,
    ...(erratum !== undefined && { erratum }),
  }));
}

/** The framework's object for the one group of a cluster role. */
export function groupResource(cluster: Cluster, role: string): unknown {
  const { path } = cluster;
  const { roles } = cluster.table.platform;
  if (!roles.includes(role)) fail('unknown-party', path, `${quote(role)} is not a role. ${suggest(role, roles)}`);
  const where = `${path}: ${role}`;
  const create = 'To have one created, leave the prop out or give it Hosts.subnets.';
  const party = cluster.parties.find((each) => each.name === role);
  if (!party) fail('no-group', where, `there is no security group to read, since the role was given nobody. ${create}`);

  const resources = new Set(party.groups.map((group) => group.resource));
  if (resources.size === 0) {
    fail(
      'no-group',
      where,
      'there is no security group to read: the role was given only ranges, prefix lists or peer groups, ' +
        `so it lives elsewhere. ${create}`,
    );
  }
  if (resources.size > 1)
    fail('no-group', where, `the role was given ${resources.size} security groups. Use the one you need.`);
  return party.groups[0].resource ?? fail('no-group', where, 'the security group was given by its ID. Use that ID.');
}
