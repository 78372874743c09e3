import type { BlockedFlow, FlowDoubt } from '../analyze/finding';
import { ADD_THE_REST, howToGiveAddresses, RESOLVE_IT } from './advice';
import { describeGap } from './gaps';

/** Why a flow may or may not pass, and what would settle it. */
export function describeDoubt(doubt: FlowDoubt, { far }: BlockedFlow): { why: string; advice: string } {
  switch (doubt.type) {
    case 'rule':
    case 'association':
      return { why: `the ${doubt.type} ${describeGap(doubt.uncertainty)}`, advice: RESOLVE_IT };
    case 'entry':
      return { why: `entry ${doubt.ruleNumber} ${describeGap(doubt.uncertainty)}`, advice: RESOLVE_IT };
    case 'ruleOnUnresolvedGroup':
      return { why: `the rule is on ${doubt.group}, which is not resolved`, advice: RESOLVE_IT };
    case 'peerMayHoldThem': {
      const orPlace = far.cluster.notation === 'flags' ? ` If it is ${far.name}, add it to --role ${far.name}.` : '';
      const advice = doubt.isRange ? howToGiveAddresses(far) : RESOLVE_IT + orPlace;
      return { why: `${doubt.peer} may or may not include those instances`, advice };
    }
    case 'addressesUnknown':
      return { why: 'their addresses are not known', advice: howToGiveAddresses(far) };
    case 'rulesIncomplete':
      return { why: 'not all of its rules are known', advice: ADD_THE_REST };
  }
}
