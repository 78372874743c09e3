// Who can reach what, in plain words, and how bad that is.
import type { BlockedFlow, Finding, Service, UnexplainedRule } from '../analyze/finding';
import { packetsOf } from '../analyze/packets';
import type { PlacedParty } from '../analyze/placing/placed-firewall';
import { CONTROL_SERVICES, type ControlService } from '../catalog/control-services';
import type { ClusterFlow } from '../model/cluster';
import { unique } from '../model/collections';
import { overlap } from '../model/spans';
import { listSome } from '../model/suggest';
import { ALL_TRAFFIC, covers, type Traffic } from '../model/traffic';
import { inWords, labelOfResource, type Labels, pluralsOf } from './labels';

/** The ranks that follow those of the control services. */
const [POD_NETWORK, OTHER_SERVICE, NO_SERVICE] = [0, 1, 2].map((step) => CONTROL_SERVICES.length + step);

/** Orders the findings of one severity: the lower, the worse. */
export function rankOf(finding: Finding): number {
  const { cause } = finding;
  const flows = cause.type === 'blockedFlow' ? flowsOf(cause) : servicesOf(finding).map(({ flow }) => flow);
  const [worst] = cause.type === 'blockedFlow' ? controlAmong(flows, finding) : exposedBy(finding);
  if (worst) return CONTROL_SERVICES.indexOf(worst);
  if (cause.type === 'noPodNetwork' || flows.some(({ purpose }) => /pod network/.test(purpose))) return POD_NETWORK;
  return flows.length > 0 ? OTHER_SERVICE : NO_SERVICE;
}

/** The control services that listen behind the rule. Failing those, the ones whose usual ports it opens. */
export function exposedBy(finding: Finding): ControlService[] {
  const { cause, direction } = finding;
  const flows = servicesOf(finding).map(({ flow }) => flow);
  const listening = controlAmong(flows, finding);
  if (listening.length > 0 || cause.type !== 'unexplainedRule' || direction !== 'in' || cause.isOnBalancer)
    return listening;
  // A wide range is not meant for a service, and one that the table has elsewhere does not listen on its usual port.
  const isMeant = ({ traffic, purpose }: ControlService): boolean =>
    covers(traffic, cause.rule.traffic) &&
    !finding.parties.some(({ cluster }) => cluster.flows.some((flow) => purpose.test(flow.purpose)));
  return candidatesFor(finding).filter(
    (service) =>
      (service.isOnAnyHost || isMeant(service)) && trafficsOf(finding).some((each) => hasMainPort(each, service)),
  );
}

/** `Agents reach etcd on servers.` Gives nothing if no known service is concerned. */
export function impactOf(finding: Finding, labels: Labels): string | undefined {
  const { cause, kind } = finding;
  if (cause.type === 'blockedFlow') return kind === 'missing' ? cutOff(finding, cause) : undefined;
  const what = targetOf(finding);
  if (what === undefined) return undefined;
  if (cause.type !== 'unexplainedRule')
    return `Anyone ${kind === 'unknown' ? 'may reach' : 'reaches'} ${what} through the balancer.`;

  const { who, isPlural } = visitorsOf(finding, cause, labels);
  const isSure = kind !== 'unknown';
  // Behind an ACL there are still the security groups.
  if ('ruleNumber' in cause.rule) return `The ACL ${isSure ? 'lets' : 'may let'} ${who} through to ${what}.`;
  const verb = isSure ? (isPlural ? 'reach' : 'reaches') : 'may reach';
  return `${opening(who)} ${verb} ${what}${cause.isOnBalancer ? ' through the balancer' : ''}.`;
}

function cutOff(finding: Finding, cause: BlockedFlow): string | undefined {
  const { flow, far, isReply } = cause;
  const [service] = isReply ? [] : controlAmong([flow], finding);
  const { cluster } = far;
  const sources = flowsOf(cause)
    .filter((each) => each === flow || (each.purpose === flow.purpose && cluster.flows.includes(each)))
    .map(({ source: name }) => ({ cluster, name, isRole: cluster.table.platform.roles.includes(name) }));
  return service && `${opening(pluralsOf(sources))} cannot reach ${service.name}.`;
}

function targetOf(finding: Finding): string | undefined {
  const services = servicesOf(finding);
  const exposed = exposedBy(finding);
  if (services.length + exposed.length === 0) return undefined;
  const on = (some: readonly Service[]): string =>
    some.length > 0 ? ` on ${onlyCarriersOf(finding) || pluralsOf(some.map(({ party }) => party))}` : '';
  if (exposed.length === 0) {
    // Nothing listens for an option that is off.
    const listening = services.filter(({ flow }) => !('needs' in flow));
    const purposes = unique(listening.map(({ flow }) => `"${flow.purpose}"`));
    return purposes.length > 0 ? `the ports for ${listSome(purposes)}${on(listening)}` : undefined;
  }
  const names = exposed.map(({ name }) => name);
  const hosts = exposed.map((service) => on(services.filter(({ flow }) => isOf(service, flow, finding))));
  if (hosts[0] === '') return `the ${names.length > 1 ? 'ports' : 'port'} of ${inWords(names)}`;
  if (opensEveryPort(finding)) return `every port${on(services)}, including ${inWords(names)}`;
  return inWords(names) + (unique(hosts).length === 1 ? hosts[0] : '');
}

/** A further group opens only the instances that have it, which may be a bastion among the nodes. */
function onlyCarriersOf({ cause }: Finding): string {
  const carriers =
    cause.type === 'unexplainedRule' && !cause.isOnBalancer ? (cause.carriedBy ?? cause.onlyOn ?? []) : [];
  return listSome(carriers.map((carrier) => labelOfResource(carrier)));
}

/** An earlier entry of an ACL may deny some, and a balancer passes on only what it listens to. */
function opensEveryPort({ cause, traffic }: Finding): boolean {
  const isOnInstance = cause.type === 'unexplainedRule' && !cause.isOnBalancer && !('ruleNumber' in cause.rule);
  return isOnInstance && traffic?.protocol === ALL_TRAFFIC.protocol;
}

function visitorsOf(finding: Finding, cause: UnexplainedRule, labels: Labels): { who: string; isPlural: boolean } {
  const {
    rule: { peer },
    unwantedParties = [],
    unwantedCarriers = [],
  } = cause;
  const name = labels.of(peer.name);
  if (finding.isOpenToWorld) return { who: peer.cidr?.prefix === 0 ? 'anyone' : `anyone in ${name}`, isPlural: false };
  // Servers may use etcd, so of a rule that allows all nodes everything, the news is that agents reach it.
  const [worst] = exposedBy(finding);
  const gains = worst ? servicesOf(finding).filter(({ flow }) => isOf(worst, flow, finding)) : [];
  const intruders = partiesNamedBy(cause).filter((party) => gains.some((service) => !mayUse(party, service)));
  if (intruders.length > 0) return { who: pluralsOf(intruders), isPlural: true };
  const carriers = unwantedCarriers.map((carrier) => labelOfResource(carrier));
  const known = [pluralsOf(unwantedParties), listSome(carriers)].filter(Boolean).join(', ');
  if (peer.kind === 'group' && unwantedParties.length > 0) return { who: known, isPlural: true };
  const all = peer.kind === 'group' ? `members of ${name}` : `hosts in ${name}`;
  return { who: known ? `${all} (such as ${known})` : all, isPlural: true };
}

/** A name such as `controlPlane` keeps its spelling. */
function opening(text: string): string {
  return /^[a-z]+(,? |$)/.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
}

function servicesOf({ cause, direction }: Finding): readonly Service[] {
  if (cause.type === 'openThroughBalancer') return cause.services;
  if (cause.type !== 'unexplainedRule' || direction !== 'in') return [];
  const visitors = partiesNamedBy(cause);
  return cause.services.filter((service) => visitors.length === 0 || visitors.some((each) => !mayUse(each, service)));
}

/** Those that have the group which the rule names, unless somebody else has it too. */
function partiesNamedBy({ rule, unwantedParties = [], unwantedCarriers }: UnexplainedRule): readonly PlacedParty[] {
  return rule.peer.kind === 'group' && !unwantedCarriers ? unwantedParties : [];
}

function mayUse({ cluster, name }: PlacedParty, { party, flow }: Service): boolean {
  return (
    cluster === party.cluster &&
    cluster.flows.some((each) => each.source === name && each.destination === party.name && covers(each, flow))
  );
}

function flowsOf({ flow, otherFlows = [] }: BlockedFlow): ClusterFlow[] {
  return [flow, ...otherFlows];
}

/** What is blocked, or what is allowed for no reason. */
function trafficsOf({ cause, traffic = ALL_TRAFFIC }: Finding): readonly Traffic[] {
  return cause.type === 'unexplainedRule' && cause.unexplained?.length ? cause.unexplained : [traffic];
}

/** A user's own matrix may be of any product, so its ports say nothing of Kubernetes. */
function candidatesFor({ parties }: Finding): readonly ControlService[] {
  const isMatrix = parties.length > 0 && parties.every(({ cluster }) => !cluster.table.platform.construct);
  return CONTROL_SERVICES.filter(({ isOnAnyHost }) => !isMatrix || isOnAnyHost);
}

function controlAmong(flows: readonly ClusterFlow[], finding: Finding): ControlService[] {
  return candidatesFor(finding).filter((service) => flows.some((flow) => isOf(service, flow, finding)));
}

function isOf(service: ControlService, flow: ClusterFlow, finding: Finding): boolean {
  const { purpose, traffic } = service;
  const isNamed =
    purpose.test(flow.purpose) || (flow.protocol === traffic.protocol && flow.fromPort === traffic.fromPort);
  // A vendor's row may have other components' ports beside the service's own.
  const hasMore = hasMainPort(flow, service) && !covers(traffic, flow);
  return isNamed && (!hasMore || trafficsOf(finding).some((each) => overlap(packetsOf(each), packetsOf(traffic))));
}

function hasMainPort(outer: Traffic, { traffic }: ControlService): boolean {
  return covers(outer, { ...traffic, toPort: traffic.fromPort });
}
