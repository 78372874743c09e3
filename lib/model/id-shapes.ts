// What AWS's IDs look like.
import { fail, quote } from './errors';
import type { Origin } from './origin';

export interface IdShape {
  readonly what: string;
  readonly pattern: RegExp;
  readonly example: string;
}

export const GROUP_ID: IdShape = { what: 'security group ID', pattern: /^sg-[\w-]+$/, example: 'sg-0a1b2c3d' };
export const LIST_ID: IdShape = { what: 'prefix list ID', pattern: /^pl-[\w-]+$/, example: 'pl-0a1b2c3d' };
export const VPC_ID: IdShape = { what: 'VPC ID', pattern: /^vpc-[\w-]+$/, example: 'vpc-0a1b2c3d' };
export const SUBNET_ID: IdShape = { what: 'subnet ID', pattern: /^subnet-[\w-]+$/, example: 'subnet-0a1b2c3d' };
export const ACCOUNT_ID: IdShape = { what: 'account ID', pattern: /^\d{12}$/, example: '111122223333' };

/** `otherWays` goes after the example in the error. */
export function readId(
  where: string | Origin,
  text: string,
  { what, pattern, example }: IdShape,
  otherWays = '',
): string {
  if (pattern.test(text.trim())) return text.trim();
  return fail('bad-hosts', where, `${quote(text)} is not a valid ${what}. Give one such as '${example}'${otherWays}.`);
}
