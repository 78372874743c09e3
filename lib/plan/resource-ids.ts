// The IDs of the planned resources. A new ID replaces a deployed resource, so none of this may ever change.
import type { AclEntry, AclPlan, GroupRule, Value } from './types';

/** How much of a group's or a subnet's name goes into an ID. */
const LONGEST_LABEL = 80;

/** How one deployment engine names resources. */
export interface ResourceIds {
  rule(groupId: Value, rule: GroupRule): string;
  acl(plan: AclPlan): string;
  aclAssociation(plan: AclPlan): string;
}

/** CloudFormation's logical IDs. */
export const LOGICAL_IDS = resourceIds(
  (words) => words.map(capitalized).join(''),
  (key) => key.replace(/[^A-Za-z0-9]/g, ''),
);

/** Terraform's resource names: the last part of each address. */
export const TERRAFORM_NAMES = resourceIds(
  (words) => words.join('_').replace(/^\d/, '_$&'),
  (key) => (key.replace(/\baws_\w+\.|\.id\b/g, ' ').match(/[A-Za-z0-9]+/g) ?? []).join('_'),
);

/**
 * An entry's ID is made of its direction and rule number. With any other ID, CloudFormation could create a new entry
 * while an old one still has the same number.
 */
export function aclEntryLogicalId(aclLogicalId: string, { direction, ruleNumber }: AclEntry): string {
  return `${aclLogicalId}${capitalized(direction)}${ruleNumber}`;
}

function resourceIds(join: (words: readonly string[]) => string, label: (key: string) => string): ResourceIds {
  const labelOf = ({ key }: Value): string => label(key).slice(0, LONGEST_LABEL);
  const acl = ({ subnetId, idWord }: AclPlan): string => join(['acl', labelOf(subnetId), idWord]);
  return {
    rule: (groupId, { idWords }) => join([labelOf(groupId), ...idWords]),
    acl,
    aclAssociation: (plan) => join([acl(plan), 'association']),
  };
}

function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
