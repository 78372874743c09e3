// Why the files do not show everything, in words.
import type { FileGap, Gap } from '../inventory/uncertainty';
import { listSome } from '../model/suggest';

/** It follows the name of a rule, an entry, an association, a security group or an ACL. */
export function describeGap(gap: Gap): string {
  switch (gap.kind) {
    case 'condition':
      return gap.parameters?.length
        ? `depends on the condition ${gap.name}, and so on the value of ${listSome(gap.parameters)}`
        : `depends on the condition ${gap.name}`;
    case 'severalPeers':
      return 'names several peers, of which CloudFormation takes one at most';
    case 'repeated':
      return `depends on a ${gap.name}`;
    case 'ignoredChanges':
      return `has ${gap.name} in ignore_changes, so what is deployed may differ`;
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
    case 'notUnderstood':
      return `is used by ${gap.name} (${gap.type}), and what that does with it is not known`;
    case 'unknownProperty':
      return `depends on ${gap.property} in ${gap.name}, which is not a known property of ${gap.type}`;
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
    case 'notUnderstood':
      return {
        summary: `${gap.name} (${gap.type}) in ${file} may change security groups or ACLs in a way that is not known.`,
        detail: 'Check what is deployed instead.',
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
