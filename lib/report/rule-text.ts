// A rule that allows more than the flows need, in words. No advice here may expose a cluster, or break one.
import type { Finding, RuleDoubt, UnexplainedRule } from '../analyze/finding';
import { isNobody } from '../analyze/placing/placed-firewall';
import { HTTP, HTTPS } from '../catalog/common';
import { unique } from '../model/collections';
import { quote } from '../model/errors';
import { labelOf } from '../model/firewall';
import { listSome } from '../model/suggest';
import { covers, describeTraffic } from '../model/traffic';
import { describeOptions, howToAddSubnets, howToPlace } from './advice';
import { describeGap } from './gaps';
import { inWords, labelOfResource, type Labels, pluralOf } from './labels';
import { type FindingText, purposesOf, ruleText, subjectOf } from './phrases';
import { exposesControl } from './reach';
import { ADD_LIST_ENTRIES, howToResolve, howToSettle } from './unresolved';

export function describeUnexplainedRule(finding: Finding, cause: UnexplainedRule, labels: Labels): FindingText {
  const { rule, unexplained, carriedBy = [], doubt } = cause;
  const holder =
    doubt?.type === 'groupUnknown' ? `A group that cannot be told, ${subjectOf(finding)},` : subjectOf(finding);
  const subject = 'ruleNumber' in rule ? `Entry ${rule.ruleNumber} of ${holder}` : holder;
  const label = rule.description === undefined ? '' : ` (${quote(rule.description)})`;
  const fact = `${subject} allows ${ruleText(rule, labels)}${label}`;
  const carriers = listSome(carriedBy.map((carrier) => labelOfResource(carrier)));
  if (finding.kind === 'unknown' || doubt) {
    const [why, settle] = doubt ? describeDoubt(doubt, finding, cause, carriers) : describeUncertainty(cause);
    const isPlaceable = !finding.isOpenToWorld && !rule.uncertainty && doubt?.type !== 'groupUnknown';
    if (doubt?.type === 'repliesOfGuessedParty') return { summary: `${fact}, but ${why}.`, detail: settle };
    const hints = finding.isOpenToWorld ? [narrowing(finding, cause, labels)] : isPlaceable ? candidateHint(cause) : [];
    return { summary: `${fact}, but ${why}.`, detail: [settle, ...hints].join(' ') };
  }
  const part = unexplained === undefined ? 'that' : listSome(unexplained.map(describeTraffic)) || 'all of that';
  const where = carriers ? ` The group is on ${carriers}, beside the cluster's groups.` : '';
  return { summary: `${fact}, and no flow explains ${part}.${where}`, detail: adviceFor(finding, cause, labels) };
}

function describeUncertainty({ rule }: Pick<UnexplainedRule, 'rule'>): [why: string, advice: string] {
  const { uncertainty, peer, at } = rule;
  return uncertainty
    ? [`the rule ${describeGap(uncertainty)}`, howToSettle(uncertainty, at)]
    : [`${peer.name.text} is not resolved`, howToResolve(peer.name.text, at)];
}

function describeDoubt(
  doubt: RuleDoubt,
  { resources, at }: Finding,
  { unwantedParties = [], carriedBy = [] }: UnexplainedRule,
  carriers: string,
): [why: string, advice: string] {
  switch (doubt.type) {
    case 'groupUnknown': {
      const names = doubt.candidates.map((group) => labelOfResource(group)).join(', ');
      const why = names ? `the group may be ${names} or another` : "the group may not be the cluster's";
      return [why, howToResolve(resources.at(0)?.name.text, at)];
    }
    case 'rangeMayHoldOthers':
      return [
        `${inWords(unwantedParties.map(pluralOf)) || 'other instances'} may be in that range too`,
        unwantedParties.length > 0 ? howToAddSubnets(unwantedParties) : 'Name a security group in place of the range.',
      ];
    case 'mayBeDenied': {
      const [, advice] = describeUncertainty({ rule: doubt.entry });
      return [`entry ${doubt.entry.ruleNumber} may or may not deny that first`, advice];
    }
    case 'repliesOfGuessedParty':
      return [
        `that may be for replies from ${labelOf(doubt.party)}, whose addresses are a guess`,
        `Say where that is: ${howToPlace(doubt.party, 'WHERE')}.`,
      ];
    case 'listContentsUnknown':
      return ['these files do not say what the prefix list holds', ADD_LIST_ENTRIES];
    case 'carrierUncertain': {
      const [{ uncertainty, at: place } = { uncertainty: undefined, at }] = carriedBy;
      const advice = uncertainty ? howToSettle(uncertainty, place) : howToResolve(undefined, place);
      return [`it is not certain that the group is on ${carriers}`, advice];
    }
  }
}

function adviceFor(finding: Finding, cause: UnexplainedRule, labels: Labels): string {
  const { documentedFor, options, tunnelledAddOns, opensClosedOutbound, dependents } = cause;
  const cluster = finding.parties.at(0)?.cluster;
  const keep = dependents?.flows.length ? [keeping(dependents, labels)] : [];
  if (opensClosedOutbound)
    return [
      'allowAllOutbound is false.',
      keep.length > 0
        ? `${keep[0]} Anything else that the instances need goes in extraFlows.`
        : 'Add what the instances need to extraFlows, and remove the rule.',
    ].join(' ');
  const requiredFor = documentedFor.filter((party) => !isNobody(party)).map(labelOf);
  const nobody = documentedFor.filter((party) => isNobody(party) && party.absentGroups.length === 0).map(labelOf);
  const meantFor = [
    requiredFor.length > 0 && `This traffic is required only for ${listSome(requiredFor)}.`,
    nobody.length > 0 && `The table has this traffic for ${listSome(nobody)}, which you set to none.`,
  ].filter(Boolean);
  if (finding.isOpenToWorld) return [narrowing(finding, cause, labels), ...meantFor].join(' ');

  const hints = [
    ...meantFor,
    ...keep,
    ...candidateHint(cause),
    tunnelledAddOns.length > 0 &&
      `It may be meant for an add-on (${tunnelledAddOns.join(', ')}), but the pod network's tunnel carries that traffic, so no rule is needed.`,
    cluster &&
      options.length > 0 &&
      `The table has it with ${options.map((needs) => describeOptions(cluster, needs)).join(', or with ')}`,
  ].filter(Boolean);
  if (hints.length > 0) return hints.join(' ');
  if (exposesControl(finding)) return 'Narrow the rule to the instances that need it, or remove it if none does.';
  const orAccept = cluster?.notation === 'flags' ? '' : ', or list it under accept';
  return `Remove or narrow the rule, or add the flow to extraFlows${orAccept}.`;
}

/** An option, a party or an extra flow would end the finding and leave the port open, so none is offered. */
function narrowing(finding: Finding, cause: UnexplainedRule, labels: Labels): string {
  const { candidate, dependents, rule } = cause;
  const whose = candidate ? `the addresses of ${labelOf(candidate)}` : 'the addresses that need it';
  const narrow = dependents?.flows.length
    ? keeping(dependents, labels) + (candidate ? ` Keep ${whose} allowed too.` : '')
    : `Narrow the rule to ${whose}, or remove it if nobody needs it.`;
  if (!candidate || !isIngress(finding, cause)) return narrow;
  return `${narrow} Only if that really is everyone, say so: ${howToPlace(candidate, rule.peer.name.text)}`;
}

/** Whether the rule would be for clients of a web site, who may well be anyone. */
function isIngress(finding: Finding, { rule, candidate }: UnexplainedRule): boolean {
  const outside = candidate?.cluster.table.outsideParties.get(candidate.name);
  const isWeb = [HTTP, HTTPS].some(({ _traffic }) => covers(_traffic, rule.traffic));
  return isWeb && outside !== undefined && outside.kind !== 'balancer' && !exposesControl(finding);
}

function keeping({ flows, rulesToAdd }: NonNullable<UnexplainedRule['dependents']>, labels: Labels): string {
  const need = `These flows depend on the rule: ${purposesOf(flows)}.`;
  const rules = unique(rulesToAdd.map((rule) => ruleText(rule, labels)));
  return rules.length > 0
    ? `${need} First add ${rules.length > 1 ? 'the exact rules' : 'the exact rule'} (${listSome(rules)}), and only then remove this one.`
    : `${need} Narrow it to them, and do not remove it.`;
}

function candidateHint({ candidate, rule }: UnexplainedRule): string[] {
  return candidate ? [`If that is ${labelOf(candidate)}, say so: ${howToPlace(candidate, rule.peer.name.text)}`] : [];
}
