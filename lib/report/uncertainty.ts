// Why something cannot be told, in words.
import type { BlockedFlow, FlowDoubt } from '../analyze/finding';
import type { FileGap, Gap } from '../inventory/uncertainty';
import { ADD_THE_REST, howToGiveAddresses, RESOLVE_IT } from './advice';

/** It follows the name of a rule, an entry, an association, a security group or an ACL. */
export function describeGap(gap: Gap): string {
  switch (gap.kind) {
    case 'condition':
      return `depends on the condition ${gap.name}`;
    case 'repeated':
      return `depends on a ${gap.name}`;
    case 'unresolvedValue':
      return `depends on ${gap.name}, which is not resolved`;
    case 'allowAllMayBeDropped':
      return 'allows all outbound traffic, and CloudFormation may remove such a rule beside a separate outbound rule';
    case 'secondAcl':
      return `conflicts with another one, to ${gap.name}`;
    case 'nestedStack':
      return `is passed to the nested stack ${gap.name}, which may add rules`;
    case 'module':
      return `is passed to the module ${gap.name}, which may add rules`;
    case 'unresolvedRules':
      return `takes rules from ${gap.name}, which is not resolved`;
    case 'dynamicBlock':
      return 'has a dynamic block';
    case 'onlyReferredTo':
      return 'is not described in these files, so it may have more rules';
    case 'missingList':
      return `has no ${gap.name} in ${gap.file}`;
  }
}

export function describeFileGap(gap: FileGap): { summary: string; detail: string } {
  const file = gap.at.source.name;
  switch (gap.kind) {
    case 'macro':
      return {
        summary: `${gap.at.where} makes resources that the template does not list.`,
        detail: 'Check the processed template, or what is deployed.',
      };
    case 'targetedPlan':
      return { summary: `${file} is a plan of some resources only.`, detail: 'Plan again without -target.' };
    case 'missingPages':
      return {
        summary: `${file} has a NextToken, so pages of ${gap.list} are missing.`,
        detail: 'Run the command again without --max-items, --max-results or --no-paginate.',
      };
  }
}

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
