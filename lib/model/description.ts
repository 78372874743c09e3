/** EC2's limit for names and descriptions. */
export const LONGEST_TEXT = 255;

export const ROLE_TAG = 'cluster-firewall:role';

/** EC2's 50, less the role's. */
export const MOST_TAGS = 49;

/** Some kinds of rule do not take the `&` that groups do. */
const NOT_FOR_RULES = /[^a-zA-Z0-9._\-:/()#,@[\]+=;{}!$*]+/g;

/** A purpose as EC2 takes it for a rule's description. It is prose, so it is made to fit and not refused. */
export function ruleDescription(purpose: string): string {
  const withoutAccents = purpose.normalize('NFKD').replace(/\p{M}/gu, '');
  // A doubled brace could start one of CloudFormation's dynamic references.
  const fitted = withoutAccents
    .replace(/&/g, ' and ')
    .replace(NOT_FOR_RULES, ' ')
    .replace(/\{(?=\{)/g, '{ ');
  return fitted.trim().slice(0, LONGEST_TEXT).trimEnd();
}

export const GROUP_MARK = ' (cluster-firewall)';

/** A new description replaces a deployed group, so this text never changes and holds no version or path. */
export function groupDescription(platformName: string, role: string): string {
  return `${platformName} ${role}${GROUP_MARK}`;
}
