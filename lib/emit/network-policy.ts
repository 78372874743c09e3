import { loadYaml } from '../files/yaml';
import { describeCitation } from '../model/matrix';
import type { NamespaceTable, PodFlow } from '../model/namespaces';
import { comment } from './comment';

/** One policy, so that applying it never leaves a moment in which only some of the allowances hold. */
export function renderNetworkPolicy(title: string, { namespace, citation, ingress, egress }: NamespaceTable): string {
  const { dump } = loadYaml();
  const rules = (flows: readonly PodFlow[], end: 'from' | 'to'): string[] =>
    flows
      .flatMap((flow) => [
        comment(`${flow.isVendors ? "Vendor's" : 'Ours'}: ${flow.purpose}`),
        ...dump([ruleOf(flow, end)])
          .trimEnd()
          .split('\n'),
      ])
      .map((line) => `    ${line}`);
  const head = [
    `${title}: what the pods of ${namespace} may send and receive. Written by cluster-firewall.`,
    `"Vendor's" allowances are from ${describeCitation(citation)}`,
    '"Ours" are what the pods need besides. They have not been tried on a cluster.',
    'Git over SSH, a proxy and any other port stay closed: allow them in a second policy.',
  ];
  const policy = {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { name: 'cluster-firewall', namespace },
    spec: { podSelector: {}, policyTypes: ['Ingress', 'Egress'] },
  };
  return [
    ...head.map(comment),
    dump(policy).trimEnd(),
    '  ingress:',
    ...rules(ingress, 'from'),
    '  egress:',
    ...rules(egress, 'to'),
  ].join('\n');
}

function ruleOf({ peer, ports }: PodFlow, end: 'from' | 'to'): object {
  return {
    ...(peer && {
      [end]: [peer === 'own namespace' ? { podSelector: {} } : { namespaceSelector: { matchLabels: peer } }],
    }),
    ...(ports && {
      ports: ports.map(({ _traffic }) => ({ protocol: _traffic.protocol.toUpperCase(), port: _traffic.fromPort })),
    }),
  };
}
