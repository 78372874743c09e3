// A rule that allows more than the flows need, in words.
import type { Finding, RuleDoubt, UnexplainedRule } from '../analyze/finding';
import { formatOf } from '../inventory/read-inventory';
import { quote } from '../model/errors';
import { labelOf } from '../model/firewall';
import { listSome } from '../model/suggest';
import { describeTraffic } from '../model/traffic';
import { howToAddSubnets, howToGiveAddresses, howToPlace } from './advice';
import { describeGap } from './gaps';
import { labelOfResource, type Labels, pluralsOf } from './labels';
import { type FindingText, ruleText, subjectOf } from './phrases';
import { adviceFor, candidateHint, narrowing } from './rule-advice';
import { ADD_LIST_ENTRIES, howToResolve, howToSettle } from './unresolved';

export function describeUnexplainedRule(finding: Finding, cause: UnexplainedRule, labels: Labels): FindingText {
  const { rule, unexplained, carriedBy = [], doubt } = cause;
  const holder = subjectOf(finding);
  const subject = 'ruleNumber' in rule ? `Entry ${rule.ruleNumber} of ${holder}` : holder;
  const label = rule.description === undefined ? '' : ` (${quote(rule.description)})`;
  const fact = `${subject} allows ${ruleText(rule, labels)}${label}`;
  const carriers = listSome(carriedBy.map((carrier) => labelOfResource(carrier)));
  if (finding.kind === 'unknown' || doubt) {
    const [why, settle] = doubt ? describeDoubt(doubt, finding, cause, carriers) : describeUncertainty(cause);
    // What a plan does not know yet will be an ID of its own, and no outside party.
    const isPending = !rule.peer.name.isResolved && formatOf(rule.at.document) === 'show';
    const isPlaceable = !isPending && !finding.isOpenToWorld && !rule.uncertainty && doubt?.type !== 'groupUnknown';
    if (doubt?.type === 'repliesOfGuessedParty') return { summary: `${fact}, but ${why}.`, detail: settle };
    const hints = finding.isOpenToWorld ? narrowing(finding, cause, labels) : isPlaceable ? candidateHint(cause) : [];
    const others = listSome((cause.otherRules ?? []).map(({ traffic }) => describeTraffic(traffic)));
    const more = others && ` Nor are the peers of its rules for ${others}.`;
    return { summary: `${fact}, but ${why}.${more}`, detail: [settle, ...hints] };
  }
  const part = unexplained === undefined ? 'that' : listSome(unexplained.map(describeTraffic)) || 'a part of that';
  const where = carriers
    ? ` The group is on ${carriers}${cause.isOnBalancer ? '' : ", beside the cluster's groups"}.`
    : '';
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
      const why = names
        ? `which group that is cannot be told: it may be ${names}`
        : "that group may not be the cluster's";
      return [why, howToResolve(resources.at(0)?.name.text, at)];
    }
    case 'rangeMayHoldOthers':
      return [
        `${pluralsOf(unwantedParties) || 'other instances'} may be in that range too`,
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
    case 'mayBeVariablesValue':
      return [`that range may be where ${labelOf(doubt.party)} is`, howToGiveAddresses(doubt.party, at)];
    case 'listContentsUnknown':
      return ['these files do not say what the prefix list holds', ADD_LIST_ENTRIES];
    case 'carrierUncertain': {
      const [{ uncertainty, at: place } = { uncertainty: undefined, at }] = carriedBy;
      const advice = uncertainty ? howToSettle(uncertainty, place) : howToResolve(undefined, place);
      return [`it is not certain that the group is on ${carriers}`, advice];
    }
  }
}
