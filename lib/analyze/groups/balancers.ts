// Load balancers that pass anybody on to a role, although the role's own rules are all explained.
import type { Carrier, Target } from '../../inventory/carrier';
import type { Rule } from '../../inventory/inventory';
import { ANYWHERE } from '../../model/cidr';
import { common, overlap, without } from '../../model/spans';
import { covers, type Traffic, trafficOf } from '../../model/traffic';
import { allowsTheWorld, rangesOfPeer } from '../addresses';
import type { Finding, Service } from '../finding';
import { type Addresses, addressesOf, isPrivate, packetSetOf, packetsOf } from '../packets';
import { callsWorkloads, isIngress, isIngressRule } from '../placing/ingress';
import { type FlowEnd, flowEndsAt, type PlacedFirewall, type PlacedParty } from '../placing/placed-firewall';
import { UnexplainedRules } from '../unexplained-rule';
import { relatedEnds } from './explain';
import { type Occupant, Population } from './population';
import { type ClusterGroup, isLoadBalancer } from './unexplained';

/** `reported` are the rules that have a finding already. */
export function openBalancerFindings(
  firewall: PlacedFirewall,
  judged: readonly ClusterGroup[],
  reported: ReadonlySet<Rule>,
): Finding[] {
  const { neighbours } = Population.of(firewall);
  return neighbours.flatMap((occupant) => {
    const balancer = occupant.machines.find(
      ({ carrier }) => carrier.kind === 'loadBalancer' && carrier.isInternetFacing !== false,
    );
    if (!balancer) return [];
    if (occupant.parties.length > 0) return givenAsClient(firewall, occupant, judged);
    return isOpenToWorld(firewall, occupant)
      ? allowedByRange(firewall, balancer.carrier, occupant, judged, reported)
      : [];
  });
}

/** The load balancers that are no party, and that pass connections on to a port of the rule from inside its range. */
export function balancersThrough(firewall: PlacedFirewall, rule: Rule): Carrier[] {
  const isOnPort = ({ traffic }: Target): boolean => overlap(packetsOf(traffic), packetsOf(rule.traffic));
  return Population.of(firewall).otherBalancers.flatMap(({ machines: [{ carrier }], addresses }) =>
    carrier.targets?.some(isOnPort) && mayHold(firewall, rule, addresses) ? carrier : [],
  );
}

/** The listeners of a rule that lead to another port of a role, which is not meant for everybody: 443 to the API's. */
export function movedServicesOf(
  firewall: PlacedFirewall,
  rule: Rule,
  holders: readonly Occupant[],
): { readonly listener: Traffic; readonly service: Service }[] {
  return holders.flatMap(({ machines, ends }) =>
    machines
      .flatMap(({ carrier }) => carrier.targets ?? [])
      .flatMap(({ traffic, listenerPort = traffic.fromPort }) => {
        const listener = trafficOf(traffic.protocol, listenerPort, listenerPort);
        if (listenerPort === traffic.fromPort || !covers(rule.traffic, listener)) return [];
        const calls = relatedEnds(ends, { ...rule, direction: 'out', traffic }).filter(({ far }) => far.isRole);
        const isMeant = ({ near }: FlowEnd): boolean =>
          callsWorkloads(near) || isMeantForEverybody(firewall, near, false);
        if (calls.length === 0 || calls.some(isMeant)) return [];
        return { listener, service: { party: calls[0].far, flow: calls[0].flow } };
      }),
  );
}

function mayHold({ inventory }: PlacedFirewall, { direction, peer }: Rule, addresses?: Addresses): boolean {
  const ranges = direction === 'in' ? (rangesOfPeer(inventory, peer) ?? []) : [];
  return addresses ? common(addressesOf(ranges), addresses).length > 0 : ranges.some(isPrivate);
}

/** A balancer that the user gave as the API's clients, say, is not judged as a balancer, and still passes its own on. */
function givenAsClient(
  firewall: PlacedFirewall,
  { parties, names, machines }: Occupant,
  judged: readonly ClusterGroup[],
): Finding[] {
  const population = Population.of(firewall);
  const clients = parties.filter((party) => !party.isRole && !callsWorkloads(party) && !isEverybody(firewall, party));
  if (clients.length === 0 || parties.some((party) => isLoadBalancer(firewall, party))) return [];
  if (
    !clients.some((party) =>
      flowEndsAt(firewall, party).some(({ direction, far }) => direction === 'out' && far.isRole),
    )
  )
    return [];
  return names
    .map((name) => population.groupCalled(name, machines[0].carrier.at))
    .filter((group) => !judged.some((each) => each.group === group))
    .flatMap((group) => {
      const findings = new UnexplainedRules(firewall, group, clients);
      return group.rules
        .filter((rule) => allowsTheWorld(firewall.inventory, rule))
        .map((rule) =>
          findings.findingFor(rule, [packetSetOf(rule)], false, { isOpenToWorld: true, isOnBalancer: true }),
        );
    });
}

/** A balancer that hides its clients' addresses passes any rule for its own subnets. */
function allowedByRange(
  firewall: PlacedFirewall,
  balancer: Carrier,
  { addresses }: Occupant,
  judged: readonly ClusterGroup[],
  reported: ReadonlySet<Rule>,
): Finding[] {
  const hidden = balancer.targets
    ?.filter(({ keepsClientAddress }) => !keepsClientAddress)
    .map(({ traffic }) => traffic);
  const mayAllowIt = (rule: Rule): boolean => {
    const isSaid = reported.has(rule) && (!hidden || allowsTheWorld(firewall.inventory, rule));
    return !isSaid && mayHold(firewall, rule, addresses);
  };
  return judged.flatMap(({ group, parties, holders, rules }) =>
    rules.filter(mayAllowIt).flatMap((rule) => {
      const ports: Traffic[] = hidden?.filter((each) => overlap(packetsOf(each), packetsOf(rule.traffic))) ?? [
        rule.traffic,
      ];
      return ports.flatMap((traffic): Finding[] => {
        const ends = holders.flatMap((near) => near.ends).filter(({ near }) => near.isRole);
        const related = relatedEnds(ends, { ...rule, traffic });
        const isMeant = (end: FlowEnd): boolean =>
          isMeantForEverybody(firewall, end.far, isIngressRule({ ...rule, traffic }, ends));
        if (related.length === 0 || related.some(isMeant)) return [];
        const services = [{ party: related[0].near, flow: related[0].flow }];
        const isCertain =
          hidden && addresses && balancer.isInternetFacing && !rule.uncertainty && !balancer.uncertainty;
        return [
          {
            kind: isCertain ? 'excess' : 'unknown',
            resources: [group],
            parties,
            direction: 'in',
            peer: rule.peer.name.text,
            traffic,
            extent: {
              sets: [packetSetOf({ ...rule, traffic })],
              peerKeys: [rule.peer.name.key],
              hasAddresses: rule.peer.cidr !== undefined,
            },
            isOpenToWorld: true,
            cause: { type: 'openThroughBalancer', balancer, rule, services },
            at: rule.at,
          },
        ];
      });
    }),
  );
}

function isMeantForEverybody(firewall: PlacedFirewall, far: PlacedParty, isOnIngressPort: boolean): boolean {
  const clients = flowEndsAt(firewall, far).filter(({ direction }) => direction === 'in' && !far.isRole);
  return [far, ...clients.map((end) => end.far)].some(
    (party) =>
      isEverybody(firewall, party) ||
      (party.isPlaced
        ? party.name === 'serviceLoadBalancer' && party.members.length > 0
        : isOnIngressPort && isIngress(party)),
  );
}

/** A balancer with no security group takes connections from anybody. */
function isOpenToWorld(firewall: PlacedFirewall, { names }: Occupant): boolean {
  const rules = names.flatMap((name) => firewall.inventory.groups.find(name)?.rules ?? []);
  return names.length === 0 || rules.some((rule) => allowsTheWorld(firewall.inventory, rule));
}

function isEverybody(firewall: PlacedFirewall, party: PlacedParty): boolean {
  return without(addressesOf([ANYWHERE.ipv4]), Population.of(firewall).addressesThatMake(party)).length === 0;
}
