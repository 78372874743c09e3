// Who can reach what, in plain words, and how bad that is.
import type { BlockedFlow, Finding, Service, UnexplainedRule } from '../analyze/finding';
import type { PlacedParty } from '../analyze/placing/placed-firewall';
import { CONTROL_SERVICES, type ControlService } from '../catalog/control-services';
import type { ClusterFlow } from '../model/cluster';
import { unique } from '../model/collections';
import { listSome } from '../model/suggest';
import { covers } from '../model/traffic';
import { inWords, labelOfResource, type Labels, pluralOf } from './labels';

/** The ranks that follow those of the control services. */
const [POD_NETWORK, OTHER_SERVICE, NO_SERVICE] = [0, 1, 2].map((step) => CONTROL_SERVICES.length + step);

/** Orders the findings of one severity: the lower, the worse. */
export function rankOf(finding: Finding): number {
  const { cause } = finding;
  const flows = cause.type === 'blockedFlow' ? flowsOf(cause) : servicesOf(finding).map(({ flow }) => flow);
  const [worst] = cause.type === 'blockedFlow' ? controlAmong(flows) : exposedBy(finding);
  if (worst) return CONTROL_SERVICES.indexOf(worst);
  if (cause.type === 'noPodNetwork' || flows.some(({ purpose }) => /pod network/.test(purpose))) return POD_NETWORK;
  return flows.length > 0 ? OTHER_SERVICE : NO_SERVICE;
}

export function exposesControl(finding: Finding): boolean {
  return exposedBy(finding).length > 0;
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

function cutOff({ parties }: Finding, cause: BlockedFlow): string | undefined {
  const [service] = controlAmong([cause.flow]);
  const source = [cause.far, ...parties].find(({ name }) => name === cause.flow.source);
  return service && source && `${opening(pluralOf(source))} cannot reach ${service.name}.`;
}

function targetOf(finding: Finding): string | undefined {
  const services = servicesOf(finding);
  const exposed = exposedBy(finding);
  if (services.length + exposed.length === 0) return undefined;
  const on = (parties: readonly PlacedParty[]): string =>
    parties.length > 0 ? ` on ${inWords(parties.map(pluralOf))}` : '';
  if (exposed.length === 0) {
    const purposes = unique(services.map(({ flow }) => `"${flow.purpose}"`));
    return `the ports for ${listSome(purposes)}${on(services.map(({ party }) => party))}`;
  }
  const hosts = exposed.map((service) =>
    on(services.filter(({ flow }) => isOf(service, flow)).map(({ party }) => party)),
  );
  const names = inWords(exposed.map(({ name }) => name));
  if (hosts[0] === '') return `the ${exposed.length > 1 ? 'ports' : 'port'} of ${names}`;
  return unique(hosts).length === 1 ? names + hosts[0] : names;
}

function visitorsOf(
  { isOpenToWorld }: Finding,
  { rule: { peer }, unwantedParties = [], unwantedCarriers = [] }: UnexplainedRule,
  labels: Labels,
): { who: string; isPlural: boolean } {
  const name = labels.of(peer.name);
  if (isOpenToWorld) return { who: peer.cidr?.prefix === 0 ? 'anyone' : `anyone in ${name}`, isPlural: false };
  const carriers = unwantedCarriers.map((carrier) => labelOfResource(carrier));
  const known = inWords([...unwantedParties.map(pluralOf), ...(carriers.length > 0 ? [listSome(carriers)] : [])]);
  if (peer.kind === 'group' && unwantedParties.length > 0) return { who: known, isPlural: true };
  const all = peer.kind === 'group' ? `members of ${name}` : `hosts in ${name}`;
  return { who: known ? `${all}, ${known} among them,` : all, isPlural: true };
}

/** A name such as `controlPlane` keeps its spelling. */
function opening(text: string): string {
  return /^[a-z]+( |$)/.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
}

function servicesOf({ cause, direction }: Finding): readonly Service[] {
  if (cause.type === 'openThroughBalancer') return cause.services;
  return cause.type === 'unexplainedRule' && direction === 'in' ? cause.services : [];
}

function flowsOf({ flow, otherFlows = [] }: BlockedFlow): ClusterFlow[] {
  return [flow, ...otherFlows];
}

/** The control services that listen behind the rule. Failing those, the ones whose usual ports it opens. */
function exposedBy(finding: Finding): ControlService[] {
  const { cause, direction } = finding;
  const listening = controlAmong(servicesOf(finding).map(({ flow }) => flow));
  if (listening.length > 0 || cause.type !== 'unexplainedRule' || direction !== 'in') return listening;
  const opened = cause.unexplained?.length ? cause.unexplained : [cause.rule.traffic];
  return CONTROL_SERVICES.filter(({ traffic }) =>
    opened.some((each) => covers(each, { ...traffic, toPort: traffic.fromPort })),
  );
}

function controlAmong(flows: readonly ClusterFlow[]): ControlService[] {
  return CONTROL_SERVICES.filter((service) => flows.some((flow) => isOf(service, flow)));
}

function isOf({ purpose, traffic }: ControlService, flow: ClusterFlow): boolean {
  return purpose.test(flow.purpose) || (flow.protocol === traffic.protocol && flow.fromPort === traffic.fromPort);
}
