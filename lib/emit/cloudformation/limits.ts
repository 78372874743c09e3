// CloudFormation's quotas for one template.
import { fail } from '../../model/errors';
import { listSome } from '../../model/suggest';

const MOST_RESOURCES = 500;
const MOST_PARAMETERS_OR_OUTPUTS = 200;
const MOST_BYTES = 1_000_000;
const MOST_BYTES_WITHOUT_S3 = 51_200;

const SPLIT =
  'Split the firewall file: move some entries to a second file, and render that into a folder and a stack of its own. ' +
  'Choose entries that are not deployed yet, because their groups are made anew. Entries that share a subnet must ' +
  'stay together, and so must two that need the same rule on one group. Where an entry named a role of the other ' +
  "file, such as prod.agent, write { group: $ProdAgent, allowAllOutbound: BOOLEAN } with prod's setting, and give " +
  "that parameter the other stack's output.";
const SHRINK =
  'Each rule and each ACL entry is a resource. Shorten long lists of CIDRs with covering or a prefix list, give the ' +
  'roles fewer subnets, turn networkAcls off, or use "render terraform", which has no such limit.';

export interface TemplateSize {
  /** How many resources are listed under each cluster. */
  readonly resources: ReadonlyMap<string, number>;
  readonly parameters: number;
  readonly outputs: number;
  readonly text: string;
}

export function refuseOversizedTemplate({ resources, parameters, outputs, text }: TemplateSize): void {
  const shares = [...resources].sort(([, a], [, b]) => b - a);
  const total = shares.reduce((sum, [, count]) => sum + count, 0);
  const [[largest, most]] = shares;
  const limits = [
    { what: 'resources', count: total, limit: MOST_RESOURCES },
    { what: 'parameters', count: parameters, limit: MOST_PARAMETERS_OR_OUTPUTS },
    { what: 'outputs', count: outputs, limit: MOST_PARAMETERS_OR_OUTPUTS },
    { what: 'bytes', count: Buffer.byteLength(text), limit: MOST_BYTES },
  ];
  const over = limits.find(({ count, limit }) => count > limit);
  if (!over) return;
  const byCluster = `Resources by cluster: ${listSome(shares.map((share) => share.join(': ')))}.`;
  const wayOut = most > MOST_RESOURCES || shares.length === 1 ? `${largest} is too large by itself. ${SHRINK}` : SPLIT;
  const problem = `the template would have ${over.count} ${over.what}, and CloudFormation takes ${over.limit}.`;
  fail('too-many-resources', largest, `${problem} ${byCluster} ${wayOut}`);
}

export function needsS3(text: string): boolean {
  return Buffer.byteLength(text) > MOST_BYTES_WITHOUT_S3;
}
