// A host firewall knows addresses alone. This finds a party's, and the parties that are the same machines.
import type { Cidr } from '../../model/cidr';
import { type Cluster, isKnown, type Party, type PartySubnet } from '../../model/cluster';
import { groupBy } from '../../model/collections';
import { fail, quote } from '../../model/errors';
import { fullPartyName, variableIn } from '../../model/firewall';
import { withCompanions } from '../../model/host-set';
import type { KubernetesCluster } from '../../model/matrix';

export interface NamedParty {
  readonly cluster: Cluster;
  readonly name: string;
}

export class HostAddresses {
  private readonly partiesByGroup: ReadonlyMap<string, readonly { readonly party: Party }[]>;

  public constructor(clusters: readonly Cluster[]) {
    const parties = clusters.flatMap((cluster) => cluster.parties);
    const mentions = parties.flatMap((party) => groupIdsOf(party).map((id) => ({ id, party })));
    this.partiesByGroup = groupBy(mentions, ({ id }) => id);
    for (const { lookup, origin } of parties) {
      const [name] = lookup?.names ?? [];
      if (name === undefined) continue;
      fail(
        'bad-range',
        origin,
        `${quote(name)} is not an address range, and a host's firewall knows no groups. Give ranges such as 192.0.2.0/24.`,
      );
    }
  }

  /** It is complete unless the party has a prefix list whose ranges, or a group whose subnets, nobody gives. */
  public of(party: Party): { ranges: Cidr[]; isComplete: boolean } {
    const homes = party.subnets.length > 0 ? [party.subnets] : groupIdsOf(party).map((id) => this.subnetsOfGroup(id));
    const ranges = [
      ...homes.flat().flatMap((subnet) => subnet.ranges),
      ...party.ranges,
      ...party.prefixLists.flatMap((list) => list.ranges),
    ].map((range) => {
      if (isKnown(range)) return range;
      const name = variableIn(range.text);
      return fail(
        'bad-range',
        party.origin,
        `$${name} has no value, and a host's firewall needs one. Give it with --parameter.`,
      );
    });
    return {
      ranges,
      isComplete:
        party.prefixLists.every((list) => list.ranges.length > 0) &&
        homes.every((subnets) => subnets.some((each) => each.ranges.length > 0)),
    };
  }

  /** Gives nothing for a party that is not set, or is set to none. */
  public ofName({ cluster, name }: NamedParty): Cidr[] {
    return cluster.parties.filter((party) => party.name === name).flatMap((party) => this.of(party).ranges);
  }

  private subnetsOfGroup(id: string): PartySubnet[] {
    return (this.partiesByGroup.get(id) ?? []).flatMap(({ party }) => party.subnets);
  }
}

/** The role itself, and each party of any cluster that gets its rules on one of the role's groups, or is given as it. */
export function partiesOnSameMachines(clusters: readonly Cluster[], cluster: Cluster, role: string): NamedParty[] {
  const own = cluster.parties.find(({ name }) => name === role);
  const groups = new Set(own?.groups.flatMap(withCompanions));
  const names = new Set([fullPartyName(cluster.path, role), ...(own?.sameAs ?? [])]);
  const others = clusters.flatMap((each) =>
    each.parties
      .filter((party) => party !== own)
      .filter(
        (party) =>
          party.groups.some(({ id }) => groups.has(id())) ||
          [fullPartyName(each.path, party.name), ...party.sameAs].some((name) => names.has(name)),
      )
      .map(({ name }) => ({ cluster: each, name })),
  );
  return [{ cluster, name: role }, ...others];
}

/** The Kubernetes clusters in which a role runs a kubelet. */
export function clustersWithNode({ cluster, name }: NamedParty): KubernetesCluster[] {
  return cluster.table.clusters.filter(({ nodes }) => nodes.includes(name));
}

function groupIdsOf({ groups, peerGroups }: Party): string[] {
  return [...groups, ...peerGroups].map(({ id }) => id());
}
