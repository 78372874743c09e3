// How much a rule says of a flow.
import { isWorldwide, packetsOf } from '../analyze/packets';
import { ETCD, GENEVE, HTTP, HTTPS, KUBELET, KUBERNETES_API, LINUX_VXLAN, VXLAN } from '../catalog/common';
import type { Rule, SecurityGroup } from '../inventory/inventory';
import type { Flow } from '../model/flow';
import { ruleDescription } from '../model/description';
import { without } from '../model/spans';
import { ALL_TRAFFIC, covers, hasPorts, type Traffic } from '../model/traffic';
import { OWN_PORTS } from './signs';

/** Nodes listen on these, and no load balancer does. */
export const NODE_TRAFFIC = [KUBELET, ETCD, VXLAN, LINUX_VXLAN, GENEVE].map(({ _traffic }) => _traffic);
export const API_TRAFFIC = KUBERNETES_API._traffic;
/** A group that takes one of these is on a control plane, or in front of one. */
export const CONTROL_TRAFFIC = [KUBERNETES_API, ...Object.values(OWN_PORTS).flat()].map(({ _traffic }) => _traffic);
export const WEB_TRAFFIC = [HTTP._traffic, HTTPS._traffic];

/** A rule with more ports than this was not written for any one of them. */
const MOST_PORTS_OF_ONE_PURPOSE = 16;

const LIKENESS = { described: 1.25, same: 1, wider: 0.75, part: 0.5, none: 0 };

/** Above zero if the rule looks written for the flow. A rule for all traffic allows every flow, and suggests none. */
export function likeness(rule: Rule, flow: Traffic & Partial<Pick<Flow, 'purpose'>>): number {
  const { traffic } = rule;
  const [isWider, isPart] = [covers(traffic, flow), covers(flow, traffic)];
  if (isWider && isPart && isDescribedAs(rule, flow)) return LIKENESS.described;
  if (traffic.protocol === ALL_TRAFFIC.protocol || flow.protocol === ALL_TRAFFIC.protocol) return LIKENESS.none;
  if (isPart) return isWider ? LIKENESS.same : LIKENESS.part;
  const isNarrow = !hasPorts(traffic) || traffic.toPort - traffic.fromPort < MOST_PORTS_OF_ONE_PURPOSE;
  return isWider && isNarrow ? LIKENESS.wider : LIKENESS.none;
}

export function isAbout(rule: Rule, ...traffics: readonly Traffic[]): boolean {
  return traffics.some((traffic) => likeness(rule, traffic) > 0);
}

/** A construct describes each rule by its flow's purpose. */
export function isDescribedAs({ description }: Rule, { purpose }: Partial<Pick<Flow, 'purpose'>>): boolean {
  return description !== undefined && purpose !== undefined && description === ruleDescription(purpose);
}

/** Whether the rules together have all of its ports, whatever their peers. */
export function allowAll(rules: readonly Rule[], traffic: Traffic): boolean {
  if (rules.some((rule) => covers(rule.traffic, traffic))) return true;
  const parts = rules.filter((rule) => rule.traffic.protocol === traffic.protocol);
  return parts.reduce((rest, rule) => without(rest, [packetsOf(rule.traffic)]), [packetsOf(traffic)]).length === 0;
}

export function isOpenToWorld({ peer }: Rule): boolean {
  return isWorldwide(peer.cidr);
}

export function isOpenBeyondWeb(group: SecurityGroup): boolean {
  return inboundOf(group).some((rule) => isOpenToWorld(rule) && !WEB_TRAFFIC.some((web) => covers(web, rule.traffic)));
}

export function inboundOf({ rules }: SecurityGroup): Rule[] {
  return rules.filter(({ direction }) => direction === 'in');
}

/** The port alone will not do: Jenkins has that of Talos. */
export function hasOwnPortBesideApi(group: SecurityGroup): boolean {
  const rules = inboundOf(group);
  return (
    rules.some((rule) => isAbout(rule, ...CONTROL_TRAFFIC)) &&
    rules.some(({ traffic, peer }) => covers(traffic, API_TRAFFIC) && peer.name.key === group.name.key)
  );
}
