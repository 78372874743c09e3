import { groupBy } from '../model/collections';
import { fail } from '../model/errors';
import { livesIn } from '../model/lives-in';
import { type ResolvedCluster, rangesOfSubnet, type ResolvedParty, type Subnet } from './resolve';
import type { Range } from './types';

/** Where each party is in terms of subnets and ranges, which is all that an ACL knows. */
export class AddressBook {
  private readonly sitesByGroup: Map<string, { site: ResolvedParty }[]>;

  public constructor(layouts: readonly ResolvedCluster[]) {
    const mentions = layouts.flatMap(({ sites }) =>
      sites.flatMap((site) => site.groupPeers.map(({ key }) => ({ key, site }))),
    );
    this.sitesByGroup = groupBy(mentions, ({ key }) => key);
  }

  /** A party that is given as a group alone lives wherever another mention of that group says. */
  public subnetsOf(site: ResolvedParty): readonly Subnet[] {
    if (site.subnets.length > 0) return site.subnets;
    return site.groupPeers.flatMap(({ key }) => this.subnetsOfGroup(key));
  }

  public rangesOf(site: ResolvedParty): readonly Range[] {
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

  public hasIpv6Subnet(site: ResolvedParty): boolean {
    return this.subnetsOf(site).some(({ ranges }) => ranges.some((range) => range.kind === 'ipv6'));
  }

  /** Whether part of the party has no known address, and is merely taken to lie within the rest. */
  public isPartlyUnplaced(site: ResolvedParty): boolean {
    const hasUnplacedGroup =
      site.subnets.length === 0 && site.groupPeers.some(({ key }) => this.subnetsOfGroup(key).length === 0);
    return hasUnplacedGroup || site.party.prefixLists.length > 0;
  }

  public livesIn(site: ResolvedParty, { id, ranges }: Subnet): boolean {
    const subnetKeys = this.subnetsOf(site).map((subnet) => subnet.id.key);
    return livesIn({ subnetKeys, ranges: site.ranges }, { key: id.key, ranges });
  }

  private subnetsOfGroup(key: string): Subnet[] {
    return (this.sitesByGroup.get(key) ?? []).flatMap(({ site }) => site.subnets);
  }
}
