import type { AclDraft } from './draft';
import { DIRECTION_WORDS, type Overflow } from '../overflow';

export function* aclOverflows({ subnet, claimants, allowances, farEnds }: AclDraft): Generator<Overflow> {
  const { path, quotas } = claimants[0].cluster;
  const limit = quotas.entriesPerAcl - 1;
  for (const direction of ['in', 'out'] as const) {
    const count = allowances[direction].length;
    if (count <= limit) continue;
    const tokenCount = allowances[direction].filter(({ range }) => !range.cidr).length;
    const aboutTokens = ` ${tokenCount} of the entries name tokens, which cannot merge: give their ranges as text.`;
    yield {
      path,
      count,
      limit,
      sites: [...farEnds].sort((a, b) => b.ranges.length - a.ranges.length),
      problem:
        `the network ACL of subnet ${subnet.name} needs ${count} ${DIRECTION_WORDS[direction]} entries, and ` +
        `the quota is ${quotas.entriesPerAcl}, of which AWS's default deny takes one.`,
      waysOut:
        'give fewer ranges, or adjacent ones, which merge, or have AWS raise the quota and set quotas.entriesPerAcl.' +
        (tokenCount > 0 ? aboutTokens : ''),
    };
  }
}
