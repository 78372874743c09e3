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

/** Whether no plugin is chosen, and the rule allows what one of them needs between the nodes. */
export function mayCarryUnknownPlugin(finding: Finding, cause: UnexplainedRule): boolean {
  const cluster = clusterBehind(finding, cause);
  return !!cluster && lacksPlugin(cluster) && pluginFlowsOf(cluster).some((flow) => covers(cause.rule.traffic, flow));
}

export function podNetworkWarning(finding: Finding, cause: UnexplainedRule): string[] {
  const cluster = clusterBehind(finding, cause);
  if (!cluster) return [];
  if (mayCarryUnknownPlugin(finding, cause))
    return [
      `No network plugin is chosen, so the pod network may depend on this rule. Set ${describeOptions(cluster, { [PLUGIN]: 'NAME' })} and check again before you change it.`,
    ];
  return cause.rule.traffic.protocol === ALL_TRAFFIC.protocol && cause.options.some(isOfPodNetwork)
    ? [
        `If pods are routed without a tunnel, or by another plugin, they depend on this rule. Make sure that ${PLUGIN} and ${ENCAPSULATION} are set as the cluster has them.`,
      ]
    : [];
}

/** Gives nothing unless there may be nodes at both ends of the rule. */
function clusterBehind({ parties }: Finding, { rule, unwantedParties }: UnexplainedRule): Cluster | undefined {
  const mayHoldNodes = rule.peer.kind !== 'group' || unwantedParties?.some(({ isRole }) => isRole);
  return mayHoldNodes ? parties.find(({ isRole }) => isRole)?.cluster : undefined;
}

function pluginFlowsOf(cluster: Cluster): readonly DisabledFlow[] {
  const flows = PLUGIN_FLOWS.get(cluster) ?? cluster.table.disabledFlows().filter(({ needs }) => PLUGIN in needs);
  PLUGIN_FLOWS.set(cluster, flows);
  return flows;
}
