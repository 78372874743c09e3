// What cannot be told of a network ACL, and what was assumed of one, in words.
import type { AclInDoubt, AclUnknown, Finding, Note } from '../analyze/finding';
import type { PlacedParty } from '../analyze/placing/placed-firewall';
import { labelOf } from '../model/firewall';
import { listSome } from '../model/suggest';
import { howToAddSubnets, howToGiveSubnetRange } from './advice';
import { describeGap } from './gaps';
import { inWords, type Labels } from './labels';
import { type FindingText, subjectOf } from './phrases';
import { howToResolve, howToSettle } from './unresolved';

type WideRange = Extract<AclUnknown, { type: 'rolesMayBeInSubnet' }>['wideRanges'][number];

export function describeAclUnknown(finding: Finding, cause: AclUnknown, labels: Labels): FindingText {
  if (cause.type === 'aclInDoubt') return describeAclInDoubt(finding, cause, labels);
  const { parties, at } = finding;
  const subject = subjectOf(finding);
  const subnets = subnetsText([cause.subnet, ...('otherSubnets' in cause ? cause.otherSubnets : [])], labels);
  switch (cause.type) {
    case 'subnetRangeUnknown':
      return {
        summary: `${subject} filters ${subnets}, a range of which is not known.`,
        detail: howToGiveSubnetRange(at),
      };
    case 'rolesMayBeInSubnet': {
      const others = parties.filter((party) => !cause.wideRanges.some((wide) => wide.party === party));
      const advice = [
        ...cause.wideRanges.map(howToNarrow),
        ...(others.length > 0 ? [howToAddSubnets(others)] : []),
        ...(cause.hasRange ? [] : [howToGiveSubnetRange(at)]),
      ];
      return {
        summary: `${subject} filters ${subnets}, which may or may not hold instances of ${parties.map(labelOf).join(', ')}.`,
        detail: advice.join(' '),
      };
    }
    case 'changedAcl':
      return {
        summary:
          `A construct wrote the entries of ${subject}, which filters ${subnets}, but they are not all that it writes ` +
          'for any roles. An entry may have been removed.',
        detail: `${howToAddSubnets(parties)} The report then names the flows that are blocked.`,
      };
  }
}

export function describeAssumedAclRoles({ homes }: Extract<Note, { type: 'assumedAclRoles' }>, labels: Labels): string {
  const assumed = homes.map(({ acls, roles, isAnyOf }) => {
    const names = listSome(acls.map(({ name }) => labels.of(name)));
    return `${roles.map(labelOf).join(isAnyOf ? ' or ' : ' and ')} behind ${names}`;
  });
  return (
    `Assumed from the entries that a construct wrote: ${assumed.join('; ')}; and no role in a range that they do not name. ` +
    "To have nothing assumed, add each role's subnets to its --role, and describe-subnets if these files lack the subnets."
  );
}

function describeAclInDoubt(finding: Finding, { subnets, reason }: AclInDoubt, labels: Labels): FindingText {
  const { parties, resources, at } = finding;
  const where = `${subnets.length > 0 ? subnetsText(subnets, labels) : 'the subnets'} of ${listOf(parties)}`;
  const acl = resources.map(({ name }) => labels.of(name)).join();
  switch (reason.type) {
    case 'subnet':
      return {
        summary: `The ACL of ${where} is not certain: ${subnets.length > 1 ? 'each' : 'the'} subnet ${describeGap(reason.gap)}.`,
        detail: howToSettle(reason.gap, at),
      };
    case 'association':
      return {
        summary: `The ACL of ${where} is not certain: its association ${describeGap(reason.uncertainty)}.`,
        detail: howToSettle(reason.uncertainty, at),
      };
    case 'strayEntries':
      return {
        summary: `There are entries on ${acl}, which these files do not describe, and which may be the ACL of ${where}.`,
        detail: resources[0].name.isResolved
          ? 'Add the file that has the ACL, or check what is deployed instead.'
          : howToResolve(resources[0].name.text, at),
      };
    case 'defaultAcl':
      return {
        summary: `${acl}, the default ACL of ${labels.of(reason.vpc)}, does not allow everything, and may filter ${where}.`,
        detail: subnets.length > 0 ? 'Add the file that has the subnets.' : howToAddSubnets(parties),
      };
  }
}

function howToNarrow({ party, range, holds }: WideRange): string {
  const around = holds.length > 0 ? `a subnet of ${listOf(holds)}` : 'a subnet';
  return (
    `The range ${range.text} of ${labelOf(party)} is wider than ${around}, and an ACL applies subnet by subnet. ` +
    `In place of that range, give the subnets that ${labelOf(party)} is in.`
  );
}

function subnetsText(subnets: readonly string[], labels: Labels): string {
  return `the ${subnets.length > 1 ? 'subnets' : 'subnet'} ${listSome(subnets.map((subnet) => labels.of(subnet)))}`;
}

function listOf(parties: readonly PlacedParty[]): string {
  return inWords(parties.map(labelOf));
}
