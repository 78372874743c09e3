import type { Verdict } from '../analyze/check';
import type { Finding } from '../analyze/finding';
import { messageOf } from './finding-text';

export function jsonReport({ judgements, findings, accepted }: Verdict): string {
  // Flags cannot accept a finding.
  const hasFile = judgements.some(({ firewall }) =>
    firewall.clusters.some(({ cluster }) => cluster.notation === 'file'),
  );
  const acceptedFields = accepted.map(({ finding, acceptance: { reason, until = null } }) => ({
    ...fieldsOf(finding),
    reason,
    until,
  }));
  return JSON.stringify(
    { findings: findings.map(fieldsOf), accepted: hasFile ? acceptedFields : undefined },
    undefined,
    2,
  );
}

function fieldsOf(finding: Finding): object {
  const { kind, resources, direction, peer = null, traffic } = finding;
  const { protocol = null, fromPort = null, toPort = null } = traffic ?? {};
  const group = resources.at(0)?.name.text ?? null;
  const way = direction === undefined ? null : { in: 'ingress', out: 'egress' }[direction];
  return { kind, group, direction: way, peer, protocol, fromPort, toPort, message: messageOf(finding) };
}
