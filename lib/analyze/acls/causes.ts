// Sorts what a network ACL stops by its cause, so that one fault is one finding.
import { groupBy } from '../../model/collections';
import { encloses, joined, overlap } from '../../model/spans';
import { hasPorts, trafficKey } from '../../model/traffic';
import { packetsOf } from '../packets';
import { type Blockage, narrowedTo } from './blockages';
import { IN_EVERY_EPHEMERAL_RANGE } from './entries';

/** Each list has one cause: a deny entry, an entry that is missing, or a doubt. Its first item names the fault best. */
export function byCause(blockages: readonly Blockage[]): Blockage[][] {
  const byReason = groupBy(blockages, reasonFor);
  const unmatched = byReason.get(undefined) ?? [];
  byReason.delete(undefined);
  const byMissingEntry = groupBy(unmatched, (blockage) => {
    const { direction, traffic } = widestAround(blockage, unmatched).need;
    return `${direction} ${trafficKey(traffic)}`;
  });
  return [
    ...[...byReason.values()].map((alike) => alike.sort((a, b) => rankOf(a) - rankOf(b) || widthOf(a) - widthOf(b))),
    ...[...byMissingEntry.values()]
      .map((alike) =>
        alike.sort(
          (a, b) => widthOf(b) - widthOf(a) || Number(!!b.need.basic) - Number(!!a.need.basic) || rankOf(a) - rankOf(b),
        ),
      )
      .flatMap(splitAtReplies),
  ];
}

/** Gives nothing where an entry is missing for certain. */
function reasonFor({ need, deniedBy, doubt }: Blockage): unknown {
  switch (doubt?.type) {
    case undefined:
      return deniedBy;
    case 'addressesUnknown':
    case 'peerMayHoldThem':
      return need.far;
    case 'entry':
      return JSON.stringify(doubt.uncertainty);
    default:
      return JSON.stringify(doubt);
  }
}

/** The entry for the replies from a party would let in its requests to high ports too. */
function widestAround(blockage: Blockage, all: readonly Blockage[]): Blockage {
  const { direction, far } = blockage.need;
  return all.reduce((widest, other) => {
    const { need } = other;
    const hasSameEnd = need.far === far || (need.basic && need.basic !== 'replies' && need.far.family === far.family);
    const isWider =
      hasSameEnd && need.direction === direction && encloses(packetsOf(need.traffic), packetsOf(widest.need.traffic));
    return isWider ? other : widest;
  }, blockage);
}

/** Where an entry for replies is too narrow at both ends, the ports below it and those above it each lack an entry. */
function splitAtReplies(alike: Blockage[]): Blockage[][] {
  const { traffic } = alike[0].need;
  if (!hasPorts(traffic)) return [alike];
  const usual = packetsOf({ ...traffic, fromPort: IN_EVERY_EPHEMERAL_RANGE, toPort: IN_EVERY_EPHEMERAL_RANGE });
  const spans = joined(alike.flatMap(({ sets }) => sets.map(({ packets }) => packets)));
  if (spans.some((span) => overlap(span, usual))) return [alike];
  return [true, false]
    .map((isBelow) =>
      alike.flatMap((each) =>
        narrowedTo(
          each,
          each.sets.filter(({ packets }) => packets.start < usual.start === isBelow),
        ),
      ),
    )
    .filter(({ length }) => length > 0);
}

/** People know a flow by its requests, so those come before replies. */
function rankOf({ need }: Blockage): number {
  return 2 * Number(need.isReply) + Number(!need.end);
}

function widthOf({ need }: Blockage): number {
  const { start, end } = packetsOf(need.traffic);
  return end - start;
}
