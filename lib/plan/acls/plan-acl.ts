import type { AclDraft } from './draft';
import { numberEntries } from './rule-numbers';
import { tagsOf } from '../agreement';
import { fingerprint } from '../identity';
import type { AclPlan } from '../types';

export function planAcl({ subnet, claimants, allowances }: AclDraft, vpcId: string): AclPlan {
  return {
    idWord: `x${fingerprint(subnet.id.key)}`,
    subnetId: subnet.id,
    vpcId,
    entries: [...numberEntries('in', allowances.in), ...numberEntries('out', allowances.out)],
    tags: tagsOf(claimants),
  };
}
