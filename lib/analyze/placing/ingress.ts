// Ingress on the web's ports is the one thing that may be taken to be meant for everybody.
import { HTTP, HTTPS } from '../../catalog/common';
import type { Rule } from '../../inventory/inventory';
import { covers } from '../../model/traffic';
import { packetsOf } from '../packets';
import { type FlowEnd, type PlacedParty, touches } from './placed-firewall';

type NamedParty = Pick<PlacedParty, 'cluster' | 'name'>;

const WEB = [HTTP._traffic, HTTPS._traffic];
/** Every table names its parties alike: by what they call. */
const OF_INGRESS = /ingress|^workloadClients$/i;
const OF_SERVICES = /^(nodePortClients|serviceLoadBalancer)$/;
const OF_MANAGEMENT = /^(api|ui)([A-Z]|$)|Api[A-Z]/;

/** A user's matrix has names of its own, so there any party counts but the API's. */
export function isIngress({ cluster, name }: NamedParty): boolean {
  return cluster.table.platform.construct ? OF_INGRESS.test(name) : !OF_MANAGEMENT.test(name);
}

/** Whether it calls the cluster's workloads, and not the cluster itself. */
export function callsWorkloads(party: NamedParty): boolean {
  return isIngress(party) || OF_SERVICES.test(party.name);
}

export function isOnWebPorts({ traffic }: Pick<Rule, 'traffic'>): boolean {
  return WEB.some((web) => covers(web, traffic));
}

/** Whether it allows only 80 or 443, where ingress listens and the API does not. `ends` are the flows at its group. */
export function isIngressRule({ traffic }: Pick<Rule, 'traffic'>, ends: readonly FlowEnd[]): boolean {
  if (!isOnWebPorts({ traffic })) return false;
  const callers = ends
    .filter((end) => end.direction === 'in' && touches(end, packetsOf(traffic)))
    .map(({ far }) => far);
  return callers.some(isIngress) && !callers.some(({ name }) => OF_MANAGEMENT.test(name));
}
