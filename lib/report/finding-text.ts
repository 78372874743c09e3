// A finding in words.
import type { BlockedFlow, Finding, Severity, UnexplainedRule } from '../analyze/finding';
import { isNobody, type PlacedParty } from '../analyze/placing/placed-firewall';
import { quote } from '../model/errors';
import { labelOf } from '../model/firewall';
import { listSome } from '../model/suggest';
import { describeTraffic, type Direction, type Traffic } from '../model/traffic';
import { ADD_SUBNETS, ADD_THE_REST, describeOptions, howToAddSubnets, howToPlace, RESOLVE_IT } from './advice';
import { describeDoubt } from './doubts';
import { describeFileGap, describeGap } from './gaps';

export interface FindingText {
  /** One sentence on what was found. */
  readonly summary: string;
  /** Why it matters, or what to do. Many findings share one. */
  readonly detail: string;
}

export const HEADINGS: Record<Severity, string> = {
  'open-to-world': 'Open to the world, and no flow explains it',
  missing: 'Required, but blocked',
  excess: 'Allowed, and no flow explains it',
  unknown: 'Cannot be told from these files',
};

const BASICS = {
  pathMtu: 'path MTU discovery',
  openOutbound: 'allowAllOutbound',
  openOutboundReplies: 'replies to open outbound',
  replies: 'replies',
};

const CIDR_BESIDE_GROUP =
  'A CIDR beside a group stands for more instances, which do not have the group. ' +
  "To say where the group's instances are, write { subnet: ID, cidr: RANGE }.";

export function messageOf(finding: Finding): string {
  const { summary, detail } = describeFinding(finding);
  return `${summary} ${detail}`;
}

export function describeFinding(finding: Finding): FindingText {
  const { cause, parties } = finding;
  const subject = subjectOf(finding);
  switch (cause.type) {
    case 'blockedFlow':
      return describeBlockedFlow(finding, cause);
    case 'unexplainedRule':
      return describeUnexplainedRule(finding, cause);
    case 'blockedBasics': {
      const traffic = trafficText(finding.direction, describeTraffic(finding.traffic as Traffic), String(finding.peer));
      return { summary: `${subject} does not allow ${traffic}.`, detail: `Needed for: ${BASICS[cause.need]}.` };
    }
    case 'incompleteRules':
      return { summary: `${subject} ${describeGap(cause.gap)}.`, detail: ADD_THE_REST };
    case 'incompleteFile':
      return describeFileGap(cause.gap);
    case 'rulesOnUnresolvedGroup':
      return {
        summary: `There are rules on ${subject}, which is not resolved and may be a group of the cluster.`,
        detail: RESOLVE_IT,
      };
    case 'noPodNetwork':
    case 'strangersInGroup':
    case 'unknownGroupsOfCarriers':
    case 'openThroughBalancer':
      return { summary: `${subject}: ${cause.type}.`, detail: RESOLVE_IT };
    case 'unplacedRole':
      return {
        summary: `Nothing says where the role ${labelOf(parties[0])} is, so its flows are not judged.`,
        detail: `Give ${howToPlace(parties[0], 'WHERE')}, or ${howToPlace(parties[0], 'none')} if the cluster has none.`,
      };
    case 'absentGroup':
      return {
        summary: `The security group ${cause.isCreated ? '' : `${cause.name} `}of ${labelOf(parties[0])} is not in these files, so it is not judged.`,
        detail:
          'Add the file that has the group. In a firewall file of your own, name the group as { group: ID }, or set ' +
          'the role to none. If an app wrote the firewall file and no longer has the construct, delete that file.',
      };
    case 'absentAcl':
      return {
        summary: `networkAcls gives the subnet ${cause.subnet} an ACL, but these files show none for it.`,
        detail: 'For a dump, add the output of aws ec2 describe-network-acls and describe-subnets.',
      };
    case 'subnetRangeUnknown':
      return {
        summary: `${subject} filters the subnet ${cause.subnet}, a range of which is not known.`,
        detail: ADD_SUBNETS,
      };
    case 'rolesMayBeInSubnet':
      return {
        summary: `${subject} filters the subnet ${cause.subnet}, which may or may not hold instances of ${parties.map(labelOf).join(', ')}.`,
        detail: [howToAddSubnets(parties), ...(cause.hasRange ? [] : [ADD_SUBNETS])].join(' '),
      };
  }
}

function describeBlockedFlow(finding: Finding, cause: BlockedFlow): FindingText {
  const { flow, far, peers, subnet, isReply, passingIcmp, doubt } = cause;
  const subject = subnet === undefined ? subjectOf(finding) : `${subjectOf(finding)}, the ACL of ${subnet},`;
  const ports = `${isReply ? 'replies on ' : ''}${describeTraffic(finding.traffic as Traffic)}`;
  const passing = passingIcmp?.traffic ? describeTraffic(passingIcmp.traffic).replace(/^\S+ /, '') : 'a part of it';
  const traffic =
    trafficText(finding.direction, ports, `${labelOf(far)} (${listSome(peers)})`) +
    (passingIcmp ? `, other than ${passing}` : '');
  const need = `Needed for: ${flow.purpose}. See ${flow.citation}`;
  if (!doubt)
    return {
      summary: `${subject} does not allow ${traffic}.`,
      detail: isAboutCidrBesideGroup(finding, cause) ? `${CIDR_BESIDE_GROUP} ${need}` : need,
    };
  const { why, advice } = describeDoubt(doubt, cause);
  return { summary: `${subject} may or may not allow ${traffic}: ${why}.`, detail: `${advice} ${need}` };
}

/** With flags, such a CIDR says where the group's instances are. People expect the same of a firewall file. */
function isAboutCidrBesideGroup({ extent }: Finding, { far, subnet }: BlockedFlow): boolean {
  const hasBoth = far.isRole && far.groups.length > 0 && far.ranges.length > 0;
  return hasBoth && far.cluster.notation !== 'flags' && subnet === undefined && extent?.peerKeys.length === 0;
}

function describeUnexplainedRule(finding: Finding, cause: UnexplainedRule): FindingText {
  const { rule, unexplained } = cause;
  const { direction, traffic, peer, description, uncertainty } = rule;
  const subject = 'ruleNumber' in rule ? `Entry ${rule.ruleNumber} of ${subjectOf(finding)}` : subjectOf(finding);
  const label = description === undefined ? '' : ` (${quote(description)})`;
  const fact = `${subject} allows ${trafficText(direction, describeTraffic(traffic), peer.name.text)}${label}`;
  if (finding.kind === 'unknown') {
    const why = uncertainty ? `the rule ${describeGap(uncertainty)}` : `${peer.name.text} is not resolved`;
    return {
      summary: `${fact}, but ${why}.`,
      detail: [RESOLVE_IT, ...(uncertainty ? [] : candidateHint(cause))].join(' '),
    };
  }
  const part = unexplained === undefined ? 'that' : listSome(unexplained.map(describeTraffic)) || 'all of that';
  return { summary: `${fact}, and no flow explains ${part}.`, detail: adviceFor(finding, cause) };
}

function adviceFor({ parties: [{ cluster }], isOpenToWorld }: Finding, cause: UnexplainedRule): string {
  const { documentedFor, candidate, options, tunnelledAddOns, opensClosedOutbound } = cause;
  if (opensClosedOutbound)
    return 'allowAllOutbound is false. Remove the rule, and add what the instances need to extraFlows.';
  const requiredFor = documentedFor.filter((party) => !isNobody(party)).map(labelOf);
  const nobody = documentedFor.filter((party) => isNobody(party) && party.absentGroups.length === 0).map(labelOf);
  const hints = [
    requiredFor.length > 0 && `This traffic is required only for ${listSome(requiredFor)}.`,
    nobody.length > 0 && `The table has this traffic for ${listSome(nobody)}, which you set to none.`,
    ...(isOpenToWorld && candidate ? [worldHint(candidate, cause)] : candidateHint(cause)),
    tunnelledAddOns.length > 0 &&
      `It may be meant for an add-on (${tunnelledAddOns.join(', ')}), but the pod network's tunnel carries that traffic, so no rule is needed.`,
    options.length > 0 &&
      `The table has it with ${options.map((needs) => describeOptions(cluster, needs)).join(', or with ')}`,
  ].filter(Boolean);
  const orAccept = cluster.notation === 'flags' ? '' : ', or list it under accept';
  if (hints.length === 0) return `Remove or narrow the rule, or add the flow to extraFlows${orAccept}.`;
  return [...(isOpenToWorld ? [`Remove or narrow the rule${orAccept}.`] : []), ...hints].join(' ');
}

/** Setting the party to the world would end the finding, but it should be a decision. */
function worldHint(candidate: PlacedParty, { rule }: UnexplainedRule): string {
  const how = howToPlace(candidate, rule.peer.name.text);
  return `These are the ports of ${labelOf(candidate)}. Only if that really is everyone, say so: ${how}`;
}

function candidateHint({ candidate, rule }: UnexplainedRule): string[] {
  return candidate ? [`If that is ${labelOf(candidate)}, say so: ${howToPlace(candidate, rule.peer.name.text)}`] : [];
}

/** With a firewall file, the parties tell apart the groups that several stacks call the same. */
function subjectOf({ resources, parties, cause }: Finding): string {
  const names = resources.map(({ name }) => name.text);
  const subject = names.length === 1 ? names[0] : `An instance with the groups ${listSome(names)}`;
  const isLabelled =
    parties.length > 0 && parties[0].cluster.notation !== 'flags' && cause.type !== 'rolesMayBeInSubnet';
  return isLabelled ? `${subject} (${labelOf(parties[0])})` : subject;
}

/** `inbound tcp 443 from X`, or `outbound tcp 443 to X`. */
function trafficText(direction: Direction | undefined, ports: string, peer: string): string {
  const [way, preposition] = direction === 'in' ? ['inbound', 'from'] : ['outbound', 'to'];
  return `${ports === 'all traffic' ? `all ${way} traffic` : `${way} ${ports}`} ${preposition} ${peer}`;
}
