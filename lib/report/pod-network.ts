// A rule that no flow explains may still carry the pods' traffic, if the check was not told how that travels.
import type { Finding, UnexplainedRule } from '../analyze/finding';
import type { Cluster } from '../model/cluster';
import type { DisabledFlow } from '../model/table';
import { ALL_TRAFFIC, covers } from '../model/traffic';
import { describeOptions } from './advice';

const [PLUGIN, ENCAPSULATION] = ['cni', 'encapsulation'];

/** They take long to work out. */
const PLUGIN_FLOWS = new WeakMap<Cluster, readonly DisabledFlow[]>();

export function isOfPodNetwork(needs: DisabledFlow['needs']): boolean {
  return PLUGIN in needs || ENCAPSULATION in needs;
}

/** Whether the table has no default plugin, and none was chosen. */
export function lacksPlugin({ table, acknowledged }: Cluster): boolean {
  return (
    !table.options.has(PLUGIN) &&
    !acknowledged.includes('cluster-firewall:undecided-option') &&
    table.editions[0].options.some(({ name, ifUnset }) => name === PLUGIN && ifUnset)
  );
}

export function podNetworkWarning({ parties }: Finding, { rule, options, unwantedParties }: UnexplainedRule): string[] {
  const cluster = parties.find(({ isRole }) => isRole)?.cluster;
  const mayHoldNodes = rule.peer.kind !== 'group' || unwantedParties?.some(({ isRole }) => isRole);
  if (!cluster || !mayHoldNodes) return [];
  if (lacksPlugin(cluster) && pluginFlowsOf(cluster).some((flow) => covers(rule.traffic, flow)))
    return [
      `No network plugin is chosen, so the pod network may depend on this rule. Set ${describeOptions(cluster, { [PLUGIN]: 'NAME' })} and check again before you change it.`,
    ];
  return rule.traffic.protocol === ALL_TRAFFIC.protocol && options.some(isOfPodNetwork)
    ? [
        `If pods are routed without a tunnel, or by another plugin, they depend on this rule. Make sure that ${PLUGIN} and ${ENCAPSULATION} are set as the cluster has them.`,
      ]
    : [];
}

function pluginFlowsOf(cluster: Cluster): readonly DisabledFlow[] {
  const flows = PLUGIN_FLOWS.get(cluster) ?? cluster.table.disabledFlows().filter(({ needs }) => PLUGIN in needs);
  PLUGIN_FLOWS.set(cluster, flows);
  return flows;
}
