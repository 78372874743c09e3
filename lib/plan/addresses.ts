import { contains } from '../model/cidr';
import { groupBy } from '../model/collections';
import { fail } from '../model/errors';
import { type Layout, rangesOfSubnet, type Site, type Subnet } from './layout';
import type { Range } from './types';

/** Where each party is in terms of subnets and ranges, which is all that an ACL knows. */
export class AddressBook {
  private readonly sitesByGroup: Map<string, { site: Site }[]>;

  public constructor(layouts: readonly Layout[]) {
    const mentions = layouts.flatMap(({ sites }) =>
      sites.flatMap((site) => site.groupPeers.map(({ key }) => ({ key, site }))),
    );
    this.sitesByGroup = groupBy(mentions, ({ key }) => key);
  }

  /** A party that is given as a group alone lives wherever another mention of that group says. */
  public subnetsOf(site: Site): readonly Subnet[] {
    if (site.subnets.length > 0) return site.subnets;
    return site.groupPeers.flatMap(({ key }) => this.subnetsOfGroup(key));
  }

  public rangesOf(site: Site): readonly Range[] {
    const ranges = [...this.subnetsOf(site).flatMap((subnet) => rangesOfSubnet(subnet, site.where)), ...site.ranges];
    if (ranges.length > 0) return ranges;
    return fail(
      'range-unknown',
      site.where,
      'the party has no address range, and a network ACL can name neither groups nor prefix lists. ' +
        'Say where it lives with Hosts.subnets or Hosts.cidrs, beside any group in a Hosts.union, ' +
        'or give it Hosts.none(), or turn networkAcls off.',
    );
  }

  public hasIpv6Subnet(site: Site): boolean {
    return this.subnetsOf(site).some(({ ranges }) => ranges.some((range) => range.kind === 'ipv6'));
  }

  /** Whether part of the party has no known address, and is merely taken to lie within the rest. */
  public isPartlyUnplaced(site: Site): boolean {
    const hasUnplacedGroup =
      site.subnets.length === 0 && site.groupPeers.some(({ key }) => this.subnetsOfGroup(key).length === 0);
    return hasUnplacedGroup || site.party.prefixLists.length > 0;
  }

  /** A range around the subnet does not count: the party may as well have no machine there. */
  public livesIn(site: Site, subnet: Subnet): boolean {
    return (
      this.subnetsOf(site).some(({ id }) => id.key === subnet.id.key) ||
      site.ranges.some((range) => isWithin(range, subnet))
    );
  }

  private subnetsOfGroup(key: string): Subnet[] {
    return (this.sitesByGroup.get(key) ?? []).flatMap(({ site }) => site.subnets);
  }
}

export function isWithin(range: Range, subnet: Subnet): boolean {
  return subnet.ranges.some(
    (own) => own.key === range.key || (own.cidr && range.cidr && contains(own.cidr, range.cidr)),
  );
}
