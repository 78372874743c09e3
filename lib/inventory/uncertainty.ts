// Why the files do not settle something. report/ puts these into words.
import type { Field } from '../files/field';

/** Why a rule, an ACL entry or an association may not be deployed as it reads. */
export type Uncertainty =
  /** The values of `parameters` would settle it. */
  | { readonly kind: 'condition'; readonly name: string; readonly parameters?: readonly string[] }
  /** A template's rule names more than the one peer that it may have. */
  | { readonly kind: 'severalPeers' }
  | { readonly kind: 'repeated'; readonly name: 'count' | 'for_each' }
  /** Terraform's `ignore_changes` has this argument. */
  | { readonly kind: 'ignoredChanges'; readonly name: string }
  | { readonly kind: 'unresolvedValue'; readonly name: string }
  /** CloudFormation may drop an inline allow-all beside a separate egress rule. */
  | { readonly kind: 'allowAllMayBeDropped' }
  /** The subnet is associated with a second ACL too. */
  | { readonly kind: 'secondAcl'; readonly name: string };

/** Why the files may not show all rules of a security group or an ACL. */
export type Gap =
  | Uncertainty
  | { readonly kind: 'nestedStack' | 'module' | 'unresolvedRules'; readonly name: string }
  /** `name`, a resource or a value of this `type`, refers to it, and what that does is not known. */
  | { readonly kind: 'notUnderstood'; readonly name: string; readonly type: string }
  | { readonly kind: 'unknownProperty'; readonly name: string; readonly type: string; readonly property: string }
  | { readonly kind: 'dynamicBlock' | 'onlyReferredTo' }
  | { readonly kind: 'missingList'; readonly name: string; readonly file: string };

/** Why a whole file may lack resources. */
export type FileGap = { readonly at: Field } & (
  | { readonly kind: 'macro' | 'targetedPlan' }
  | { readonly kind: 'missingPages'; readonly list: string }
  /** `name`, a resource or a module of this `type`, may change any group or ACL. */
  | { readonly kind: 'notUnderstood'; readonly name: string; readonly type: string }
);
