import type { Cidr } from '../model/cidr';
import { type Cover, coverOf } from '../model/covering';
import { type PartyRange, type PartySubnet, type InputSyntax, isKnown } from '../model/cluster';
import { fail, quote } from '../model/errors';
import type { WritableGroup, RangeText, SubnetText } from '../model/host-set';
import { readCidr } from '../model/range-text';
import { HIGHEST_QUOTAS } from './settings';
import { readInteger } from './values';

interface IdShape {
  readonly what: string;
  readonly pattern: RegExp;
  readonly example: string;
}

export const GROUP_ID: IdShape = { what: 'security group ID', pattern: /^sg-[\w-]+$/, example: 'sg-0a1b2c3d' };
export const LIST_ID: IdShape = { what: 'prefix list ID', pattern: /^pl-[\w-]+$/, example: 'pl-0a1b2c3d' };
const SUBNET_ID: IdShape = { what: 'subnet ID', pattern: /^subnet-[\w-]+$/, example: 'subnet-0a1b2c3d' };
export const ACCOUNT_ID: IdShape = { what: 'account ID', pattern: /^\d{12}$/, example: '111122223333' };

/** What a `Hosts.covering` was given, and what it comes to. */
export interface Fleet {
  readonly listed: readonly Cidr[];
  readonly cover: Cover;
}

/** Checks the values in one prop's host set. */
export class PlaceReader {
  public sawPlaceholder = false;

  public constructor(
    public readonly where: string,
    private readonly syntax: InputSyntax,
  ) {}

  /** Gives nothing for a placeholder: failing on one would keep the lookup from ever running. */
  public range({ text, family }: RangeText): PartyRange | undefined {
    const kind = this.kindOf(text, 'address range');
    if (kind === 'placeholder') return undefined;
    return kind === 'text' ? readCidr(this.where, text, family) : { text: text.trim(), family };
  }

  public fleet(maxRanges: number, texts: readonly string[]): Fleet {
    // No group can hold more ranges than that, and the work grows with the number.
    readInteger(`${this.where}: maxRanges`, maxRanges, 1, HIGHEST_QUOTAS.rulesPerGroup);
    const listed: Cidr[] = [];
    for (const text of texts) {
      const range = this.range({ text });
      if (range && isKnown(range)) listed.push(range);
      else if (range) {
        fail(
          'bad-hosts',
          this.where,
          `${quote(text)} is a token, and Hosts.covering needs each range's value. ` +
            'Give it to Hosts.cidrs, beside the covering in a Hosts.union.',
        );
      }
    }
    return { listed, cover: coverOf(listed, maxRanges) };
  }

  public subnet(subnet: SubnetText): PartySubnet {
    const ranges = subnet.ranges.flatMap((range) => this.range(range) ?? []);
    const awaitsLookup = ranges.length < subnet.ranges.length;
    const id = awaitsLookup || subnet.path !== undefined ? subnet.id : this.id(subnet.id, SUBNET_ID);
    return { id, name: subnet.path ?? id, ranges, vpcId: subnet.vpcId };
  }

  /** Until a VPC has been looked up, selecting its subnets by name finds none. */
  public subnetToBeLookedUp(): PartySubnet {
    if (!this.syntax.isLookupPending()) {
      fail(
        'bad-hosts',
        this.where,
        'Hosts.subnets() was given no subnet. Check that the VPC has subnets of that kind, or use Hosts.none() for nobody.',
      );
    }
    this.sawPlaceholder = true;
    return { id: '', name: '', ranges: [] };
  }

  public group(group: WritableGroup): WritableGroup {
    this.sawPlaceholder ||= group.isPlaceholder === true;
    if (group.path !== undefined) return group;
    const id = this.id(group.id(), GROUP_ID);
    return { ...group, id: () => id };
  }

  public id(text: string, shape: IdShape): string {
    if (this.kindOf(text, shape.what) !== 'text' || shape.pattern.test(text.trim())) return text.trim();
    return fail('bad-hosts', this.where, `${quote(text)} is no ${shape.what}. Give one such as '${shape.example}'.`);
  }

  private kindOf(text: unknown, what: string): ReturnType<InputSyntax['kindOf']> {
    if (typeof text !== 'string') {
      fail(
        'bad-hosts',
        this.where,
        `${quote(text)} is no ${what}. Give a string${Array.isArray(text) ? ', or spread the list' : ''}.`,
      );
    }
    const kind = this.syntax.kindOf(text);
    if (kind === 'list') {
      fail(
        'bad-hosts',
        this.where,
        `${quote(text)} is a list token, whose length is unknown until deployment. ` +
          'Pick its elements one by one, with Fn.select in CDK or Fn.element in CDKTF.',
      );
    }
    this.sawPlaceholder ||= kind === 'placeholder';
    return kind;
  }
}
