import type { Cidr } from '../model/cidr';
import { type Covering, type InputSyntax, isKnown, type PartyRange, type PartySubnet } from '../model/cluster';
import { coverOf } from '../model/covering';
import { fail, quote, wrongType } from '../model/errors';
import type { RangeText, SubnetText, WritableGroup } from '../model/host-set';
import { GROUP_ID, type IdShape, readId, SUBNET_ID } from '../model/id-shapes';
import type { Origin } from '../model/origin';
import { readCidr } from '../model/range-text';
import { HIGHEST_QUOTAS } from './settings';
import { readInteger } from './values';

/** Checks the IDs and ranges in one `HostSet`. */
export class PlaceReader {
  public sawPlaceholder = false;

  public constructor(private readonly syntax: InputSyntax) {}

  /** Gives nothing for a lookup's placeholder: failing on one would keep the lookup from ever running. */
  public range(where: Origin, { text, family }: RangeText): PartyRange | undefined {
    const kind = this.kindOf(where, text, 'address range');
    if (kind === 'placeholder') return undefined;
    return kind === 'text' ? readCidr(where, text, family) : { text: text.trim(), family };
  }

  public covering(where: Origin, maxRanges: number, texts: readonly string[]): Covering {
    const isCode = this.syntax.notation === 'props';
    // No group can hold more ranges than that, and the work grows with the number.
    readInteger(where.at(isCode ? 'maxRanges' : 'covering'), maxRanges, 1, HIGHEST_QUOTAS.rulesPerGroup);
    const listed: Cidr[] = [];
    for (let index = 0; index < texts.length; index++) {
      const text = texts[index];
      const at = isCode ? where : where.at('cidrs').at(index);
      const range = this.range(at, { text });
      if (range && isKnown(range)) listed.push(range);
      else if (range) {
        const problem = isCode
          ? "is a token, and Hosts.covering needs each range's value. Give it to Hosts.cidrs, beside the covering in a Hosts.union."
          : "has no value, and a covering needs each range's. Give it one with --parameter, or list it beside the covering.";
        fail('bad-hosts', at, `${quote(text)} ${problem}`);
      }
    }
    return { ...coverOf(listed, maxRanges), maxRanges, listed };
  }

  public subnet(where: Origin, subnet: SubnetText): PartySubnet {
    const ranges = subnet.ranges.flatMap((range) => this.range(where, range) ?? []);
    const awaitsLookup = ranges.length < subnet.ranges.length;
    const id = awaitsLookup || subnet.path !== undefined ? subnet.id : this.id(where, subnet.id, SUBNET_ID);
    return { id, name: subnet.path ?? id, ranges, vpcId: subnet.vpcId };
  }

  /** Until a VPC has been looked up, selecting its subnets by name finds none. */
  public subnetToBeLookedUp(where: Origin): PartySubnet {
    if (!this.syntax.isLookupPending()) {
      fail(
        'bad-hosts',
        where,
        'Hosts.subnets() was given no subnet. Check that the VPC has subnets of that kind, or use Hosts.none() for nobody.',
      );
    }
    this.sawPlaceholder = true;
    return { id: '', name: '', ranges: [] };
  }

  public group(where: Origin, group: WritableGroup): WritableGroup {
    this.sawPlaceholder ||= group.isPlaceholder === true;
    if (group.path !== undefined) return group;
    const id = this.id(where, group.id(), GROUP_ID);
    return { ...group, id: () => id };
  }

  public id(where: Origin, text: string, shape: IdShape): string {
    if (this.kindOf(where, text, shape.what) !== 'text') return text.trim();
    const orVariable = this.syntax.notation === 'file' ? ', or $name for a variable or a resource of a template' : '';
    return readId(where, text, shape, orVariable);
  }

  private kindOf(where: Origin, text: unknown, what: string): ReturnType<InputSyntax['kindOf']> {
    if (typeof text !== 'string') {
      const orSpread = Array.isArray(text) ? ', or spread the list' : '';
      fail('bad-hosts', where, `${wrongType(text, 'a string')} Give each ${what} as a string${orSpread}.`);
    }
    const kind = this.syntax.kindOf(text);
    if (kind === 'list') {
      fail(
        'bad-hosts',
        where,
        `${quote(text)} is a list token, whose length is unknown until deployment. ` +
          'Pick its elements one by one, with Fn.select in CDK or Fn.element in CDKTF.',
      );
    }
    this.sawPlaceholder ||= kind === 'placeholder';
    return kind;
  }
}
