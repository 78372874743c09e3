import type { AclDraft } from './draft';
import { numberEntries } from './rule-numbers';
import { tagsOf } from '../agreement';
import { fingerprint } from '../identity';
import type { AclPlan } from '../types';

export function planAcl({ subnet, owners, entries, reasons }: AclDraft, vpcId: string): AclPlan {
  return {
    idWord: `x${fingerprint(subnet.id.key)}`,
    subnetId: subnet.id,
    vpcId,
    users: owners.map(({ cluster }) => cluster.path),
    entries: [...numberEntries('in', entries.in), ...numberEntries('out', entries.out)],
    reasons,
    tags: tagsOf(owners),
  };
}
