import { groupBy, unique } from '../../model/collections';
import { type ErrorId, fail } from '../../model/errors';
import type { PartyAddresses } from '../addresses';
import { identify, isAppWide } from '../identity';
import { type ResolvedCluster, rangesOfSubnet, type ResolvedSubnet } from '../resolve';
import type { ResourceReference, AppQueries } from '../types';

/** A subnet that gets a network ACL. */
export interface AclSubnet {
  readonly subnet: ResolvedSubnet;
  /** The construct and role that first named the subnet, for messages. */
  readonly where: string;
  /** The constructs that have a role in the subnet. */
  readonly owners: readonly ResolvedCluster[];
}

export function findAclSubnets(
  clusters: readonly ResolvedCluster[],
  addresses: PartyAddresses,
  app: AppQueries,
): AclSubnet[] {
  const uses = clusters.flatMap((resolved) => {
    const ofCluster = resolved.parties
      .filter((party) => party.declared.isRole)
      .flatMap((party) => addresses.subnetsOf(party).map((subnet) => ({ subnet, where: party.where, resolved })));
    if (ofCluster.length > 0) return ofCluster;
    return fail(
      'acl-needs-subnet',
      resolved.cluster.path,
      'networkAcls is true, but no cluster role has a subnet to put an ACL on. Give the roles Hosts.subnets.',
    );
  });

  const aclSubnets = [...groupBy(uses, ({ subnet }) => subnet.id.key).values()].map((ofSubnet) => {
    const ranges = ofSubnet.flatMap(({ subnet, where }) => rangesOfSubnet(subnet, where));
    const [{ subnet, where }] = ofSubnet;
    return { subnet: { ...subnet, ranges }, where, owners: unique(ofSubnet.map(({ resolved }) => resolved)) };
  });
  if (aclSubnets.length > 0) refuseOccupiedSubnets(aclSubnets, app);
  return aclSubnets;
}

function refuseOccupiedSubnets(aclSubnets: readonly AclSubnet[], app: AppQueries): void {
  const byKey = new Map(aclSubnets.map((aclSubnet) => [aclSubnet.subnet.id.key, aclSubnet]));
  const refuse = (
    error: ErrorId,
    references: readonly ResourceReference[],
    problem: (path: string) => string,
  ): void => {
    for (const { id, path } of references) {
      const identity = identify(id, app);
      const isComparable = isAppWide(identity) || path.startsWith(`${app.stackPath}/`);
      const aclSubnet = isComparable ? byKey.get(identity.key) : undefined;
      if (aclSubnet) fail(error, aclSubnet.where, `subnet ${aclSubnet.subnet.name} ${problem(path)}`);
    }
  };

  refuse(
    'nat-subnet',
    app.natGateways(),
    (path) =>
      `holds the NAT gateway ${path}, and the cluster's network ACL would block other traffic through it. ` +
      'Put the role in a subnet without a NAT gateway, or turn networkAcls off.',
  );
  refuse(
    'acl-taken',
    app.aclAssociations(),
    (path) =>
      `already gets a network ACL from ${path}, and a subnet can have only one. ` +
      `Remove that association, or turn networkAcls off.`,
  );
  refuse(
    'acl-taken',
    aclSubnetsOfOtherStacks(app),
    (path) =>
      `also gets a network ACL from ${path}, in another stack, and a subnet can have only one. ` +
      'Move both constructs into one stack, where they share the ACL.',
  );
}

function aclSubnetsOfOtherStacks(app: AppQueries): ResourceReference[] {
  return app
    .clustersOfOtherStacks()
    .filter((cluster) => cluster.networkAcls)
    .flatMap(({ path, parties }) =>
      parties.filter((party) => party.isRole).flatMap((party) => party.subnets.map(({ id }) => ({ id, path }))),
    );
}
