import { groupBy, unique } from '../../model/collections';
import { type ErrorId, fail } from '../../model/errors';
import type { AddressBook } from '../addresses';
import { identify, isAppWide } from '../identity';
import { type ResolvedCluster, rangesOfSubnet, type Subnet } from '../resolve';
import type { ResourceReference, AppQueries } from '../types';

/** A subnet that gets an ACL, and the constructs that have a cluster role in it. */
export interface Claim {
  readonly subnet: Subnet;
  /** The first role that lives there, for messages. */
  readonly where: string;
  readonly claimants: readonly ResolvedCluster[];
}

export function claimSubnets(layouts: readonly ResolvedCluster[], addresses: AddressBook, app: AppQueries): Claim[] {
  const mentions = layouts.flatMap((layout) => {
    const ofLayout = layout.sites
      .filter((site) => site.party.isRole)
      .flatMap((site) => addresses.subnetsOf(site).map((subnet) => ({ subnet, where: site.where, layout })));
    if (ofLayout.length > 0) return ofLayout;
    return fail(
      'acl-needs-subnet',
      layout.cluster.path,
      'networkAcls is true, but no cluster role has a subnet to put an ACL on. Give the roles Hosts.subnets.',
    );
  });

  const claims = [...groupBy(mentions, ({ subnet }) => subnet.id.key).values()].map((ofSubnet) => {
    const ranges = ofSubnet.flatMap(({ subnet, where }) => rangesOfSubnet(subnet, where));
    const [{ subnet, where }] = ofSubnet;
    return { subnet: { ...subnet, ranges }, where, claimants: unique(ofSubnet.map(({ layout }) => layout)) };
  });
  if (claims.length > 0) refuseOccupiedSubnets(claims, app);
  return claims;
}

function refuseOccupiedSubnets(claims: readonly Claim[], app: AppQueries): void {
  const byKey = new Map(claims.map((claim) => [claim.subnet.id.key, claim]));
  const refuse = (
    error: ErrorId,
    references: readonly ResourceReference[],
    problem: (path: string) => string,
  ): void => {
    for (const { id, path } of references) {
      const identity = identify(id, app);
      const isComparable = isAppWide(identity) || path.startsWith(`${app.stackPath}/`);
      const claim = isComparable ? byKey.get(identity.key) : undefined;
      if (claim) fail(error, claim.where, `subnet ${claim.subnet.name} ${problem(path)}`);
    }
  };

  refuse(
    'nat-subnet',
    app.natGateways(),
    (path) =>
      `holds the NAT gateway ${path}, and an ACL made for the cluster would cut off all who use it. ` +
      'Put the role in a subnet without one, or turn networkAcls off.',
  );
  refuse(
    'acl-taken',
    app.aclAssociations(),
    (path) => `already gets a network ACL from ${path}, and can have only one. Remove that, or turn networkAcls off.`,
  );
  refuse(
    'acl-taken',
    claimsOfOtherStacks(app),
    (path) =>
      `also gets a network ACL from ${path}, in another stack, and can have only one. ` +
      'Move both constructs into one stack, where they share the ACL.',
  );
}

function claimsOfOtherStacks(app: AppQueries): ResourceReference[] {
  return app
    .clustersOfOtherStacks()
    .filter((cluster) => cluster.networkAcls)
    .flatMap(({ path, parties }) =>
      parties.filter((party) => party.isRole).flatMap((party) => party.subnets.map(({ id }) => ({ id, path }))),
    );
}
