import { type Cidr, contains } from '../model/cidr';
import { unique } from '../model/collections';
import { without } from '../model/spans';
import type { Cluster } from './cluster';
import { type Addresses, addressesOf, isPrivate } from './packets';
import type { Subnet } from '../inventory/inventory';
import type { Party } from './placement';

/** Who lives behind the ACL of one subnet. */
export interface Residents {
  readonly subnet: Subnet;
  /** The subnet's own, inside which the ACL does not apply. Absent where they are not known. */
  readonly addresses?: Addresses;
  readonly sure: readonly Party[];
  /** Roles that may or may not live there. */
  readonly possible: readonly Party[];
}

/** Of each subnet that has an ACL. */
export function residentsOf(cluster: Cluster): Residents[] {
  const parties = [...cluster.parties.values()];
  const groups = cluster.roleGroups;
  const vpcs = unique(groups.map(({ vpc }) => (vpc?.isResolved ? vpc.key : undefined)));
  // Other VPCs of an account may use the same ranges.
  const isNearby = ({ vpc, acl }: Subnet): boolean => {
    const own = vpc ?? acl?.vpc;
    return !own?.isResolved || vpcs.length === 0 || vpcs.includes(undefined) || vpcs.includes(own.key);
  };
  const nearby = cluster.inventory.subnets.all.filter(isNearby);
  const known = addressesOf(nearby.flatMap(({ cidrs }) => cidrs));
  const isInSubnets = (cidr: Cidr): boolean => without(addressesOf([cidr]), known).length === 0;
  const isHere = (party: Party): boolean =>
    party.isRole && (groups.length === 0 || cluster.judgedGroupsOf(party).length > 0);

  return unique([...nearby, ...parties.flatMap(({ subnets }) => subnets)])
    .filter(({ acl }) => acl)
    .map((subnet) => {
      const { cidrs } = subnet;
      const around = (party: Party): Cidr[] =>
        party.ranges.filter((range) => cidrs.some((own) => contains(range, own)));
      const lives = (party: Party): boolean =>
        party.subnets.includes(subnet) ||
        party.ranges.some((range) => cidrs.some((own) => contains(own, range))) ||
        (isHere(party) && around(party).some(isInSubnets));
      const mayLive = (party: Party): boolean => {
        if (!isHere(party) || party.subnets.length > 0) return false;
        if (party.ranges.length === 0) return party.groups.length > 0;
        return cidrs.length > 0
          ? around(party).length > 0
          : party.ranges.some((range) => isPrivate(range) && !isInSubnets(range));
      };
      const sure = parties.filter(lives);
      return {
        subnet,
        addresses: ownAddresses(subnet, sure),
        sure,
        possible: parties.filter((party) => !lives(party) && mayLive(party)),
      };
    });
}

/** A subnet that the files give no range is taken to have the one that is given beside it. */
function ownAddresses(subnet: Subnet, residents: readonly Party[]): Addresses | undefined {
  if (subnet.ranges.length > 0) return subnet.cidrs.length > 0 ? addressesOf(subnet.cidrs) : undefined;
  const party = residents.find(({ subnets, ranges }) => subnets.length === 1 && ranges.length > 0);
  return party && addressesOf(party.ranges);
}
