// The findings that groups and ACLs share.
import type { Cidr } from '../model/cidr';
import { unique } from '../model/collections';
import { quote } from '../model/errors';
import { asSent } from '../model/icmp';
import { common, encloses, joined, without } from '../model/spans';
import { covers, describeTraffic, hasPorts, type Traffic } from '../model/traffic';
import { type Cluster, type FlowEnd, touches, trafficsFor } from './cluster';
import { type Finding, listSome, passing } from './finding';
import { addressesOf, type Box, cidrsOf, describeIcmp, isWorldwide, packetsOf, partOf } from './packets';
import type { Resource, Rule } from '../inventory/inventory';

/** One part of a flow that a group or an ACL stops, or may stop. */
export interface Stop {
  readonly filter: Resource;
  /** What the sentence starts with. */
  readonly subject: string;
  readonly end: FlowEnd;
  readonly traffic: Traffic;
  readonly peer: string;
  /** The far end's ranges, where they count and not its name. Each has findings of its own. */
  readonly ranges?: readonly Cidr[];
  readonly isReply?: boolean;
}

export interface Doubt {
  readonly why: string;
  readonly cure: string;
}

export function stopFindings(stop: Stop, boxes: readonly Box[], doubt?: Doubt): Finding[] {
  if (!stop.ranges || boxes.length === 0) return findingsWith(stop, stop.peer, boxes, doubt);
  return stop.ranges.flatMap((range) => {
    const own = addressesOf([range]);
    const within = boxes.map(({ packets, addresses }) => ({ packets, addresses: common(own, addresses) }));
    return findingsWith(
      stop,
      range.text,
      within.filter(({ addresses }) => addresses.length > 0),
      doubt,
    );
  });
}

function findingsWith(stop: Stop, peer: string, boxes: readonly Box[], doubt?: Doubt): Finding[] {
  const { filter, subject, end, traffic: whole, isReply } = stop;
  const rest = without([packetsOf(asSent(whole))], joined(boxes.map(({ packets }) => packets)));
  const part =
    hasPorts(whole) || rest.length === 0 ? '' : `, other than ${describeIcmp(whole, rest) ?? 'a part of it'}`;
  return boxes.map(({ packets, addresses }) => {
    const traffic = partOf(whole, packets);
    const peers = stop.ranges ? cidrsOf(addresses).map(({ text }) => text) : [peer];
    const what = `${isReply ? 'replies on ' : ''}${describeTraffic(traffic)}`;
    const action = passing(end.direction, what, `${end.far} (${listSome(peers)})`) + part;
    return {
      kind: doubt ? 'unknown' : 'missing',
      group: filter.name.text,
      direction: end.direction,
      peer: peers.length === 1 ? peers[0] : peer,
      traffic,
      summary: doubt ? `${subject} may or may not ${action}: ${doubt.why}.` : `${subject} does not ${action}.`,
      detail: [doubt?.cure ?? [], `Needed for: ${end.flow.purpose}. See ${end.flow.citation}`].flat().join(' '),
      at: filter.at,
    };
  });
}

export const CURE_FOR_DOUBT = 'Give --parameter NAME=VALUE, place the value with --role, or check what is deployed.';

export const CURE_FOR_GAPS = 'Add the file that has the rest, or check what is deployed.';

export function gapFindings({ name, isDescribed, gaps, at }: Resource): Finding[] {
  return [...(isDescribed ? [] : ['is not described in these files, so it may have more rules']), ...gaps].map(
    (gap) => ({
      kind: 'unknown',
      group: name.text,
      summary: `${name.text} ${gap}.`,
      detail: CURE_FOR_GAPS,
      at,
    }),
  );
}

/** `rest` is what no flow explains. `nears` are the parties behind the group or the ACL. */
export function excessFinding(
  cluster: Cluster,
  filter: Resource,
  subject: string,
  rule: Rule,
  rest: readonly Box[],
  nears: readonly string[],
): Finding {
  const { direction, traffic, peer, at } = rule;
  const doubt = rule.doubt ?? (peer.name.isResolved ? undefined : 'has a peer that is not resolved');
  const spans = joined(rest.map(({ packets }) => packets));
  const parts = unique(spans.map((span) => describeTraffic(partOf(traffic, span))));
  const isWhole = spans.some((span) => encloses(span, packetsOf(traffic)));
  const unexplained = isWhole ? 'that' : hasPorts(traffic) ? listSome(parts) : 'all of that';
  const label = rule.description === undefined ? '' : ` (${quote(rule.description)})`;
  const action = `${subject} ${passing(direction, describeTraffic(traffic), peer.name.text, 's')}${label}`;
  const hints = hintsFor(cluster, rule, rest, nears);
  return {
    kind: doubt ? 'unknown' : 'excess',
    group: filter.name.text,
    direction,
    peer: peer.name.text,
    traffic,
    summary: doubt ? `${action}, but the rule ${doubt}.` : `${action}, and no flow explains ${unexplained}.`,
    detail: doubt ? CURE_FOR_DOUBT : hints.join(' ') || 'Remove or narrow it, or keep it as one of extraFlows.',
    isOpenToWorld: direction === 'in' && isWorldwide(peer.cidr),
    at,
  };
}

function hintsFor(
  cluster: Cluster,
  { direction, traffic, peer }: Rule,
  rest: readonly Box[],
  nears: readonly string[],
): string[] {
  // A party that may send anything would be the hint for every rule.
  const isAbout = (end: FlowEnd): boolean =>
    end.direction === direction &&
    rest.some(({ packets }) => touches(end, packets)) &&
    nears.includes(end.near) &&
    trafficsFor(end.flow).some((each) => each.protocol === traffic.protocol && covers(each, traffic));
  const ends = cluster.ends.filter(isAbout);
  const placed = unique(ends.map(({ far }) => far).filter((far) => cluster.parties.has(far)));
  const [candidate] = cluster.candidatesAmong(ends);
  const needs = ends.length > 0 ? [] : unique(cluster.idleEnds.filter(isAbout).map(({ flow }) => flow.needs));
  return [
    ...(placed.length > 0 ? [`The table has it for ${placed.join(', ')} alone.`] : []),
    ...(candidate === undefined ? [] : [`If that is ${candidate}, say so: --role ${candidate}=${peer.name.text}`]),
    ...(needs.length > 0 ? [`The table has it with ${needs.join(', or with ')}`] : []),
  ];
}
