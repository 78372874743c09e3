import type { DeclaredRange, DeclaredSubnet, Dialect, Party } from '../model/declaration';
import { fail, quote } from '../model/errors';
import type { Group, Place, RangeText, SubnetText } from '../model/host-set';
import { readCidr } from '../model/range-text';
import { readInteger } from './values';

/** AWS's largest prefix list. */
const MOST_LIST_ENTRIES = 1000;

interface IdShape {
  readonly what: string;
  readonly pattern: RegExp;
  readonly example: string;
}

const GROUP_ID: IdShape = { what: 'security group ID', pattern: /^sg-[\w-]+$/, example: 'sg-0a1b2c3d' };
const LIST_ID: IdShape = { what: 'prefix list ID', pattern: /^pl-[\w-]+$/, example: 'pl-0a1b2c3d' };
const SUBNET_ID: IdShape = { what: 'subnet ID', pattern: /^subnet-[\w-]+$/, example: 'subnet-0a1b2c3d' };
const ACCOUNT_ID: IdShape = { what: 'account ID', pattern: /^\d{12}$/, example: '111122223333' };

/** Checks the places of one prop and sorts them by kind. The result is an outside party until it is made a role. */
export function readParty(path: string, name: string, places: readonly Place[], dialect: Dialect): Party {
  const reader = new PlaceReader(`${path}: ${name}`, dialect);
  const groups: Group[] = [];
  const peerGroups: Party['peerGroups'][number][] = [];
  const prefixLists: Party['prefixLists'][number][] = [];
  const ranges: DeclaredRange[] = [];
  const subnets: DeclaredSubnet[] = [];

  for (const place of places) {
    switch (place.kind) {
      case 'range':
        ranges.push(...reader.range(place.range));
        break;
      case 'subnet':
        subnets.push(reader.subnet(place.subnet));
        break;
      case 'noSubnets':
        subnets.push(reader.subnetToBeLookedUp());
        break;
      case 'group':
        groups.push(reader.group(place.group));
        break;
      case 'peerGroup': {
        const id = reader.id(place.id, GROUP_ID);
        const ownerAccount = place.ownerAccount === undefined ? undefined : reader.id(place.ownerAccount, ACCOUNT_ID);
        peerGroups.push({ id: () => id, ownerAccount });
        break;
      }
      case 'prefixList': {
        const maxEntries = readInteger(`${reader.where}: maxEntries`, place.maxEntries, 1, MOST_LIST_ENTRIES);
        prefixLists.push({ id: reader.id(place.id, LIST_ID), maxEntries });
        break;
      }
      case 'role':
        return fail(reader.where, `Hosts.role(${quote(place.name)}) works in extraFlows only. Say where the party is.`);
      case 'refused':
        return fail(reader.where, place.problem);
    }
  }
  return { name, isRole: false, groups, peerGroups, prefixLists, ranges, subnets, awaitsLookup: reader.sawPlaceholder };
}

export function isNobody(party: Party): boolean {
  const { groups, peerGroups, prefixLists, ranges, subnets } = party;
  return !party.awaitsLookup && [groups, peerGroups, prefixLists, ranges, subnets].every((list) => list.length === 0);
}

class PlaceReader {
  public sawPlaceholder = false;

  public constructor(
    public readonly where: string,
    private readonly dialect: Dialect,
  ) {}

  /** Gives nothing for a placeholder: failing on one would keep the lookup from ever running. */
  public range({ text, family }: RangeText): DeclaredRange[] {
    const kind = this.kindOf(text, 'address range');
    if (kind === 'placeholder') return [];
    return [kind === 'text' ? readCidr(this.where, text, family) : { text: text.trim(), family }];
  }

  public subnet(subnet: SubnetText): DeclaredSubnet {
    const ranges = subnet.ranges.flatMap((range) => this.range(range));
    const awaitsLookup = ranges.length < subnet.ranges.length;
    const id = awaitsLookup || subnet.path !== undefined ? subnet.id : this.id(subnet.id, SUBNET_ID);
    return { id, name: subnet.path ?? id, ranges, vpcId: subnet.vpcId };
  }

  /** Until a VPC has been looked up, selecting its subnets by name finds none. */
  public subnetToBeLookedUp(): DeclaredSubnet {
    if (!this.dialect.isLookupPending()) {
      fail(
        this.where,
        'Hosts.subnets() was given no subnet. Check that the VPC has subnets of that kind, or use Hosts.none() for nobody.',
      );
    }
    this.sawPlaceholder = true;
    return { id: '', name: '', ranges: [] };
  }

  public group(group: Group): Group {
    if (group.path !== undefined) return group;
    const id = this.id(group.id(), GROUP_ID);
    return { ...group, id: () => id };
  }

  public id(text: string, shape: IdShape): string {
    if (this.kindOf(text, shape.what) !== 'text' || shape.pattern.test(text.trim())) return text.trim();
    return fail(this.where, `${quote(text)} is no ${shape.what}. Give one such as '${shape.example}'.`);
  }

  private kindOf(text: unknown, what: string): ReturnType<Dialect['kindOf']> {
    if (typeof text !== 'string') {
      fail(
        this.where,
        `${quote(text)} is no ${what}. Give a string${Array.isArray(text) ? ', or spread the list' : ''}.`,
      );
    }
    const kind = this.dialect.kindOf(text);
    if (kind === 'list') {
      fail(
        this.where,
        `${quote(text)} is a list token, whose length is unknown until deployment. ` +
          'Pick its elements one by one, with Fn.select in CDK or Fn.element in CDKTF.',
      );
    }
    this.sawPlaceholder ||= kind === 'placeholder';
    return kind;
  }
}
